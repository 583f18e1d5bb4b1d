lib_libcore_la_SOURCES += \
	lib/policy/join.c \
	lib/policy/limits.c \
	lib/policy/load.c lib/policy/load.h \
	lib/policy/members.c \
	lib/policy/model.h \
	lib/policy/names.c \
	lib/policy/people.c \
	lib/policy/projects.c \
	lib/policy/qos.c \
	lib/policy/quantity.c lib/policy/quantity.h \
	lib/policy/reader.c lib/policy/reader.h \
	lib/policy/recycle.c \
	lib/policy/resources.c lib/policy/resources.h \
	lib/policy/roles.c \
	lib/policy/sections.h \
	lib/policy/sources.c \
	lib/policy/specs.c \
	lib/policy/stored.c lib/policy/stored.h \
	lib/policy/tenants.c \
	lib/policy/types.c \
	lib/yaml/keys.c lib/yaml/keys.h \
	lib/yaml/syntax.c lib/yaml/syntax.h \
	lib/yaml/tree.c lib/yaml/tree.h
check_PROGRAMS += tests/unit/policy tests/unit/policy_faults tests/unit/quantity

man_sources += man/tenancy.yaml.5.scd
EXTRA_DIST += tests/unit/parse.h
