#!/usr/bin/env bats
# Node n2 has no slurm.conf and no policy, and fetches Slurm's files from the controller.
# shellcheck disable=SC2016 # scripts for the cluster are in single quotes

load volumes/common
load service

setup_file() {
    start_volume_cluster --conf SlurmctldParameters=enable_configless --conf AccountingStorageEnforce=
    cluster stop n2
    on_node n2 sh -ec 'cp -p /etc/slurm/tenancy.key /local
        mount -t tmpfs -o mode=755 empty /etc/slurm; mv /local/tenancy.key /etc/slurm'
    on_node n2 slurmd -N n2 --conf-server ctl </dev/null >/dev/null 2>&1
    wait_until as root srun -w n2 true
    start_service
}

there() { on_node n2 setpriv --reuid bob --regid bob --init-groups -- env -C /home/bob "$@"; }

@test "a job there has its volumes, by the key in the usual place" {
    prints tenancy.key on_node n2 ls /etc/slurm
    batch COMPLETED bob -w n2 --volume=data 'cat /mnt/data/hello'
    equal "$output" 'water data'
}

@test "it serves as a login host" {
    prints 'water data' there srun --volume=data cat /mnt/data/hello
    run -0 there stenant me
    says 'bob has the role'
    run -0 there stenant volumes
    says data
}

@test "watch finds its jobs and the service" {
    started bob -w n2 true
    start_watch n2
    wait_until log_has watch-n2 'sending the samples of node n2'
    run -0 on_node n2 env SLURMD_NODENAME=n2 stenant watch --once
    jq -e ".jobs[] | select(.id == $JOB)" <<<"$output"
    stop_watch n2
}
