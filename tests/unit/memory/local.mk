check_PROGRAMS += tests/unit/memory/test
tests_unit_memory_test_SOURCES = tests/unit/memory/test.c \
	tests/unit/memory/failing.c tests/unit/memory/failing.h tests/fuzz/site.c tests/fuzz/site.h
tests_unit_memory_test_LDADD = lib/libslurmside.la $(LDADD) $(SLURM_LIBS)
tests_unit_memory_test_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=tenancy_arena_alloc \
	-Wl,--wrap=tenancy_arena_copy -Wl,--wrap=tenancy_arena_strdup -Wl,--wrap=tenancy_arena_printf \
	-Wl,--wrap=tenancy_arena_vprintf -Wl,--wrap=tenancy_map_insert -Wl,--wrap=tenancy_map_reserve
EXTRA_DIST += tests/unit/memory/places
