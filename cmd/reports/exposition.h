/* The metrics that there are, and Prometheus's text format. docs/metrics.md describes them. */
#ifndef STENANT_REPORTS_EXPOSITION_H
#define STENANT_REPORTS_EXPOSITION_H

#include "util/util.h"

#define EXPOSITION_MEDIA_TYPE "text/plain; version=0.0.4; charset=utf-8"

enum {
    MOST_METRICS = 32,
};

/* The values of a metric's labels, in their order. NULL is written as "". */
struct labels {
    const char *values[3];
};
#define LABELS(...) ((struct labels){{__VA_ARGS__}})
#define NO_LABELS LABELS(NULL)

/* A zeroed one is empty. It takes series in any order; the format wants each metric's together. */
struct exposition {
    struct writing metrics[MOST_METRICS];
};

/* `name` is one of the table in exposition.c. */
void expose(struct exposition *exposition, const char *name, struct labels labels, double value);

void exposition_write(struct exposition *exposition, FILE *out);

#endif
