lib_libcore_la_SOURCES += \
	lib/lint/checks.h \
	lib/lint/hidden.c \
	lib/lint/lint.c lib/lint/lint.h \
	lib/lint/rules.c \
	lib/lint/specs.c
check_PROGRAMS += tests/unit/lint
