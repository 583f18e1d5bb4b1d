#!/usr/bin/env bats
# Many short jobs, some killed at random. TENANCY_SOAK_JOBS=500 runs it in full.
# shellcheck disable=SC2016 # scripts for the cluster are in single quotes

load volumes/common

setup_file() { start_volume_cluster --no-dbd; }

mounts() { on_node "$1" cut -d ' ' -f 5 /proc/self/mountinfo; }

# Each tmpfs has a device number of its own, and the kernel hands out the lowest free one. One that
# lived on unseen, with its memory, would keep its number.
free_devices() {
    as root sh -ec 'for i in $(seq 100); do
            mkdir -p /srv/probe/$i; mount -t tmpfs probe /srv/probe/$i
        done
        stat -c %Ld /srv/probe/100; umount /srv/probe/*'
}

# Each job has at least three; the allowance is for other users of the machine.
devices_freed() {
    local now
    now=$(free_devices) && ((now - $1 < 80))
}

@test "short jobs, some killed at random, leave no mount, directory, process or memory" {
    jobs=${TENANCY_SOAK_JOBS:-40}
    before=$(mounts n1 && mounts n2)
    devices=$(free_devices)
    as alice bash -es "$jobs" "${TENANCY_SEED:-1}" <<'EOF'
RANDOM=$2
for ((i = 0; i < $1; i++)); do
    job=$(sbatch --parsable -N $((1 + RANDOM % 2)) -o soak-%j.out \
        --volume=shm --volume=config --volume=cache --wrap "
        srun sh -ec 'mkdir -p /mnt/tmp/a/b; head -c 1M /dev/zero | tee /mnt/tmp/a/b/f >/dev/shm/f
            cat /mnt/config/token; sleep 0.$((RANDOM % 5))'")
    pause=$((RANDOM % 2)).$((RANDOM % 10))
    case $((RANDOM % 8)) in
    0) scancel -Q "$job" ;;
    1) (sleep "$pause" && scancel -Q "$job") || true & ;;
    2) (sleep "$pause" && scancel -Q --full --signal=KILL "$job") 2>/dev/null || true & ;;
    *) echo "$job" >>spared ;;
    esac
    while (($(squeue -h | wc -l) > 8)); do sleep 0.1; done
done
wait
EOF
    wait_until -t 120 prints '' as root squeue -h
    as alice sh -ec 'test -s spared; for job in $(cat spared); do grep -H "water secret" soak-$job.out; done'
    nothing_left
    equal "$(mounts n1 && mounts n2)" "$before"
    wait_until prints '' as root sh -c 'pgrep -x "tenancy-node|slurmstepd" || true'
    wait_until devices_freed "$devices"
}
