#!/usr/bin/env bats
# Volumes, as users use them.
# shellcheck disable=SC2016,SC2030,SC2031 # jobs' scripts are in single quotes; each test has its JOB

load volumes/common

setup_file() { start_volume_cluster --no-dbd --conf AuthInfo=cred_expire=5; }

@test "scratch: an always volume is empty, the user's own, on the node's disk, and in TMPDIR" {
    started bob -w n1 'echo "$TMPDIR $(stat -c "%U %a" /mnt/tmp) [$(ls -A /mnt/tmp)]"; echo x >/mnt/tmp/f'
    run job_output "$JOB"
    says '/mnt/tmp bob 700 []'
    prints x on_node n1 sh -c 'cat /local/scratch/*/files/f'
    prints '' on_node n1 ls -A /mnt
}

@test "bind: a tenant's storage appears where the user says, and keeps what is written" {
    run -0 as bob srun -Q --volume=data,MOUNT_POINT=/mnt/a/b/ sh -c 'cat /mnt/a/b/hello; echo kept >/mnt/a/b/new'
    equal "$output" 'water data'
    prints kept as root cat /srv/tenants/water/new
    prints '' as root ls -A /mnt
}

@test "bind: a node's cache is made with the tenant's group, and outlasts a job" {
    as alice srun -w n1 --volume=cache sh -c 'echo cached >/mnt/cache/f'
    prints 'root water 2770' on_node n1 stat -c '%U %G %a' /local/cache/water
    prints cached as bob srun -w n1 --volume=cache cat /mnt/cache/f
}

@test "bind: read_only, noexec and nosuid hold for mounts below the source too" {
    on_node n1 sh -ec 'mkdir /srv/reference/below; mount -t tmpfs -o suid,dev x /srv/reference/below'
    run -1 as bob srun -w n1 --volume=reference sh -c \
        'findmnt -Rno VFS-OPTIONS /reference/data; touch /reference/data/f /reference/data/below/f'
    equal "$(grep -c '^ro,nosuid,nodev,noexec' <<<"$output")" 2
    equal "$(grep -c 'Read-only file system' <<<"$output")" 2
    on_node n1 umount /srv/reference/below
}

@test "the built-in variables have the job's values, on each node" {
    batch COMPLETED bob -N2 --volume=reference 'srun sh -c "echo \$WHO"'
    ids="$(as bob id -u) $(as bob id -g)"
    says "water water water bob $ids $JOB n1 lab 100%" "water water water bob $ids $JOB n2 lab 100%"
}

@test "tmpfs: /dev/shm has the chosen size, and hides the host's" {
    on_node n1 touch /dev/shm/hosts
    run -1 as bob srun -w n1 --volume=shm,DISK_SIZE=2M sh -c \
        'df --output=size -k /dev/shm; ls /dev/shm; head -c 3M /dev/zero >/dev/shm/big'
    says 2048 'No space left'
    never_says hosts
    prints hosts on_node n1 ls /dev/shm
}

@test "projection: read-only copies of root's files, for the job's user alone" {
    run -2 as alice srun --volume=config sh -c 'cd /mnt/config; cat token sub/setting
        stat -c "%U %a" . token; findmnt -no FSTYPE .; echo x >token'
    says 'water secret' 'water setting' 'alice 700' 'alice 400' tmpfs 'Read-only file system'
}

@test "nfs: mount.nfs (a mock) is given the tenant's export and the options" {
    mock_mount_nfs <<<'mount -t tmpfs mock "$2" && echo "$1 $5" >"$2/arguments"'
    run -0 as bob srun --volume=datasets,MOUNT_POINT=/mnt/sets sh -c \
        'cat /mnt/sets/arguments; findmnt -no VFS-OPTIONS /mnt/sets'
    says '127.0.0.1:/export/datasets retry=0,vers=4.2,fg,nosuid,nodev,ro' $'\nro,nosuid,nodev'
}

@test "every type is mounted nosuid and nodev" {
    run -0 as alice srun --volume=shm --volume=data --volume=config sh -c \
        'for at in /mnt/tmp /dev/shm /mnt/data /mnt/config; do findmnt -no VFS-OPTIONS $at | tail -n 1; done'
    equal "$(grep -c nosuid,nodev <<<"$output")" 4
}

@test "a script and its steps share a node's volumes, with --export=NONE too" {
    batch COMPLETED bob -N2 --export=NONE --volume=data 'echo script >/mnt/tmp/f
        srun /bin/sh -c "echo \$SLURMD_NODENAME >>\$TMPDIR/f"
        srun /bin/sh -c "echo \$(cat /mnt/tmp/f /mnt/data/hello)"'
    says 'script n1 water data' $'n2 water data'
    never_says 'script n2'
}

@test "the steps of salloc share them" {
    run -0 as bob salloc -Q --volume=shm sh -c 'srun -Q touch /dev/shm/mine; srun -Q ls /dev/shm'
    equal "$output" mine
}

@test "ranks on a node share a private /tmp and /dev/shm, with PMI2" {
    run -0 as bob srun -Q -N2 -n4 --ntasks-per-node=2 --mpi=pmi2 --volume=tmp,TMP_PATH=/tmp --volume=shm \
        sh -c 'touch /tmp/r$PMI_RANK /dev/shm/r$PMI_RANK
            until [ $(ls -d /tmp/r? /dev/shm/r? | wc -l) -ge 4 ]; do sleep 0.05; done
            echo $(ls /dev/shm) $(stat -c "%U %a" /tmp)'
    equal "$(sort <<<"$output" | uniq -c | xargs)" '2 r0 r1 root 1777 2 r2 r3 root 1777'
    prints '' on_node n1 find /tmp -name 'r?'
}

@test "each task of an array has its own" {
    JOB=$(submit bob -w n1 --array=1-3 -o array-%a.out --wrap \
        'touch /mnt/tmp/$SLURM_ARRAY_TASK_ID; sleep 1; ls /mnt/tmp')
    wait_until prints '' as root squeue -h
    prints $'1\n2\n3' as bob cat array-{1,2,3}.out
}

@test "each component of a heterogeneous job has the volumes that it asked for" {
    as bob tee het.sh >/dev/null <<'EOF'
#!/bin/sh
#SBATCH -w n1 --volume=data
#SBATCH hetjob
#SBATCH -w n2 --volume=cache
srun sh -c 'echo first $(ls /mnt)' : sh -c 'echo second $(ls /mnt)'
EOF
    finish "$(as bob sbatch --parsable het.sh)" COMPLETED
    says 'first data tmp' 'second cache tmp'
    run -0 as erin srun -A fire -w n1 --volume=data ls /mnt : -A fire -w n2 echo second
    says data second
}

@test "a requeued job gets its volumes anew" {
    started bob --volume=data --open-mode=append 'echo "run [$(ls /mnt/tmp)] $(cat /mnt/data/hello)"; touch /mnt/tmp/old'
    as root scontrol requeue "$JOB"
    wait_until prints 2 as bob grep -cxF 'run [] water data' "slurm-$JOB.out"
}

@test "two tenants' jobs on one node see only their own" {
    started alice -w n1 --volume=data --volume=config 'touch /mnt/tmp/water'
    water=$JOB
    started charlie -w n1 --volume=data --volume=config --volume=scratch 'touch /mnt/tmp/fire'
    look='echo $(cat /mnt/data/hello /mnt/config/token; ls /mnt/tmp)'
    prints 'water data water secret water' step alice "$water" "$look"
    prints 'fire data fire secret fire' step charlie "$JOB" "$look"
    run -0 step charlie "$JOB" 'cat /proc/self/mountinfo; ls /local/scratch/*/files 2>&1 || true'
    never_says water "tenancy.$water."
    prints '' as charlie srun -w n1 ls -A /mnt
}

@test "when one of a user's two jobs on a node ends, the other's files stay" {
    started bob -w n1 'echo stays >/mnt/tmp/f'
    as bob srun -w n1 sh -c 'echo goes >/mnt/tmp/f'
    wait_until prints stays on_node n1 sh -c 'cat /local/scratch/*/files/f'
    prints stays step bob "$JOB" 'cat /mnt/tmp/f'
}

@test "a job sees what the host had in /mnt, and what it mounts later" {
    on_node n1 sh -ec 'mkdir /mnt/site /srv/later; echo there >/mnt/site/f; echo file >/mnt/file; ln -s site /mnt/link'
    started bob -w n1 true
    prints $'there\nfile' step bob "$JOB" 'cat /mnt/link/f /mnt/file'
    on_node n1 sh -ec 'for at in /mnt/site /srv/later; do mount -t tmpfs x $at; echo late >$at/f; done'
    run step bob "$JOB" 'cat /mnt/site/f /srv/later/f'
    on_node n1 sh -ec 'umount /mnt/site /srv/later; rm -r /mnt/*'
    equal "$output" $'late\nlate'
}

@test "--chdir and --output work in a volume, and one volume can lie in another" {
    JOB=$(submit bob --volume=data --volume=cache,MOUNT_POINT=/mnt/tmp/deep/cache -D /mnt/data \
        -o /mnt/data/job.log --wrap 'pwd; ls /mnt/tmp/deep')
    await_job "$JOB" COMPLETED
    prints $'/mnt/data\ncache' as root cat /srv/tenants/water/job.log
}

@test "a job whose output would be deleted with a volume is refused, and so is such an update" {
    refused '/tmp/x.log is in volume tmp, and would be deleted' bob --volume=tmp,TMP_PATH=/tmp -o /tmp/x.log
    says 'give --output a path outside /tmp'
    refused '/mnt/tmp/slurm-%j.out is in volume tmp' bob -D /mnt/tmp
    refused 'give --error a path outside /dev/shm' bob --volume=shm -e ../../dev/./shm//x
    refused 'is in volume tmp' bob --volume=tmp,TMP_PATH=/mnt/bob -o /mnt/%u/x
    admitted bob -D /mnt/tmp -o ../../home/bob/x.log
    admitted bob --volume=data,MOUNT_POINT=/mnt/tmp/data -o /mnt/tmp/data/x.log
    admitted bob

    run ! as bob scontrol update "JobId=$JOB" StdOut=/mnt/tmp/x.log
    run ! as root scontrol update "JobId=$JOB" WorkDir=/mnt/tmp
    log_has slurmctld "refused update of a user (uid 0), by volumes: this job's output /mnt/tmp/x.log"
    job_has "$JOB" StdOut "/home/bob/slurm-$JOB.out"
    as bob scontrol update "JobId=$JOB" StdOut=/tmp/x.log
    job_has "$JOB" StdOut /tmp/x.log
}

@test "a volume's variable replaces the submitter's, and gives way to the script's own" {
    local script='echo "batch $TMPDIR"; srun -N1 -n1 sh -c "echo plain \$TMPDIR"
        srun -N1 -n1 --export=TMPDIR=/var/tmp /bin/sh -c "echo option \$TMPDIR"
        export TMPDIR=/home/bob
        srun sh -c "echo own \$TMPDIR \${WHO##* n}"
        srun -N1 -n1 sh -c "srun --overlap -N1 -n1 printenv TMPDIR | sed \"s/^/nested /\""
        TMPDIR=/mnt/tmp/below WHO=me srun -N1 -n1 sh -c "echo below \$TMPDIR \$WHO"'
    finish "$(as bob env TMPDIR=/home/bob sbatch --parsable -N2 --volume=reference --wrap "$script")" COMPLETED
    equal "$(sort <<<"$output")" 'batch /mnt/tmp
below /mnt/tmp/below me
nested /home/bob
option /var/tmp
own /home/bob 1 lab 100%
own /home/bob 2 lab 100%
plain /mnt/tmp'
    prints $'/mnt/tmp\n/var/tmp' as bob env TMPDIR=/home/bob salloc -Q sh -c \
        'srun printenv TMPDIR; TMPDIR=/var/tmp srun printenv TMPDIR'
    prints /mnt/tmp as bob env TMPDIR=/home/bob srun printenv TMPDIR
}

@test "a job that a job submits gets no variable of a volume that it lacks" {
    local script='show="echo \$TMPDIR \${WHO:-nobody}"
        sbatch -Q -A fire -o without.out --wrap "$show"
        sbatch -Q -A fire -o another.out --volume=scratch,TMP_PATH=/mnt/b --wrap "$show"
        TMPDIR=$TMPDIR/below sbatch -Q -A fire -o below.out --wrap "$show"
        TMPDIR=/var/tmp sbatch -Q -A fire -o own.out --wrap "$show"
        TMPDIR=/var/tmp sbatch -Q -A water -o same.out --wrap "$show"
        env -u SLURM_JOB_ID -u SLURM_JOBID srun -Q -A fire sh -c "$show"
        salloc -Q -A fire srun sh -c "$show"'
    finish "$(as erin env TMPDIR=/home/erin sbatch --parsable -A water --volume=reference --wrap "$script")" COMPLETED
    equal "$output" $'/home/erin nobody\n/home/erin nobody'
    wait_until prints "$(printf '%s nobody\n' /home/erin /mnt/b /home/erin /var/tmp /mnt/tmp)" \
        as erin cat {without,another,below,own,same}.out

    batch COMPLETED erin -A water 'sbatch -Q -A fire -o unset.out --wrap "printenv TMPDIR"'
    wait_until prints /tmp as erin cat unset.out
}

@test "a component of a heterogeneous job gets its own volumes' variables, and not the first's" {
    as erin tee het.sh >/dev/null <<'END'
#!/bin/sh
#SBATCH -A fire -w n1 --volume=scratch
#SBATCH hetjob
#SBATCH -A fire -w n2
srun sh -c 'echo first $TMPDIR' : sh -c 'echo second $TMPDIR'
END
    finish "$(as erin sbatch --parsable het.sh)" COMPLETED
    equal "$(sort <<<"$output")" $'first /mnt/tmp\nsecond /tmp'
}

@test "a job that a job submits inherits no volume" {
    batch COMPLETED bob --volume=data 'sbatch -Q -o inner.out --wrap "ls /mnt"
        env | grep SPANK
        env -u SLURM_JOB_ID -u SLURM_JOBID srun -Q ls /mnt'
    equal "$output" tmp
    wait_until prints tmp as bob cat inner.out
}

@test "the command line replaces a script's --volume of the same name" {
    printf '#!/bin/sh\n#SBATCH --volume=data --volume=cache\nls /mnt\n' | as bob tee both.sh >/dev/null
    finish "$(as bob sbatch --parsable --volume=data,MOUNT_POINT=/mnt/mine both.sh)" COMPLETED
    equal "$output" $'cache\nmine\ntmp'
}

@test "srun in a job says that --volume comes too late, and never runs without volumes" {
    run -0 as bob salloc -Q --volume=data srun --volume=data cat /mnt/data/hello
    says 'changes nothing in a job that has started' 'water data'
    run ! as charlie salloc -Q srun --volume=data echo ran
    says 'the job was started without volumes'
}

@test "nothing is left by a job with no step, or one cancelled at once" {
    as bob salloc -Q -N2 --volume=shm true
    as bob sh -c 'for i in 1 2 3 4; do scancel "$(sbatch --parsable --wrap "sleep 60")"; sleep 0.0$i; done'
    nothing_left
}

@test "nothing is left by a job that times out, or whose slurmstepd is killed" {
    started bob -w n1 'touch /mnt/tmp/f'
    late=$JOB
    started bob -w n2 'touch /mnt/tmp/f; echo $PPID $$ >pids'
    as root sh -c 'kill -KILL $(cat /home/bob/pids)'
    as root scancel "$JOB"
    as root scontrol update "JobId=$late" EndTime=now+1
    await_job "$late" TIMEOUT
    nothing_left
}

@test "clean-up follows no link, and bears closed directories and a deep, wide tree" {
    as root sh -ec 'mkdir /srv/precious; echo safe >/srv/precious/f'
    as bob srun --volume=data --volume=cache,MOUNT_POINT=/mnt/tmp/cache -w n2 sh -ec 'cd /mnt/tmp
        echo safe >cache/f; ln -s /srv/precious link; ln -s /srv/precious/f file; mkfifo pipe
        mkdir -p closed/in wide; chmod 0 closed/in closed; (cd wide; seq 20000 | xargs touch)
        part=$(printf "d/%.0s" $(seq 1000)); mkdir top
        for i in $(seq 20); do mkdir -p new/$part; mv top new/$part; mv new top; done'
    nothing_left
    prints $'safe\nsafe' on_node n2 cat /srv/precious/f /local/cache/water/f
}

@test "clean-up enters no mount, and the next start of slurmd finishes it" {
    started bob -w n1 'mkdir /mnt/tmp/point; touch /mnt/tmp/f'
    on_node n1 sh -ec 'mkdir /local/other; echo safe >/local/other/f; mount --bind /local/other /local/scratch/*/files/point'
    cancel_jobs
    wait_until prints point on_node n1 sh -c 'ls /local/scratch/*/files'
    prints safe on_node n1 cat /local/other/f
    on_node n1 sh -c 'umount /local/scratch/*/files/point'
    cluster restart n1
    nothing_left
}

@test "a running job keeps its volumes through a restart and a reconfigure" {
    started bob -w n1 'echo stays >/mnt/tmp/f'
    cluster restart n1
    as root scontrol reconfigure
    wait_until prints '' as root sh -c 'pgrep -x tenancy-node || true'
    wait_until prints stays step bob "$JOB" 'cat /mnt/tmp/f'
    await_policy
}

# crash SCRIPT: n1 dies with a job on it, the script runs there, and n1 comes back.
crash() {
    started bob -w n1 --no-requeue 'touch /mnt/tmp/f; echo $PPID $$ >pids'
    on_node n1 sh -ec 'kill -KILL $(cat /var/spool/n1.pid /home/bob/pids); rm -r /var/spool/n1/*'
    on_node n1 sh -ec "$1"
    as root scontrol update NodeName=n1 State=down Reason=crash
    await_job "$JOB" NODE_FAIL
    on_node n1 sh -c 'ls /local/scratch/tenancy.*/files/f'
    cluster start n1
    as root scontrol update NodeName=n1 State=resume || true
    wait_until no_node_drained
}

@test "what a crashed slurmd had goes at its next start" {
    crash true
    nothing_left
}

@test "what a node had that lost /run goes at its next start, and nothing else" {
    crash 'umount -l /run/tenancy-volumes; rm -r /run/tenancy-volumes; mkdir -m 700 /local/scratch/other'
    wait_until prints /local/scratch/other leftovers n1
    on_node n1 rmdir /local/scratch/other
    prints tmp as bob srun -w n1 ls /mnt
}
