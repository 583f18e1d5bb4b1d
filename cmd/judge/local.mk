stenant_SOURCES += \
	cmd/judge/allowance.c cmd/judge/allowance.h \
	cmd/judge/cases.c cmd/judge/cases.h \
	cmd/judge/explanation.c cmd/judge/explanation.h \
	cmd/judge/job.c cmd/judge/job.h \
	cmd/judge/outage.c cmd/judge/outage.h \
	cmd/judge/setting.c cmd/judge/setting.h \
	cmd/judge/slurm_verdict.c cmd/judge/slurm_verdict.h \
	cmd/judge/text_file.c cmd/judge/text_file.h \
	cmd/judge/will_run.c cmd/judge/will_run.h cmd/child.c cmd/child.h \
	cmd/verbs/explain.c cmd/verbs/me.c cmd/verbs/specs.c cmd/verbs/test.c \
	lib/slurm/client/standing.c lib/slurm/client/standing.h
man_verbs += man/stenant/explain.scd man/stenant/me.scd man/stenant/specs.scd man/stenant/test.scd

AM_CPPFLAGS += -DSLURM_BIN_DIR='"$(slurm_prefix)/bin"'
