#!/usr/bin/env bats
# /metrics, and the alerts and the dashboard in contrib/monitoring, with a real Prometheus.

load common
load service

MONITORING=$TENANCY_SOURCE/contrib/monitoring

policy() {
    cat <<'END'
version: 1
timezone: Asia/Tokyo
admins: [frank]
rules:
  - {name: wide, when: {cpus: ">8"}, warn: That is wide.}
tenants:
  water:
    members: {"@water": member, alice: admin}
    quota: {gpus: 4, memory: 10G, cpus: unlimited, members: 20}
    limits: {per_job: {gpus: 2, memory: 4G}, max_time: 1h}
    projects:
      climate: {default: true, quota: {cpus: 16}}
      course: {allocation: grant, gpu_hours: 40, members: [alice]}
      pilot: {allocation: grant, su: 100, starts: 2020-01-01, lasts: 30y, members: [alice]}
  fire:
    members: [charlie, donna]
    limits: {max_time: 1h}
    projects: {forge: {allocation: coop, su_per_quarter: 50}}
END
}

setup_file() {
    local user
    start_cluster
    policy | apply_policy
    as root stenant tick
    start_service
    for user in frank alice bob charlie; do
        as "$user" stenant login --token --scope metrics | put "/var/tmp/$user.token"
    done
    await_job "$(submit bob -c2 --mem=1G --gres=gpu:1)" RUNNING
    submit bob --hold --array=1-3 -c9 --mem=1G
    refused 'GPUs' bob --gres=gpu:3 --mem=5G -t 2:00:00
    refused 'GPUs' alice --gres=gpu:3 --mem=1G
    refused 'time limit' charlie -t 2:00:00
    refused tenancy frank
    wait_until plugin_status '.counts[] | select(.tenant == null)'
}

# All tests look at the same jobs.
teardown() { [[ -n ${BATS_TEST_COMPLETED:-}${BATS_TEST_SKIPPED:-} ]] || cluster logs 12; }

# scrape USER
scrape() {
    as root sh -c 'curl -fsS -H "Authorization: Bearer $(cat "/var/tmp/$0.token")" http://127.0.0.1:6825/metrics' "$1"
}

# has USER SERIES...: each is a whole line.
has() {
    local series all
    all=$(scrape "$1") || return
    for series in "${@:2}"; do
        grep -qxF "tenancy_$series" <<<"$all" || fail "expected: $series" "in: $all" || return
    done
}

needs_prometheus() { command -v promtool >/dev/null || lacks_tool "Prometheus is not installed"; }

@test "a refusal or a warning counts once for each rule, under its tenant" {
    has frank 'refusals_total{tenant="water",rule="per_job"} 2' 'refusals_total{tenant="water",rule="max_time"} 1' \
        'refusals_total{tenant="fire",rule="max_time"} 1' 'refusals_total{tenant="",rule="outsiders"} 1' \
        'refusals_total{tenant="water",rule="wide"} 0' 'warnings_total{tenant="water",rule="wide"} 1'
}

@test "quota, what is in use of it, and balances" {
    has frank 'tenant_quota{tenant="water",resource="gpus"} 4' 'tenant_in_use{tenant="water",resource="gpus"} 1' \
        "tenant_quota{tenant=\"water\",resource=\"memory\"} $((10 << 30))" \
        "tenant_in_use{tenant=\"water\",resource=\"memory\"} $((1 << 30))" \
        'tenant_in_use{tenant="water",resource="members"} 3' 'tenant_in_use{tenant="water",resource="queued_jobs"} 4' \
        'tenant_jobs{tenant="water",state="pending"} 3' 'tenant_jobs{tenant="fire",state="running"} 0' \
        'project_quota{tenant="water",resource="cpus",project="climate"} 16' \
        'project_in_use{tenant="water",resource="cpus",project="climate"} 2' \
        'allocation_left_su{tenant="water",project="pilot"} 100' 'allocation_active{tenant="water",project="pilot"} 1' \
        'allocation_left_gpu_seconds{tenant="water",project="course"} 144000' \
        'allocation_granted_su{tenant="fire",project="forge"} 50' 'allocation_used_su{tenant="fire",project="forge-hi"} 0' \
        "allocation_end_timestamp_seconds{tenant=\"water\",project=\"pilot\",kind=\"grant\"} $(TZ=Asia/Tokyo date -d 2050-01-01 +%s)"
    run -0 scrape frank
    never_says 'tenant_quota{tenant="water",resource="cpus"}'
}

@test "nobody sees another tenant's series, nor a project that is closed to them" {
    run -0 scrape charlie
    says forge 'tenancy_policy_current 1'
    never_says water climate pilot 'tenant=""'
    run -0 scrape alice
    says pilot
    never_says fire forge 'tenant=""'
    run -0 scrape bob
    says climate per_job
    never_says pilot fire
    prints 401 as root curl -s -o /dev/null -w '%{http_code}' http://127.0.0.1:6825/metrics
}

@test "the alerts, the dashboard and the guide name only metrics that exist, and the guide all" {
    local served
    names() { grep -ohE '\btenancy_[a-z_]+' "$@" | sort -u; }
    served=$(scrape frank | names -)
    (($(names "$MONITORING"/* | wc -l) > 15))
    prints '' comm -23 <(names "$MONITORING"/*) - <<<"$served"
    # This site has no guarantees or departments: lending.bats and departments.bats see the rest served.
    equal "$(names "$TENANCY_SOURCE/docs/metrics.md")" \
        "$(names - "$BATS_TEST_DIRNAME"/{lending,departments}.bats <<<"$served")"
}

@test "promtool accepts the format, and each alert fires when it should" {
    needs_prometheus
    scrape frank >"$BATS_TEST_TMPDIR/metrics"
    promtool check metrics <"$BATS_TEST_TMPDIR/metrics"
    promtool test rules "$BATS_TEST_DIRNAME/metrics-alerts.yml"
    equal "$(sed -n 's/.*alertname="\([A-Za-z]*\)".*/\1/p' "$BATS_TEST_DIRNAME/metrics-alerts.yml" | sort -u)" \
        "$(sed -n 's/.*- alert: //p' "$MONITORING/alerts.yml" | sort)"
}

@test "Prometheus, set up as in the guide, has data for each panel and no alert" {
    local query
    needs_prometheus
    # shellcheck disable=SC2016 # they are Markdown's backquotes
    sed -n '/^```yaml/,/^```$/{/^```/!p}' "$TENANCY_SOURCE/docs/metrics.md" |
        sed -E 's/ctl.example.org/127.0.0.1/; /scheme:|tls_config:/d; s/(interval|timeout): .*/\1: 2s/' | put /var/tmp/prometheus/prometheus.yml
    put /var/tmp/prometheus/tenancy-alerts.yml <"$MONITORING/alerts.yml"
    as root cp /var/tmp/frank.token /var/tmp/prometheus/stenant.token
    as root "${BACKGROUND[@]}" prometheus prometheus --config.file /var/tmp/prometheus/prometheus.yml \
        --storage.tsdb.path /var/tmp/prometheus/data --web.listen-address 127.0.0.1:9090 >/dev/null 2>&1
    finds() {
        as root curl -fsS --data-urlencode "query=$1" http://127.0.0.1:9090/api/v1/query | jq -e '.data.result[0]'
    }
    wait_until log_has prometheus 'ready to receive'
    wait_until finds 'count_over_time(tenancy_plugin_ready[5m]) > 1'
    # shellcheck disable=SC2016 # they are Grafana's variables
    jq -r '.panels[].targets[].expr' "$MONITORING/grafana.json" |
        sed 's/$instance/127.0.0.1:6825/g; s/$tenant/.*/g; s/$__rate_interval/5m/' >"$BATS_TEST_TMPDIR/queries"
    (($(wc -l <"$BATS_TEST_TMPDIR/queries") > 10))
    while read -r query; do
        wait_until finds "$query" </dev/null
    done <"$BATS_TEST_TMPDIR/queries"
    rules_are_quiet() {
        as root curl -fsS http://127.0.0.1:9090/api/v1/rules |
            jq -e '[.data.groups[].rules[] | [.health, .state]] | unique == [["ok", "inactive"]]'
    }
    wait_until rules_are_quiet
    stop_background prometheus
}

@test "the policy's age and health follow an edit, good or faulty" {
    { policy && echo 'mode: warn'; } | install_policy
    has bob "policy_info{digest=\"$(plugin_status .policy.digest)\"} 1" 'policy_current 1' 'policy_faults 0' \
        "policy_loaded_timestamp_seconds $(plugin_status .policy.loaded)" 'policy_enforced 0' 'plugin_ready 1' \
        'refusals_total{tenant="water",rule="per_job"} 2'
    { policy && echo 'mode: off'; } | put "$POLICY"
    wait_until has bob 'policy_current 0' 'policy_faults 1' 'plugin_ready 1'
}

@test "with the controller down, the rest is still there" {
    cluster stop slurmctld
    wait_until has frank 'source_up{source="controller"} 0' 'source_up{source="books"} 1' \
        'tenant_quota{tenant="water",resource="gpus"} 4' 'allocation_left_su{tenant="water",project="pilot"} 100'
    run -0 scrape frank
    never_says tenant_jobs 'tenant_in_use{tenant="water",resource="gpus"}'
}
