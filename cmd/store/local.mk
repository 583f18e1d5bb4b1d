store_sources = \
	cmd/store/events.c cmd/store/events.h \
	cmd/store/failure.c cmd/store/failure.h \
	cmd/store/hook.c cmd/store/hook.h \
	cmd/store/schema.c \
	cmd/store/store.c cmd/store/store.h \
	cmd/store/values.c cmd/store/values.h
stenant_SOURCES += $(store_sources)
