/* stenant tenants: the tenants, or one of them in full. */
#include "api/print.h"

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
    {"PROJECT", "name", COLUMN_TEXT},           {"ALLOCATION", "allocation", COLUMN_TEXT},
    {"SU USED", "used", COLUMN_NUMBER},         {"SU LEFT", "left", COLUMN_NUMBER},
    {"UNTIL", "last_day", COLUMN_TEXT},         {"RUNNING", "running_jobs", COLUMN_NUMBER},
    {"PENDING", "pending_jobs", COLUMN_NUMBER}, {0},
};

static const struct column template_columns[] = {
    {"TEMPLATE", "name", COLUMN_TEXT},
    {"VOLUMES", "volumes", COLUMN_TEXT},
    {"METERED AS", "metered_as", COLUMN_TEXT},
    {"TITLE", "title", COLUMN_TEXT},
    {0},
};

static enum exit_status print_tenants(const struct call *call, json_t *tenants)
{
    EACH_ITEM (tenant, tenants) {
        json_t *names = must(json_array());
        EACH_ITEM (person, json_object_get(tenant, "administrators")) {
            const char *user = text_at(person, "user"), *email = text_at(person, "email");
            append(names, email ? say("%s <%s>", user, email) : say("%s", user));
        }
        put(tenant, "administrators", names);
        json_object_set(tenant, "members_quota",
                        json_object_get(json_object_get(tenant, "quota"), "members"));
    }
    return print_rows(call, tenant_columns, tenants);
}

static enum exit_status print_all(const struct call *call, json_t *data)
{
    return print_tenants(call, json_object_get(data, "tenants"));
}

static enum exit_status print_one(const struct call *call, json_t *data)
{
    json_auto_t *tenants = pack("[O]", json_object_get(data, "tenant"));
    json_t *users = json_object_get(data, "users"), *projects = json_object_get(data, "projects");

    if (wants_csv(call))
        return print_rows(call, user_columns, users);
    EACH_ITEM (project, projects) {
        json_object_update_missing(project, json_object_get(project, "balance"));
    }
    bool good = print_tenants(call, tenants) == EXIT_YES &&
                print_more(call, user_columns, users) == EXIT_YES &&
                print_more(call, project_columns, projects) == EXIT_YES &&
                print_more(call, template_columns, json_object_get(data, "templates")) == EXIT_YES;
    return good ? EXIT_YES : EXIT_TROUBLE;
}

static enum exit_status run(const struct call *call)
{
    if (call->operand_count > 1)
        return wrong_usage(call, "name one tenant, or none for all");
    return print_report(call, call->operand_count
                                  ? (struct printing){&tenant_route, "tenant", print_one, NULL}
                                  : (struct printing){&tenants_route, NULL, print_all, NULL});
}

static const struct verb tenants_verb = {
    .name = "tenants",
    .summary = "Lists the tenants, or one tenant's users, projects and templates.",
    .operands = "[TENANT]",
    .prints_data = true,
    .options = {CSV_OPTION},
    .run = run,
};
VERB(tenants_verb);
