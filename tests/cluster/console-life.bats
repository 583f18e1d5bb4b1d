#!/usr/bin/env bats
# A tenant's whole life in Chromium, from a policy with no tenants and with no file edited.

load common
load service
load console
load lending

begin() {
    lend <<<'{version: 1, admins: [frank], lending: {partitions: [gpu]}, tenants: {}}'
    start_service
}

setup_file() { start_browser begin; }

@test "each page is accessible and fits a phone while there is nothing to show" {
    browse life empty
}

@test "prices, a department, a lab, a budget and a member are made, and the member's job runs" {
    browse life beginning
}

@test "a request is granted and ends by itself, and another is declined" {
    browse life requests
}

@test "a first guarantee says what it waits for, and then is pictured now and over time" {
    browse life guarantee
    follow_slurm_conf
    browse life lending
}

@test "the invoice has the job, before the lab is retired and after" {
    browse life end
}
