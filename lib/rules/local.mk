lib_libcore_la_SOURCES += \
	lib/rules/rules.h
