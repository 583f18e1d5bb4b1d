stenant_SOURCES += \
	cmd/nodes/handover.c cmd/nodes/handover.h \
	cmd/nodes/ledger.c cmd/nodes/ledger.h \
	cmd/nodes/bare.c cmd/nodes/bare.h cmd/nodes/follow.c cmd/nodes/follow.h \
	cmd/nodes/gate.c cmd/nodes/gate.h cmd/nodes/owner.h \
	cmd/nodes/placeholders.c cmd/nodes/placeholders.h \
	cmd/nodes/queue.c cmd/nodes/queue.h cmd/nodes/round.c cmd/nodes/round.h \
	cmd/nodes/stranded.c \
	cmd/nodes/survey.c cmd/nodes/survey.h \
	cmd/verbs/access.c

man_verbs += man/stenant/access.scd
