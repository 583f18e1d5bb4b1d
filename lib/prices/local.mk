lib_libcore_la_SOURCES += lib/prices/prices.h lib/prices/read.c
