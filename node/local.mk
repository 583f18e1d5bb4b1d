pkglibexec_PROGRAMS += node/tenancy-node
node_tenancy_node_CPPFLAGS = $(AM_CPPFLAGS)
# Each job starts it twice on each node, so it has its own copy of the little that it needs of the
# core, and loads none of the libraries that the rest needs.
node_tenancy_node_LDADD = lib/libcore.la $(SLURM_LIBS)
node_tenancy_node_LDFLAGS = $(AM_LDFLAGS) $(RPATH)
node_tenancy_node_SOURCES = lib/plan/state.c \
	node/bind.c \
	node/controller.c \
	node/cover.c \
	node/image.c \
	node/job.c \
	node/main.c \
	node/mounts.c \
	node/nfs.c \
	node/process.c \
	node/program.c \
	node/projection.c \
	node/prolog.c \
	node/remove.c \
	node/scratch.c \
	node/settings.c \
	node/spool.c \
	node/stage.c \
	node/sweep.c \
	node/walk.c
