/* The tenants, and one of them in full. */
#include "api/form.h"
#include "meter/category.h"
#include "meter/meter.h"
#include "policy/balances.h"
#include "reports/report.h"

#include <pwd.h>

static json_t *read_loads(struct report *report)
{
    job_list jobs;

    return report_live_jobs(report, &jobs) ? loads_sum(report, &jobs) : NULL;
}

static json_t *with_load(json_t *row, json_t *load)
{
    put(row, "running_jobs", json_integer(number_at(load, "running")));
    put(row, "pending_jobs", json_integer(number_at(load, "pending")));
    put(row, "in_use", json_incref(object_in(load, "in_use")));
    return row;
}

static void put_amount(json_t *amounts, const struct tenancy_amount *amount)
{
    put(amounts, category_of(&amount->resource).text, render_amount(amount->value));
}

static json_t *describe_account(const struct tenancy_account *account, json_t *loads)
{
    json_t *row = pack("{sb ss so s{}}", "retired", account->retired, "name", account->name,
                       "title", render_text(account->title), "quota");

    EACH (amount, &account->quota)
        put_amount(object_in(row, "quota"), amount);
    return with_load(row, object_in(loads, account->name));
}

static json_t *describe_tenant(const struct query *query, const struct tenancy_tenant *tenant,
                               const json_t *groups, json_t *loads)
{
    json_t *row = describe_account(&tenant->account, loads);
    json_auto_t *roster = roster_read(tenant, groups);
    size_t members = tenant->is_department ? roster_count_within(query->policy, tenant, groups)
                                           : json_object_size(roster);

    json_object_update_new(
        row,
        pack("{sb ss ss? sb sI sI s[] s[]}", "is_department", tenant->is_department, "id",
             tenant->id, "department", department_name(tenant), "suspended",
             tenant->suspended_by != NULL, "members", (json_int_t)members, "service_accounts",
             (json_int_t)roster_service_accounts(tenant, roster), "administrators", "projects"));
    EACH_PAIR (user, index, roster) {
        const struct tenancy_member *member = roster_entry(tenant, roster, user);
        if (is_administrator(member))
            append(array_in(row, "administrators"),
                   pack("{ss so}", "user", user, "email", render_text(member->email)));
    }
    EACH_PROJECT (project, tenant)
        append(array_in(row, "projects"), json_string(project->name));
    return row;
}

REPORT(tenants)
{
    json_auto_t *loads = read_loads(report);
    json_auto_t *groups = loads ? groups_read(report_books(report), report->policy) : NULL;

    if (!groups)
        return NULL;
    json_t *list = json_array();
    EACH_TENANT (tenant, report->policy)
        if (query_sight(report->query, tenant) != SEES_NOTHING)
            append(list, describe_tenant(report->query, tenant, groups, loads));
    return pack("{so}", "tenants", list);
}

static json_t *describe_user(const struct query *query, const char *name,
                             const struct tenancy_member *member)
{
    const struct passwd *user = getpwnam(name);
    json_t *row =
        pack("{ss so ss so sb so s{}}", "user", name, "uid",
             user ? json_integer(user->pw_uid) : json_null(), "role", member->role->name, "email",
             render_text(member->email), "service_account", member->service_account, "group",
             render_text(member->is_group ? member->name : NULL), "limit");
    struct tenancy_layers layers = layers_of(query->policy, query->tenant, member);
    EACH_AMOUNT (limit, &layers, LIMIT_PER_USER)
        put_amount(object_in(row, "limit"), limit);
    return row;
}

static json_t *list_users(const struct query *query, json_t *roster, json_t *loads)
{
    bool all = query_sight(query, query->tenant) == SEES_ALL;
    json_t *by_user = object_in(object_in(loads, query->tenant->account.name), "users");
    json_t *list = json_array();

    EACH_PAIR (name, index, roster) {
        if (all || same_text(name, query->user.name))
            append(list,
                   with_load(describe_user(query, name, roster_entry(query->tenant, roster, name)),
                             object_in(by_user, name)));
    }
    return list;
}

static json_t *list_volumes(struct report *report)
{
    const struct tenancy_tenant *tenant = report->query->tenant;
    json_auto_t *sizes = storage_sizes(report_books(report), tenant->account.name);
    json_t *list = json_array();

    for (size_t i = 0; tenant->volumes && i < tenant->volumes->count; i++) {
        const struct tenancy_volume *volume = &tenant->volumes->items[i];
        const struct tenancy_template *template = volume->template;
        append(list,
               pack("{ss ss ss sb sb ss? sO?}", "name", volume->name, "template", template->name,
                    "type", tenancy_volume_types[template->type], "always", volume->always,
                    "read_only", template->read_only || template->type == TENANCY_PROJECTION,
                    "metered_as", template->metered_as, "stored_mib",
                    template->metered_as ? json_object_get(sizes, volume->name) : NULL));
    }
    return list;
}

static json_t *list_templates(const struct query *query)
{
    const struct tenancy_templates *templates = query->policy->templates;
    const struct tenancy_volumes *volumes = query->tenant->volumes;
    json_t *list = json_array();

    for (size_t i = 0; templates && i < templates->count; i++) {
        const struct tenancy_template *template = &templates->items[i];
        if (!template_is_open_to(template, query->tenant))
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

static json_t *list_projects(const struct query *query, json_t *loads)
{
    json_auto_t *file = balances_read();
    const json_t *balances = json_object_get(file, "accounts");
    json_t *list = json_array();

    EACH_PROJECT (project, query->tenant) {
        const struct tenancy_allocation *allocation = project->allocation;
        if (!shows_project(query, project))
            continue;
        json_t *row = append(list, describe_account(project, loads));
        put(row, "allocation",
            render_text(allocation ? tenancy_allocation_kinds[allocation->kind] : NULL));
        put(row, "balance",
            describe_balance(query, query->tenant, json_object_get(balances, project->name)));
        put(row, "high_priority_balance",
            describe_balance(query, query->tenant,
                             allocation && allocation->high
                                 ? json_object_get(balances, allocation->high->name)
                                 : NULL));
    }
    return list;
}

REPORT(one_tenant)
{
    const struct query *query = report->query;
    json_auto_t *loads = read_loads(report);
    json_auto_t *groups = loads ? groups_read(report_books(report), report->policy) : NULL;

    if (!groups)
        return NULL;
    json_auto_t *roster = roster_read(query->tenant, groups);
    return pack("{so so so so so}", "tenant", describe_tenant(query, query->tenant, groups, loads),
                "users", list_users(query, roster, loads), "projects", list_projects(query, loads),
                "templates", list_templates(query), "volumes", list_volumes(report));
}

#define LOAD "running_jobs:integer,pending_jobs:integer,in_use:Resources,"
#define ACCOUNT "name:string,title:string?,retired:boolean,quota:Ceilings," LOAD
SHAPE(TenantVolume, "name:string,template:string,type:string,always:boolean,read_only:boolean,"
                    "metered_as:string?,stored_mib:integer?");
SHAPE(Tenant, ACCOUNT "id:string,department:string?,is_department:boolean,suspended:boolean,"
                      "members:integer,service_accounts:integer,"
                      "administrators:Administrator[],projects:string[]");
SHAPE(Administrator, "user:string,email:string?");
SHAPE(Project, ACCOUNT "allocation:string?,balance:Balance?");
SHAPE(User, LOAD
      "user:string,role:string,email:string?,service_account:boolean,group:string?,limit:Ceilings");

ROUTE(tenants_route) = {
    .method = "GET",
    .path = "/tenants",
    .summary = "The tenants, with their administrators, members, projects and jobs.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .answer = {"Tenants", REPORTED "tenants:Tenant[]"},
    .work = tenants,
};

ROUTE(tenant_route) = {
    .method = "GET",
    .path = "/tenants/{tenant}",
    .summary =
        "A tenant's users, projects with their balances, volumes, and the templates open to it.",
    .callers = FOR_MEMBERS,
    .needs = PREFERS_SERVICE,
    .parameters = {TENANT_PARAMETER},
    .answer =
        {"OneTenant", REPORTED
         "tenant:Tenant,users:User[],projects:Project[],templates:object[],volumes:TenantVolume[]"},
    .work = one_tenant,
};

static const struct column tenant_columns[] = {
    {"TENANT", "name", COLUMN_TEXT},
    {NULL, "title", COLUMN_TEXT},
    {"ID", "id", COLUMN_TEXT},
    {"ADMINISTRATORS", "administrators", COLUMN_TEXT},
    {"USERS", "members", COLUMN_NUMBER},
    {"QUOTA", "members_quota", COLUMN_NUMBER},
    {"PROJECTS", "projects", COLUMN_TEXT},
    {"RUNNING", "running_jobs", COLUMN_NUMBER},
    {"PENDING", "pending_jobs", COLUMN_NUMBER},
    {"SUSPENDED", "suspended", COLUMN_TEXT},
    {"DEPARTMENT", "department", COLUMN_TEXT},
    {NULL, "retired", COLUMN_TEXT},
    {0},
};

static const struct column user_columns[] = {
    {"USER", "user", COLUMN_TEXT},
    {"UID", "uid", COLUMN_NUMBER},
    {"ROLE", "role", COLUMN_TEXT},
    {"E-MAIL", "email", COLUMN_TEXT},
    {"BY GROUP", "group", COLUMN_TEXT},
    {"SERVICE ACCOUNT", "service_account", COLUMN_TEXT},
    {0},
};

static const struct column project_columns[] = {
    {"PROJECT", "name", COLUMN_TEXT},
    {"ALLOCATION", "allocation", COLUMN_TEXT},
    {"USED", "used", COLUMN_NUMBER},
    {"LEFT", "left", COLUMN_NUMBER},
    {"IN", "unit", COLUMN_TEXT},
    {"UNTIL", "last_day", COLUMN_TEXT},
    {"RUNS OUT", "runs_out", COLUMN_TEXT},
    {"RUNNING", "running_jobs", COLUMN_NUMBER},
    {"PENDING", "pending_jobs", COLUMN_NUMBER},
    {0},
};

static const struct column member_share_columns[] = {
    {"SHARE OF", "name", COLUMN_TEXT},
    {"USER", "user", COLUMN_TEXT},
    {"GRANTED", "granted", COLUMN_NUMBER},
    {"USED", "used", COLUMN_NUMBER},
    {"LEFT", "left", COLUMN_NUMBER},
    {"IN", "unit", COLUMN_TEXT},
    {0},
};

static const struct column template_columns[] = {
    {"TEMPLATE", "name", COLUMN_TEXT},
    {"VOLUMES", "volumes", COLUMN_TEXT},
    {"METERED AS", "metered_as", COLUMN_TEXT},
    {"TITLE", "title", COLUMN_TEXT},
    {0},
};

static void print_tenants(const struct call *call, json_t *tenants)
{
    EACH_ITEM (tenant, tenants) {
        json_t *names = json_array();
        EACH_ITEM (person, json_object_get(tenant, "administrators")) {
            const char *user = text_at(person, "user"), *email = text_at(person, "email");
            append(names, email ? say("%s <%s>", user, email) : say("%s", user));
        }
        put(tenant, "administrators", names);
        if (flag_at(tenant, "retired") && !wants_csv(call))
            put(tenant, "suspended", json_string("retired"));
        json_object_set(tenant, "members_quota",
                        json_object_get(json_object_get(tenant, "quota"), "members"));
    }
    print_rows(call, tenant_columns, tenants);
}

static void print_all(const struct call *call, json_t *data)
{
    print_tenants(call, json_object_get(data, "tenants"));
}

static json_t *name_unit(json_t *row)
{
    if (text_at(row, "unit"))
        put(row, "unit", json_string(tenancy_units[tenancy_unit_named(text_at(row, "unit"))].word));
    return row;
}

static void print_one(const struct call *call, json_t *data)
{
    json_auto_t *tenants = pack("[O]", json_object_get(data, "tenant"));
    json_t *users = json_object_get(data, "users"), *projects = json_object_get(data, "projects");

    if (wants_csv(call))
        render_csv(user_columns, users);
    else
        print_tenants(call, tenants);
    json_t *shares = NEW_ARRAY;
    EACH_ITEM (project, projects) {
        json_object_update_missing(project, json_object_get(project, "balance"));
        name_unit(project);
        if (flag_at(project, "retired"))
            put(project, "allocation", json_string("retired"));
        EACH_ITEM (own, json_object_get(project, "members"))
            put(append(shares, json_incref(name_unit(own))), "name",
                json_string(text_at(project, "name")));
    }
    print_more(call, user_columns, users);
    print_more(call, project_columns, projects);
    print_more(call, member_share_columns, shares);
    print_more(call, template_columns, json_object_get(data, "templates"));
}

VERB(tenants_verb) = {
    .name = "tenants",
    .summary = "Lists the tenants, or one tenant's users, projects and templates.",
    .operands = "[TENANT]",
    .prints_data = true,
    .options = {CSV_OPTION},
    .forms = {{NULL, &tenants_route, print_all}, {"TENANT", &tenant_route, print_one}},
};
