stenant_SOURCES += \
	cmd/metrics/exposition.c cmd/metrics/exposition.h \
	cmd/metrics/metrics.c
