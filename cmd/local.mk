# The files of stenant that no folder of cmd/ lists for itself.
stenant_LDADD += $(YAML_LIBS)
stenant_SOURCES += cmd/stamp.c cmd/stamp.h cmd/state.c cmd/state.h cmd/visitors.c cmd/visitors.h cmd/yaml_text.c \
	cmd/yaml_text.h
stenant_SOURCES += cmd/load.c cmd/load.h cmd/schema.c cmd/schema.h cmd/verbs/check.c \
	cmd/verbs/volumes.c
man_verbs += man/stenant/check.scd man/stenant/volumes.scd
