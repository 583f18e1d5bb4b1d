lib_libcore_la_SOURCES += \
	lib/overlay/lay.c lib/overlay/lay.h \
	lib/overlay/overlay.h \
	lib/overlay/paths.c \
	lib/overlay/tighten.c
