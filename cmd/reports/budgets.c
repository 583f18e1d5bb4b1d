/* The balances of projects. */
#include "policy/balances.h"
#include "reports/report.h"

json_t *describe_balance(const struct query *query, const struct tenancy_tenant *tenant,
                         const json_t *balance)
{
    static const char *const amounts[] = {"granted", "carried", "used", "reserved", "left"};

    if (!balance)
        return json_null();
    json_t *row =
        pack("{ss ss? ss? ss? ss? sb s[]}", "unit",
             tenancy_units[tenancy_unit_named(text_at(balance, "unit"))].key, "state",
             text_at(balance, "state"), "first_day", text_at(balance, "first_day"), "last_day",
             text_at(balance, "last_day"), "runs_out", text_at(balance, "runs_out"), "borrowing",
             flag_at(balance, "borrowing"), "members");
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        put(row, amounts[i], hours_json(number_at(balance, amounts[i])));
    EACH_PAIR (user, own, tenant ? json_object_get(balance, "members") : NULL)
        if (query_sight(query, tenant) == SEES_ALL || passes(user, query->user.name))
            put(append(array_in(row, "members"), describe_balance(query, tenant, own)), "user",
                json_string(user));
    return row;
}

REPORT(budgets)
{
    json_auto_t *file = balances_read();
    json_t *rows = json_array();

    EACH_TENANT (tenant, report->policy)
        EACH_PROJECT (project, tenant)
            if (tenancy_account_metered(project) && !project->retired &&
                shows_project(report->query, project))
                append(rows,
                       pack("{ss ss so ss so}", "project", project->name, "tenant",
                            tenant->account.name, "title", render_text(project->title),
                            "allocation", tenancy_allocation_kinds[project->allocation->kind],
                            "balance",
                            describe_balance(report->query, NULL,
                                             json_object_get(json_object_get(file, "accounts"),
                                                             project->name))));
    return pack("{so}", "budgets", rows);
}

SHAPE(
    Balance,
    "state:string,granted:number,used:number,reserved:number,left:number,first_day:string,last_day:"
    "string,"
    "unit:string,carried:number,runs_out:string?,borrowing:boolean,user?:string,members:Balance[]");
SHAPE(Budget, "project:string,tenant:string,title:string?,allocation:string,balance:Balance?");

ROUTE(budgets_route) = {
    .method = "GET",
    .path = "/budgets",
    .summary = "The projects that have a budget, with their balances as of the last tick.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .answer = {"Budgets", REPORTED "budgets:Budget[]"},
    .work = budgets,
};
