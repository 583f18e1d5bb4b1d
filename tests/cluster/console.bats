#!/usr/bin/env bats
# The console in Chromium, on a cluster that contrib/showcase has filled. The steps are in
# tests/console/. Each test also fails on any error in the browser's console, and on any request to
# another origin.

load common
load service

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

setup_file() {
    MISSING=$(missing)
    export MISSING
    [[ -z $MISSING ]] || return 0
    start_cluster
    as root "$TENANCY_SOURCE/contrib/showcase/fill"
    as root "${BACKGROUND[@]}" browser node "$TENANCY_SOURCE/tests/console/run.js" $SOCKET >/dev/null 2>&1
    wait_until -t 180 as root test -S $SOCKET
}

setup() { [[ -z $MISSING ]] || lacks_tool "$MISSING"; }

# The showcase's jobs stay for all tests.
teardown() { [[ -n ${BATS_TEST_COMPLETED:-} || -n $MISSING ]] || cluster logs 8; }

# browse FILE SCENARIO
browse() { prints passed as root socat -t 600 - "UNIX:$SOCKET" <<<"$*"; }

@test "the platform's administrator sees every page, and none scrolls sideways on a phone" {
    browse pages platform
}

@test "a tenant's administrator sees that whole tenant, and no other" {
    browse pages tenantAdministrator
}

@test "a user sees their own and no way to edit; someone in no tenant is told so" {
    browse pages user
}

@test "charts draw the figures of stenant usage; tables filter, sort, search and turn pages" {
    browse pages figures
}

@test "a link logs in once; logging out, an ended login and a lost connection are each told" {
    browse access login
}

@test "the keyboard alone finds a form and makes a change, and the focus is never lost" {
    browse access keyboard
}

@test "another site's page can neither frame the console nor make a change in a user's name" {
    browse access otherSite
}

@test "the form for a job gives a line that a shell takes, and the verdict of sbatch" {
    browse jobs verdicts
}

@test "a job is tailed, downloaded, stopped and started; its name, output and reasons stay text" {
    browse jobs control
}

@test "quotas, roles and specs are checked, planned, given a reason, audited, and hold" {
    browse platform quotasAndSpecs
}

@test "every key of the table of limits has a field, which sets it" {
    browse limits everyKey
}

@test "an empty field shows what the tenant, a role or a member then inherits" {
    browse limits inheritance
}

@test "each of the examples makes a template, but none has a source outside volume_roots" {
    browse platform templates
}

@test "nodes get tags and owners; clusters are added, changed and removed" {
    browse platform clustersAndNodes
}

@test "of two edits at once the second is told, and neither is lost" {
    browse platform twoAtOnce
}

@test "a tenant's administrator adds members, gives them roles, limits and projects, and removes them" {
    browse tenant members
}

@test "a tenant's administrator tightens limits but lifts none, sets recycling, and makes volumes" {
    browse tenant limitsAndVolumes
}

@test "a quota and a membership are given an end" {
    browse chores endings
}

@test "a member's share gets a credit" {
    browse chores credits
}

@test "an invoice takes a correction, and prints whole and dark on light" {
    browse chores invoices
}
