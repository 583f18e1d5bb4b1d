lib_libcore_la_SOURCES += \
	lib/nodes/closed.c lib/nodes/closed.h \
	lib/nodes/waiting.c lib/nodes/waiting.h \
	lib/nodes/hosts.c lib/nodes/hosts.h \
	lib/nodes/nodes.c lib/nodes/nodes.h \
	lib/nodes/place.c lib/nodes/place.h \
	lib/nodes/read.c lib/nodes/read.h \
	lib/nodes/tags.c lib/nodes/tags.h
check_PROGRAMS += tests/unit/nodes
