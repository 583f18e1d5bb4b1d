lib_libcore_la_SOURCES += \
	lib/options/respell.c lib/options/respell.h \
	lib/options/request.c \
	lib/options/submission.c lib/options/submission.h \
	lib/options/table.c lib/options/table.h \
	lib/options/words.c \
	lib/public.c
include_HEADERS += lib/tenancy.h
man_sources += man/libtenancy.3.scd
