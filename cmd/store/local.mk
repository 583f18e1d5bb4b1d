store_sources = \
	cmd/store/backup.c cmd/store/backup.h \
	cmd/store/doubt.h \
	cmd/store/draft.c \
	cmd/store/events.c cmd/store/events.h \
	cmd/store/failure.c cmd/store/failure.h \
	cmd/store/folder.c \
	cmd/store/form.c \
	cmd/store/hook.c cmd/store/hook.h \
	cmd/store/inside.h \
	cmd/store/loss.c \
	cmd/store/open.c \
	cmd/store/restore.c cmd/store/restore.h \
	cmd/store/schema.c \
	cmd/store/spare.c \
	cmd/store/store.c cmd/store/store.h \
	cmd/store/values.c cmd/store/values.h
stenant_SOURCES += $(store_sources) cmd/verbs/backup.c cmd/verbs/restore.c
man_verbs += man/stenant/backup.scd man/stenant/restore.scd
