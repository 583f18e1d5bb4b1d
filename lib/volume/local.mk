lib_libcore_la_SOURCES += \
	lib/volume/entries.h \
	lib/volume/key.c lib/volume/key.h \
	lib/volume/plan.h lib/volume/plan_write.c \
	lib/volume/resolve.h
lib_libcore_la_LIBADD += -lcrypto
