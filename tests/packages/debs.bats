#!/usr/bin/env bats
# The life of the Debian packages on one cluster, in order. tests/packages/run starts this.
# shellcheck disable=SC2016 # scripts for the cluster are in single quotes

load ../cluster/common
load ../cluster/service

# relabel OLD NEW DIRECTORY DEB...: the same files as another release. Every version that the
# packages state or ask for has NEW in place of OLD.
relabel() {
    local deb tree
    mkdir -p "$3"
    for deb in "${@:4}"; do
        tree=$(mktemp -dp "$BATS_FILE_TMPDIR")/tree
        dpkg-deb --raw-extract "$deb" "$tree"
        sed -i "s/${1//./\\.}/$2/g" "$tree/DEBIAN/control"
        dpkg-deb -Znone --build "$tree" "$3" >/dev/null
        rm -r "$tree"
    done
}

# version_of DEB
version_of() { dpkg-deb --field "$1" Version; }

D=$TENANCY_DEBS
NEXT=$D/next
HOST=("$D"/{libtenancy1,slurm-tenancy}_*.deb)
CONTROLLER=("$D"/slurm-tenancy-{controller,service}_*.deb)
OURS=(slurm-tenancy-service slurm-tenancy-controller slurm-tenancy libtenancy1)
SLURM=$(version_of "${HOST[0]}" | sed 's/.*+slurm//')

setup_file() {
    local version
    version=$(version_of "$D"/slurm/slurmctld_*.deb)
    rm -rf "$NEXT"
    relabel +slurm .1+slurm "$NEXT/tenancy" "${HOST[@]}" "${CONTROLLER[@]}"
    relabel "$version" "$version+fix1" "$NEXT/revision" "$D"/slurm/*.deb
    relabel "$SLURM" "$SLURM.1" "$NEXT/slurm" "$D"/slurm/*.deb
    relabel "$SLURM" "$SLURM.1" "$NEXT/rebuilt" "$NEXT"/tenancy/*.deb

    export CLUSTER=debs-$$
    cluster up --owner $$ --root "$TENANCY_SITE" --share "$D"
    # No systemd runs here. A stand-in notes what the packages would have it do with our units.
    put /usr/sbin/policy-rc.d 755 <<<$'#!/bin/sh\ncase "$*" in *stenant*) exit 0 ;; esac; exit 101'
    as root sh -ec 'mkdir -p /run/systemd/system; cp /usr/bin/systemctl /usr/local/bin/real-systemctl'
    put /usr/bin/systemctl 755 <<'END'
#!/bin/sh
case "$*" in
*start\ stenant* | *stop\ stenant*) echo "$*" | sed 's/--[a-z]* //g' >>/var/log/asked ;;
*enable* | *preset* | *--root*) exec real-systemctl --root=/ "$@" ;;
esac
END
    RUNNING=$(submit root --wrap 'exec sleep 3600')
    export RUNNING
    await_job "$RUNNING" RUNNING
}

teardown() { [[ -n ${BATS_TEST_COMPLETED:-} ]] || cluster logs 12; }

apt_get() { as root env DEBIAN_FRONTEND=noninteractive apt-get -qy --no-install-recommends "$@"; }
installed() { as root dpkg-query -Wf '${db:Status-Status} ${Version}' "$1"; }
slurm_files() { as root sh -c 'sha256sum /etc/slurm/*'; }

# What systemd has been asked since the last call.
asked() { as root sh -c 'touch /var/log/asked; sort /var/log/asked | paste -sd ,; rm /var/log/asked'; }

# The policy, the key and the audit trail, to compare.
belongings() {
    as root sha256sum "$POLICY" /etc/slurm/tenancy.key && as root stenant audit --json
}

still_enforces() {
    cluster restart
    await_policy
    refused 'allows 3 per job' bob --gpus=4
    prints /mnt/tmp as bob srun --volume=tmp sh -c 'cd "$TMPDIR" && pwd'
    job_has "$RUNNING" JobState RUNNING
    prints_same "$(<"$BATS_FILE_TMPDIR/belongings")" belongings
}

@test "a node's packages bring no web server, and say where it is" {
    local before
    before=$(slurm_files)
    apt_get install "${HOST[@]}"
    prints_same "$before" slurm_files
    run -1 installed libmicrohttpd12t64
    run -1 installed libmicrohttpd12
    run -2 as root stenant serve
    says 'It is in the package slurm-tenancy-service'
}

@test "with the controller's packages, a policy holds" {
    apt_get install "${CONTROLLER[@]}" libjs-chart.js
    as root stenant init
    put /etc/slurm/plugstack.conf <<<'required spank_tenancy.so'
    cluster conf JobSubmitPlugins=tenancy PrologFlags=Alloc
    apply_policy <"$TENANCY_SOURCE/contrib/demo.yaml"
    run -0 belongings
    says member.add
    echo "$output" >"$BATS_FILE_TMPDIR/belongings"
    still_enforces
}

@test "the units are valid and confined, and none is enabled or started" {
    prints '' asked
    prints '' as root find /etc/systemd -name 'stenant*'
    prints '' as root sh -c 'systemd-analyze verify --man=no /lib/systemd/system/stenant-* 2>&1'
    as root systemd-analyze security --offline=yes --threshold=50 /lib/systemd/system/stenant-watch.service
    as root systemd-analyze security --offline=yes --threshold=70 /lib/systemd/system/stenant-{serve,tick}.service
}

@test "watch measures a user's job with only the capabilities of its unit" {
    local job capabilities
    job=$(submit bob -w n1)
    capabilities=$(as root sed -n '/^CapabilityBoundingSet=/{s/.*=//; s/ *CAP_/,+/g; p}' \
        /lib/systemd/system/stenant-watch.service)
    measured() {
        on_node n1 env SLURMD_NODENAME=n1 setpriv --no-new-privs "--bounding-set=-all${capabilities,,}" \
            stenant watch --once | jq -e ".jobs[] | select(.id == $job) | .source == \"proc\" and .millicpus == 0"
    }
    wait_until measured
    as root scancel "$job"
}

@test "the service has every file of the console, and Chart.js" {
    local file
    start_service
    while read -r file; do
        as root curl -fsS "http://127.0.0.1:6825/$file" | cmp - "$D/source/console/$file"
    done < <(find "$D/source/console" -regex '.*\.\(js\|css\|svg\)' ! -name '*.config.js' -printf '%P\n')
    run -0 as root curl -fsS http://127.0.0.1:6825/chart.js
    says 'Chart.js v'
    stop_service
}

@test "an upgrade keeps the policy, the history and a running job" {
    apt_get install "$NEXT"/tenancy/*.deb
    prints "installed $(version_of "$NEXT"/tenancy/libtenancy1_*.deb)" installed slurm-tenancy-controller
    prints 'try-restart stenant-serve.service,try-restart stenant-tick.timer,try-restart stenant-watch.service' asked
    still_enforces
}

@test "Debian's revision of the same Slurm is let in" {
    apt_get install --no-remove "$NEXT"/revision/*.deb
    [[ $(installed slurmctld) == installed*+fix1 ]]
    still_enforces
}

@test "another release of Slurm is held back by apt and refused by dpkg" {
    local before sources=("$NEXT"/slurm/*.deb)
    before=$(installed slurm-wlm-basic-plugins)
    run -0 apt_get upgrade "${sources[@]/#/--with-source=}"
    says 'kept back'
    run -1 as root dpkg --install "$NEXT"/slurm/slurm-wlm-basic-plugins_*.deb
    says 'conflicting packages'
    prints_same "$before" installed slurm-wlm-basic-plugins
}

@test "asked for by name, it does not come at the price of plugins that are in use" {
    local before
    before=$(installed slurmctld)
    run -100 apt_get install "$NEXT"/slurm/*.deb
    says 'Slurm still uses the job_submit plugin'
    prints_same "$before" installed slurmctld
    still_enforces
}

@test "our packages for another Slurm do not install beside this one" {
    run -100 apt_get install "$NEXT"/rebuilt/*.deb
    says "slurm-wlm-basic-plugins (>= $SLURM.1)"
}

@test "both upgrade in one command, and no daemon is set up before all is unpacked" {
    run -0 apt_get install "$NEXT"/{slurm,rebuilt}/*.deb
    [[ $(installed slurm-tenancy-controller) == installed*+slurm$SLURM.1 ]]
    [[ $output == *'Setting up slurmctld'* && $output == *'Setting up slurmd '* ]]
    output=${output#*Setting up slurm[cd]}
    never_says Unpacking
    still_enforces
}

@test "no package goes while Slurm's files name its plugin" {
    run -100 apt_get remove slurm-tenancy-controller
    says 'slurmctld would not start' '/etc/slurm/slurm.conf: JobSubmitPlugins=tenancy'
    cluster conf JobSubmitPlugins=
    run -100 apt_get remove slurm-tenancy
    says '/etc/slurm/plugstack.conf: required spank_tenancy.so'
    as bob srun true
}

@test "a purge keeps the policy and the history for the next installation, and Slurm runs on" {
    put /etc/slurm/plugstack.conf </dev/null
    cluster restart
    apt_get purge "${OURS[@]}"
    run asked
    says 'stop stenant-'{serve.service,tick.timer,watch.service}
    prints '' as root find /usr /etc/systemd -xdev \( -name '*tenancy*' -o -name 'stenant*' \) \
        ! -name tenancy-cluster
    as bob srun --gpus=4 true
    job_has "$RUNNING" JobState RUNNING
    apt_get install "$NEXT"/rebuilt/*.deb
    prints_same "$(<"$BATS_FILE_TMPDIR/belongings")" belongings
}

@test "nor does the namespace plugin's package go while slurm.conf names it" {
    relabel "$SLURM" "$SLURM.1" "$NEXT/namespace" "$D"/slurm-tenancy-namespace_*.deb
    relabel +slurm .1+slurm "$NEXT/namespace/next" "$NEXT"/namespace/*.deb
    apt_get install "$NEXT"/namespace/next/*.deb
    as root sh -c 'echo JobContainerType=job_container/tenancy >>/etc/slurm/slurm.conf'
    run -100 apt_get remove slurm-tenancy-namespace
    says '/etc/slurm/slurm.conf: JobContainerType=job_container/tenancy'
}
