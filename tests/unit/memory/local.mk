check_PROGRAMS += tests/unit/memory/test tests/unit/memory/slurm
EXTRA_DIST += tests/unit/memory/places

failing_sources = tests/unit/memory/failing.c tests/unit/memory/failing.h \
	tests/fuzz/site.c tests/fuzz/site.h
failing_libraries = lib/libslurmside.la $(LDADD) $(SLURM_LIBS)
failing_link = $(AM_LDFLAGS) -Wl,--wrap=tenancy_arena_alloc \
	-Wl,--wrap=tenancy_arena_copy -Wl,--wrap=tenancy_arena_strdup -Wl,--wrap=tenancy_arena_printf \
	-Wl,--wrap=tenancy_arena_vprintf -Wl,--wrap=tenancy_map_insert -Wl,--wrap=tenancy_map_reserve

tests_unit_memory_test_SOURCES = tests/unit/memory/test.c $(failing_sources)
tests_unit_memory_test_LDADD = $(failing_libraries)
tests_unit_memory_test_LDFLAGS = $(failing_link)

tests_unit_memory_slurm_SOURCES = tests/unit/memory/slurm.c tests/unit/memory/stand_ins.c \
	$(failing_sources) lib/slurm/daemon/associations.c lib/slurm/daemon/job_desc.c
# So that these get objects of their own, beside the plugin's.
tests_unit_memory_slurm_CPPFLAGS = $(AM_CPPFLAGS)
tests_unit_memory_slurm_LDADD = $(failing_libraries)
tests_unit_memory_slurm_LDFLAGS = $(failing_link)
