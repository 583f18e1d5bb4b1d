/* stenant me: what I may use, and how much is left. */
#include "api/form.h"
#include "client/visitors.h"
#include "judge/setting.h"
#include "names/nss.h"
#include "policy/lookup.h"

static const struct column limit_columns[] = {{"LIMIT", "key", COLUMN_TEXT},
                                              {"VALUE", "value", COLUMN_TEXT},
                                              {"SET BY", "set_by", COLUMN_TEXT},
                                              {0}};
static const struct column quota_columns[] = {{"AT ONE TIME", "resource", COLUMN_TEXT},
                                              {"ACCOUNT", "account", COLUMN_TEXT},
                                              {"FOR", "shared_by", COLUMN_TEXT},
                                              {"LIMIT", "limit", COLUMN_NUMBER},
                                              {"USED", "used", COLUMN_NUMBER},
                                              {"LEFT", "left", COLUMN_NUMBER},
                                              {0}};
static const struct column account_columns[] = {{"ACCOUNT", "name", COLUMN_TEXT},
                                                {"DEFAULT", "default", COLUMN_TEXT},
                                                {"TITLE", "title", COLUMN_TEXT},
                                                {0}};
static const struct column ending_columns[] = {
    {"UNTIL", "until", COLUMN_TEXT}, {"THEN THIS ENDS", "what", COLUMN_TEXT}, {0}};

static json_t *work(struct query *query)
{
    struct tenancy_user renewed;

    /* They may ask because they have just joined a group. The console asks for every page. */
    if (query->policy->groups.count && query->user.uid && query->user.name &&
        !query_by_login(query) && nss_renew(query->user.name, query->user.gid) &&
        user_look_up(query->policy, NULL, query->user.uid, &renewed) == TENANCY_FOUND)
        query->user = renewed;
    return setting_run(query, describe_allowance);
}

SHAPE(Membership,
      "name:string,department:string?,title:string?,role:string,suspended:boolean,"
      "accounts:OwnAccount[],"
      "partitions:string[]?,limits:Limit[],quotas:Quota[],shares:Share[],warnings:string[]");
#define FIGURES(unit)                                                                              \
    "granted_" unit ":number?,carried_" unit ":number?,used_" unit ":number?,reserved_" unit       \
    ":number?,committed_" unit ":number?,left_" unit ":number?,"
#define BUDGET FIGURES("su") FIGURES("gpu_hours") "unit:string?,last_day:string?,runs_out:string?"
SHAPE(OwnShare, BUDGET);
SHAPE(OwnAccount, "name:string,title:string?,default:boolean,allocation:string?,borrowing:boolean,"
                  "own:OwnShare?," BUDGET);
SHAPE(Ending, "what:string,tenant:string?,ends:integer,until:string");
SHAPE(Quota, "account:string,shared_by:string,resource:string,limit:integer,used:integer?");
SHAPE(Limit,
      "key:string,title:string,resource:string?,partition:string?,qos:string?,value:Amount|boolean|"
      "string[],unit:string?,set_by:string");

ROUTE(me_route) = {
    .method = "GET",
    .path = "/me",
    .summary = "What a user may use, and how much is left.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .parameters = {USER_PARAMETER},
    .answer = {"Allowance", NOTED
               "user:string,mode:string,exempt:boolean,administrator:boolean,"
               "tenants:Membership[],endings:Ending[],outsider_limits:Limit[]?,contact:string?"},
    .work = work,
};

/* The rows of one table differ in their units. */
static void put_in_words(json_t *row)
{
    static const char *const keys[] = {"value", "limit", "used", "left"};
    const char *unit = text_at(row, "unit");

    for (size_t i = 0; unit && i < COUNT_OF(keys); i++) {
        const json_t *value = json_object_get(row, keys[i]);
        uint64_t amount = (uint64_t)json_integer_value(value);
        struct tenancy_words words =
            strcmp(unit, "MiB") == 0 ? tenancy_say_mib(amount) : tenancy_say_minutes(amount);
        if (json_is_integer(value))
            put(row, keys[i], json_string(words.text));
    }
    if (json_is_array(json_object_get(row, "value")) &&
        !json_array_size(json_object_get(row, "value")))
        put(row, "value", json_string("none"));
    if (text_at(row, "key") && text_at(row, "resource"))
        put(row, "key", say("%s %s", text_at(row, "key"), text_at(row, "resource")));
}

static void print_table(const struct call *call, const struct column *columns, json_t *rows)
{
    EACH_ITEM (row, rows) {
        put_in_words(row);
    }
    print_more(call, columns, rows);
}

/* Accounts with no balance stand in the first table that there is. */
static void print_balances(const struct call *call, json_t *accounts, enum tenancy_unit unit,
                           bool is_first)
{
    const struct column columns[] = {
        {"ACCOUNT", "name", COLUMN_TEXT},
        {"DEFAULT", "default", COLUMN_TEXT},
        {"ALLOCATION", "allocation", COLUMN_TEXT},
        {"STATE", "state", COLUMN_TEXT},
        {unit == TENANCY_SU ? "GRANTED SU" : "GPU HOURS", key_in("granted", unit), COLUMN_NUMBER},
        {"USED", key_in("used", unit), COLUMN_NUMBER},
        {"RESERVED", key_in("reserved", unit), COLUMN_NUMBER},
        {"LEFT", key_in("left", unit), COLUMN_NUMBER},
        {"COMMITTED", key_in("committed", unit), COLUMN_NUMBER},
        {"UNTIL", "last_day", COLUMN_TEXT},
        {0}};
    json_t *rows = NEW_ARRAY;

    EACH_ITEM (account, accounts) {
        json_t *own = json_object_get(account, "own");
        if (text_at(account, "unit") ? same_text(text_at(account, "unit"), tenancy_units[unit].key)
                                     : is_first)
            append(rows, json_incref(account));
        if (same_text(text_at(own, "unit"), tenancy_units[unit].key))
            put(append(rows, json_copy(own)), "name",
                say("your share of %s", text_at(account, "name")));
    }
    print_more(call, columns, rows);
}

static void print_accounts(const struct call *call, json_t *accounts)
{
    bool metered = false, has_su = false;

    EACH_ITEM (account, accounts) {
        metered |= text_at(account, "allocation") != NULL;
        has_su |= text_at(account, "allocation") &&
                  tenancy_unit_named(text_at(account, "unit")) == TENANCY_SU;
    }
    for (enum tenancy_unit unit = 0; metered && unit < TENANCY_UNITS; unit++)
        print_balances(call, accounts, unit, has_su == (unit == TENANCY_SU));
    if (!metered)
        print_table(call, account_columns, accounts);
}

static void print_tenant(const struct call *call, const char *user, json_t *tenant)
{
    json_t *accounts = json_object_get(tenant, "accounts");
    json_t *limits = json_object_get(tenant, "limits");
    json_t *partitions = json_object_get(tenant, "partitions");
    const char *title = text_at(tenant, "title");

    render_line("%s has the role %s in tenant %s%s%s%s.", user, text_at(tenant, "role"),
                text_at(tenant, "name"), title ? " (" : "", title ? title : "", title ? ")" : "");
    if (flag_at(tenant, "suspended"))
        render_line("The tenant is suspended, and takes no new jobs.");
    if (!json_array_size(accounts))
        render_line("None of its accounts is open to %s here.", user);
    EACH_ITEM (warning, json_object_get(tenant, "warnings"))
        render_line("%s", json_string_value(warning));
    if (json_is_array(partitions))
        json_array_insert_new(limits, 0,
                              pack("{ss sO so}", "key", "partitions", "value", partitions, "set_by",
                                   say("tenant %s", text_at(tenant, "name"))));
    print_accounts(call, accounts);
    print_table(call, limit_columns, limits);
    print_table(call, quota_columns, json_object_get(tenant, "quotas"));
    print_more(call, share_columns, share_rows(json_object_get(tenant, "shares")));
    putchar('\n');
}

static void print_text(const struct call *call, json_t *data)
{
    json_t *tenants = json_object_get(data, "tenants");
    json_t *outside = json_object_get(data, "outsider_limits");
    const char *user = text_at(data, "user");
    bool exempt = flag_at(data, "exempt");
    EACH_ITEM (tenant, tenants) {
        print_tenant(call, user, tenant);
    }
    if (json_array_size(json_object_get(data, "endings"))) {
        render_table(ending_columns, json_object_get(data, "endings"));
        putchar('\n');
    }
    if (exempt) {
        render_line("%s is exempt from rules and limits.", user);
    } else if (!json_array_size(tenants)) {
        render_line("%s is not a member of any tenant%s.", user,
                    json_is_array(outside) ? ", and may run jobs under the defaults" : "");
        print_table(call, limit_columns, outside);
    }
    if (same_text(text_at(data, "mode"), "warn"))
        render_line("The policy is in warn mode: a job over a limit gets a warning, and runs.");
    print_remarks(data);
    if (text_at(data, "contact"))
        render_line("Help: %s", text_at(data, "contact"));
}

static enum exit_status run(const struct call *call)
{
    if (getuid() != 0 && !call_option(call, "user") && !call->policy_given)
        visitors_knock();
    return run_form(call);
}

VERB(me_verb) = {
    .name = "me",
    .summary = "Shows what you may use, and how much is left.",
    .prints_data = true,
    .forms = {{NULL, &me_route, print_text}},
    .run = run,
};
