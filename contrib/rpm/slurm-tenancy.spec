# Slurm loads a SPANK plugin that was built for its series, such as 24.11, and any other only if it was
# built for its very release. Its number is part of ours, so that a build for a newer one is an upgrade.
%{!?slurm_version:%global slurm_version %(rpm -q --quiet slurm-devel && rpm -q --qf '%%{VERSION}' slurm-devel || echo 0)}
%global slurm_series %(echo %{slurm_version} | cut -d . -f 1,2)
%global namespace %(test $(echo %{slurm_series} | tr -d .) -lt 2511 && echo job_container || echo namespace)
%bcond_without service
# The unit tests need a later Check than Enterprise Linux 8 has.
%bcond_with check
%global plugindir %{_libdir}/slurm

Name:           slurm-tenancy
Version:        0.1.0
Release:        1.slurm%{slurm_version}%{?dist}
Summary:        Multi-tenant policy for Slurm
License:        GPL-2.0-or-later
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc
BuildRequires:  make
BuildRequires:  scdoc
BuildRequires:  slurm-devel >= 22.05
BuildRequires:  systemd-rpm-macros
%if %{with check}
BuildRequires:  pkgconfig(check) >= 0.15
%endif
BuildRequires:  pkgconfig(jansson) >= 2.14
BuildRequires:  pkgconfig(nettle)
BuildRequires:  pkgconfig(gnutls) >= 3.6
BuildRequires:  pkgconfig(libcurl) >= 7.61
%if %{with service}
BuildRequires:  (pkgconfig(libjwt) >= 1.10 with pkgconfig(libjwt) < 3)
BuildRequires:  pkgconfig(libmicrohttpd) >= 0.9.59
%endif
BuildRequires:  pkgconfig(munge)
BuildRequires:  pkgconfig(smartcols)
BuildRequires:  pkgconfig(sqlite3) >= 3.26
BuildRequires:  pkgconfig(uuid)
BuildRequires:  pkgconfig(yaml-0.1)

Requires:       %{name}-libs%{?_isa} = %{version}-%{release}
Requires:       (slurm%{?_isa} >= %{slurm_series} with slurm%{?_isa} < %{slurm_series}.999)
Recommends:     e2fsprogs

%description
slurm-tenancy says in one YAML file who may use what on a Slurm cluster, for
how long, at which priority, with which storage and at what cost.

This package is for every host: nodes, login hosts and controllers. It has the
stenant command, and the SPANK plugin that adds options to sbatch, srun and
salloc and mounts each job's volumes.

%package controller
Summary:        The job_submit plugin of slurm-tenancy
Requires:       %{name}%{?_isa} = %{version}-%{release}
Requires:       slurm-slurmctld%{?_isa} = %{slurm_version}
Requires(preun): %{name}
Recommends:     jq

%description controller
For the controller and its backup: the plugin that judges jobs inside
slurmctld, the timer that keeps accounts and allocations in step, and example
hooks.

%package namespace
Summary:        Volumes of slurm-tenancy for sbcast and ssh
Requires:       %{name}%{?_isa} = %{version}-%{release}
Requires:       slurm%{?_isa} = %{slurm_version}
Requires(preun): %{name}

%description namespace
For nodes, and optional: the plugin through which sbcast and pam_slurm_adopt
reach a job's volumes.

%if %{with service}
%package service
Summary:        The API and web console of slurm-tenancy
Requires:       %{name}%{?_isa} = %{version}-%{release}

%description service
For the controller, and optional: the service, which offers an API, a web
console and metrics, and recycles idle jobs.
%endif

%package libs
Summary:        The library of slurm-tenancy

%description libs
This library loads a policy and judges a job.

%package devel
Summary:        Development files for the library of slurm-tenancy
Requires:       %{name}-libs%{?_isa} = %{version}-%{release}

%description devel
The header, manual and pkg-config file of libtenancy.

%prep
%autosetup

%build
%configure --with-slurm-plugindir=%{plugindir} --with-slurm-confdir=%{_sysconfdir}/slurm \
    --with-systemdsystemunitdir=%{_unitdir} --docdir=%{_docdir}/%{name} \
    %{!?with_service:--disable-service} %{?chart_js:--with-chart-js=%{chart_js}}
%make_build

%install
%make_install
rm %{buildroot}%{_libdir}/libtenancy.la %{buildroot}%{_docdir}/%{name}/COPYING

%if %{with check}
%check
%make_build check
%endif

%post
%systemd_post stenant-watch.service

%preun
if [ "$1" -eq 0 ]; then
    %{_libexecdir}/%{name}/check-unused spank || exit 1
fi
%systemd_preun stenant-watch.service

%postun
%systemd_postun_with_restart stenant-watch.service

%post controller
%systemd_post stenant-tick.timer

%preun controller
if [ "$1" -eq 0 ]; then
    %{_libexecdir}/%{name}/check-unused job_submit || exit 1
fi
%systemd_preun stenant-tick.timer

%postun controller
%systemd_postun_with_restart stenant-tick.timer

%preun namespace
if [ "$1" -eq 0 ]; then
    %{_libexecdir}/%{name}/check-unused namespace || exit 1
fi

%if %{with service}
%post service
%systemd_post stenant-serve.service

%preun service
%systemd_preun stenant-serve.service

%postun service
%systemd_postun_with_restart stenant-serve.service
%endif

%files
%doc %{_docdir}/%{name}
%{_bindir}/stenant
%{plugindir}/spank_tenancy.so
%{_unitdir}/stenant-watch.service
%dir %{_libexecdir}/%{name}
%{_libexecdir}/%{name}/check-unused
%{_libexecdir}/%{name}/tenancy-node
%{_datadir}/bash-completion
%dir %{_datadir}/%{name}
%{_datadir}/%{name}/*.*
%{_mandir}/man1/stenant.1*
%{_mandir}/man5/tenancy.yaml.5*
%{_mandir}/man8/spank_tenancy.8*

%files controller
%{plugindir}/job_submit_tenancy.so
%{_unitdir}/stenant-tick.service
%{_unitdir}/stenant-tick.timer
%{_datadir}/%{name}/hooks
%{_mandir}/man8/job_submit_tenancy.8*

%files namespace
%{plugindir}/%{namespace}_tenancy.so

%if %{with service}
%files service
%{_libexecdir}/%{name}/stenant-serve
%{_unitdir}/stenant-serve.service
%{_datadir}/%{name}/console
%endif

%files libs
%license COPYING
%{_libdir}/libtenancy.so.1{,.*}

%files devel
%{_includedir}/tenancy.h
%{_libdir}/libtenancy.so
%{_libdir}/pkgconfig/libtenancy.pc
%{_mandir}/man3/libtenancy.3*

%changelog
* Fri Dec 25 2026 slurm-tenancy maintainers <maintainers@slurm-tenancy.invalid> - 0.1.0-1
- First release.
