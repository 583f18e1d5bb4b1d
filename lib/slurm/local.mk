lib_libslurmside_la_SOURCES += \
	lib/slurm/cluster.h lib/slurm/describe.c lib/slurm/facts.c lib/slurm/node_gres.c \
	lib/slurm/directory.c lib/slurm/directory.h lib/slurm/entries.h lib/slurm/resolve.c \
	lib/slurm/nss.c lib/slurm/nss.h lib/slurm/visitor.c lib/slurm/visitor.h lib/slurm/identity.h \
	lib/slurm/qos.c lib/slurm/qos.h \
	lib/slurm/renamed.h lib/slurm/why.h

check_PROGRAMS += tests/unit/directory tests/unit/facts
tests_unit_directory_LDADD = lib/libslurmside.la $(LDADD)
tests_unit_facts_LDADD = lib/libslurmside.la $(LDADD) $(SLURM_LIBS)
