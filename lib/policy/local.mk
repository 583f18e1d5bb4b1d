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
	lib/policy/recycle.c \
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
check_PROGRAMS += tests/unit/policy tests/unit/policy_faults tests/unit/quantity
tests_unit_policy_faults_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=tenancy_arena_alloc \
	-Wl,--wrap=tenancy_arena_copy -Wl,--wrap=tenancy_arena_strdup

man_sources += man/tenancy.yaml.5.scd
man_verbs += man/stenant/check.scd
dist_doc_DATA += docs/policy-files.md
dist_pkgdata_DATA = etc/tenancy.schema.json
policyexamplesdir = $(docdir)/examples
dist_policyexamples_DATA = etc/tenancy.yaml.example
EXTRA_DIST += tests/unit/parse.h
include lib/nodes/local.mk
include lib/overlay/local.mk
