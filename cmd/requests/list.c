/* stenant request: the requests that a caller has made or looks after. */
#include "requests/request.h"

#include "api/form.h"
#include "books/rows.h"
#include "meter/category.h"
#include "overlay/change.h"
#include "policy/balances.h"
#include "reports/report.h"
#include "util/calendar.h"

enum {
    RECENT_DAYS = 30,
};

extern const struct route ask_quota_route, ask_budget_route, ask_time_route, ask_to_join_route,
    grant_route, decline_route, withdraw_route;

static const char *const states[] = {"open", "granted", "declined", "withdrawn", "expired"};
static const char *const resources[] = {"gpus", "cpus"};

static void add_seconds(const struct report *report, json_t *sums, const char *tenant,
                        const char *key, json_int_t seconds)
{
    EACH_LEVEL (level, tenant_named(report->policy, tenant))
        count_up(object_in(sums, level->account.name), key, seconds);
}

/* {TENANT: {RESOURCE: seconds held, "idle RESOURCE", "measured RESOURCE"}}, with those below it. */
static json_t *read_use(struct report *report)
{
    IN_ZONE(report->policy->timezone);
    int today = day_of(time(NULL));
    json_t *sums = NEW_OBJECT;
    ROWS *held = rows_prepare(
        report->store, "SELECT tenant, amounts FROM day_used WHERE per_user = 0 AND day > ?");
    json_auto_t *idle =
        store_query(report->store,
                    "SELECT tenant, CAST(total(gpus) / 100 AS INTEGER) AS \"measured gpus\", "
                    "CAST(total(idle_gpus) / 100 AS INTEGER) AS \"idle gpus\","
                    " CAST(total(cpus) / 100 AS INTEGER) AS \"measured cpus\", "
                    "CAST(total(idle_cpus) / 100 AS INTEGER) AS \"idle cpus\""
                    " FROM day_idle WHERE day > ? GROUP BY tenant",
                    pack("[i]", today - RECENT_DAYS));

    if (!held || !idle)
        return NULL;
    sqlite3_bind_int(held, 1, today - RECENT_DAYS);
    while (sqlite3_step(held) == SQLITE_ROW) {
        const char *list = row_text(held, 1);
        for (struct tres tres; tres_take(&list, &tres);)
            if (list_has("gpus,cpus", span_of(tres.name)))
                add_seconds(report, sums, row_text(held, 0), tres.name, (json_int_t)tres.amount);
    }
    EACH_ITEM (row, idle)
        EACH_PAIR (key, seconds, row)
            if (json_is_integer(seconds))
                add_seconds(report, sums, text_at(row, "tenant"), key, json_integer_value(seconds));
    return rows_done(held) ? sums : NULL;
}

static json_t *describe_use(const json_t *sum)
{
    json_t *rows = json_array();

    EACH_OF (resource, resources, COUNT_OF(resources)) {
        json_int_t measured = number_at(sum, textf("measured %s", *resource));
        json_int_t held = number_at(sum, *resource);
        append(rows,
               pack("{ss so sI so}", "resource", *resource, "hours", hours_json(held),
                    "measured_percent",
                    measured < held ? (100 * measured + held / 2) / held
                    : measured      ? 100
                                    : 0,
                    "idle_percent",
                    measured ? json_integer((100 * number_at(sum, textf("idle %s", *resource)) +
                                             measured / 2) /
                                            measured)
                             : json_null()));
    }
    return rows;
}

static json_t *describe(const struct query *query, const struct request *request)
{
    bool is_open = request->state == REQUEST_OPEN;
    struct wish wish = {0};

    if (is_open)
        wish_find(query->policy, request, &wish);
    /* clang-format off */
    return pack("{sI ss ss so so ss? ss? so so so sI so so so sb so sn}",
        "id", request->id, "kind", request_kinds[request->kind], "state", states[request->state],
        "user", render_text(request->user), "tenant", render_text(request->tenant),
        "subject", request->subject, "amount", request->amount,
        "what", render_text(request_say(query->policy, request)), "reason", render_text(request->reason),
        "until", render_text(request->ends ? say_until(query->policy, request->ends).text : NULL),
        "asked", (json_int_t)request->asked,
        "closed", request->closed ? json_integer(request->closed) : json_null(),
        "closed_by", render_text(request->closed_by), "answer", render_text(request->answer),
        "may_decide", is_open && may_decide(query, &wish),
        "present", render_text(wish.present), "use");
    /* clang-format on */
}

REPORT(list_requests)
{
    const struct query *query = report->query;
    time_t recent = time(NULL) - (time_t)RECENT_DAYS * DAY_SECONDS;
    json_auto_t *rows = json_array();
    json_t *use = NULL;
    request_list all;

    if (!report_books(report) || !requests_read(report->store, &all))
        return NULL;
    for (size_t i = all.count; i-- > 0;) {
        const struct request *request = &all.items[i];
        bool looks_after =
            query_sight(query, tenant_named(query->policy, request->tenant)) == SEES_ALL;
        bool is_open = request->state == REQUEST_OPEN;
        if ((!looks_after && !same_text(request->user, query->user.name)) ||
            (!is_open && !query_flag(query, "all") &&
             (request->closed ? request->closed : request->ends) < recent))
            continue;
        json_t *row = append(rows, describe(query, request));
        if (looks_after && is_open && !use && !(use = read_use(report)))
            return NULL;
        if (looks_after && is_open)
            put(row, "use", describe_use(json_object_get(use, request->tenant)));
    }
    return pack("{sO}", "requests", rows);
}

SHAPE(RecentUse, "resource:string,hours:number,measured_percent:integer,idle_percent:integer?");
SHAPE(
    Request,
    "id:integer,kind:string,state:string,user:string,tenant:string,subject:string?,amount:string?,"
    "what:string,reason:string,until:string?,asked:integer,closed:integer?,closed_by:string?,"
    "answer:string?,"
    "may_decide:boolean,present:string?,use:RecentUse[]?");

ROUTE(requests_route) = {
    .method = "GET",
    .path = "/requests",
    .summary = "The caller's requests and those in the tenants that they administer, newest first.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"all", PARAMETER_FLAG, "also those that were closed over 30 days ago"}},
    .answer = {"Requests", REPORTED "requests:Request[]"},
    .work = list_requests,
};

static const struct column columns[] = {
    {"ID", "id", COLUMN_NUMBER},
    {"STATE", "state", COLUMN_TEXT},
    {"USER", "user", COLUMN_TEXT},
    {"ASKS FOR", "what", COLUMN_TEXT},
    {"NOW", "present", COLUMN_TEXT},
    {"30 DAYS", "use", COLUMN_TEXT},
    {"WHY", "reason", COLUMN_TEXT},
    {"ANSWER", "answer", COLUMN_TEXT},
    {0},
};

static void print_list(const struct call *call, json_t *data)
{
    json_t *rows = json_object_get(data, "requests");

    EACH_ITEM (row, rows) {
        const char *words = NULL;
        EACH_ITEM (use, json_object_get(row, "use")) {
            const json_t *idle = json_object_get(use, "idle_percent");
            words = joined(words, ", ",
                           textf("%.0f %s", json_number_value(json_object_get(use, "hours")),
                                 category_unit(text_at(use, "resource"))));
            words = joined(words, " ",
                           json_is_null(idle) ? "(unmeasured)"
                                              : textf("(%lld%% measured, of that %lld%% idle)",
                                                      number_at(use, "measured_percent"),
                                                      json_integer_value(idle)));
        }
        put(row, "use", render_text(words));
    }
    print_rows(call, columns, rows);
}

static void print_booked(MAYBE_UNUSED const struct call *call, json_t *data)
{
    render_line("~ %s", text_at(data, "summary"));
}

VERB(request_verb) = {
    .name = "request",
    .summary = "Ask for more or to join a tenant; list, grant or decline such requests.",
    .operands = "[quota TENANT RESOURCE AMOUNT | budget PROJECT AMOUNT | time TENANT AMOUNT | join "
                "TENANT | "
                "grant|decline|withdraw ID]",
    .prints_data = true,
    .forms = {{NULL, &requests_route, print_list},
              {"quota TENANT RESOURCE AMOUNT", &ask_quota_route, print_booked},
              {"budget PROJECT AMOUNT", &ask_budget_route, print_booked},
              {"time TENANT AMOUNT", &ask_time_route, print_booked},
              {"join NAME", &ask_to_join_route, print_booked},
              {"grant ID", &grant_route, change_print, .status = change_status},
              {"decline ID", &decline_route, print_booked},
              {"withdraw ID", &withdraw_route, print_booked}},
};
