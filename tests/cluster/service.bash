# Helpers for tests of the service. `load service` after `load common`.
# shellcheck disable=SC2154,SC2034 # bats sets output and lines; tests read the constants

SERVICE_LOG=/var/log/slurm/serve.log

# Followed by NAME COMMAND..., after `as root` or `on_node NODE`: with a log and a pid file.
BACKGROUND=(setsid -f sh -c 'echo $$ >"/var/tmp/$0.pid"; exec "$@" </dev/null >"/var/log/slurm/$0.log" 2>&1')

# start_service [OPTION...]
start_service() {
    as root rm -f "$SERVICE_LOG"
    as root "${BACKGROUND[@]}" serve stenant serve "$@" >/dev/null 2>&1
    wait_until -t 20 log_has serve 'listening on'
}

# stop_background NAME
stop_background() {
    local pid
    pid=$(as root cat "/var/tmp/$1.pid" 2>/dev/null) || return 0
    as root rm "/var/tmp/$1.pid"
    as root kill "$pid" 2>/dev/null || return 0
    wait_until as root test ! -e "/proc/$pid/exe"
}

stop_service() { stop_background serve; }

# start_watch NODE [VARIABLE=VALUE...]
start_watch() {
    on_node "$1" "${BACKGROUND[@]}" "watch-$1" env "SLURMD_NODENAME=$1" "${@:2}" stenant watch \
        >/dev/null 2>&1
}

stop_watch() { stop_background "watch-$1"; }

# credential USER METHOD PATH [BODY]
credential() {
    local seal
    seal=$(printf '%s /api/v1%s\n%s' "$2" "$3" "${4:-}" | sha256sum)
    as "$1" munge --restrict-uid=0 --string="${seal%% *}"
}

# send CREDENTIAL METHOD PATH [BODY]: prints the answer, then its status on a line of its own.
send() {
    as root curl -sS --path-as-is -g -w '%{http_code}' -X "$2" ${1:+-H "Authorization: Munge $1"} \
        ${4:+--data-binary "$4"} "http://127.0.0.1:6825/api/v1$3"
}

# bear TOKEN METHOD PATH [BODY]: as `send`.
bear() {
    as root curl -sS --path-as-is -g -w '%{http_code}' -X "$2" -H "Authorization: Bearer $1" \
        ${4:+--data-binary "$4"} "http://127.0.0.1:6825/api/v1$3"
}

# bearing STATUS TOKEN METHOD PATH [BODY]: `says` can check more.
bearing() {
    run bear "${@:2}"
    [[ ${lines[-1]} == "$1" ]] || fail "expected $1 for: ${*:3}" "but got: $output"
}

# link_secret USER [OPTION...]
link_secret() {
    local link
    link=$(as "$1" stenant login "${@:2}") && echo "${link#*#login=}"
}

# session USER: prints the token of a console's session.
session() {
    bear "$(link_secret "$1")" POST /session | jq -ers '.[0].token'
}

# api USER METHOD PATH [BODY]: prints the answer, and fails unless its status is 200.
api() {
    local answer
    answer=$(send "$(credential "$@")" "${@:2}")
    [[ ${answer##*$'\n'} == 200 ]] || fail "$*:" "$answer" || return
    echo "${answer%$'\n'*}"
}

# api_has USER PATH FILTER: the filter of jq holds for the answer to a GET.
api_has() {
    local answer
    answer=$(api "$1" GET "$2") || return
    jq -e "$3" <<<"$answer" >/dev/null || fail "expected: $3" "of: $answer"
}

# answers STATUS USER METHOD PATH [BODY]: `says` can check more.
answers() {
    run send "$(credential "${@:2}")" "${@:3}"
    [[ ${lines[-1]} == "$1" ]] || fail "expected $1 for: ${*:2}" "but got: $output"
}

NVML=(LD_LIBRARY_PATH=/var/tmp/nvml NVML_STAND_IN=/var/tmp/nvml)

# With "${NVML[@]}" in its environment, stenant watch then finds two GPUs: see nvml.c.
install_nvml() {
    put_library /var/tmp/nvml/libnvidia-ml.so.1 nvml.c
    set_gpu 0 0
    set_gpu 1 0
}

# set_gpu INDEX PERCENT [PID]
set_gpu() { echo "${*:2}" | put "/var/tmp/nvml/$1"; }

# A script's line that works for about a tenth of the time, in processes that live for a moment.
SHORT_WORK='while :; do bash -c "for ((i = 0; i < 4000; i++)); do :; done"; sleep 0.1; done'
