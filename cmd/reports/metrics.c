/* /metrics: this cluster's, as far as the caller may see them. A source that fails takes only its
 * own series along, since the rest is needed most just then. */
#include "meter/category.h"
#include "meter/meter.h"
#include "model/balances.h"
#include "reports/exposition.h"
#include "reports/report.h"
#include "util/calendar.h"

struct scrape {
    struct report *report;
    struct exposition out;
    json_t *loads, *groups, *balances; /* each may be NULL */
};

static void expose_time(struct scrape *scrape, enum metric metric, json_int_t when)
{
    if (when > 0)
        expose(&scrape->out, metric, NO_LABELS, (double)when);
}

static void expose_health(struct scrape *scrape, const json_t *status)
{
    const json_t *policy = json_object_get(status, "policy");
    const char *digest = text_at(policy, "digest");
    size_t faults = json_array_size(json_object_get(policy, "faults"));
    struct exposition *out = &scrape->out;

    expose(out, metric_plugin_ready, NO_LABELS, flag_at(status, "ready"));
    expose_time(scrape, metric_plugin_status_timestamp_seconds, number_at(status, "written"));
    expose(out, metric_plugin_trouble, LABELS("nodes"),
           text_at(json_object_get(status, "facts"), "trouble") != NULL);
    expose(out, metric_plugin_trouble, LABELS("names"),
           number_at(json_object_get(status, "names"), "failures") > 0);
    expose(out, metric_plugin_trouble, LABELS("balances"),
           text_at(json_object_get(status, "balances"), "trouble") != NULL);
    expose(out, metric_plugin_trouble, LABELS("key"),
           scrape->report->policy->templates && text_at(status, "volume_trouble"));
    expose(out, metric_policy_current, NO_LABELS,
           digest && !faults && same_text(digest, scrape->report->policy->digest));
    expose(out, metric_policy_faults, NO_LABELS, (double)faults);
    expose_time(scrape, metric_policy_loaded_timestamp_seconds, number_at(policy, "loaded"));
    if (digest)
        expose(out, metric_policy_info, LABELS(digest), 1);
    /* The service's copy tells the mode only if it is the same policy. */
    if (same_text(digest, scrape->report->policy->digest))
        expose(out, metric_policy_enforced, NO_LABELS, !scrape->report->policy->warn_only);
}

static void expose_counts(struct scrape *scrape, const json_t *status)
{
    EACH_ITEM (count, json_object_get(status, "counts")) {
        const char *name = text_at(count, "tenant");
        const struct tenancy_tenant *tenant = report_tenant_of(scrape->report, name);
        const struct labels labels = LABELS(name, text_at(count, "rule"));
        /* A former tenant's name may now be a project's. */
        if (tenant && !same_text(name, tenant->account.name))
            tenant = NULL;
        if (query_sight(scrape->report->query, tenant) == SEES_NOTHING)
            continue;
        expose(&scrape->out, metric_refusals_total, labels, (double)number_at(count, "refused"));
        expose(&scrape->out, metric_warnings_total, labels, (double)number_at(count, "warned"));
    }
}

static void expose_plugin(struct scrape *scrape)
{
    const char *path = state_path("status.json");
    json_auto_t *status = json_load_file(path, 0, NULL);

    expose(&scrape->out, metric_source_up, LABELS("plugin"), status != NULL);
    if (status) {
        expose_health(scrape, status);
        expose_counts(scrape, status);
    }
}

static void expose_amount(struct scrape *scrape, enum metric metric,
                          const struct tenancy_account *account, const char *resource,
                          double amount)
{
    expose(&scrape->out, metric, LABELS(account->tenant->account.name, resource, account->name),
           same_text(resource, "memory") ? amount * 1024 * 1024 : amount);
}

/* By the keys of a quota. Whatever has one and can be known is there, if only as 0. */
static json_t *in_use(const struct scrape *scrape, const struct tenancy_account *account)
{
    const json_t *load = json_object_get(scrape->loads, account->name);
    json_t *amounts = json_object();

    if (scrape->groups && account == &account->tenant->account)
        count_up(amounts, "members",
                 (json_int_t)roster_count_within(scrape->report->policy, account->tenant,
                                                 scrape->groups));
    if (!scrape->loads)
        return amounts;
    resources_add(amounts, json_object_get(load, "in_use"));
    count_up(amounts, "running_jobs", number_at(load, "running"));
    count_up(amounts, "queued_jobs", number_at(load, "running") + number_at(load, "pending"));
    EACH (amount, &account->quota)
        if (amount->resource.kind != TENANCY_MEMBERS)
            count_up(amounts, category_of(&amount->resource).text, 0);
    return amounts;
}

static void expose_quota(struct scrape *scrape, const struct tenancy_account *account)
{
    bool whole = account == &account->tenant->account;
    json_auto_t *amounts = in_use(scrape, account);

    EACH (quota, &account->quota) {
        if (quota->value != TENANCY_UNLIMITED)
            expose_amount(scrape, whole ? metric_tenant_quota : metric_project_quota, account,
                          category_of(&quota->resource).text, (double)quota->value);
    }
    EACH_PAIR (resource, amount, amounts) {
        expose_amount(scrape, whole ? metric_tenant_in_use : metric_project_in_use, account,
                      resource, json_number_value(amount));
    }
}

static void expose_balance(struct scrape *scrape, const struct tenancy_account *account)
{
    static const char *const amounts[] = {"granted", "used", "reserved",
                                          "left"}; /* as in METRICS */
    const json_t *balance =
        json_object_get(json_object_get(scrape->balances, "accounts"), account->name);
    const struct labels labels = LABELS(account->tenant->account.name, account->name,
                                        tenancy_allocation_kinds[account->allocation->kind]);
    const char *last_day = text_at(balance, "last_day");
    int day = 0;

    if (!balance)
        return;
    expose(&scrape->out, metric_allocation_active, labels,
           same_text(text_at(balance, "state"), tenancy_balance_states[TENANCY_ACTIVE]));
    if (last_day && day_parse(last_day, &day))
        expose(&scrape->out, metric_allocation_end_timestamp_seconds, labels,
               (double)day_begins(day + 1));
    enum tenancy_unit unit = tenancy_unit_named(text_at(balance, "unit"));
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        expose(&scrape->out, metric_allocation_granted_su + unit * COUNT_OF(amounts) + i, labels,
               (double)number_at(balance, amounts[i]) /
                   (unit == TENANCY_SU ? TENANCY_SU_SECONDS : 1));
}

static void expose_tenant(struct scrape *scrape, const struct tenancy_tenant *tenant)
{
    static const char *const states[] = {"running", "pending"};
    const struct report *report = scrape->report;
    const json_t *load = json_object_get(scrape->loads, tenant->account.name);

    for (size_t i = 0; scrape->loads && i < COUNT_OF(states); i++)
        expose(&scrape->out, metric_tenant_jobs, LABELS(tenant->account.name, states[i]),
               (double)number_at(load, states[i]));
    if (tenant->department)
        expose(&scrape->out, metric_tenant_department_info,
               LABELS(tenant->account.name, department_name(tenant)), 1);
    expose_quota(scrape, &tenant->account);
    EACH_PROJECT (project, tenant) {
        if (!shows_project(report->query, project) ||
            !tenancy_account_on_cluster(report->policy, project, report->cluster))
            continue;
        expose_quota(scrape, project);
        if (tenancy_account_metered(project))
            expose_balance(scrape, project);
        if (tenancy_account_metered(project) && project->allocation->high)
            expose_balance(scrape, project->allocation->high);
    }
}

static void expose_shares(struct scrape *scrape, const job_list *jobs)
{
    static const char *const amounts[] = {"guaranteed", "used", "lent",
                                          "borrowed"}; /* as in METRICS */
    json_auto_t *rows = report_share_rows(scrape->report, jobs);

    EACH_ITEM (row, rows)
        for (size_t i = 0; i < COUNT_OF(amounts); i++)
            expose(&scrape->out, metric_share_guaranteed + i,
                   LABELS(text_at(row, "tenant"), text_at(row, "resource")),
                   (double)number_at(row, amounts[i]));
}

REPORT(metrics)
{
    const struct tenancy_policy *policy = report->policy;
    job_list jobs;
    json_auto_t *loads = jobs_read(report_asking(report, report->cluster), JOBS_NAMED, &jobs)
                             ? loads_sum(report, &jobs)
                             : NULL;
    struct store *books = report_books(report);
    json_auto_t *groups = books ? groups_read(books, policy) : NULL;
    json_auto_t *balances = balances_read();
    struct scrape scrape = {
        .report = report, .loads = loads, .groups = groups, .balances = balances};

    expose(&scrape.out, metric_source_up, LABELS("controller"), loads != NULL);
    expose(&scrape.out, metric_source_up, LABELS("books"), groups != NULL);
    expose_plugin(&scrape);
    expose_time(&scrape, metric_metered_timestamp_seconds, books ? metering_until(books) : 0);
    expose_time(&scrape, metric_balances_timestamp_seconds, number_at(balances, "as_of"));
    if (loads)
        expose_shares(&scrape, &jobs);
    IN_ZONE(policy->timezone);
    EACH_TENANT (tenant, policy)
        if (query_sight(report->query, tenant) != SEES_NOTHING &&
            tenancy_account_on_cluster(policy, &tenant->account, report->cluster))
            expose_tenant(&scrape, tenant);

    exposition_write(&scrape.out, report->query->out);
    return json_object();
}

ROUTE(metrics_route) = {
    .method = "GET",
    .path = "/metrics",
    .at_root = true,
    .summary = "Refusals, quota in use, balances and the policy's health, for Prometheus.",
    .callers = FOR_USERS,
    .needs = NEEDS_SERVICE,
    .media_type = EXPOSITION_MEDIA_TYPE,
    .work = metrics,
};
