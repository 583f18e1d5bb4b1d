lib_libcore_la_SOURCES += lib/recycle/trace.c lib/recycle/trace.h lib/recycle/use.h
