# The files of stenant that no folder of cmd/ lists for itself.
stenant_LDADD += $(YAML_LIBS)
stenant_SOURCES += cmd/yaml_text.c cmd/yaml_text.h
stenant_SOURCES += cmd/load.c cmd/load.h cmd/schema.c cmd/schema.h cmd/verbs/check.c \
	cmd/verbs/volumes.c
man_verbs += man/stenant/check.scd man/stenant/volumes.scd
stenant_SOURCES += \
	cmd/sync/accepted.c cmd/sync/accepted.h \
	cmd/sync/enforcement.c cmd/sync/enforcement.h \
	cmd/sync/former.c cmd/sync/former.h \
	cmd/sync/hold.c cmd/sync/hold.h \
	cmd/sync/moves.c cmd/sync/moves.h \
	cmd/sync/reconcile.c cmd/sync/reconcile.h \
	lib/slurm/job_update.h
stenant_SOURCES += cmd/doctor/waiting.c cmd/doctor/waiting.h
