lib_libcore_la_SOURCES += \
	lib/recycle/judge.c lib/recycle/judge.h lib/recycle/trace.c lib/recycle/trace.h lib/recycle/use.h
dist_doc_DATA += docs/recycling.md

check_PROGRAMS += tests/unit/recycle
tests_unit_recycle_SOURCES = tests/unit/recycle.c cmd/serve/samples.c
