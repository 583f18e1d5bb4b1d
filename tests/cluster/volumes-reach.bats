#!/usr/bin/env bats
# Volumes for sbcast, X11 and PMIx, and nodes that could not mount them. tests/machine has ssh.
# shellcheck disable=SC2016,SC2030,SC2031 # jobs' scripts are in single quotes; each test has its JOB

load volumes/common

setup_file() {
    start_volume_cluster --no-dbd
    put /etc/slurm/job_container.conf <<<$'AutoBasePath=true\nBasePath=/local/containers'
}

# with_namespaces PLUGIN...
with_namespaces() {
    cluster conf "$(namespace_line "$@")" PrologFlags=Alloc,Contain
    await_policy
}

# The file is sent before any task has run.
sbcast_reaches_volumes() {
    run -0 as bob salloc -Q -N2 --volume=data sh -ec 'echo sent >file
        sbcast file /mnt/tmp/copy; sbcast -f file /mnt/data/copy; srun -Q cat /mnt/tmp/copy'
    equal "$output" $'sent\nsent'
    prints bob as root stat -c %U /srv/tenants/water/copy
    as root rm /srv/tenants/water/copy
    prints $'ran\nran' as bob srun -N2 --volume=tmp,TMP_PATH=/tmp --bcast=/tmp/program /bin/echo ran
    on_node n1 test ! -e /tmp/program
    on_node n2 test ! -e /mnt/tmp
}

# lose_plugin NODE: as after a reboot from an image whose plugstack.conf is empty.
lose_plugin() {
    cluster stop "$1"
    on_node "$1" sh -ec 'mount --bind /dev/null /etc/slurm/plugstack.conf; rm -f /run/tenancy-volumes/slurmd'
}

regain_plugin() {
    cluster stop "$1"
    on_node "$1" umount /etc/slurm/plugstack.conf
    sleep 1 # slurmd's start is known to the second
    cluster start "$1"
}

@test "a job that ran on a node without the plugin is told and ended, and later ones keep off it" {
    [[ $(slurm_release) != 23.11 ]] || skip 'a slurmd of 23.11 cannot be asked'
    as root stenant tick
    lose_plugin n2
    sleep 1
    cluster start n2
    started bob -w n2 'test ! -e /mnt/tmp'
    unharmed=$(submit root -w n2)
    waiting=$(submit bob --hold)
    run -0 as root stenant tick
    says 'keep jobs with volumes off n2' "end job $JOB, which ran without its volumes on node n2"
    finish "$JOB" CANCELLED
    says 'node n2 has not loaded spank_tenancy.so'
    job_has "$unharmed" JobState RUNNING
    job_has "$waiting" ExcNodeList n2
    wait_until refused 'needs a node that cannot mount them (n2)' bob -w n2
    admitted bob
    job_has "$JOB" ExcNodeList n2
    run -1 as root stenant doctor
    says 'Jobs with volumes are kept off n2'

    regain_plugin n2
    opened() { as root stenant tick && job_has "$waiting" ExcNodeList '(null)'; }
    wait_until opened
    wait_until admitted bob -w n2
}

@test "a tick leaves alone the jobs that have their volumes" {
    started bob -N2 true
    prints '' as root stenant tick
    job_has "$JOB" JobState RUNNING
}

@test "with our namespace plugin, sbcast and --bcast reach a job's volumes" {
    run as root stenant doctor
    says "sbcast and ssh do not reach a job's volumes" "$(namespace_line tenancy)"
    [[ $(slurm_release) != 23.11 ]] || says 'would run jobs without them, unnoticed'
    with_namespaces tenancy
    sbcast_reaches_volumes
    run as root stenant doctor
    says "sbcast and ssh reach a job's volumes"
}

@test "a job without volumes is sent its file as ever" {
    as root salloc -Q -w n1 sh -ec 'echo sent >/tmp/file; sbcast /tmp/file /tmp/plain'
    prints sent on_node n1 cat /tmp/plain
}

@test "with it, a slurmd that lacks the SPANK plugin does not start" {
    lose_plugin n2
    on_node n2 slurmd -N n2 </dev/null >/dev/null 2>&1 || true
    wait_until log_has n2 'jobs would run here without their volumes'
    wait_until prints '' as root sh -c 'ss -Hltn "sport = 17002"'
    regain_plugin n2
    batch COMPLETED bob -w n2 'test -d /mnt/tmp'
}

@test "beside Slurm's tmpfs plugin they reach them too, with or without ours" {
    with_namespaces tmpfs
    sbcast_reaches_volumes
    with_namespaces tenancy tmpfs
    sbcast_reaches_volumes
}

@test "PMIx works under a private /tmp" {
    run -0 as root srun --mpi=list
    [[ $output == *pmix* ]] || skip 'this Slurm has no PMIx'
    # shellcheck disable=SC2046 # a list of words
    cc -o "$BATS_TEST_TMPDIR/peers" "$FIXTURES/peers.c" $(pkg-config --cflags --libs pmix)
    put /usr/local/bin/peers 755 <"$BATS_TEST_TMPDIR/peers"
    for plugins in none tenancy; do
        with_namespaces $plugins
        # The tasks wait for each other, since Slurm may still send to a node whose step has ended.
        run -0 as bob timeout 60 srun --mpi=pmix -N2 -n4 --volume=tmp,TMP_PATH=/tmp sh -ec '
            findmnt -no SOURCE /tmp | grep -q scratch; peers
            echo >>"ended$SLURM_JOB_ID"
            until [ "$(wc -l <"ended$SLURM_JOB_ID")" = 4 ]; do sleep 0.1; done'
        equal "$(grep '^rank' <<<"$output" | sort | xargs)" \
            'rank 0 hears 1 rank 1 hears 2 rank 2 hears 3 rank 3 hears 0'
    done
}

@test "X11 is forwarded under a private /tmp" {
    as bob sh -ec 'touch .Xauthority; xauth add ctl/unix:7 . 00112233445566778899aabbccddeeff'
    as root mkdir -pm 1777 /tmp/.X11-unix
    as bob setsid -f Xvfb :7 -auth .Xauthority -screen 0 321x123x8 </dev/null >/dev/null 2>&1
    wait_until as bob xdpyinfo -display :7
    for plugins in none tenancy; do
        cluster conf "$(namespace_line $plugins)" PrologFlags=Alloc,Contain,X11 ProctrackType=proctrack/pgid
        await_policy
        run -0 as bob env DISPLAY=:7 timeout 60 srun --x11 --volume=tmp,TMP_PATH=/tmp \
            sh -c 'findmnt -no SOURCE /tmp; xdpyinfo'
        says scratch 321x123
    done
}
