lib_libcore_la_SOURCES += \
	lib/recycle/judge.c lib/recycle/judge.h lib/recycle/trace.c lib/recycle/trace.h lib/recycle/use.h
