#!/usr/bin/env bats
# What a volume must never do, and how a job fails that cannot have one.
# shellcheck disable=SC2016,SC2030,SC2031 # jobs' scripts are in single quotes; each test has its JOB

load volumes/common

KEY=/etc/slurm/tenancy.key

setup_file() {
    start_volume_cluster --no-dbd --conf SlurmdSpoolDir=/srv/spool-%n
    as root gcc -shared -fPIC -I"${TENANCY_SLURM:-/usr}/include" -o /usr/local/lib/entry.so "$FIXTURES/entry.c"
    # The nodes have a key file of their own, so that a test can spoil one side alone.
    as root sh -ec "cp -p $KEY /etc/slurm/node.key; cp -p $KEY /root/first.key"
    put /etc/slurm/plugstack.conf <<'EOF'
required spank_tenancy.so timeout=2 key=/etc/slurm/node.key
required /usr/local/lib/entry.so
EOF
}

teardown() {
    as root sh -ec "rm -f /etc/slurm/node.key*; cp -p /root/first.key /etc/slurm/node.key"
    volumes_teardown
}

# sending NAME FILE COMMAND...: bob's command sends the file as an entry of the SPANK environment.
sending() { as bob env "ENTRY_NAME=$1" "ENTRY_FILE=$2" "${@:3}"; }

signs_with_another_key() { as bob srun true 2>&1 | grep -q 'signed with another key'; }

# keep_plan FILE USER OPTION...: saves the signed plan of such a job.
keep_plan() {
    started "$2" -w n1 "${@:3}" true
    on_node n1 sh -c "tail -n 1 /run/tenancy-volumes/$JOB/job | tr -d '\n' >$1"
    cancel_jobs
}

@test "a missing or disallowed value is refused with the allowed ones" {
    refused 'volume datasets needs --volume=datasets,MOUNT_POINT=VALUE; it must be a path below /mnt' \
        bob --volume=datasets
    refused "TMP_PATH cannot be '/var/tmp'; it must be /tmp, or a path below /mnt" \
        bob --volume=tmp,TMP_PATH=/var/tmp
    refused 'it must be a size up to 8G' bob --volume=shm,DISK_SIZE=9G
    refused 'it must be a size up to 8G' bob --volume=shm,DISK_SIZE=0
    refused "'NFS_PATH' is set by the tenant; you may set: MOUNT_POINT" \
        bob --volume=datasets,NFS_PATH=models,MOUNT_POINT=/mnt/x
}

@test "a value cannot leave its template by .., a comma or a newline" {
    refused "cannot be '/mnt/../etc'" bob --volume=data,MOUNT_POINT=/mnt/../etc
    refused "NAME cannot be '..'" bob --volume=made,NAME=..
    refused "'suid' is not VARIABLE=VALUE" bob --volume=shm,DISK_SIZE=1G,suid
    refused "'size' is no variable" bob --volume=shm,DISK_SIZE=1G,size=100G
    refused 'needs a value, on one line' bob --volume=$'shm,DISK_SIZE=1G\nsuid'
    printf 'shm,DISK_SIZE=1G\nsuid' | put /srv/entry
    run ! sending TENANCY_VOLUMES /srv/entry sbatch --wrap true
    says "tenant water has no volume 'suid'"
}

@test "no volume goes over the system's directories, or Slurm's" {
    for at in /etc /etc/slurm /usr/lib /var /run/munge /var/spool/ctld; do
        refused "cannot be mounted on $at: " bob "--volume=any,AT=$at"
    done
    fails 'cannot be mounted on /srv: /srv/spool-n1 belongs to Slurm' bob -w n1 --volume=any,AT=/srv
}

@test "another tenant's volume, and another role's, are refused" {
    refused "tenant fire has no volume 'cache'; you may mount: scratch, data, config" charlie --volume=cache
    refused 'volume config of tenant water is not open to role member' bob --volume=config
    prints 'fire data' as erin srun -A fire --volume=data cat /mnt/data/hello
}

@test "a job with volumes cannot change its account" {
    admitted erin -A water --volume=data
    run ! as erin scontrol update "JobId=$JOB" Account=fire
    job_has "$JOB" Account water
}

@test "a link in a source or a target is not followed" {
    as bob sh -ec 'ln -s /srv/tenants/fire /srv/open/link; ln -s /etc etc'
    fails '/srv/open/link is a symbolic link' bob --volume=sub,DIR=/srv/open/link
    fails '/srv/open/link is a symbolic link' bob --volume=made,NAME=link
    fails '/home/bob/etc is a symbolic link' bob --volume=any,AT=/home/bob/etc/slurm
}

@test "a link that is swapped in during the mount is not followed" {
    as root sh -ec 'mkdir -m 755 /srv/tenants/closed; touch /srv/tenants/closed/forbidden'
    run -0 as bob sh -c 'cd /srv/open; mkdir real; touch real/allowed; ln -s /srv/tenants/closed false
        while [ ! -e stop ]; do mv -T real it; mv -T it real; mv -T false it; mv -T it false; done &
        tries=0
        until [ $((tries += 1)) -gt 10 ] && grep -q allowed ~/seen && grep -q "symbolic link" ~/seen; do
            srun --volume=sub,DIR=/srv/open/it ls /mnt/sub >>~/seen 2>&1
            [ $tries -lt 200 ] || break
        done
        touch stop; wait; cat ~/seen'
    says allowed 'is a symbolic link'
    never_says forbidden
}

@test "a name that the user chose is looked up, and made, with the user's rights" {
    as charlie sh -ec 'mkdir -m 700 /srv/open/charlies; mkdir -m 755 /srv/open/charlies/inner'
    fails 'cannot open /srv/open/charlies/inner: Permission denied' bob --volume=sub,DIR=/srv/open/charlies/inner
    prints 'bob 750' as bob srun --volume=made,NAME=bobs stat -c '%U %a' /mnt/made
    as bob sh -c 'echo mine >/srv/open/bobs/f'
    prints mine as bob srun --volume=copy,NAME=bobs cat /mnt/copy/f
    fails 'cannot read a directory of /srv/open/charlies: Permission denied' bob --volume=copy,NAME=charlies
    as root chmod 755 /srv/open
    fails 'cannot make /srv/open/other: Permission denied' bob --volume=made,NAME=other
    as root chmod 1777 /srv/open
}

@test "a user cannot close /tmp to their own job, which would drain the node" {
    as bob mkdir -m 0 /srv/open/shut
    fails 'to be mounted on /tmp, its source must belong to root' bob -D /nowhere -o /home/bob/shut.out \
        --volume=sub,DIR=/srv/open/shut,AT=/tmp
    as root mkdir -m 1777 /srv/open/tmp
    as bob srun --volume=sub,DIR=/srv/open/tmp,AT=/tmp touch /tmp/f
    as root test -e /srv/open/tmp/f
}

@test "the host gains no directory for a mount point" {
    fails '/bobs does not exist' bob --volume=any,AT=/bobs
    fails '/home/bob/new does not exist, and must be made first' bob --volume=any,AT=/home/bob/new
    fails '/mnt/data/new does not exist in volume data' bob --volume=data --volume=any,AT=/mnt/data/new
    as root test ! -e /bobs -a ! -e /home/bob/new -a ! -e /srv/tenants/water/new
}

@test "a projection copies a link as a link, and refuses what could be root's or block" {
    config=/etc/tenants/fire/config
    as root ln -s /etc/tenants/water/secrets/token $config/link
    run -1 as charlie srun --volume=config cat /mnt/config/link
    says 'Permission denied'
    as root sh -ec "chown charlie $config; ln /etc/tenants/water/secrets/token $config/hard"
    fails 'hard in /etc/tenants/fire/config is a hard link' charlie --volume=config
    as root sh -ec "rm $config/hard; mkfifo $config/pipe"
    fails 'pipe in /etc/tenants/fire/config is not a file' charlie --volume=config
    as root sh -ec "rm $config/pipe; truncate -s 1T $config/huge"
    fails 'its sources hold more than its size allows' charlie --volume=config
    as root sh -ec "rm $config/huge; touch $config/token"
    fails 'token in /etc/tenants/fire/secrets is in an earlier source too' charlie --volume=config
    as root rm $config/token
}

@test "where the kernel lets users link any file, a projection takes only theirs from their directory" {
    config=/etc/tenants/fire/config setting=/proc/sys/fs/protected_hardlinks
    as root sh -ec "chown charlie $config; install -o charlie /dev/null $config/own"
    # The machine's setting stays as it is: the node is only shown another.
    on_node n1 sh -ec "echo 0 >/run/setting; mount --bind /run/setting $setting"
    batch COMPLETED charlie -w n1 --volume=config 'cat /mnt/config/own /mnt/config/token'
    as root install -m 600 /dev/null $config/roots
    fails "roots in $config could be a user's hard link" charlie -w n1 --volume=config
    on_node n1 sh -c "echo 1 >/run/setting"
    batch COMPLETED charlie -w n1 --volume=config 'cat /mnt/config/roots'
    on_node n1 umount $setting
    as root rm $config/own $config/roots
}

@test "a scratch source in which users could rename things is not used" {
    on_node n1 install -d -m 777 /local/scratch
    fails '/local/scratch must belong to root, and be sticky' bob -w n1
    on_node n1 chmod 1777 /local/scratch
    as bob srun -w n1 true
}

@test "a missing source fails a job with the reason, and srun and salloc too" {
    reason='on node n1, volume here: /local/only-here does not exist'
    fails "$reason" bob -w n1 --volume=here
    log_has n1 "$reason"
    run ! as bob srun -w n1 --volume=here echo ran
    says "$reason"
    never_says ran$'\n'
    run ! as bob salloc -w n1 --volume=here sh -c 'srun true; sleep 0.5; srun echo still running'
    says "$reason" revoked
    never_says 'still running'
}

@test "a mount that fails on a node where no step starts ends the job too" {
    on_node n1 mkdir /local/only-here
    batch CANCELLED bob -N2 --volume=here 'sleep 600'
    says 'on node n2, volume here: /local/only-here does not exist'
}

@test "mount.nfs (a mock) that fails or hangs ends the job with the reason" {
    mock_mount_nfs <<<'printf "mount.nfs: %s\n" "no statd." "access denied by server" >&2; exit 32'
    fails 'cannot mount 127.0.0.1:/export/datasets: mount.nfs: no statd. mount.nfs: access denied by server.' \
        bob --volume=datasets,MOUNT_POINT=/mnt/x
    mock_mount_nfs <<<'echo $$ >/srv/hung.pid; exec sleep 600'
    fails 'volume datasets: no answer from its file system within 2 seconds' \
        bob --volume=datasets,MOUNT_POINT=/mnt/x
    wait_until as root sh -c '! test -e /proc/$(cat /srv/hung.pid)'
}

@test "nothing that a user sends, however long, drains a node" {
    refused '--volume is too long' bob "--volume=data,MOUNT_POINT=/mnt/$(printf 'x%.0s' {1..9000})"
    refused 'cannot be' bob "--volume=data,MOUNT_POINT=/mnt/$(printf 'x%.0s' {1..300})"
    head -c 140000 /dev/zero | tr '\0' x | put /srv/entry
    for name in TENANCY_VOLUMES OTHER; do
        run ! sending $name /srv/entry srun true
        says 'SPANK options are too long'
    done
    prints tmp sending TENANCY_PLAN /srv/entry srun ls /mnt
    head -c 60000 /dev/zero | tr '\0' x | put /srv/entry
    prints tmp sending OTHER /srv/entry srun ls /mnt
}

@test "a plan that the user sends is dropped, under either name" {
    keep_plan /srv/plan bob --volume=data
    prints tmp sending TENANCY_PLAN /srv/plan srun ls /mnt
    prints tmp sending SPANK_TENANCY_PLAN /srv/plan srun ls /mnt
}

@test "a node mounts nothing with an empty, short, open, foreign or missing key" {
    key=/etc/slurm/node.key
    as root chmod 604 $key
    fails "$key is open to other users" bob
    as root sh -ec "chmod 600 $key; chown bob $key"
    fails "$key belongs to uid" bob
    as root sh -ec "chown root $key; echo short >$key"
    fails "$key is too short" bob
    as root sh -c ": >$key"
    fails "$key is empty" bob
    as root sh -c "seq 100 >$key"
    fails 'was signed with another key' bob
    as root rm $key
    fails "$key is missing" bob
    prints ran as charlie srun echo ran
}

@test "while the controller's key is wrong, only jobs that need volumes are refused" {
    as root chmod 644 $KEY
    wait_until plugin_status .volume_trouble
    refused "this job has volumes, which cannot be had now: $KEY is open to other users" bob
    admitted charlie
    as root chmod 600 $KEY
    wait_until plugin_status '.volume_trouble == null'
}

@test "an admitted job keeps its volumes when the key changes and their template goes" {
    JOB=$(submit bob --hold --volume=reference --wrap 'ls /reference')
    waiting=$JOB
    sed '/^  reference:/,/WHO:/d' "$FIXTURES/policy.yaml" | put /srv/next.yaml
    as root cp -r /etc/slurm/tenancy.d /srv
    run -1 as root stenant check /srv/next.yaml
    says "volume reference of tenant water uses template 'reference', which is not defined"
    as root sed '/reference:/d' /srv/next.yaml | install_policy

    as root sh -ec "seq 200 | install -o slurm -m 600 /dev/stdin $KEY"
    wait_until signs_with_another_key
    as root cp -p $KEY /etc/slurm/node.key.new
    prints tmp as bob srun ls /mnt
    as root sh -ec 'cd /etc/slurm; cp -p node.key node.key.old; mv node.key.new node.key'
    as bob scontrol release "$waiting"
    finish "$waiting" COMPLETED
    equal "$output" data

    as root sh -ec "rm /etc/slurm/node.key.old; cp -p /root/first.key $KEY"
    wait_until signs_with_another_key
    install_policy <"$FIXTURES/policy.yaml"
}

@test "guests and strangers get no tenant's volumes, in warn mode either" {
    refused 'volume config of tenant water is not open to role guest; you may mount: none' \
        frank -A water --volume=config
    { echo 'mode: warn' && cat "$FIXTURES/policy.yaml"; } | install_policy
    refused "volumes are for a tenant's members" frank -A fire --volume=config
    refused 'not open to role member' bob --volume=config
    run -0 as frank srun -A water sh -c 'echo "[$(ls /mnt)]"'
    says '[]'
}

@test "with the controller's plugin off, a node takes only the job's own signed plan" {
    keep_plan /srv/plan bob --volume=data
    keep_plan /srv/alices alice --volume=config
    as root sh -ec 'cd /srv; sed "s/ mac=.*//" plan >unsigned; sed s,tenants/water,tenants/fire, plan >altered'
    cluster conf JobSubmitPlugins=
    prints 'water data' sending TENANCY_PLAN /srv/plan srun -A water cat /mnt/data/hello
    for case in 'unsigned water is not signed' 'altered water was altered' \
        'alices water was made for another user' 'plan fire was made for another account'; do
        read -r file account reason <<<"$case"
        run ! sending TENANCY_PLAN "/srv/$file" srun -A "$account" ls /mnt
        says "the job's mount plan $reason"
        never_says data config
    done
    fails 'the job was started without volumes' bob --volume=data
}

@test "a mount that hangs ends before Slurm's own limit on a prolog" {
    as root sed -i 's/ timeout=2//' /etc/slurm/plugstack.conf
    cluster conf JobSubmitPlugins=tenancy PrologEpilogTimeout=5
    await_policy
    mock_mount_nfs <<<'exec sleep 600'
    fails 'no answer from its file system within 3 seconds' bob --volume=datasets,MOUNT_POINT=/mnt/x
}

@test "without PrologFlags=Alloc, only jobs that need volumes are refused" {
    cluster conf JobSubmitPlugins=tenancy PrologFlags=
    await_policy
    refused 'this job has volumes, which need PrologFlags=Alloc' bob
    prints ran as charlie srun echo ran
    cluster conf PrologFlags=Alloc
    await_policy
    wait_until admitted bob
}

@test "a source whose maker was killed gets its owner and mode from the next job" {
    local call
    as root gcc -shared -fPIC -o /usr/local/lib/killer.so "$FIXTURES/killer.c"
    put /etc/ld.so.preload <<</usr/local/lib/killer.so
    for call in fchown fchmod; do
        on_node n1 rm -rf /local/cache /srv/kill-at
        put "/srv/kill-at/$call" </dev/null
        fails 'the process that mounts it died' bob -w n1 --volume=cache
        fails 'the process that mounts it died' bob -w n1 "--volume=made,NAME=$call"
        on_node n1 test -d /local/cache/water -a -d "/srv/open/$call"
        as root rm -r /srv/kill-at
        prints $'root water 2770\nbob bob 750' as bob srun -w n1 --volume=cache "--volume=made,NAME=$call" \
            stat -c '%U %G %a' /mnt/cache /mnt/made
    done
    as root rm /etc/ld.so.preload
    on_node n1 chmod 700 /local/cache/water
    prints 2700 as bob srun -w n1 --volume=cache stat -c %a /mnt/cache
}

@test "jobs run with a volume on /tmp where SlurmdSpoolDir lies below it" {
    local node
    for node in n1 n2; do on_node $node mkdir /tmp/slurm /tmp/hosts; done
    sed 's|tmp: {template: job-tmp,|tmp: {template: over-tmp,|
        s|^volume_templates:|&\n  over-tmp: {type: scratch, source: /local/scratch, target: /tmp}|' \
        "$FIXTURES/policy.yaml" | put "$POLICY"
    cluster conf SlurmdSpoolDir=/tmp/slurm/%n
    await_policy
    batch COMPLETED bob -N2 'touch /tmp/mine; mv /tmp/slurm /tmp/moved
        srun --mpi=pmi2 sh -c "echo \$SLURMD_NODENAME: \$(ls /tmp)"'
    says 'n1: mine slurm' 'n2: slurm' 'Operation not permitted'
    nothing_left
    prints '' on_node n1 find /tmp -name mine
    on_node n1 test -e /tmp/slurm/n1/cred_state
    prints '' on_node n1 find /tmp/slurm/n1 -name 'job0*' -o -type s

    fails 'cannot be mounted on /tmp/slurm/n1/x: /tmp/slurm/n1 belongs to Slurm' \
        bob -w n1 --volume=any,AT=/tmp/slurm/n1/x
}
