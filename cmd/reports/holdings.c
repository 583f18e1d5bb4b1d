#include "meter/category.h"
#include "model/balances.h"
#include "reports/report.h"

static void add_load(json_t *sum, const struct job_record *job, json_t *held)
{
    count_up(sum, job->phase == JOB_WAITS ? "pending" : "running", job->task_count);
    resources_add(object_in(sum, "in_use"), held);
}

json_t *loads_sum(struct report *report, const job_list *jobs)
{
    const struct tenancy_tenant *only = report->query->tenant;
    json_t *loads = json_object();

    EACH (job, jobs) {
        const struct tenancy_tenant *tenant = report_tenant_of(report, job->account);
        if (job->phase == JOB_IS_OVER || !tenant || (only && !tenancy_tenant_within(tenant, only)))
            continue;
        const char *project = report_project_of(report, job->account);
        json_auto_t *held = job->phase == JOB_WAITS ? NULL : resources_from_tres(job->tres, false);
        EACH_LEVEL (level, tenant)
            add_load(object_in(loads, level->account.name), job, held);
        if (!same_text(project, tenant->account.name))
            add_load(object_in(loads, project), job, held);
        if (tenant == only)
            add_load(object_in(object_in(object_in(loads, only->account.name), "users"), job->user),
                     job, held);
    }
    return loads;
}

json_t *balances_read(void)
{
    json_auto_t *file = json_load_file(state_path(TENANCY_BALANCES_FILE), 0, NULL);

    return number_at(file, "version") == TENANCY_BALANCES_VERSION ? json_incref(file) : NULL;
}

bool shows_project(const struct query *query, const struct tenancy_account *project)
{
    enum sight sight = query_sight(query, project->tenant);

    return sight == SEES_ALL ||
           (sight == SEES_TOTALS && tenancy_account_open_to(project, &query->user));
}
