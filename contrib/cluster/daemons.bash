# Starts and stops a cluster's daemons. Part of `inside`.

wait_for() {
    local end=$((SECONDS + 90))
    until "$@" >/dev/null 2>&1; do
        if ((SECONDS > end)); then
            echo "cluster: gave up waiting for: $*" >&2
            return 1
        fi
        sleep 0.05
    done
}

listens() { [[ -n $(ss -Hltn "sport = $1") ]]; }
gone() { [[ ! -e /proc/$1 ]]; }

conf_of() {
    case $1 in
    slurmctld2 | n3) echo /etc/slurm/lab2.conf ;;
    *) echo /etc/slurm/slurm.conf ;;
    esac
}

pid_file() {
    case $1 in
    n[0-9]*) echo "/var/spool/$1.pid" ;;
    mariadb) echo /run/mysqld/mysqld.pid ;;
    munged) echo /run/munge/munged.pid ;;
    *) echo "/run/$1.pid" ;;
    esac
}

# Each node has a mount namespace of its own, with shared propagation as under systemd. A process
# holds it, so that it outlives slurmd as a real node's does.
start_node() {
    local node=$1 own=/var/nodes/$1 share options=()
    if [[ ! -d $own ]]; then
        mkdir -p "$own"/{tmp,local,run/munge} "/var/spool/$node"
        chmod 1777 "$own/tmp"
        while IFS= read -r share; do
            [[ $share != /tmp/* ]] || { mkdir -p "$own$share" && mount --bind "$share" "$own$share"; }
        done </run/shares
        setsid -f unshare -m --propagation slave sh -ec '
            mount --bind /run/munge "$0/run/munge"
            for dir in tmp local run; do mount --rbind "$0/$dir" "/$dir"; done
            mount -t tmpfs shm /dev/shm
            mount --make-rshared /
            echo $$ >"$0/holder"
            exec sleep infinity' "$own"
        wait_for test -s "$own/holder"
    fi
    [[ ! -e /etc/default/$node ]] || mapfile -t options <"/etc/default/$node"
    # When 23.11 detaches itself it loses the thread that hands out the credentials of auth/slurm.
    if [[ -e /etc/slurm/slurm.key && $(slurmd -V) == *' 23.11.'* ]]; then
        setsid -f nsenter -m -t "$(<"$own/holder")" slurmd -D -N "$node" "${options[@]}" &>/dev/null
        return
    fi
    nsenter -m -t "$(<"$own/holder")" slurmd -N "$node" "${options[@]}"
}

# slurmrestd lets in, on a Unix socket, the user it runs as.
start_restd() {
    local user=${1#*:}
    install -d -o "$user" "/run/slurmrestd/$user"
    rm -f "/run/slurmrestd/$user/socket"
    setsid "$0" as "$user" slurmrestd -a rest_auth/local "unix:/run/slurmrestd/$user/socket" &
    echo $! >"$(pid_file "$1")"
    wait_for test -S "/run/slurmrestd/$user/socket"
}

launch() {
    case $1 in
    munged) setpriv --reuid munge --regid munge --init-groups munged ;;
    mariadb)
        setsid -f mariadbd --init-file=/etc/mysql/init.sql
        wait_for mariadb -e 'select 1'
        ;;
    slurmdbd)
        slurmdbd
        wait_for listens 6819
        ;;
    slurmctld) slurmctld && wait_for listens 6817 ;;
    slurmctld2) slurmctld && wait_for listens 6827 ;;
    slurmrestd:*) start_restd "$1" ;;
    n[0-9]*) start_node "$1" ;;
    *) return 2 ;;
    esac
}

registered() {
    local node
    node=$(scontrol -o show node "$1")
    [[ $node != *State=UNKNOWN* && $node != *NOT_RESPONDING* && $node == *SlurmdStartTime=2* ]]
}

start() {
    local daemon log
    for daemon; do
        log=/var/log/slurm/$daemon.log
        [[ -e $log ]] || install -o slurm -g slurm -m 644 /dev/null "$log"
        SLURM_CONF=$(conf_of "$daemon") launch "$daemon" </dev/null >>"$log" 2>&1 3>&- || {
            echo "cluster: cannot start $daemon: $(tail -n 5 "$log")" >&2
            return 1
        }
    done
    for daemon; do
        if [[ $daemon == n[0-9]* ]]; then
            SLURM_CONF=$(conf_of "$daemon") wait_for registered "$daemon"
        fi
    done
}

# Before 24.11.6, about one slurmctld in 3,000 misses slurmscriptd's last answer on a busy machine,
# and waits for ever. Its state is saved by then, so the thread for that has ended.
end_if_it_awaits_slurmscriptd() {
    local child
    [[ $(<"/proc/$1/comm") == slurmctld ]] && child=$(pgrep -oP "$1") &&
        ! grep -qx sstate /proc/"$1"/task/*/comm && kill -KILL "$1" "$child" && wait_for gone "$1"
}

stop() {
    local daemon pid pids=()
    for daemon; do
        if read -r pid 2>/dev/null <"$(pid_file "$daemon")" && kill "$pid" 2>/dev/null; then
            pids+=("$pid")
        fi
    done
    for pid in "${pids[@]}"; do wait_for gone "$pid" || end_if_it_awaits_slurmscriptd "$pid"; done
}
