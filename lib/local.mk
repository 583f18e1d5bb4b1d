# All that needs no Slurm. libtenancy.so is this behind an export list.
noinst_LTLIBRARIES = lib/libcore.la lib/libslurmside.la
lib_libcore_la_LIBADD = $(YAML_LIBS) $(CRYPTO_LIBS) $(JANSSON_LIBS) $(UUID_LIBS)
lib_libcore_la_SOURCES = \
	lib/admit/access.c \
	lib/admit/admit.c \
	lib/admit/allocation.c \
	lib/admit/budget.c \
	lib/admit/ceiling.c \
	lib/admit/charge.c \
	lib/admit/closed.c \
	lib/admit/identity.c \
	lib/admit/narrow.c \
	lib/admit/output.c \
	lib/admit/lending.c \
	lib/admit/per_user.c \
	lib/admit/place.c \
	lib/admit/route.c \
	lib/admit/priority.c \
	lib/admit/regime.c \
	lib/admit/rehearsal.c \
	lib/admit/rules.c \
	lib/admit/rules/apply.c \
	lib/admit/rules/change.c \
	lib/admit/rules/keep.c \
	lib/admit/rules/match.c \
	lib/admit/rules/refuse.c \
	lib/admit/rules/template.c \
	lib/admit/rules/view.c \
	lib/admit/runtime.c \
	lib/admit/size.c \
	lib/admit/size/constraint.c \
	lib/admit/size/demand.c \
	lib/admit/size/fit.c \
	lib/admit/size/grain.c \
	lib/admit/size/gres.c \
	lib/admit/size/pool.c \
	lib/admit/size/worst.c \
	lib/admit/spec.c \
	lib/admit/tags.c \
	lib/admit/terms.c \
	lib/admit/trial.c \
	lib/admit/update.c \
	lib/admit/volumes.c \
	lib/admit/waiting.c \
	lib/base/arena.c \
	lib/base/date.c \
	lib/base/hostlist.c \
	lib/base/map.c \
	lib/base/name.c \
	lib/base/notes.c \
	lib/base/path.c \
	lib/base/quantity.c \
	lib/base/words.c \
	lib/base/zone.c \
	lib/load/confine.c \
	lib/load/divide.c \
	lib/load/join.c \
	lib/load/keys/allocations.c \
	lib/load/keys/allocations_finish.c \
	lib/load/keys/budgets.c \
	lib/load/keys/conditions.c \
	lib/load/keys/dates.c \
	lib/load/keys/departments.c \
	lib/load/keys/limits.c \
	lib/load/keys/members.c \
	lib/load/keys/lending.c \
	lib/load/keys/nodes.c \
	lib/load/keys/people.c \
	lib/load/keys/pieces.c \
	lib/load/keys/prices.c \
	lib/load/keys/projects.c \
	lib/load/keys/qos.c \
	lib/load/keys/reader.c \
	lib/load/keys/recycle.c \
	lib/load/keys/resources.c \
	lib/load/keys/roles.c \
	lib/load/keys/rules.c \
	lib/load/keys/slurm_settings.c \
	lib/load/keys/specs.c \
	lib/load/keys/templates.c \
	lib/load/keys/tenants.c \
	lib/load/keys/types.c \
	lib/load/keys/variables.c \
	lib/load/keys/volumes.c \
	lib/load/lay.c \
	lib/load/lint/hidden.c \
	lib/load/lint/lint.c \
	lib/load/lint/rules.c \
	lib/load/lint/specs.c \
	lib/load/lint/volumes.c \
	lib/load/load.c \
	lib/load/overlay_source.c \
	lib/load/sources.c \
	lib/load/stage.c \
	lib/load/stages.c \
	lib/load/stored.c \
	lib/load/tighten.c \
	lib/load/yaml/keys.c \
	lib/load/yaml/syntax.c \
	lib/load/yaml/tree.c \
	lib/model/allocation.c \
	lib/model/balances.c \
	lib/model/ending.c \
	lib/model/fields.c \
	lib/model/fill.c \
	lib/model/hosts.c \
	lib/model/limits.c \
	lib/model/member.c \
	lib/model/lending.c \
	lib/model/licenses.c \
	lib/model/nodes.c \
	lib/model/overlay.c \
	lib/model/request.c \
	lib/model/resources.c \
	lib/model/slurm_settings.c \
	lib/model/terms.c \
	lib/model/variable.c \
	lib/model/verdict.c \
	lib/options/request.c \
	lib/options/respell.c \
	lib/options/submission.c \
	lib/options/table.c \
	lib/options/words.c \
	lib/plan/key.c \
	lib/plan/plan_open.c \
	lib/plan/plan_write.c \
	lib/public.c \
	lib/recycle/judge.c \
	lib/recycle/trace.c

lib_LTLIBRARIES = lib/libtenancy.la
lib_libtenancy_la_SOURCES =
lib_libtenancy_la_LIBADD = lib/libcore.la
lib_libtenancy_la_LDFLAGS = $(AM_LDFLAGS) -version-info 1:0:0 -no-undefined \
	-Wl,-Bsymbolic-functions -Wl,--version-script=$(srcdir)/lib/libtenancy.map
EXTRA_lib_libtenancy_la_DEPENDENCIES = lib/libtenancy.map
EXTRA_DIST += lib/libtenancy.map
include_HEADERS = lib/tenancy.h
man_sources += man/libtenancy.3.scd man/tenancy.yaml.5.scd

# What the job_submit plugin and stenant share besides. Slurm's own symbols come from slurmctld for
# the one and from libslurm for the other.
lib_libslurmside_la_SOURCES = \
	lib/names/directory.c \
	lib/names/nss.c \
	lib/names/resolve.c \
	lib/names/visitor.c \
	lib/slurm/describe.c \
	lib/slurm/facts.c \
	lib/slurm/node_gres.c \
	lib/slurm/qos.c
