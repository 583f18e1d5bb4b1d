#include "reports/exposition.h"

/* A name that ends in _total is a counter's, and any other a gauge's. */
static const struct {
    const char *name, *help;
    const char *labels[3];
} metrics[] = {
    {"source_up", "Whether this scrape could read the source.", {"source"}},
    {"plugin_ready", "Whether the plugin has a policy, users and nodes.", {NULL}},
    {"plugin_trouble", "Whether the plugin cannot renew that part.", {"part"}},
    {"plugin_status_timestamp_seconds",
     "When the plugin last wrote its status, as it does every minute.",
     {NULL}},
    {"policy_info", "The policy in force in slurmctld.", {"digest"}},
    {"policy_loaded_timestamp_seconds", "When slurmctld loaded the policy in force.", {NULL}},
    {"policy_current", "Whether the policy in force is the one in the files.", {NULL}},
    {"policy_faults", "Faults in the policy's files, up to 100.", {NULL}},
    {"policy_enforced", "1 in mode enforce, 0 in mode warn.", {NULL}},
    {"metered_timestamp_seconds", "Up to when usage has been metered.", {NULL}},
    {"balances_timestamp_seconds", "When tick last worked out the balances.", {NULL}},
    {"refusals_total", "Submissions and updates that the rule refused.", {"tenant", "rule"}},
    {"warnings_total", "Submissions and updates that the rule warned of.", {"tenant", "rule"}},
    {"tenant_jobs", "Jobs that run or wait.", {"tenant", "state"}},
    {"tenant_quota", "The tenant's quota; memory in bytes.", {"tenant", "resource"}},
    {"tenant_in_use", "What the tenant holds; memory in bytes.", {"tenant", "resource"}},
    {"project_quota", "The project's quota; memory in bytes.", {"tenant", "resource", "project"}},
    {"project_in_use",
     "What the project holds; memory in bytes.",
     {"tenant", "resource", "project"}},
    {"allocation_active",
     "Whether the allocation has begun and not expired.",
     {"tenant", "project"}},
    {"allocation_end_timestamp_seconds",
     "When a grant expires, or a coop is renewed.",
     {"tenant", "project", "kind"}},
    {"allocation_granted_su", "SU granted for this period, with credits.", {"tenant", "project"}},
    {"allocation_used_su", "SU used in this period.", {"tenant", "project"}},
    {"allocation_reserved_su", "SU that running jobs may still use.", {"tenant", "project"}},
    {"allocation_left_su", "SU left.", {"tenant", "project"}},
};

_Static_assert(COUNT_OF(metrics) <= MOST_METRICS, "an exposition has room for each metric");

static void put_escaped(FILE *out, const char *text)
{
    for (; text && *text; text++) {
        if (strchr("\\\"\n", *text))
            fputc('\\', out);
        fputc(*text == '\n' ? 'n' : *text, out);
    }
}

void expose(struct exposition *exposition, const char *name, struct labels labels, double value)
{
    size_t metric = 0;

    while (strcmp(metrics[metric].name, name) != 0)
        metric++;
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
    for (size_t metric = 0; metric < COUNT_OF(metrics); metric++) {
        const char *name = metrics[metric].name;
        if (exposition->metrics[metric].out)
            fprintf(out, "# HELP tenancy_%s %s\n# TYPE tenancy_%s %s\n%s", name,
                    metrics[metric].help, name,
                    same_text(strrchr(name, '_'), "_total") ? "counter" : "gauge",
                    writing_end(&exposition->metrics[metric]));
    }
}
