lib_libcore_la_SOURCES += \
	lib/allocation/allocation.c lib/allocation/allocation.h \
	lib/allocation/balances.c lib/allocation/balances.h \
	lib/allocation/charge.c lib/allocation/charge.h \
	lib/allocation/finish.c \
	lib/allocation/read.c lib/allocation/read.h

check_PROGRAMS += tests/unit/allocation
