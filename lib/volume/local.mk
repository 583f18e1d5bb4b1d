lib_libcore_la_SOURCES += \
	lib/volume/entries.h \
	lib/volume/fill.c lib/volume/fill.h \
	lib/volume/key.c lib/volume/key.h \
	lib/volume/model.h \
	lib/volume/output.c lib/volume/output.h \
	lib/volume/path.c lib/volume/path.h \
	lib/volume/plan.h lib/volume/plan_open.c lib/volume/plan_write.c \
	lib/volume/read.h lib/volume/read_template.c lib/volume/read_volume.c \
	lib/volume/read_variable.c lib/volume/read_variable.h \
	lib/volume/resolve.c lib/volume/resolve.h \
	lib/volume/variable.c lib/volume/variable.h
check_PROGRAMS += tests/unit/plan tests/unit/volume
