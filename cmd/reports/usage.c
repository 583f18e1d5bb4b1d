/* Usage and cost in a period, beside the one before. */
#include "api/form.h"
#include "meter/meter.h"
#include "meter/tally.h"
#include "model/prices.h"
#include "reports/report.h"

#include <ctype.h>

enum by {
    BY_CATEGORY,
    BY_TENANT,
    BY_PROJECT,
    BY_USER,
    BY_CLUSTER,
    BY_PARTITION,
    BY_DAY,
    BY_WEEK,
    BY_MONTH
};
static const char *const by_names[] = {"category",  "tenant", "project", "user", "cluster",
                                       "partition", "day",    "week",    "month"};

struct view {
    struct report *report;
    enum by by;
    const char *project, *user, *cluster, *partition, *category; /* each NULL: all */
    struct comparison comparison;
    struct tally tally;
    LIST_OF(struct tally_category) shown; /* in order */
    int labelled_day;
    struct tenancy_words label;
};

/* The tenant under whose name the caller is shown what that one has used: the nearest that they
 * may see. NULL if there is none. */
static const struct tenancy_tenant *shown_as(const struct query *query,
                                             const struct tenancy_tenant *tenant)
{
    while (tenant && query_sight(query, tenant) == SEES_NOTHING)
        tenant = tenant->department;
    return tenant;
}

/* A member sees the tenant's totals, those of the projects open to them, and their own. */
static bool may_see(const struct view *view, const struct holding *holding,
                    const struct tenancy_tenant *tenant)
{
    const struct query *query = view->report->query;
    enum sight sight = query_sight(query, tenant);

    if (sight == SEES_ALL)
        return true;
    if (view->tally.per_user)
        return same_text(holding->user, query->user.name);
    if (view->by != BY_PROJECT && !view->project)
        return shown_as(query, tenant) != NULL;
    const struct tenancy_account *account =
        account_named(query->policy, report_project_of(view->report, holding->account));
    return sight != SEES_NOTHING && (account == &tenant->account ||
                                     (account && tenancy_account_open_to(account, &query->user)));
}

static const char *label_day(struct view *view, int day)
{
    if (day != view->labelled_day) {
        view->label = day_say(view->by == BY_WEEK ? week_start(day) : day);
        if (view->by == BY_MONTH)
            view->label.text[strlen("2026-09")] = '\0';
    }
    view->labelled_day = day;
    return view->label.text;
}

static bool place(const struct holding *holding, const char **group, void *context)
{
    struct view *view = context;
    const char *project = view->project || view->by == BY_PROJECT
                              ? report_project_of(view->report, holding->account)
                              : holding->account;
    const struct query *query = view->report->query;
    const struct tenancy_tenant *tenant = query->is_platform_admin && !query->tenant
                                              ? NULL
                                              : tenant_named(query->policy, holding->tenant);
    const struct tenancy_tenant *shown = view->by == BY_TENANT ? shown_as(query, tenant) : NULL;
    const char *const groups[] = {NULL,
                                  shown ? shown->account.name : holding->tenant,
                                  project,
                                  holding->user,
                                  holding->cluster,
                                  holding->partition};

    *group = view->by < BY_DAY ? groups[view->by] : label_day(view, holding->day);
    return passes(view->user, holding->user) && passes(view->project, project) &&
           passes(view->cluster, holding->cluster) && passes(view->partition, holding->partition) &&
           (!query->tenant || tenancy_tenant_within(tenant, query->tenant)) &&
           may_see(view, holding, tenant);
}

static void put_cost(const struct view *view, json_t *row, const wide cost[2])
{
    if (!view->report->policy->prices)
        return;
    put(row, "cost", cost_json(cost[CURRENT]));
    put(row, "previous_cost", cost_json(cost[PREVIOUS]));
    put(row, "cost_trend", trend_json(cost[CURRENT], cost[PREVIOUS]));
}

static json_t *describe_category(const struct view *view, const struct tally_category *category,
                                 const struct figures *figures)
{
    json_t *row = pack(
        "{so ss ss? so so so sI}", "category", say("%s", category->name), "unit",
        category_unit(category->name), "part_of", category->whole ? category->whole->name : NULL,
        "usage", usage_json(figures->usage[CURRENT]), "previous_usage",
        usage_json(figures->usage[PREVIOUS]), "usage_trend",
        trend_json(figures->usage[CURRENT], figures->usage[PREVIOUS]), "counted",
        figures->counted[CURRENT] < INT64_MAX ? (json_int_t)figures->counted[CURRENT] : INT64_MAX);

    put_cost(view, row, figures->cost);
    return row;
}

static json_t *describe_group(const struct view *view, const struct tally_group *group, json_t *row)
{
    json_t *list = array_in(row, "categories");
    wide cost[2] = {0};

    EACH (category, &view->shown) {
        const struct figures *figures =
            category->index < group->count ? &group->figures[category->index] : NULL;
        if (!figures || (!figures->usage[CURRENT] && !figures->usage[PREVIOUS]))
            continue;
        append(list, describe_category(view, category, figures));
        for (int side = 0; side < 2 && (!category->whole || view->category); side++)
            cost[side] += figures->cost[side];
    }
    put_cost(view, row, cost);
    return row;
}

static void choose_categories(struct view *view)
{
    for (const struct tally_category *category = view->tally.categories; category;
         category = category->next)
        if (passes(view->category, category->name))
            PUSH(&view->shown, *category);
    if (view->shown.count)
        qsort(view->shown.items, view->shown.count, sizeof(*view->shown.items), category_compare);
    else if (view->category)
        add_note("nothing was metered as %s; without a category, all are shown",
                 tenancy_say_text(view->category).text);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct tally_group *)a)->name, ((const struct tally_group *)b)->name);
}

/* The nearest department above it that has a row in this report, or NULL. */
static const struct tenancy_tenant *row_above(const struct query *query, const char *name)
{
    const struct tenancy_tenant *tenant = tenant_named(query->policy, name);

    return tenant && tenant != query->tenant ? shown_as(query, tenant->department) : NULL;
}

/* From the bottom up, so that each department is whole before it is added to the next. */
static void roll_up(struct view *view)
{
    const struct query *query = view->report->query;
    uint32_t deepest = 0;

    EACH_TENANT (tenant, query->policy)
        deepest = tenant->depth > deepest ? tenant->depth : deepest;
    for (uint32_t depth = deepest; depth > 1; depth--)
        EACH_TENANT (tenant, query->policy) {
            const char *name = tenant->account.name;
            const struct tally_group *group =
                tenant->depth == depth ? tenancy_map_find(&view->tally.groups_by_name, name) : NULL;
            const struct tenancy_tenant *above = group ? row_above(query, name) : NULL;
            if (above)
                tally_add(&view->tally, tally_group(&view->tally, above->account.name), group);
        }
}

static json_t *describe_groups(struct view *view)
{
    json_t *rows = json_array();
    size_t count = 0;

    if (view->by == BY_TENANT)
        roll_up(view);
    /* A chart needs the empty days too. */
    for (int day = view->comparison.current.first;
         view->by >= BY_DAY && day <= view->comparison.current.last; day++)
        tally_group(&view->tally, label_day(view, day));
    struct tally_group *groups = NEW_LIST(struct tally_group, view->tally.groups_by_name.count);
    for (const struct tally_group *group = view->tally.groups; group; group = group->next)
        groups[count++] = *group;
    qsort(groups, count, sizeof(*groups), by_name);
    for (size_t i = 0; i < count; i++) {
        json_auto_t *row = describe_group(
            view, &groups[i],
            pack("{so}", "name", *groups[i].name ? say("%s", groups[i].name) : json_null()));
        const struct tenancy_tenant *above =
            view->by == BY_TENANT ? row_above(view->report->query, groups[i].name) : NULL;
        if (view->by == BY_TENANT)
            put(row, "department", render_text(above ? above->account.name : NULL));
        if (view->by >= BY_DAY || json_array_size(json_object_get(row, "categories")))
            append(rows, json_incref(row));
    }

    return rows;
}

static json_t *describe_days(struct days days)
{
    return pack("{ss ss}", "from", day_say(days.first).text, "to", day_say(days.last).text);
}

static bool note_gaps(struct view *view, struct store *store)
{
    int first = (int)store_number(store, "SELECT min(day) FROM day", NULL);

    if (first > view->comparison.previous.first)
        add_note("the books begin on %s; 'stenant tick --since' reads earlier days",
                 day_say(first).text);
    if (view->tally.unpriced_days)
        add_note("the cost leaves out %s for which there were no prices",
                 tenancy_say_count((uint64_t)view->tally.unpriced_days, "day").text);
    if (view->tally.foreign_days)
        add_note("the cost leaves out %s priced in another currency",
                 tenancy_say_count((uint64_t)view->tally.foreign_days, "day").text);
    return first >= 0;
}

static json_t *describe(struct view *view)
{
    const struct tenancy_policy *policy = view->report->policy;
    struct store *store = report_fresh_books(view->report);

    if (!store || !tally_run(&view->tally, store) || !note_gaps(view, store))
        return NULL;
    choose_categories(view);
    json_t *data =
        pack("{sI ss? so so ss}", "as_of", (json_int_t)metering_until(store), "timezone",
             policy->timezone, "period", describe_days(view->comparison.current), "previous",
             describe_days(view->comparison.previous), "by", by_names[view->by]);
    if (policy->prices)
        put(data, "currency", say("%s", policy->prices->currency));
    put(data, "total", describe_group(view, &view->tally.total, json_object()));
    put(data, "rows", describe_groups(view));
    return data;
}

/* Narrows what is read, and refuses what could only come out empty. */
static bool settle_scope(struct view *view)
{
    struct query *query = view->report->query;
    const struct tenancy_member *first = tenancy_member_next(query->policy, &query->user, NULL);
    const struct tenancy_tenant *only = query->tenant;
    bool sees_users = only ? query_sight(query, only) == SEES_ALL : query_administers_any(query);

    if (view->user && !sees_users && !same_text(view->user, query->user.name))
        return fail_as(API_FORBIDDEN, "only an administrator of their tenant may ask about user %s",
                       tenancy_say_text(view->user).text);
    view->tally.per_user = view->user || view->by == BY_USER || (!first && !sees_users);
    if (!only && !query->is_platform_admin && !view->tally.per_user && first &&
        !tenancy_member_next(query->policy, &query->user, first->tenant))
        only = first->tenant;
    view->tally.tenant = only && !only->is_department ? only->account.name : NULL;
    return true;
}

REPORT(usage)
{
    struct query *query = report->query;
    const char *by = query_text(query, "by");
    json_auto_t *prices = prices_json(report->policy);
    struct view view = {.report = report,
                        .project = query_text(query, "project"),
                        .user = query_text(query, "user"),
                        .cluster = query_text(query, "cluster"),
                        .partition = query_text(query, "partition"),
                        .category = query_text(query, "category"),
                        .labelled_day = -1};

    while (by && view.by < COUNT_OF(by_names) && strcasecmp(by, by_names[view.by]) != 0)
        view.by++;
    if (view.by == COUNT_OF(by_names))
        return fail_as(API_BAD_REQUEST,
                       "usage goes by category, tenant, project, user, cluster, partition, day, "
                       "week or month, not by '%s'",
                       tenancy_say_text(by).text);
    if (!timezone_exists(report->policy->timezone))
        return NULL;
    IN_ZONE(report->policy->timezone);
    view.tally = (struct tally){.comparison = &view.comparison,
                                .prices = prices,
                                .today = day_of(time(NULL)),
                                .place = place,
                                .context = &view};

    const char *wrong =
        comparison_parse(query_text(query, "period"), query_text(query, "from"),
                         query_text(query, "to"), view.tally.today, &view.comparison);
    if (wrong)
        return fail_as(API_BAD_REQUEST, "%s", wrong);

    json_t *data = settle_scope(&view) ? describe(&view) : NULL;
    tally_free(&view.tally);
    return data;
}

#define PRICED "cost?:string,previous_cost?:string,cost_trend?:number?,"
SHAPE(Days, "from:string,to:string");
SHAPE(Group, PRICED "name?:string?,department?:string?,categories:Category[]");
SHAPE(Category, PRICED "category:string,unit:string,part_of:string?,usage:number,previous_usage:"
                       "number,usage_trend:number?");

ROUTE(usage_route) = {
    .method = "GET",
    .path = "/usage",
    .summary = "Usage and cost in a period, beside the one before.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"period", PARAMETER_TEXT,
                    "such as week, last-month, 30d, 2026-09 or 2026-Q3; this month if left out"},
                   {"from", PARAMETER_TEXT, "in place of a period: its first day",
                    .argument = "DAY"},
                   {"to", PARAMETER_TEXT, "its last day; today if left out", .argument = "DAY"},
                   {"by", PARAMETER_TEXT,
                    "category, tenant, project, user, cluster, partition, day, week or month",
                    .argument = "WHAT"},
                   {"tenant", PARAMETER_TEXT, "only this tenant, with those below it"},
                   {"project", PARAMETER_TEXT, "only this project"},
                   {"user", PARAMETER_TEXT, "only this user"},
                   {"cluster", PARAMETER_TEXT, "only this cluster"},
                   {"partition", PARAMETER_TEXT, "only this partition"},
                   {"category", PARAMETER_TEXT, "only this, such as cpus or gpus:a100"}},
    .answer = {"Usage", REPORTED "timezone:string?,period:Days,previous:Days,by:string,currency?:"
                                 "string,total:Group,rows:Group[]"},
    .work = usage,
};

/* In a table a trend has its sign; in CSV it stays a number. */
static void add_line(const struct call *call, json_t *lines, json_t *group, json_t *figures,
                     const json_t *data)
{
    static const char *const trends[] = {"usage_trend", "cost_trend"};
    static const char *const amounts[] = {"usage", "previous_usage"};
    json_t *line = append(lines, json_copy(figures));
    json_t *name = json_object_get(group, "name");

    if (name)
        put(line, text_at(data, "by"), json_incref(name));
    if (text_at(group, "department"))
        put(line, "department", json_string(text_at(group, "department")));
    if (text_at(data, "currency"))
        put(line, "currency", json_string(text_at(data, "currency")));
    if (!text_at(line, "category"))
        put(line, "category", json_string("total"));
    for (size_t i = 0; i < 2; i++) {
        const json_t *trend = json_object_get(line, trends[i]),
                     *amount = json_object_get(line, amounts[i]);
        if (json_is_number(trend) && !wants_csv(call))
            put(line, trends[i], say("%+.1f%%", json_number_value(trend)));
        if (amount && !same_text(text_at(line, "unit"), "jobs"))
            put(line, amounts[i], say("%.*f", wants_csv(call) ? 6 : 2, json_number_value(amount)));
    }
}

static bool costs_something(const json_t *figures)
{
    return !same_text(text_at(figures, "cost"), "0.00") ||
           !same_text(text_at(figures, "previous_cost"), "0.00");
}

static json_t *list_lines(const struct call *call, json_t *data, bool cost, bool grouped)
{
    json_t *total = json_object_get(data, "total"), *lines = json_array();
    json_auto_t *groups = grouped ? json_incref(json_object_get(data, "rows")) : pack("[O]", total);

    EACH_ITEM (group, groups) {
        if (cost && grouped) {
            add_line(call, lines, group, group, data);
            continue;
        }
        EACH_ITEM (figures, json_object_get(group, "categories")) {
            if (!cost || costs_something(figures))
                add_line(call, lines, group, figures, data);
        }
    }
    if (cost && !wants_csv(call)) {
        json_auto_t *name = pack("{ss}", "name", "total");
        add_line(call, lines, name, total, data);
    }
    return lines;
}

static void print(const struct call *call, json_t *data)
{
    const char *by = text_at(data, "by"), *currency = text_at(data, "currency");
    const json_t *period = json_object_get(data, "period"),
                 *previous = json_object_get(data, "previous");
    bool cost = call_option(call, "cost"), grouped = !same_text(by, "category");
    struct column columns[12] = {{0}}, *next = columns;
    char heading[16] = "";

    if (cost && !currency)
        return;
    for (size_t i = 0; by[i] && i < sizeof(heading) - 1; i++)
        heading[i] = (char)toupper((unsigned char)by[i]);
    if (grouped)
        *next++ = (struct column){heading, by, COLUMN_TEXT};
    if (!grouped || !cost) {
        *next++ = (struct column){"CATEGORY", "category", COLUMN_TEXT};
        *next++ = (struct column){NULL, "part_of", COLUMN_TEXT};
    }
    if (!cost)
        *next++ = (struct column){"UNIT", "unit", COLUMN_TEXT};
    *next++ = (struct column){cost ? "COST" : "USAGE", cost ? "cost" : "usage", COLUMN_NUMBER};
    *next++ = (struct column){"BEFORE", cost ? "previous_cost" : "previous_usage", COLUMN_NUMBER};
    *next++ = (struct column){"TREND", cost ? "cost_trend" : "usage_trend", COLUMN_NUMBER};
    if (cost)
        *next++ = (struct column){NULL, "currency", COLUMN_TEXT};
    EACH_ITEM (row, json_object_get(data, "rows")) {
        if (text_at(row, "department"))
            *next = (struct column){"PART OF", "department", COLUMN_TEXT};
    }

    if (!wants_csv(call))
        render_line("%s to %s, beside %s to %s%s%s", text_at(period, "from"), text_at(period, "to"),
                    text_at(previous, "from"), text_at(previous, "to"), cost ? ", in " : "",
                    cost ? currency : "");
    json_auto_t *lines = list_lines(call, data, cost, grouped);
    print_rows(call, columns, lines);
}

static enum exit_status status_of(const struct call *call, const json_t *data)
{
    return !call->json && call_option(call, "cost") && !text_at(data, "currency")
               ? trouble("the policy has no prices, so there is no cost to show")
               : EXIT_YES;
}

VERB(usage_verb) = {
    .name = "usage",
    .summary = "Shows usage or cost in a period, beside the one before.",
    .prints_data = true,
    .options = {{"cost", NULL, "show cost instead of usage"}, CSV_OPTION},
    .forms = {{NULL, &usage_route, print, .status = status_of}},
};
