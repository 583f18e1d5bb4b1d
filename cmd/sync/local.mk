stenant_SOURCES += \
	cmd/sync/accepted.c cmd/sync/accepted.h \
	cmd/sync/commit.c \
	cmd/sync/enforcement.c cmd/sync/enforcement.h \
	cmd/sync/former.c cmd/sync/former.h \
	cmd/sync/hold.c cmd/sync/hold.h \
	cmd/sync/moves.c cmd/sync/moves.h \
	cmd/sync/reconcile.c cmd/sync/reconcile.h \
	lib/slurm/client/job_update.h
