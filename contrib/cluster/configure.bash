# Writes a cluster's users and configuration files. Part of `inside`.

# set_conf FILE LINE...: each line takes the place of the one with its key, node or partition.
set_conf() {
    local file=$1 line key
    shift
    while IFS= read -r line; do
        case ${line,,} in
        '') continue ;;
        nodename=* | partitionname=* | nodeset=* | include\ *) key="$line " key="${key%% *} " ;;
        *) key=${line%%=*}= ;;
        esac
        KEY=${key,,} LINE=$line awk '
            function put() { if (!done++ && ENVIRON["LINE"] !~ /^[A-Za-z]+=$/) print ENVIRON["LINE"] }
            index(tolower($0) " ", ENVIRON["KEY"]) == 1 { put(); next }
            { print }
            END { put() }' "$file" >"$file.new"
        mv "$file.new" "$file"
    done < <(printf '%s\n' "$@")
}

configure_host() {
    local user
    rm -f /etc/hosts /etc/resolv.conf /etc/nsswitch.conf
    echo "127.0.0.1 localhost ctl n1 n2 n3 n4" >/etc/hosts
    printf '%s: files\n' passwd group shadow hosts netgroup services protocols >/etc/nsswitch.conf
    sed -i -E '/^(alice|bob|charlie|donna|erin|frank|water|fire):/d' /etc/{passwd,shadow,group,gshadow}
    groupadd water
    groupadd fire
    for user in alice:water bob:water charlie:fire donna:fire erin:water,fire frank:users; do
        useradd -l -m -K HOME_MODE=0755 -k /dev/null -s /bin/bash -G "${user#*:}" "${user%:*}"
    done
    mkdir -p /local /var/spool/gpus
    for gpu in {0..7}; do mknod "/var/spool/gpus/$gpu" c 1 3; done
    install -d -o munge -g munge /run/munge /var/log/munge /var/lib/munge
    install -d -o munge -g munge -m 700 /etc/munge
    head -c 128 /dev/urandom | install -o munge -g munge -m 600 /dev/stdin /etc/munge/munge.key
}

configure_slurm() {
    install -d -o slurm -g slurm /var/spool/ctld /var/log/slurm
    cat >/etc/slurm/slurm.conf <<'END'
ClusterName=lab
SlurmctldHost=ctl
SlurmUser=slurm
StateSaveLocation=/var/spool/ctld
SlurmdSpoolDir=/var/spool/%n
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/var/spool/%n.pid
SlurmctldLogFile=/var/log/slurm/slurmctld.log
SlurmdLogFile=/var/log/slurm/%n.log
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
JobAcctGatherType=jobacct_gather/linux
MpiDefault=none
MailProg=/bin/true
ReturnToService=2
KillWait=2
MessageTimeout=30
MaxJobCount=200000
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=2
ScronParameters=enable
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=1000
PriorityType=priority/multifactor
GresTypes=gpu
NodeName=n1 NodeHostname=ctl Port=17001 Sockets=2 CoresPerSocket=16 RealMemory=128000 Gres=gpu:a100:8
NodeName=n2 NodeHostname=ctl Port=17002 Sockets=2 CoresPerSocket=16 RealMemory=128000 Gres=gpu:h100:8
PartitionName=cpu Nodes=n[1-2] Default=YES MaxTime=7-0
PartitionName=gpu Nodes=n[1-2] MaxTime=7-0
END
    printf 'NodeName=%s Name=gpu Type=%s File=/var/spool/gpus/[0-7]\n' n1 a100 n2 h100 n3 a100 \
        >/etc/slurm/gres.conf
    # No plugin that uses cgroups is configured, and none is mounted: the machine's stay untouched.
    case $(slurmd -V) in
    *' 2'[23].*) echo CgroupPlugin=cgroup/v1 ;;
    *) echo CgroupPlugin=disabled ;;
    esac >/etc/slurm/cgroup.conf
    : >/etc/slurm/plugstack.conf
}

configure_accounting() {
    install -d -o mysql -g mysql /run/mysqld /var/lib/mysql
    cat >/etc/mysql/my.cnf <<'END'
[client-server]
socket=/run/mysqld/mysqld.sock
[mysqld]
user=mysql
datadir=/var/lib/mysql
pid-file=/run/mysqld/mysqld.pid
skip-name-resolve
innodb-buffer-pool-size=128M
innodb-log-file-size=16M
innodb-lock-wait-timeout=900
innodb-use-native-aio=0
END
    mariadb-install-db --skip-test-db >/var/log/mariadb-install.log 2>&1
    cat >/etc/mysql/init.sql <<'END'
create database if not exists slurm_acct_db;
create user if not exists slurm@'127.0.0.1' identified by 'lab';
grant all on slurm_acct_db.* to slurm@'127.0.0.1';
END
    install -o slurm -g slurm -m 600 /dev/stdin /etc/slurm/slurmdbd.conf <<'END'
DbdHost=ctl
SlurmUser=slurm
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StorageUser=slurm
StoragePass=lab
LogFile=/var/log/slurm/slurmdbd.log
PidFile=/run/slurmdbd.pid
END
    set_conf /etc/slurm/slurm.conf AccountingStorageType=accounting_storage/slurmdbd \
        AccountingStorageHost=ctl AccountingStorageTRES=gres/gpu,gres/gpu:a100,gres/gpu:h100 \
        AccountingStorageEnforce=associations,limits,qos,safe
}

configure_auth_slurm() {
    head -c 128 /dev/urandom | install -o slurm -g slurm -m 600 /dev/stdin /etc/slurm/slurm.key
    install -d -o slurm -g slurm /run/slurmctld /run/slurmdbd
    set_conf /etc/slurm/slurm.conf AuthType=auth/slurm CredType=cred/slurm
    [[ ! -e /etc/slurm/slurmdbd.conf ]] || echo AuthType=auth/slurm >>/etc/slurm/slurmdbd.conf
}

configure_tenancy() {
    set_conf /etc/slurm/slurm.conf JobSubmitPlugins=tenancy PrologFlags=Alloc
    echo 'required spank_tenancy.so' >/etc/slurm/plugstack.conf
    head -c 32 /dev/urandom | od -An -tx1 | tr -d ' \n' |
        install -o slurm -g slurm -m 600 /dev/stdin /etc/slurm/tenancy.key
}

# The second cluster shares /etc/slurm, and so the policy, with the first.
configure_second() {
    install -d -o slurm -g slurm /var/spool/ctld2
    sed -E '/^NodeName=n2 /d; s/^NodeName=n1 /NodeName=n3 /; s/Port=17001/Port=17003/
        s/Nodes=[^ ]+/Nodes=n3/' /etc/slurm/slurm.conf >/etc/slurm/lab2.conf
    set_conf /etc/slurm/lab2.conf ClusterName=lab2 SlurmctldPort=6827 \
        StateSaveLocation=/var/spool/ctld2 SlurmctldPidFile=/run/slurmctld2.pid \
        SlurmctldLogFile=/var/log/slurm/slurmctld2.log
}
