/* stenant tenant and stenant project: each is a batch of changes. */
#include "overlay/change.h"

#include "client/conf.h"
#include "policy/lookup.h"

static json_t *given(const struct query *query, const char *name)
{
    return json_incref(json_object_get(query->parameters, name));
}

/* From words such as gpus=8, to the keys below `section`. */
static bool add_amounts(const struct query *query, json_t *changes, const json_t *above,
                        const char *section)
{
    EACH_ITEM (item, json_object_get(query->parameters, section)) {
        const char *text = json_string_value(item), *sign = strchr(text, '=');
        if (!sign || sign == text || !sign[1])
            return fail_as(API_BAD_REQUEST, "%s: '%s' is not RESOURCE=AMOUNT, such as gpus=8",
                           section, tenancy_say_text(text).text);
        changes_set(changes, json_string(sign + 1), above, section,
                    textf("%.*s", (int)(sign - text), text), NULL);
    }
    return true;
}

/* `path` leads to the project. With an amount and no type, it is a grant. */
static bool add_budget(const struct query *query, json_t *changes, const json_t *path)
{
    const char *kind = query_text(query, "allocation");
    const char *unit = query_text(query, "su") ? "su" : "gpu_hours";
    bool has_amount = query_text(query, unit);

    if (query_text(query, "su") && query_text(query, "gpu_hours"))
        return fail_as(API_BAD_REQUEST, "give either su or gpu_hours, and not both");
    kind = kind ? lower_case(kind) : has_amount ? "grant" : NULL;
    changes_set(changes, kind ? render_text(kind) : NULL, path, "allocation", NULL);
    changes_set(changes, given(query, unit), path,
                same_text(kind, "coop") ? textf("%s_per_quarter", unit) : unit, NULL);
    changes_set(changes, given(query, "per_member"), path, "per_member", unit, NULL);
    changes_set(changes, given(query, "lasts"), path, "lasts", NULL);
    if (has_amount && query->policy->cluster_count > 1 && client_start())
        changes_set(changes, json_string(site_conf.cluster), path, "cluster", NULL);
    return true;
}

static json_t *project_path(const char *tenant, const char *project)
{
    return scratch_json(pack("[ssss]", "tenants", tenant, "projects", project));
}

static void add_people(const struct query *query, json_t *changes, const json_t *path,
                       const char *role)
{
    EACH_ITEM (user, json_object_get(query->parameters, role))
        changes_set(changes,
                    pack("{ss sO*}", "role", role, "email",
                         user_at == 0 && same_text(role, "admin")
                             ? json_object_get(query->parameters, "email")
                             : NULL),
                    path, "members", json_string_value(user), NULL);
}

static json_t *add_tenant(struct query *query)
{
    const char *name = query_text(query, "name"), *parent = query_text(query, "parent");
    const struct tenancy_tenant *department =
        parent ? tenant_named(query->policy, lower_case(parent)) : NULL;
    json_t *changes = NEW_ARRAY, *path = scratch_json(pack("[ss]", "tenants", name));
    const char *project = query_text(query, "project");

    changes_set(changes,
                pack("{ss* ss* ss* so*}", "title", query_text(query, "title"), "parent", parent,
                     "group", query_text(query, "group"), "clusters",
                     department && department->clusters.place.line
                         ? texts_of(department->clusters.items, department->clusters.count)
                         : NULL),
                path, NULL);
    changes_set(changes, query_flag(query, "department") ? json_true() : NULL, path, "department",
                NULL);
    add_people(query, changes, path, "admin");
    add_people(query, changes, path, "member");
    if (!add_amounts(query, changes, path, "quota") ||
        !add_amounts(query, changes, path, "guarantee"))
        return NULL;
    json_t *budget = NEW_ARRAY,
           *below = project_path(name, text_or(project, textf("%s-main", name)));
    if (!add_budget(query, budget, below))
        return NULL;
    changes_set(changes, project || json_array_size(budget) ? json_object() : NULL, below, NULL);
    json_array_extend(changes, budget);
    return change_by_query(query, "tenant add", json_incref(changes));
}

static json_t *add_project(struct query *query)
{
    json_t *changes = NEW_ARRAY,
           *path = project_path(query->tenant->account.name, query_text(query, "name"));

    changes_set(changes, pack("{ss*}", "title", query_text(query, "title")), path, NULL);
    changes_set(changes, given(query, "member"), path, "members", NULL);
    changes_set(changes, query_flag(query, "default") ? json_true() : NULL, path, "default", NULL);
    return add_amounts(query, changes, path, "quota") && add_budget(query, changes, path)
               ? change_by_query(query, "project add", json_incref(changes))
               : NULL;
}

static json_t *retire(struct query *query)
{
    const char *tenant = query->tenant->account.name, *project = query_text(query, "name");
    const struct tenancy_account *account =
        account_named(query->policy, project ? lower_case(project) : tenant);

    if (!account || account->tenant != query->tenant ||
        (project && account == &account->tenant->account))
        return fail_as(API_NOT_FOUND, "tenant %s has no project %s", tenant,
                       tenancy_say_text(project).text);
    json_t *changes = json_array();
    changes_set(changes, json_true(),
                project ? project_path(tenant, project)
                        : scratch_json(pack("[ss]", "tenants", tenant)),
                "retired", NULL);
    return change_by_query(query, project ? "project remove" : "tenant remove", changes);
}

/* clang-format off */
#define TITLE_PARAMETER {"title", PARAMETER_TEXT, "its name for people", .argument = "TEXT"}
#define QUOTA_PARAMETER {"quota", PARAMETER_TEXTS, "the most that its jobs may hold, such as gpus=8", .argument = "RESOURCE=N"}
#define BUDGET_PARAMETERS \
    {"allocation", PARAMETER_TEXT, "grant, coop or condo; grant if there is an amount", .argument = "TYPE"}, \
    {"su", PARAMETER_TEXT, "a budget of service units; for a coop, each quarter's", .argument = "N"}, \
    {"gpu_hours", PARAMETER_TEXT, "likewise, of GPU hours", .argument = "N"}, \
    {"per_member", PARAMETER_TEXT, "what each member may spend of it", .argument = "N"}, \
    {"lasts", PARAMETER_TEXT, "how long a grant lasts, such as 6 months", .argument = "TERM"}
/* clang-format on */

ROUTE(tenant_add_route) = {
    .method = "POST",
    .path = "/tenants",
    .summary = "Takes on a tenant, with its people, its quota and a first budget.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"name", PARAMETER_TEXT, "the new tenant's name", true},
                   {"parent", PARAMETER_TEXT, "its department", .argument = "TENANT"},
                   TITLE_PARAMETER,
                   {"department", PARAMETER_FLAG, "its administrators may make tenants below it"},
                   {"admin", PARAMETER_TEXTS, "its administrator", .argument = "USER"},
                   {"email", PARAMETER_TEXT, "the first administrator's address",
                    .argument = "ADDRESS"},
                   {"member", PARAMETER_TEXTS, "a further member", .argument = "USER"},
                   {"group", PARAMETER_TEXT, "its Unix group; only for root", .argument = "GROUP"},
                   QUOTA_PARAMETER,
                   {"guarantee", PARAMETER_TEXTS, "what it can always have, such as gpus=4",
                    .argument = "RESOURCE=N"},
                   {"project", PARAMETER_TEXT,
                    "a first project; with a budget, NAME-main if left out"},
                   BUDGET_PARAMETERS,
                   REASON_PARAMETER,
                   DRY_RUN_PARAMETER},
    .answer = {"Plan"},
    .work = add_tenant,
};

ROUTE(tenant_remove_route) = {
    .method = "DELETE",
    .path = "/tenants/{tenant}",
    .summary = "Retires a tenant. Its history stays.",
    .callers = FOR_TENANT_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {TENANT_PARAMETER, REASON_PARAMETER, DRY_RUN_PARAMETER},
    .answer = {"Plan"},
    .work = retire,
};

ROUTE(project_add_route) = {
    .method = "POST",
    .path = "/tenants/{tenant}/projects",
    .summary = "Makes a project, with its budget.",
    .callers = FOR_TENANT_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {TENANT_PARAMETER,
                   {"name", PARAMETER_TEXT, "the new project's name", true},
                   TITLE_PARAMETER,
                   {"member", PARAMETER_TEXTS, "one who may use it; all members if left out",
                    .argument = "USER"},
                   {"default", PARAMETER_FLAG, "it takes the jobs that name no project"},
                   QUOTA_PARAMETER,
                   BUDGET_PARAMETERS,
                   REASON_PARAMETER,
                   DRY_RUN_PARAMETER},
    .answer = {"Plan"},
    .work = add_project,
};

ROUTE(project_remove_route) = {
    .method = "DELETE",
    .path = "/tenants/{tenant}/projects/{name}",
    .summary = "Retires a project. Its history stays.",
    .callers = FOR_TENANT_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {TENANT_PARAMETER,
                   {"name", PARAMETER_TEXT, "the project's name", true},
                   REASON_PARAMETER,
                   DRY_RUN_PARAMETER},
    .answer = {"Plan"},
    .work = retire,
};

VERB(tenant_verb) = {
    .name = "tenant",
    .summary = "Take on a tenant, or retire one.",
    .operands = "add|remove NAME",
    .prints_data = true,
    .forms = {{"add NAME", &tenant_add_route, change_print, .status = change_status},
              {"remove TENANT", &tenant_remove_route, change_print, .status = change_status}},
};

VERB(project_verb) = {
    .name = "project",
    .summary = "Make a project with its budget, or retire one.",
    .operands = "add|remove TENANT NAME",
    .prints_data = true,
    .forms = {{"add TENANT NAME", &project_add_route, change_print, .status = change_status},
              {"remove TENANT NAME", &project_remove_route, change_print, .status = change_status}},
};
