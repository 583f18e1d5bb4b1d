#include "reports/holdings.h"

#include "client/state.h"
#include "meter/category.h"
#include "model/balances.h"
#include "model/member.h"

static void add_load(json_t *sum, const json_t *item)
{
    count_up(sum, "running", number_at(item, "running"));
    count_up(sum, "pending", number_at(item, "pending"));
    resources_add(object_in(sum, "in_use"), json_object_get(item, "in_use"));
}

json_t *loads_sum(struct report *report, json_t *items)
{
    const struct tenancy_tenant *only = report->query->tenant;
    json_t *loads = json_object();

    EACH_ITEM (item, items) {
        const struct tenancy_tenant *tenant = report_tenant_of(report, text_at(item, "account"));
        const char *project = report_project_of(report, text_at(item, "account"));
        if (!tenant || (only && tenant != only))
            continue;
        json_t *whole = object_in(loads, tenant->account.name);
        add_load(whole, item);
        if (!same_text(project, tenant->account.name))
            add_load(object_in(loads, project), item);
        if (only)
            add_load(object_in(object_in(whole, "users"), text_at(item, "user")), item);
    }
    return loads;
}

json_t *balances_read(void)
{
    struct state_path path = state_path(TENANCY_BALANCES_FILE);
    json_auto_t *file = json_load_file(path.text, 0, NULL);

    return number_at(file, "version") == TENANCY_BALANCES_VERSION ? json_incref(file) : NULL;
}

bool shows_project(const struct query *query, const struct tenancy_account *project)
{
    enum sight sight = query_sight(query, project->tenant);

    return sight == SEES_ALL ||
           (sight == SEES_TOTALS && tenancy_account_open_to(project, &query->user));
}
