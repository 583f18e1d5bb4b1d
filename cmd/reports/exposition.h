/* The metrics that there are, and Prometheus's text format. docs/metrics.md describes them. */
#ifndef STENANT_REPORTS_EXPOSITION_H
#define STENANT_REPORTS_EXPOSITION_H

#include "util/util.h"

#define EXPOSITION_MEDIA_TYPE "text/plain; version=0.0.4; charset=utf-8"

enum metric {
    METRIC_SOURCE_UP,
    METRIC_PLUGIN_READY,
    METRIC_PLUGIN_TROUBLE,
    METRIC_PLUGIN_SEEN,
    METRIC_POLICY_INFO,
    METRIC_POLICY_LOADED,
    METRIC_POLICY_CURRENT,
    METRIC_POLICY_FAULTS,
    METRIC_POLICY_ENFORCED,
    METRIC_METERED,
    METRIC_BALANCES,
    METRIC_REFUSALS,
    METRIC_WARNINGS,
    METRIC_TENANT_JOBS,
    METRIC_TENANT_QUOTA,
    METRIC_TENANT_IN_USE,
    METRIC_PROJECT_QUOTA,
    METRIC_PROJECT_IN_USE,
    METRIC_ALLOCATION_ACTIVE,
    METRIC_ALLOCATION_END,
    METRIC_ALLOCATION_GRANTED,
    METRIC_ALLOCATION_USED,
    METRIC_ALLOCATION_RESERVED,
    METRIC_ALLOCATION_LEFT,
    METRICS,
};

/* The values of a metric's labels, in their order. NULL is written as "". */
struct labels {
    const char *values[3];
};
#define LABELS(...) ((struct labels){{__VA_ARGS__}})
#define NO_LABELS LABELS(NULL)

/* A zeroed one is empty. It takes series in any order; the format wants each metric's together. */
struct exposition {
    struct writing metrics[METRICS];
};

void expose(struct exposition *exposition, enum metric metric, struct labels labels, double value);

void exposition_write(struct exposition *exposition, FILE *out);

#endif
