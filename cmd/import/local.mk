stenant_SOURCES += cmd/import/import.c cmd/import/import.h cmd/verbs/import.c

man_verbs += man/stenant/import.scd
