# For tests of Slurm's accounting and of the books. Load it after common.

BOOKS=/var/spool/ctld/tenancy/books.db


stenant() { as root stenant "$@"; }

# stenant_at 'DATE TIME' ARGUMENT...: with its clock moved to that time in UTC.
stenant_at() { as root env TZ=UTC faketime "$1" stenant "${@:2}"; }

# setting ACCOUNT USER FIELDS [CLUSTER]: what that association itself has, as sacctmgr shows it.
# Fails if there is no such association.
setting() {
    local rows
    rows=$(as root sacctmgr -nP list associations "account=$1" "cluster=${4:-lab}" woplimits \
        "format=user,$3" | grep "^$2|") || fail "account $1 has no association for '$2'" || return
    cut -d '|' -f 2- <<<"$rows"
}

# users_of ACCOUNT [CLUSTER]
users_of() {
    as root sacctmgr -nP list associations "account=$1" "cluster=${2:-lab}" format=user |
        sort -u | xargs
}

default_account() { as root sacctmgr -nP list user "$1" format=defaultaccount; }

# events AUDIT-OPTION...: the names of those events, on one line.
events() { stenant audit --json "$@" | jq -r '[.events[].event] | join(" ")'; }

# left ACCOUNT: its balance in seconds of the billing unit, as of the last tick.
left() { as root cat "${BOOKS%/*}/balances.json" | jq -e --arg name "$1" '.accounts[$name].left'; }

slurm_sql() { as root mariadb -N slurm_acct_db -e "$1"; }

# Removes all that was applied.
start_afresh() {
    put "$POLICY" <<<'{version: 1, tenants: {}}'
    wait_until -t 10 stenant apply --prune --reason 'end of test'
}

# counter ACCOUNT: Slurm's own count of its billing minutes.
counter() {
    as root scontrol -o show assoc_mgr flags=assoc "accounts=$1" | grep ' UserName= ' |
        grep -oP 'GrpTRESMins=\S*billing=\w+\(\K[0-9]+'
}

# apply_at_once <YAML: without waiting for the plugin, for a test that submits nothing.
apply_at_once() { put "$POLICY" && stenant apply --reason test >/dev/null; }
