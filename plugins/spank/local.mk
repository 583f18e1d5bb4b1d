job_submit_sources += plugins/job_submit/spank_env.c plugins/job_submit/spank_env.h \
	plugins/job_submit/output.c plugins/job_submit/output.h lib/slurm/exported.h

# Every client and every step loads it, so it needs the C library alone.
slurmplugin_LTLIBRARIES += plugins/spank/spank_tenancy.la
plugins_spank_spank_tenancy_la_SOURCES = \
	lib/slurm/prolog.h lib/volume/path.c \
	plugins/spank/container.c plugins/spank/container.h \
	plugins/spank/helper.c plugins/spank/helper.h \
	plugins/spank/options.c plugins/spank/options.h \
	plugins/spank/spank_tenancy.c \
	plugins/spank/state.c plugins/spank/state.h \
	plugins/spank/step.c plugins/spank/step.h \
	plugins/spank/variables.c plugins/spank/variables.h
plugins_spank_spank_tenancy_la_CPPFLAGS = $(AM_CPPFLAGS)
plugins_spank_spank_tenancy_la_LDFLAGS = $(plugin_link) \
	-Wl,--version-script=$(srcdir)/plugins/spank/spank_tenancy.map
EXTRA_DIST += plugins/spank/spank_tenancy.map

AM_CPPFLAGS += -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
pkglibexec_PROGRAMS += plugins/spank/node/tenancy-node
plugins_spank_node_tenancy_node_SOURCES = \
	plugins/spank/node/bind.c plugins/spank/node/bind.h \
	plugins/spank/node/controller.c plugins/spank/node/controller.h \
	plugins/spank/node/cover.c plugins/spank/node/cover.h \
	plugins/spank/node/job.c plugins/spank/node/job.h \
	plugins/spank/node/mounts.c plugins/spank/node/mounts.h \
	plugins/spank/node/nfs.c plugins/spank/node/nfs.h \
	plugins/spank/node/process.c plugins/spank/node/process.h \
	plugins/spank/node/projection.c plugins/spank/node/projection.h \
	plugins/spank/node/prolog.c plugins/spank/node/prolog.h \
	plugins/spank/node/remove.c plugins/spank/node/remove.h \
	plugins/spank/node/scratch.c plugins/spank/node/scratch.h \
	plugins/spank/node/settings.c plugins/spank/node/settings.h \
	plugins/spank/node/spool.c plugins/spank/node/spool.h \
	plugins/spank/node/stage.c plugins/spank/node/stage.h \
	plugins/spank/node/sweep.c plugins/spank/node/sweep.h \
	plugins/spank/node/walk.c plugins/spank/node/walk.h \
	plugins/spank/node/main.c \
	plugins/spank/state.c lib/volume/path.c
plugins_spank_node_tenancy_node_CPPFLAGS = $(AM_CPPFLAGS)
plugins_spank_node_tenancy_node_LDADD = lib/libtenancy.la $(SLURM_LIBS)
plugins_spank_node_tenancy_node_LDFLAGS = $(AM_LDFLAGS) $(RPATH)

man_sources += man/spank_tenancy.8.scd
