lib_libcore_la_SOURCES += \
	lib/overlay/confine.c \
	lib/overlay/lay.c lib/overlay/lay.h \
	lib/overlay/overlay.h \
	lib/overlay/paths.c \
	lib/overlay/source.c lib/overlay/source.h \
	lib/overlay/stages.c lib/overlay/stages.h \
	lib/overlay/tighten.c
