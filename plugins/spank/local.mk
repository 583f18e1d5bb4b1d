job_submit_sources += plugins/job_submit/spank_env.c plugins/job_submit/spank_env.h \
	lib/slurm/exported.h

# Every client and every step loads it, so it needs the C library alone.
slurmplugin_LTLIBRARIES += plugins/spank/spank_tenancy.la
plugins_spank_spank_tenancy_la_SOURCES = \
	plugins/spank/options.c plugins/spank/options.h \
	plugins/spank/spank_tenancy.c
plugins_spank_spank_tenancy_la_LDFLAGS = $(plugin_link) \
	-Wl,--version-script=$(srcdir)/plugins/spank/spank_tenancy.map
EXTRA_DIST += plugins/spank/spank_tenancy.map
