/* The metrics that there are, and Prometheus's text format. docs/metrics.md describes them. */
#ifndef STENANT_REPORTS_EXPOSITION_H
#define STENANT_REPORTS_EXPOSITION_H

#include "util/util.h"

#define EXPOSITION_MEDIA_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* A name that ends in _total is a counter's, and any other a gauge's. After its help come its
 * labels. */
#define METRICS(ROW)                                                                               \
    ROW(source_up, "Whether this scrape could read the source.", "source")                         \
    ROW(plugin_ready, "Whether the plugin has a policy, users and nodes.", NULL)                   \
    ROW(plugin_trouble, "Whether the plugin cannot renew that part.", "part")                      \
    ROW(plugin_status_timestamp_seconds,                                                           \
        "When the plugin last wrote its status, as it does every minute.", NULL)                   \
    ROW(policy_info, "The policy in force in slurmctld.", "digest")                                \
    ROW(policy_loaded_timestamp_seconds, "When slurmctld loaded the policy in force.", NULL)       \
    ROW(policy_current, "Whether the policy in force is the one in the files.", NULL)              \
    ROW(policy_faults, "Faults in the policy's files, up to 100.", NULL)                           \
    ROW(policy_enforced, "1 in mode enforce, 0 in mode warn.", NULL)                               \
    ROW(metered_timestamp_seconds, "Up to when usage has been metered.", NULL)                     \
    ROW(balances_timestamp_seconds, "When tick last worked out the balances.", NULL)               \
    ROW(refusals_total, "Submissions and updates that the rule refused.", "tenant", "rule")        \
    ROW(warnings_total, "Submissions and updates that the rule warned of.", "tenant", "rule")      \
    ROW(tenant_department_info, "The department whose figures include the tenant's.", "tenant",    \
        "department")                                                                              \
    ROW(tenant_jobs, "Jobs that run or wait.", "tenant", "state")                                  \
    ROW(tenant_quota, "The tenant's quota; memory in bytes.", "tenant", "resource")                \
    ROW(tenant_in_use, "What the tenant holds; memory in bytes.", "tenant", "resource")            \
    ROW(share_guaranteed, "A guarantee, less those below it. With no tenant, the common share.",   \
        "tenant", "resource")                                                                      \
    ROW(share_used, "What jobs hold within it.", "tenant", "resource")                             \
    ROW(share_lent, "Its part of what other tenants borrow.", "tenant", "resource")                \
    ROW(share_borrowed, "What its tenants' jobs hold that can be preempted.", "tenant",            \
        "resource")                                                                                \
    ROW(project_quota, "The project's quota; memory in bytes.", "tenant", "resource", "project")   \
    ROW(project_in_use, "What the project holds; memory in bytes.", "tenant", "resource",          \
        "project")                                                                                 \
    ROW(allocation_active, "Whether the allocation has begun and not expired.", "tenant",          \
        "project")                                                                                 \
    ROW(allocation_end_timestamp_seconds, "When a grant expires, or a coop is renewed.", "tenant", \
        "project", "kind")                                                                         \
    ROW(allocation_granted_su, "SU granted for this period, with credits.", "tenant", "project")   \
    ROW(allocation_used_su, "SU used in this period.", "tenant", "project")                        \
    ROW(allocation_reserved_su, "SU that running jobs may still use.", "tenant", "project")        \
    ROW(allocation_left_su, "SU left.", "tenant", "project")                                       \
    ROW(allocation_granted_gpu_seconds, "GPU time granted for this period, with credits.",         \
        "tenant", "project")                                                                       \
    ROW(allocation_used_gpu_seconds, "GPU time used in this period.", "tenant", "project")         \
    ROW(allocation_reserved_gpu_seconds, "GPU time that running jobs may still use.", "tenant",    \
        "project")                                                                                 \
    ROW(allocation_left_gpu_seconds, "GPU time left.", "tenant", "project")
#define METRIC_ID(name, ...) metric_##name,
enum metric {
    METRICS(METRIC_ID) METRIC_COUNT
};

/* The values of a metric's labels, in their order. NULL is written as "". */
struct labels {
    const char *values[3];
};
#define LABELS(...) ((struct labels){{__VA_ARGS__}})
#define NO_LABELS LABELS(NULL)

/* A zeroed one is empty. It takes series in any order; the format wants each metric's together. */
struct exposition {
    struct writing metrics[METRIC_COUNT];
};

void expose(struct exposition *exposition, enum metric metric, struct labels labels, double value);

void exposition_write(struct exposition *exposition, FILE *out);

#endif
