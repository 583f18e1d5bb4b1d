stenant_SOURCES += \
	cmd/nodes/handover.c cmd/nodes/handover.h \
	cmd/nodes/ledger.c cmd/nodes/ledger.h \
	cmd/nodes/owner.h \
	cmd/nodes/stranded.c \
	cmd/nodes/survey.c cmd/nodes/survey.h \
	cmd/verbs/access.c

man_verbs += man/stenant/access.scd
