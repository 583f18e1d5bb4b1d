# Helpers for tests in Chromium. `load console` after `load service`. The steps are in tests/console/.
# Each test also fails on any error in the browser's console, and on any request to another origin.

SOCKET=/run/browser

# Chromium and Node.js run inside the cluster, so they are looked for on its PATH.
missing() {
    local PATH=/usr/local/bin:/usr/bin:/bin
    if ! command -v chromium-headless-shell chromium >/dev/null; then
        echo "neither chromium-headless-shell nor chromium is installed"
    elif ! node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null; then
        echo "Node.js 20 or later is not installed in /usr or /usr/local"
    elif [[ ! -d $TENANCY_SOURCE/node_modules/playwright-core ]]; then
        echo "playwright-core is not installed: run tests/npm-packages playwright-core"
    fi
}

# start_browser COMMAND...: the command fills the cluster, and starts the service.
start_browser() {
    MISSING=$(missing)
    export MISSING
    [[ -z $MISSING ]] || return 0
    start_cluster
    "$@"
    as root "${BACKGROUND[@]}" browser env ${PICTURES:+PICTURES=/var/tmp/pictures} node "$TENANCY_SOURCE/tests/console/run.js" $SOCKET >/dev/null 2>&1
    wait_until -t 180 as root test -S $SOCKET
}

setup() { [[ -z $MISSING ]] || lacks_tool "$MISSING"; }

# Jobs stay for all tests.
teardown() { [[ -n ${BATS_TEST_COMPLETED:-} || -n $MISSING ]] || cluster logs 8; }

# browse FILE SCENARIO
browse() { prints passed as root socat -t 600 - "UNIX:$SOCKET" <<<"$*"; }

# With PICTURES set to a directory, it gets a screenshot of each page that the tests tour.
teardown_file() {
    [[ -z ${PICTURES:-} ]] || as root tar -C /var/tmp/pictures -c . | tar -C "$PICTURES" -x
    stop_cluster
}
