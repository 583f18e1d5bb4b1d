#!/usr/bin/env bats
# The console in Chromium, on a cluster that contrib/showcase has filled.

load common
load service
load console

setup_file() { start_browser as root "$TENANCY_SOURCE/contrib/showcase/fill"; }

@test "the platform's administrator sees every page, and each is accessible and fits a phone" {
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

@test "a change whose answer is lost is not called unmade, and is never made twice" {
    browse mishaps lostAnswer
}

@test "forms ask for units, clear an address, limit a member by group, and take back one change" {
    browse mishaps forms
}

@test "usage has totals, links and a file; the audit trail takes typed days and shows values" {
    browse mishaps reports
}
