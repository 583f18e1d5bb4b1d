pkglibexec_PROGRAMS += node/tenancy-node
node_tenancy_node_CPPFLAGS = $(AM_CPPFLAGS)
node_tenancy_node_LDADD = lib/libtenancy.la $(SLURM_LIBS)
node_tenancy_node_LDFLAGS = $(AM_LDFLAGS) $(RPATH)
node_tenancy_node_SOURCES = lib/base/path.c lib/plan/state.c \
	node/bind.c \
	node/controller.c \
	node/cover.c \
	node/job.c \
	node/main.c \
	node/mounts.c \
	node/nfs.c \
	node/process.c \
	node/projection.c \
	node/prolog.c \
	node/remove.c \
	node/scratch.c \
	node/settings.c \
	node/spool.c \
	node/stage.c \
	node/sweep.c \
	node/walk.c
