#!/usr/bin/env bats
# A site with auth/slurm and no munge. Node n1 also stands for a login host that has users whom the
# controller cannot look up.
# shellcheck disable=SC2016 # scripts for the cluster are in single quotes

load common
load service

setup_file() {
    local slurmd=${TENANCY_SLURM:-/usr}/sbin/slurmd
    [[ $("$slurmd" -V) != *' 22.'* && $("$slurmd" -V) != *' 23.02'* ]] || return 0
    start_cluster --no-munge
    apply_policy <<'END'
version: 1
volume_templates: {job-tmp: {type: scratch, source: /local/scratch, target: /mnt/tmp}}
tenants:
  water: {members: ["@water"], limits: {per_job: {gpus: 2}}, volumes: {tmp: {template: job-tmp}}}
  earth: {members: ["@earth"], limits: {per_job: {gpus: 3}}}
END
    start_service
}

setup() { [[ ${CLUSTER:-} ]] || skip 'auth/slurm came with Slurm 23.11'; }
teardown() { [[ -z ${CLUSTER:-} ]] || cluster_teardown; }

# Prints the header that `stenant` sends for that user's first request.
overheard() {
    as root "${BACKGROUND[@]}" ear socat -u -T1 TCP-LISTEN:6900,bind=127.0.0.1,reuseaddr -
    wait_until as root sh -c 'ss -Hltn "sport = 6900" | grep -q .'
    as "$1" env STENANT_SERVER=127.0.0.1:6900 stenant "${@:2}" >/dev/null 2>&1 || true
    as root grep -a '^Authorization: ' /var/log/slurm/ear.log | tr -d '\r'
}

# ask HEADER PATH
ask() { as root curl -sS -w '%{http_code}' -H "$1" "http://127.0.0.1:6825/api/v1$2"; }

@test "jobs are judged, get their volumes and are measured, with no munged" {
    run -1 as root pgrep munged
    refused 'allows 2' bob --gpus=3
    prints /mnt/tmp as bob srun --volume=tmp sh -c 'cd /mnt/tmp && pwd'
    start_watch n1
    wait_until log_has watch-n1 'sending the samples of node n1'
    stop_watch n1
}

@test "the service knows who is asking, twice in one second too" {
    run -0 as bob sh -ec 'stenant jobs --json; stenant jobs --json'
    run -0 as bob stenant login
    says '#login='
    run -1 as bob stenant audit
}

@test "a credential serves once, for its own request, and not if it is altered" {
    header=$(overheard bob tenants)
    [[ $header == 'Authorization: Slurm ey'* ]]
    run ask "$header" /tenants
    says water 200
    run ask "$header" /tenants
    says 'it has been used' 401

    sleep 1
    stop_service
    start_service
    run ask "$header" /tenants
    says 'has expired' 401

    run ask "$(overheard bob tenants)" /me
    says 'for another request' 401

    IFS=. read -r head claims signature < <(overheard bob tenants)
    claims=$(jq -rR 'gsub("-"; "+") | gsub("_"; "/") | @base64d | fromjson | .uid = 0 | tojson | @base64' <<<"$claims")
    run ask "$head.$(tr '+/' '-_' <<<"${claims//=/}").$signature" /tenants
    says 'vouches for the credential' 401
    run ask 'Authorization: Slurm nonsense' /tenants
    says 'malformed' 401
}

remote() { on_node n1 setpriv --reuid grace --regid 100 --init-groups -- env -C /tmp "$@"; }

@test "with use_client_ids, a member whom the controller cannot look up gets in by herself" {
    on_node n1 sh -ec 'for file in passwd group; do cp /etc/$file /local; mount --bind /local/$file /etc/$file; done
        echo grace:x:6100:100::/tmp:/bin/sh >>/etc/passwd; echo earth:x:7000:grace >>/etc/group'
    as root sh -c 'echo AuthInfo=use_client_ids >>/etc/slurm/slurmdbd.conf'
    cluster restart slurmdbd
    cluster conf AuthInfo=use_client_ids
    await_policy
    stop_service
    start_service
    run -2 as root getent passwd grace

    wait_until remote stenant me
    run -0 remote stenant me
    says 'grace has the role member in tenant earth' 'grace is new in group earth'
    run -0 as root stenant tick
    says grace
    wait_until remote srun -w n1 --gpus=3 true
    run ! remote srun -w n1 --gpus=4 true
    says 'tenant earth allows 3'
    job=$(remote sbatch --parsable -H --gpus=1 --wrap true)
    cluster restart slurmctld
    await_policy
    run ! remote scontrol update job "$job" TresPerJob=gres/gpu:4
    says 'allows 3'
    run -0 remote stenant jobs
    says "$job"
    prints '' as root stenant tick
}
