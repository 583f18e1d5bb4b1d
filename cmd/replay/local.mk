stenant_SOURCES += \
	cmd/replay/align.c cmd/replay/align.h \
	cmd/replay/past.c cmd/replay/past.h cmd/replay/sacct.c cmd/replay/slurmdbd.c \
	cmd/replay/people.c cmd/replay/replay.c cmd/replay/replay.h cmd/replay/report.c \
	cmd/verbs/replay.c
man_verbs += man/stenant/replay.scd
