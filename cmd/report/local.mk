stenant_SOURCES += \
	cmd/report/calendar.c cmd/report/calendar.h \
	cmd/report/category.c cmd/report/category.h \
	cmd/report/clusters.c \
	cmd/report/control.c \
	cmd/report/holdings.c cmd/report/holdings.h \
	cmd/report/jobs.c cmd/report/jobs.h \
	cmd/report/live.c cmd/report/live.h \
	cmd/report/metering.c cmd/report/metering.h \
	cmd/report/nodes.c cmd/report/nodes.h \
	cmd/report/output.c cmd/report/output.h \
	cmd/report/overview.c \
	cmd/report/print.c cmd/report/print.h \
	cmd/report/report.c cmd/report/report.h \
	cmd/report/roster.c cmd/report/roster.h \
	cmd/report/storage.c cmd/report/storage.h \
	cmd/report/tally.c cmd/report/tally.h \
	cmd/report/tenants.c \
	cmd/report/usage.c \
	cmd/report/waiting.c cmd/report/waiting.h \
	cmd/report/late.c cmd/report/late.h cmd/report/sums.c cmd/report/sums.h \
	cmd/report/routes.h cmd/report/rows.h lib/slurm/client/records.h \
	cmd/verbs/jobs.c cmd/verbs/nodes.c cmd/verbs/overview.c cmd/verbs/tenants.c cmd/verbs/usage.c

check_PROGRAMS += tests/unit/calendar
tests_unit_calendar_SOURCES = tests/unit/calendar.c cmd/report/calendar.c

man_verbs += man/stenant/jobs.scd man/stenant/nodes.scd man/stenant/overview.scd \
	man/stenant/tenants.scd man/stenant/usage.scd
