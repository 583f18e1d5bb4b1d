#!/usr/bin/env bats
# The RPMs, built with Debian's rpmbuild. Slurm's RPMs and systemd's macros are stand-ins.
# shellcheck disable=SC2016 # scripts for the cluster are in single quotes

load ../cluster/common

SLURM=$(dpkg-query -Wf '${source:Upstream-Version}' libslurm-dev)
TOP=$BATS_FILE_TMPDIR/top

# build OPTION...
build() {
    local macros=() name
    for name in post preun postun_with_restart; do
        macros+=(--define "systemd_$name() echo $name %{*} \$1 >>/var/log/asked %{nil}")
    done
    rpmbuild --quiet --nodeps --define "_topdir $TOP" --define "slurm_version $SLURM" \
        --define 'optflags -O0' --define '_unitdir /usr/lib/systemd/system' "${macros[@]}" "$@"
}

# stand_in VERSION: an RPM that provides that Slurm.
stand_in() {
    printf '%s\n' 'Name: slurm' "Version: $1" 'Release: 1' 'Summary: -' 'License: none' \
        "Provides: slurm-slurmctld%{?_isa} = $1" '%description' '%files' >"$TOP/slurm.spec"
    build -bb "$TOP/slurm.spec"
}

rpm_of() { echo "$TOP"/RPMS/*/"$1"-[0-9]*.rpm; }

setup_file() {
    mkdir -m 755 "$TOP"
    make -s -C "$TENANCY_BUILD" dist-gzip GZIP_ENV=-1 >/dev/null
    mv "$TENANCY_BUILD"/slurm-tenancy-*.tar.gz "$TOP/source.tar.gz"
    mv "$TOP/source.tar.gz" "$TOP/$(tar -tf "$TOP/source.tar.gz" | sed 's,/.*,,;q').tar.gz"
    build -tb "$TOP"/*.tar.gz >"$TOP/log" 2>&1 || fail "$(tail -n 30 "$TOP/log")"
    export CLUSTER=rpms-$$
    cluster up --owner $$ --no-dbd --share "$TOP"
}

teardown() { :; }

# has PACKAGE PATTERN...: it has a file for each.
has() {
    local pattern
    for pattern in "${@:2}"; do
        rpm -qlp "$(rpm_of "$1")" | grep -qx -- "$pattern" || fail "$1 lacks $pattern" || return
    done
}

needs() { rpm -qpR "$(rpm_of "$1")"; }

@test "each package has its files, and none has anything of a site's" {
    has slurm-tenancy /usr/bin/stenant '/usr/lib.*/slurm/spank_tenancy.so' \
        /usr/libexec/slurm-tenancy/{tenancy-node,check-unused} \
        /usr/lib/systemd/system/stenant-watch.service '/usr/share/man/man1/stenant.1.*' \
        /usr/share/doc/slurm-tenancy/docs/install.md
    has slurm-tenancy-controller '/usr/lib.*/slurm/job_submit_tenancy.so' \
        /usr/lib/systemd/system/stenant-tick.{service,timer}
    has slurm-tenancy-namespace '/usr/lib.*/slurm/job_container_tenancy.so'
    has slurm-tenancy-service /usr/libexec/slurm-tenancy/stenant-serve \
        /usr/share/slurm-tenancy/console/index.html
    has slurm-tenancy-libs '/usr/lib.*/libtenancy.so.1'
    has slurm-tenancy-devel /usr/include/tenancy.h '/usr/lib.*/pkgconfig/libtenancy.pc'
    run -0 rpm -qp --qf '[%{FILEMODES:perms} %{FILEUSERNAME} %{FILENAMES}\n]' "$TOP"/RPMS/*/slurm-tenancy*.rpm
    says '-rwxr-xr-x root /usr/bin/stenant'
    run -1 grep -vE '^(-rw[-x]r-[-x]r-[-x]|drwxr-xr-x|lrwxrwxrwx) root /usr/' <<<"$output"
}

@test "only the service needs a web server's libraries" {
    run -0 needs slurm-tenancy-service
    says libmicrohttpd libjwt
    for package in slurm-tenancy{,-controller,-namespace,-libs}; do
        run -0 needs "$package"
        says libc.so
        never_says libmicrohttpd libjwt
    done
}

# unmet VERSION: which of our packages that Slurm would not do for.
unmet() {
    rm -f "$TOP"/RPMS/*/slurm-[0-9]*.rpm
    stand_in "$1" >/dev/null 2>&1
    # It always misses the C library, and so fails.
    { rpm --dbpath "$TOP/db" --install --test "$TOP"/RPMS/*/*.rpm 2>&1 || true; } |
        sed -nE 's/^\s*\(?slurm(-slurmctld)?\(.* is needed by (.*)-[^-]+-[^-]+$/\2/p' | sort | xargs
}

@test "another release of Slurm's series does for all but the two plugins that Slurm pins" {
    prints '' unmet "$SLURM"
    prints 'slurm-tenancy-controller slurm-tenancy-namespace' unmet "${SLURM%.*}.99"
    prints 'slurm-tenancy slurm-tenancy-controller slurm-tenancy-namespace' unmet 99.05.1
    prints 'slurm-tenancy slurm-tenancy-controller slurm-tenancy-namespace' unmet 21.08.8
}

rpm_there() { as root rpm --nodeps "$@"; }

@test "the scriptlets tell systemd of each unit, and let no plugin go while Slurm names it" {
    rpm_there --force-debian --install "$TOP"/RPMS/*/slurm-tenancy*.rpm
    prints "$(printf 'post stenant-%s 1\n' serve.service tick.timer watch.service)" as root sort /var/log/asked
    as root sh -ec 'printf "%s\n" JobSubmitPlugins=tenancy JobContainerType=job_container/tenancy \
        >>/etc/slurm/slurm.conf; echo required spank_tenancy.so >/etc/slurm/plugstack.conf'
    for refusal in -controller:job_submit -namespace:namespace :spank; do
        run ! rpm_there --erase "slurm-tenancy${refusal%:*}"
        says "Slurm still uses the ${refusal#*:} plugin"
    done
    as root sed -i /tenancy/d /etc/slurm/{slurm,plugstack}.conf
    rpm_there --erase slurm-tenancy{,-controller,-namespace,-service,-libs,-devel}
    run -0 as root cat /var/log/asked
    says 'preun stenant-'{serve.service,tick.timer,watch.service}' 0'
    as root test ! -e /usr/bin/stenant
}

@test "without the service, the spec asks for none of its libraries and makes no package of it" {
    spec=$TENANCY_SOURCE/contrib/rpm/slurm-tenancy.spec
    run -0 rpmspec --define "slurm_version $SLURM" -q --buildrequires "$spec"
    says libmicrohttpd libjwt
    run -0 rpmspec --define "slurm_version $SLURM" --without service -q --buildrequires "$spec"
    never_says libmicrohttpd libjwt
    run -0 rpmspec --define "slurm_version $SLURM" --without service --parse "$spec"
    says --disable-service
    never_says '%files service'
}
