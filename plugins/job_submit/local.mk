slurmplugin_LTLIBRARIES += plugins/job_submit/job_submit_tenancy.la
plugins_job_submit_job_submit_tenancy_la_SOURCES = $(job_submit_sources) \
	lib/slurm/associations.c lib/slurm/associations.h \
	lib/slurm/job_desc.c lib/slurm/job_desc.h \
	plugins/job_submit/answer.c plugins/job_submit/answer.h \
	plugins/job_submit/caller.c plugins/job_submit/caller.h \
	plugins/job_submit/components.c plugins/job_submit/components.h \
	plugins/job_submit/counts.c plugins/job_submit/counts.h \
	plugins/job_submit/hooks.h \
	plugins/job_submit/job_submit_tenancy.c \
	plugins/job_submit/modify.c \
	plugins/job_submit/submit.c
# No -lslurm: its symbols are slurmctld's own. nodelete: our threads outlive a dlclose().
plugins_job_submit_job_submit_tenancy_la_LIBADD = lib/libslurmside.la lib/libtenancy.la \
	$(JANSSON_LIBS)
plugins_job_submit_job_submit_tenancy_la_LDFLAGS = $(plugin_link) -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/plugins/job_submit/job_submit_tenancy.map
EXTRA_DIST += plugins/job_submit/job_submit_tenancy.map
man_sources += man/job_submit_tenancy.8.scd
