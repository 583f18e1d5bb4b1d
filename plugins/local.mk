plugin_link = $(AM_LDFLAGS) $(RPATH) -module -avoid-version -shared
man_sources += man/job_submit_tenancy.8.scd man/spank_tenancy.8.scd
EXTRA_DIST += $(srcdir)/plugins/*/*.map

slurmplugin_LTLIBRARIES = plugins/job_submit/job_submit_tenancy.la
# No -lslurm: its symbols are slurmctld's own. nodelete: our threads outlive a dlclose(). It has
# its own copy of the core, so that a submission makes no call across a library's boundary.
plugins_job_submit_job_submit_tenancy_la_LIBADD = lib/libslurmside.la lib/libcore.la
plugins_job_submit_job_submit_tenancy_la_LDFLAGS = $(plugin_link) -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/plugins/job_submit/job_submit_tenancy.map
plugins_job_submit_job_submit_tenancy_la_SOURCES = \
	lib/slurm/daemon/associations.c \
	lib/slurm/daemon/counter.c \
	lib/slurm/daemon/daemon.c \
	lib/slurm/daemon/job_desc.c \
	plugins/job_submit/caller.c \
	plugins/job_submit/components.c \
	plugins/job_submit/job_submit_tenancy.c \
	plugins/job_submit/modify.c \
	plugins/job_submit/refresh/balances.c \
	plugins/job_submit/refresh/bare.c \
	plugins/job_submit/refresh/counts.c \
	plugins/job_submit/refresh/facts.c \
	plugins/job_submit/refresh/names.c \
	plugins/job_submit/refresh/policy.c \
	plugins/job_submit/refresh/refresh.c \
	plugins/job_submit/refresh/snapshot.c \
	plugins/job_submit/refresh/store.c \
	plugins/job_submit/refresh/task.c \
	plugins/job_submit/refresh/visitors.c \
	plugins/job_submit/refresh/watch.c \
	plugins/job_submit/spank_env.c \
	plugins/job_submit/submit.c

# Every client and every step loads it, so it needs the C library alone.
slurmplugin_LTLIBRARIES += plugins/spank/spank_tenancy.la
plugins_spank_spank_tenancy_la_CPPFLAGS = $(AM_CPPFLAGS)
plugins_spank_spank_tenancy_la_LDFLAGS = $(plugin_link) \
	-Wl,--version-script=$(srcdir)/plugins/spank/spank_tenancy.map
plugins_spank_spank_tenancy_la_SOURCES = lib/base/path.c lib/plan/state.c \
	plugins/spank/container.c \
	plugins/spank/helper.c \
	plugins/spank/options.c \
	plugins/spank/spank_tenancy.c \
	plugins/spank/step.c \
	plugins/spank/variables.c

# Slurm looks for it under the name that its release has for such plugins.
if SLURM_HAS_NAMESPACES
slurmplugin_LTLIBRARIES += plugins/namespace/namespace_tenancy.la
else
slurmplugin_LTLIBRARIES += plugins/namespace/job_container_tenancy.la
endif
namespace_sources = lib/plan/state.c plugins/namespace/door.c plugins/namespace/namespace_tenancy.c
namespace_link = $(plugin_link) \
	-Wl,--version-script=$(srcdir)/plugins/namespace/namespace_tenancy.map
plugins_namespace_namespace_tenancy_la_SOURCES = $(namespace_sources)
plugins_namespace_namespace_tenancy_la_CPPFLAGS = $(AM_CPPFLAGS)
plugins_namespace_namespace_tenancy_la_LDFLAGS = $(namespace_link)
plugins_namespace_job_container_tenancy_la_SOURCES = $(namespace_sources)
plugins_namespace_job_container_tenancy_la_CPPFLAGS = $(AM_CPPFLAGS)
plugins_namespace_job_container_tenancy_la_LDFLAGS = $(namespace_link)
