lib_libcore_la_SOURCES += \
	lib/rules/apply.c \
	lib/rules/change.c \
	lib/rules/conditions.c \
	lib/rules/fields.c lib/rules/fields.h \
	lib/rules/keep.c \
	lib/rules/match.c \
	lib/rules/read.c lib/rules/read.h \
	lib/rules/refuse.c \
	lib/rules/rule.h \
	lib/rules/rules.h \
	lib/rules/template.c
check_PROGRAMS += tests/unit/refusals tests/unit/rules
