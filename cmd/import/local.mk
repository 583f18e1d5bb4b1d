stenant_SOURCES += cmd/import/import.c cmd/import/import.h cmd/import/limits.c \
	cmd/import/limits.h cmd/import/qos.c cmd/verbs/import.c

man_verbs += man/stenant/import.scd
