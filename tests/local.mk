# For tests/lint: clang-tidy, with the compiler's flags, on the files named on standard input.
TIDY_JOBS = 1
.PHONY: tidy
tidy: $(BUILT_SOURCES)
	@xargs -0 -P $(TIDY_JOBS) -I FILE clang-tidy --quiet FILE -- -std=c11 \
		$(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS) \
		$$(pkg-config --cflags pmix | sed "s/-I/-isystem /g")

# For tests/run: builds the unit tests and names them.
.PHONY: unit-tests
unit-tests: $(BUILT_SOURCES)
	@$(MAKE) $(AM_MAKEFLAGS) $(check_PROGRAMS) >/dev/null
	@echo $(TESTS)

check_PROGRAMS += tests/unit/admit tests/unit/allocation tests/unit/base tests/unit/directory \
	tests/unit/facts tests/unit/lint tests/unit/nodes tests/unit/plan tests/unit/policy \
	tests/unit/policy_faults tests/unit/quantity tests/unit/refusals tests/unit/rules \
	tests/unit/dates tests/unit/lending tests/unit/terms tests/unit/volume
tests_unit_terms_SOURCES = tests/unit/terms.c tests/fuzz/site.c
tests_unit_terms_LDADD = lib/libslurmside.la $(LDADD) $(SLURM_LIBS)
tests_unit_directory_LDADD = lib/libslurmside.la $(LDADD)
tests_unit_facts_LDADD = lib/libslurmside.la $(LDADD) $(SLURM_LIBS)

# Tests of cmd/.
check_PROGRAMS += tests/unit/calendar tests/unit/recycle tests/unit/render tests/unit/routes \
	tests/unit/waiting tests/unit/planner tests/unit/balances tests/unit/rights tests/unit/years
with_cmd = cmd/libstenant.a lib/libslurmside.la $(LDADD) $(cmd_libraries)
tests_unit_balances_LDADD = $(with_cmd)
tests_unit_planner_LDADD = $(with_cmd)
tests_unit_planner_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=jobs_read
tests_unit_rights_LDADD = $(with_cmd)
tests_unit_calendar_LDADD = $(with_cmd)
tests_unit_recycle_LDADD = $(with_cmd)
tests_unit_render_LDADD = $(with_cmd)
tests_unit_routes_LDADD = $(with_cmd)
tests_unit_waiting_LDADD = $(with_cmd)
tests_unit_years_LDADD = $(with_cmd)

EXTRA_DIST += .ci .clang-format .clang-tidy .shellcheckrc eslint.config.js package.json \
	package-lock.json tsconfig.json tests/bench tests/build tests/cli tests/cluster \
	tests/common.bash tests/console tests/lint tests/machine tests/npm-packages tests/packages \
	tests/platforms tests/tally.bash \
	tests/run tests/sanitize tests/try tests/unit/books.h tests/unit/parse.h tests/unit/unit.h
