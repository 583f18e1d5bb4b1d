lib_libcore_la_SOURCES += \
	lib/base/amount.h \
	lib/base/arena.c lib/base/arena.h \
	lib/base/hostlist.c lib/base/hostlist.h \
	lib/base/list.h \
	lib/base/map.c lib/base/map.h \
	lib/base/notes.c lib/base/notes.h \
	lib/base/text.h \
	lib/base/words.c lib/base/words.h
check_PROGRAMS += tests/unit/base
