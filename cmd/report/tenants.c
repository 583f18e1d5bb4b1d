/* The tenants, and one of them in full. */
#include "admit/limits.h"
#include "admit/member.h"
#include "allocation/allocation.h"
#include "allocation/balances.h"
#include "render.h"
#include "report/category.h"
#include "report/report.h"
#include "report/roster.h"
#include "report/routes.h"
#include "slurm/exported.h"
#include "volume/model.h"

#include <pwd.h>

/* {ACCOUNT: {"running", "pending", "in_use"}}, for each project and for each tenant as a whole. */
static json_t *read_loads(struct report *report)
{
    json_auto_t *items = report_live(report, LIVE_LOAD);
    json_t *loads = items ? must(json_object()) : NULL;

    EACH_ITEM (item, items) {
        const struct tenancy_tenant *tenant = report_tenant_of(report, text_at(item, "account"));
        const char *names[] = {tenant ? tenant->account.name : NULL,
                               report_project_of(report, text_at(item, "account"))};
        for (size_t i = 0; tenant && i < (same_text(names[0], names[1]) ? 1 : 2); i++) {
            json_t *load = object_in(loads, names[i]);
            count_up(load, "running", number_at(item, "running"));
            count_up(load, "pending", number_at(item, "pending"));
            resources_add(object_in(load, "in_use"), json_object_get(item, "in_use"));
        }
    }
    return loads;
}

static json_t *describe_account(const struct tenancy_account *account, json_t *loads)
{
    json_t *load = object_in(loads, account->name);
    json_t *row =
        pack("{ss so sI sI sO s{}}", "name", account->name, "title", render_text(account->title),
             "running_jobs", number_at(load, "running"), "pending_jobs", number_at(load, "pending"),
             "in_use", object_in(load, "in_use"), "quota");

    for (size_t i = 0; i < account->quota.count; i++)
        put(object_in(row, "quota"), tenancy_say_resource(&account->quota.items[i].resource).text,
            render_amount(account->quota.items[i].value));
    return row;
}

static json_t *describe_tenant(const struct tenancy_tenant *tenant, json_t *roster, json_t *loads)
{
    json_t *row = describe_account(&tenant->account, loads);

    json_object_update_new(row, pack("{ss sb sI sI s[] s[]}", "id", tenant->id, "suspended",
                                     tenant->suspended, "members",
                                     (json_int_t)json_object_size(roster), "service_accounts",
                                     (json_int_t)roster_service_accounts(tenant, roster),
                                     "administrators", "projects"));
    EACH_PAIR (user, index, roster) {
        const struct tenancy_member *member = roster_entry(tenant, roster, user);
        if (same_text(member->role->name, "admin"))
            append(array_in(row, "administrators"),
                   pack("{ss so}", "user", user, "email", render_text(member->email)));
    }
    for (size_t i = 0; i < tenant->project_count; i++)
        append(array_in(row, "projects"), json_string(tenant->projects[i].name));
    return row;
}

REPORT(tenants)
{
    json_auto_t *loads = read_loads(report);
    json_auto_t *groups = loads ? groups_read(report_books(report), report->policy) : NULL;

    if (!groups)
        return loads ? report_fail(report) : NULL;
    json_t *list = must(json_array());
    for (size_t i = 0; i < report->policy->tenant_count; i++) {
        const struct tenancy_tenant *tenant = &report->policy->tenants[i];
        if (query_sight(report->query, tenant) == SEES_NOTHING)
            continue;
        json_auto_t *roster = roster_read(tenant, groups);
        append(list, describe_tenant(tenant, roster, loads));
    }
    return pack("{so}", "tenants", list);
}

static json_t *list_users(const struct query *query, json_t *roster)
{
    bool all = query_sight(query, query->tenant) == SEES_ALL;
    json_t *list = must(json_array());

    EACH_PAIR (name, index, roster) {
        if (!all && !same_text(name, query->user.name))
            continue;
        const struct tenancy_member *member = roster_entry(query->tenant, roster, name);
        const struct passwd *user = getpwnam(name);
        append(list,
               pack("{ss so ss so sb so}", "user", name, "uid",
                    user ? json_integer(user->pw_uid) : json_null(), "role", member->role->name,
                    "email", render_text(member->email), "service_account", member->service_account,
                    "group", render_text(member->is_group ? member->name : NULL)));
    }
    return list;
}

static json_t *list_templates(const struct query *query)
{
    const struct tenancy_templates *templates = query->policy->templates;
    const struct tenancy_volumes *volumes = query->tenant->volumes;
    json_t *list = must(json_array());

    for (size_t i = 0; templates && i < templates->count; i++) {
        const struct tenancy_template *template = &templates->items[i];
        if (template->tenants.place.line &&
            !tenancy_names_have(&template->tenants, query->tenant->account.name))
            continue;
        json_t *row = append(list, pack("{ss so so ss? s[]}", "name", template->name, "title",
                                        render_text(template->title), "description",
                                        render_text(template->description), "metered_as",
                                        template->metered_as, "volumes"));
        for (size_t j = 0; volumes && j < volumes->count; j++)
            if (volumes->items[j].template == template)
                append(array_in(row, "volumes"), json_string(volumes->items[j].name));
    }
    return list;
}

static json_t *describe_balance(const json_t *balance)
{
    static const char *const amounts[] = {"granted", "used", "reserved", "left"};
    json_t *copy = balance ? must(json_deep_copy(balance)) : json_null();

    for (size_t i = 0; balance && i < COUNT_OF(amounts); i++) {
        json_int_t hundredths = number_at(balance, amounts[i]) / (TENANCY_SU_SECONDS / 100);
        put(copy, amounts[i], json_real((double)hundredths / 100));
    }
    return copy;
}

static json_t *list_projects(const struct query *query, json_t *loads)
{
    json_auto_t *path = say("%s/tenancy/" TENANCY_BALANCES_FILE, slurm_conf.state_save_location);
    json_auto_t *file = json_load_file(json_string_value(path), 0, NULL);
    const json_t *balances = json_object_get(file, "accounts");
    json_t *list = must(json_array());

    for (size_t i = 0; i < query->tenant->project_count; i++) {
        const struct tenancy_account *project = &query->tenant->projects[i];
        const struct tenancy_allocation *allocation = project->allocation;
        if (query_sight(query, query->tenant) != SEES_ALL &&
            !tenancy_account_open_to(project, &query->user))
            continue;
        json_t *row = append(list, describe_account(project, loads));
        put(row, "allocation",
            render_text(allocation ? tenancy_allocation_kinds[allocation->kind] : NULL));
        put(row, "balance", describe_balance(json_object_get(balances, project->name)));
    }
    return list;
}

REPORT(one_tenant)
{
    const struct query *query = report->query;
    json_auto_t *loads = read_loads(report);
    json_auto_t *groups = loads ? groups_read(report_books(report), report->policy) : NULL;

    if (!groups)
        return loads ? report_fail(report) : NULL;
    json_auto_t *roster = roster_read(query->tenant, groups);
    return pack("{so so so so}", "tenant", describe_tenant(query->tenant, roster, loads), "users",
                list_users(query, roster), "projects", list_projects(query, loads), "templates",
                list_templates(query));
}

const struct route tenants_route = {
    .method = "GET",
    .path = "/tenants",
    .summary = "The tenants, with their administrators, members, projects and jobs.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .work = tenants,
};
ROUTE(tenants_route);

const struct route tenant_route = {
    .method = "GET",
    .path = "/tenants/{tenant}",
    .summary = "A tenant's users, its projects with their balances, and the templates open to it.",
    .callers = FOR_MEMBERS,
    .needs = PREFERS_SERVICE,
    .parameters = {{"tenant", PARAMETER_TEXT, "the tenant's name", true}},
    .work = one_tenant,
};
ROUTE(tenant_route);
