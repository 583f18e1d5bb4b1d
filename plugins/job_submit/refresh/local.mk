job_submit_sources += \
	lib/slurm/assoc_mgr.h lib/slurm/counter.c lib/slurm/counter.h \
	lib/slurm/daemon.c lib/slurm/daemon.h \
	plugins/job_submit/refresh/balances.c plugins/job_submit/refresh/bare.c \
	plugins/job_submit/refresh/facts.c \
	plugins/job_submit/refresh/names.c \
	plugins/job_submit/refresh/policy.c \
	plugins/job_submit/refresh/refresh.c plugins/job_submit/refresh/refresh.h \
	plugins/job_submit/refresh/snapshot.c plugins/job_submit/refresh/snapshot.h \
	plugins/job_submit/refresh/state.h \
	plugins/job_submit/refresh/store.c plugins/job_submit/refresh/store.h \
	plugins/job_submit/refresh/task.c plugins/job_submit/refresh/task.h \
	plugins/job_submit/refresh/visitors.c plugins/job_submit/refresh/visitors.h \
	plugins/job_submit/refresh/watch.c plugins/job_submit/refresh/watch.h
