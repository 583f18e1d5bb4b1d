stenant_SOURCES += \
	cmd/watch/cgroup.c cmd/watch/cgroup.h cmd/watch/gpus.c cmd/watch/gpus.h cmd/watch/jobs.c \
	cmd/watch/jobs.h cmd/watch/processes.c cmd/watch/processes.h cmd/watch/sampler.c \
	cmd/watch/sampler.h cmd/watch/steps.c cmd/watch/steps.h \
	cmd/watch/strays.c cmd/watch/strays.h cmd/verbs/watch.c
stenant_LDADD += -ldl
man_verbs += man/stenant/watch.scd
