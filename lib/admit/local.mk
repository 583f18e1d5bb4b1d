lib_libcore_la_SOURCES += \
	lib/admit/admit.h \
	lib/admit/facts.h \
	lib/admit/limits.c lib/admit/limits.h \
	lib/admit/member.c lib/admit/member.h \
	lib/admit/request.c lib/admit/request.h \
	lib/admit/verdict.c lib/admit/verdict.h
