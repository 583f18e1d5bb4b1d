# What the hooks share. Each gets one event as JSON on standard input, may get it more than once,
# and does nothing for events that are not its own.
# shellcheck disable=SC2034 # the settings are for the hooks
set -euo pipefail
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

HOOK_DIR=$(dirname "$(realpath "${BASH_SOURCE[0]}")")

# The settings, which tenancy-hooks.conf beside slurm.conf may change.
HOOKS=()
NETGROUP_FILE=/etc/netgroup
HOME_MODE=700
SKELETON=/etc/skel
MAIL_TEMPLATES=$HOOK_DIR/mail
MAIL_FROM=root
MAIL_DOMAIN=
SENDMAIL=(sendmail)
ON_NODE=(ssh -o BatchMode=yes -o ConnectTimeout=20)
WIPE_DIRS=(/tmp /var/tmp /dev/shm /local/scratch /local/cache)
FIRST_USER_UID=1000

settings=${TENANCY_HOOKS_CONF:-$(dirname "${SLURM_CONF:-/etc/slurm/slurm.conf}")/tenancy-hooks.conf}
if [[ -e $settings ]]; then
    # shellcheck source=/dev/null
    source "$settings"
fi

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

EVENT=$(cat)
NAME=$(jq -er 'select(.version == 1) | .event' <<<"$EVENT") ||
    die "standard input is no event of version 1"

# field FILTER: a value of the event; nothing for null.
field() {
    jq -r "$1 // empty" <<<"$EVENT"
}
