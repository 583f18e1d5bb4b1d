#include "reports/exposition.h"

/* A name that ends in _total is a counter's, and any other a gauge's. */
static const struct {
    const char *name, *help;
    const char *labels[3];
} metrics[METRICS] = {
    [METRIC_SOURCE_UP] = {"source_up", "Whether this scrape could read the source.", {"source"}},
    [METRIC_PLUGIN_READY] = {"plugin_ready", "Whether the plugin has a policy, users and nodes."},
    [METRIC_PLUGIN_TROUBLE] = {"plugin_trouble",
                               "Whether the plugin cannot renew that part.",
                               {"part"}},
    [METRIC_PLUGIN_SEEN] = {"plugin_status_timestamp_seconds",
                            "When the plugin last wrote its status, as it does every minute."},
    [METRIC_POLICY_INFO] = {"policy_info", "The policy in force in slurmctld.", {"digest"}},
    [METRIC_POLICY_LOADED] = {"policy_loaded_timestamp_seconds",
                              "When slurmctld loaded the policy in force."},
    [METRIC_POLICY_CURRENT] = {"policy_current",
                               "Whether the policy in force is the one in the files."},
    [METRIC_POLICY_FAULTS] = {"policy_faults", "Faults in the policy's files, up to 100."},
    [METRIC_POLICY_ENFORCED] = {"policy_enforced", "1 in mode enforce, 0 in mode warn."},
    [METRIC_METERED] = {"metered_timestamp_seconds", "Up to when usage has been metered."},
    [METRIC_BALANCES] = {"balances_timestamp_seconds", "When tick last worked out the balances."},
    [METRIC_REFUSALS] = {"refusals_total",
                         "Submissions and updates that the rule refused.",
                         {"tenant", "rule"}},
    [METRIC_WARNINGS] = {"warnings_total",
                         "Submissions and updates that the rule warned of.",
                         {"tenant", "rule"}},
    [METRIC_TENANT_JOBS] = {"tenant_jobs", "Jobs that run or wait.", {"tenant", "state"}},
    [METRIC_TENANT_QUOTA] = {"tenant_quota",
                             "The tenant's quota; memory in bytes.",
                             {"tenant", "resource"}},
    [METRIC_TENANT_IN_USE] = {"tenant_in_use",
                              "What the tenant holds; memory in bytes.",
                              {"tenant", "resource"}},
    [METRIC_PROJECT_QUOTA] = {"project_quota",
                              "The project's quota; memory in bytes.",
                              {"tenant", "resource", "project"}},
    [METRIC_PROJECT_IN_USE] = {"project_in_use",
                               "What the project holds; memory in bytes.",
                               {"tenant", "resource", "project"}},
    [METRIC_ALLOCATION_ACTIVE] = {"allocation_active",
                                  "Whether the allocation has begun and not expired.",
                                  {"tenant", "project"}},
    [METRIC_ALLOCATION_END] = {"allocation_end_timestamp_seconds",
                               "When a grant expires, or a coop is renewed.",
                               {"tenant", "project", "kind"}},
    [METRIC_ALLOCATION_GRANTED] = {"allocation_granted_su",
                                   "SU granted for this period, with credits.",
                                   {"tenant", "project"}},
    [METRIC_ALLOCATION_USED] = {"allocation_used_su",
                                "SU used in this period.",
                                {"tenant", "project"}},
    [METRIC_ALLOCATION_RESERVED] = {"allocation_reserved_su",
                                    "SU that running jobs may still use.",
                                    {"tenant", "project"}},
    [METRIC_ALLOCATION_LEFT] = {"allocation_left_su", "SU left.", {"tenant", "project"}},
};

static void put_escaped(FILE *out, const char *text)
{
    for (; text && *text; text++) {
        if (strchr("\\\"\n", *text))
            fputc('\\', out);
        fputc(*text == '\n' ? 'n' : *text, out);
    }
}

void expose(struct exposition *exposition, enum metric metric, struct labels labels, double value)
{
    const char *const *names = metrics[metric].labels;
    struct writing *lines = &exposition->metrics[metric];
    FILE *out = lines->out ? lines->out : writing_begin(lines);
    fprintf(out, "tenancy_%s", metrics[metric].name);
    for (size_t i = 0; i < COUNT_OF(labels.values) && names[i]; i++) {
        fprintf(out, "%c%s=\"", i ? ',' : '{', names[i]);
        put_escaped(out, labels.values[i]);
        fputc('"', out);
    }
    fprintf(out, "%s %.16g\n", names[0] ? "}" : "", value);
}

void exposition_write(struct exposition *exposition, FILE *out)
{
    for (enum metric metric = 0; metric < METRICS; metric++) {
        const char *name = metrics[metric].name;
        if (exposition->metrics[metric].out)
            fprintf(out, "# HELP tenancy_%s %s\n# TYPE tenancy_%s %s\n%s", name,
                    metrics[metric].help, name,
                    same_text(strrchr(name, '_'), "_total") ? "counter" : "gauge",
                    writing_end(&exposition->metrics[metric]));
    }
}
