stenant_SOURCES += \
	cmd/accounting/budget.c cmd/accounting/budget.h \
	cmd/accounting/controller.c cmd/accounting/controller.h \
	cmd/accounting/credit.c cmd/accounting/credit.h \
	cmd/accounting/describe.c \
	cmd/accounting/duties.c cmd/accounting/duties.h \
	cmd/accounting/earlier.c cmd/accounting/earlier.h cmd/accounting/earlier_events.c \
	cmd/accounting/health.c cmd/accounting/health.h \
	cmd/accounting/intent.c cmd/accounting/intent.h \
	cmd/accounting/job_limits.c \
	cmd/accounting/leavers.c \
	cmd/accounting/notices.c \
	cmd/accounting/people.c cmd/accounting/people.h \
	cmd/accounting/plan.c cmd/accounting/plan.h \
	cmd/accounting/qos.c cmd/accounting/qos.h \
	cmd/accounting/quota.c cmd/accounting/quota.h \
	cmd/accounting/session.c cmd/accounting/session.h \
	cmd/accounting/settings.c cmd/accounting/settings.h \
	cmd/accounting/strand.c cmd/accounting/strand.h \
	cmd/accounting/terms.c cmd/accounting/terms.h \
	cmd/accounting/tree.c cmd/accounting/tree.h \
	cmd/accounting/unknown.c cmd/accounting/unknown.h \
	cmd/accounting/usage.c cmd/accounting/usage.h \
	cmd/accounting/wants.c \
	cmd/accounting/write.c cmd/accounting/write.h \
	cmd/verbs/apply.c cmd/verbs/audit.c cmd/verbs/credit.c cmd/verbs/plan.c cmd/verbs/tick.c \
	lib/slurm/client/dbd.c lib/slurm/dbd.h
stenant_LDFLAGS += -Wl,--export-dynamic-symbol=slurmdbd_msg_type_2_str \
	-Wl,--export-dynamic-symbol=rpc_num2string

man_verbs += man/stenant/apply.scd man/stenant/audit.scd man/stenant/credit.scd \
	man/stenant/plan.scd man/stenant/tick.scd
