lib_libcore_la_SOURCES += \
	lib/policy/join.c \
	lib/policy/limits.c \
	lib/policy/load.c lib/policy/load.h \
	lib/policy/members.c \
	lib/policy/model.h \
	lib/policy/names.c \
	lib/policy/notes.c lib/policy/notes.h \
	lib/policy/people.c \
	lib/policy/projects.c \
	lib/policy/quantity.c lib/policy/quantity.h \
	lib/policy/reader.c lib/policy/reader.h \
	lib/policy/resources.c lib/policy/resources.h \
	lib/policy/roles.c \
	lib/policy/sections.h \
	lib/policy/sources.c \
	lib/policy/specs.c \
	lib/policy/tenants.c \
	lib/policy/types.c \
	lib/yaml/keys.c lib/yaml/keys.h \
	lib/yaml/syntax.c lib/yaml/syntax.h \
	lib/yaml/tree.c lib/yaml/tree.h
stenant_SOURCES += cmd/load.c cmd/load.h cmd/schema.c cmd/schema.h cmd/verbs/check.c
include lib/rules/local.mk
include lib/lint/local.mk
