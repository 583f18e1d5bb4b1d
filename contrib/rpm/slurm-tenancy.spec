# Slurm loads no plugin that was built for another release. Its number is part of ours, so that a
# build for a newer Slurm is an upgrade.
%{!?slurm_version:%global slurm_version %(rpm -q --quiet slurm-devel && rpm -q --qf '%%{VERSION}' slurm-devel || echo 0)}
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
BuildRequires:  pkgconfig(check)
BuildRequires:  pkgconfig(jansson) >= 2.14
BuildRequires:  pkgconfig(nettle)
BuildRequires:  pkgconfig(gnutls) >= 3.6
BuildRequires:  pkgconfig(libcurl)
BuildRequires:  (pkgconfig(libjwt) >= 1.10 with pkgconfig(libjwt) < 3)
BuildRequires:  pkgconfig(libmicrohttpd) >= 0.9.71
BuildRequires:  pkgconfig(munge)
BuildRequires:  pkgconfig(smartcols)
BuildRequires:  pkgconfig(sqlite3)
BuildRequires:  pkgconfig(uuid)
BuildRequires:  pkgconfig(yaml-0.1)

Requires:       %{name}-libs%{?_isa} = %{version}-%{release}
Requires:       slurm%{?_isa} = %{slurm_version}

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

%package service
Summary:        The API and web console of slurm-tenancy
Requires:       %{name}%{?_isa} = %{version}-%{release}

%description service
For the controller, and optional: the service, which offers an API, a web
console and metrics, and recycles idle jobs.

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
    %{?chart_js:--with-chart-js=%{chart_js}}
%make_build

%install
%make_install
rm %{buildroot}%{_libdir}/libtenancy.la %{buildroot}%{_docdir}/%{name}/COPYING

%check
%make_build check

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

%post service
%systemd_post stenant-serve.service

%preun service
%systemd_preun stenant-serve.service

%postun service
%systemd_postun_with_restart stenant-serve.service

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

%files service
%{_libexecdir}/%{name}/stenant-serve
%{_unitdir}/stenant-serve.service
%{_datadir}/%{name}/console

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
