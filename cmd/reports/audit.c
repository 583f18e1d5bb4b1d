#include "api/api.h"
#include "base/quantity.h"
#include "session/session.h"
#include "util/render.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    USUAL_EVENTS = 200,
    MOST_EVENTS = 100000, /* that the service holds in memory for one caller */
};

static int by_id(const void *left, const void *right)
{
    json_int_t a = number_at(*(json_t *const *)left, "id");
    json_int_t b = number_at(*(json_t *const *)right, "id");

    return (a > b) - (a < b);
}

static json_t *newest(struct query *query, const json_t *events, size_t most)
{
    size_t count = json_array_size(events);
    json_t **sorted = must(tenancy_arena_alloc(&query->arena, count + 1, sizeof(json_t *)));
    json_t *kept = must(json_array());

    for (size_t i = 0; i < count; i++)
        sorted[i] = json_array_get(events, i);
    qsort(sorted, count, sizeof(json_t *), by_id);
    for (size_t i = count - amount_min(count, most); i < count; i++)
        append(kept, json_incref(sorted[i]));
    return kept;
}

/* A hand-over is an event of the node's next owner, and names its last. */
static void hide_last_owner(json_t *event)
{
    json_t *details = json_object_get(event, "details");
    const json_t *from = json_object_get(details, "from");
    const char *tenant = text_at(event, "tenant");

    if (!text_at(details, "node") || same_text(text_at(from, "tenant"), tenant) ||
        (!text_at(from, "tenant") && !text_at(from, "user")))
        return;
    put(event, "summary",
        say("node %s passes from another owner to tenant %s", text_at(details, "node"), tenant));
    put(details, "from", json_null());
}

static json_t *find_visible(struct query *query, struct store *store, json_t *filter)
{
    const struct tenancy_policy *policy = query->policy;
    json_auto_t *all = must(json_array());

    if (query->is_platform_admin)
        return events_find(store, filter);
    for (const struct tenancy_tenant *tenant = policy->tenants;
         tenant < policy->tenants + policy->tenant_count; tenant++) {
        if (query_sight(query, tenant) != SEES_ALL || (query->tenant && tenant != query->tenant))
            continue;
        put(filter, "tenant", json_string(tenant->account.name));
        json_auto_t *events = events_find(store, filter);
        if (!events)
            return NULL;
        EACH_ITEM (event, events) {
            hide_last_owner(append(all, json_incref(event)));
        }
    }
    return newest(query, all, (size_t)number_at(filter, "last"));
}

static json_t *list_events(struct query *query)
{
    json_int_t last = query_number(query, "last", USUAL_EVENTS);
    struct session session = {0};

    if (query->tenant ? query_sight(query, query->tenant) != SEES_ALL
                      : !query_administers_any(query))
        return query_fail(query, API_FORBIDDEN, "only administrators may read the audit trail");
    if (last > MOST_EVENTS)
        return query_fail(query, API_BAD_REQUEST, "ask for at most %d events at a time",
                          MOST_EVENTS);
    json_auto_t *filter = must(json_copy(query->parameters));
    put(filter, "last", json_integer(last));
    json_t *events =
        session_open(&session, NULL, NULL) ? find_visible(query, session.store, filter) : NULL;
    if (!events)
        query_fail(query, API_UNAVAILABLE, "%s", failure());
    session_close(&session, EXIT_YES);
    return events ? pack("{so}", "events", events) : NULL;
}

static const struct route audit_route = {
    .method = "GET",
    .path = "/audit",
    .summary =
        "Who changed what, when and why, oldest first; for the tenants that one administers.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"tenant", PARAMETER_TEXT, "only events of this tenant"},
                   {"account", PARAMETER_TEXT, "only events of this account or project"},
                   {"user", PARAMETER_TEXT, "only events about this user"},
                   {"actor", PARAMETER_TEXT, "only changes made by this person"},
                   {"event", PARAMETER_TEXT, "only such events: member.add, or all of member"},
                   {"since", PARAMETER_NUMBER, "from this time, in seconds since the epoch"},
                   {"until", PARAMETER_NUMBER, "before this time"},
                   {"last", PARAMETER_NUMBER, "only the newest so many; 200 if left out"}},
    .work = list_events,
};
ROUTE(audit_route);

static const struct column columns[] = {
    {"ID", "id", COLUMN_NUMBER},
    {"WHEN", "time", COLUMN_TIME},
    {"WHO", "actor", COLUMN_TEXT},
    {"EVENT", "event", COLUMN_TEXT},
    {"WHAT", "summary", COLUMN_TEXT},
    {"WHY", "reason", COLUMN_TEXT},
    {0},
};

/* A date, perhaps with a time of day, or how long ago. With `whole`, a date means its end. */
static bool read_time(const char *text, bool whole, json_int_t *when)
{
    static const char *const formats[] = {"%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M",
                                          "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S"};
    uint64_t minutes = 0;

    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct tm date = {.tm_isdst = -1};
        const char *end = strptime(text, formats[i], &date);
        if (!end || *end)
            continue;
        struct tm checked = date;
        timegm(&checked);
        if (checked.tm_mday != date.tm_mday)
            return false;
        date.tm_mday += whole && i == 0;
        *when = mktime(&date);
        return true;
    }
    /* Slurm would read 2026, 2026-09 and 12:00 as lengths of time. */
    if (!text[strspn(text, "0123456789-: ")] || tenancy_parse_minutes(text, &minutes) ||
        minutes > INT32_MAX)
        return false;
    *when = time(NULL) - (json_int_t)minutes * 60;
    return true;
}

static enum exit_status read_filter(const struct call *call, json_t *filter)
{
    static const char *const names[] = {"tenant", "account", "user", "actor", "event"};
    static const char *const times[] = {"since", "until"};
    const char *last = call_option(call, "last");
    uint64_t count = 0;

    for (size_t i = 0; i < COUNT_OF(names); i++)
        put(filter, names[i], render_text(call_option(call, names[i])));
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        const char *text = call_option(call, times[i]);
        json_int_t when = 0;
        if (text && !read_time(text, i == 1, &when))
            return wrong_usage(call,
                               "--%s: '%s' is not a time; write it like 2026-09-01, "
                               "'2026-09-01 14:30' or 7d",
                               times[i], tenancy_say_text(text).text);
        if (text)
            put(filter, times[i], json_integer(when));
    }
    if (last && (tenancy_parse_count(last, &count) || count > INT32_MAX))
        return wrong_usage(call, "--last: '%s' is not a count", tenancy_say_text(last).text);
    if (last)
        put(filter, "last", json_integer((json_int_t)count));
    return EXIT_YES;
}

static enum exit_status ask_service(const struct call *call, json_t *filter)
{
    json_t *data = NULL;

    if (!json_object_get(filter, "last"))
        put(filter, "last", json_integer(MOST_EVENTS));
    enum exit_status status = api_call(call, &audit_route, json_incref(filter), &data);
    return status == EXIT_YES ? render(call, data, "events", columns) : status;
}

static enum exit_status run(const struct call *call)
{
    json_auto_t *filter = must(json_object());
    struct session session = {0};
    enum exit_status status = read_filter(call, filter);

    if (status != EXIT_YES)
        return status;
    /* The books need no sound policy, and hold tenants that have left it. */
    bool opened = session_open(&session, NULL, NULL);
    if (!opened && geteuid() != 0)
        return session_close(&session, ask_service(call, filter));
    json_t *events = opened ? events_find(session.store, filter) : NULL;
    status = events ? render(call, pack("{so}", "events", events), "events", columns)
                    : trouble("%s", failure());
    return session_close(&session, status);
}

static const struct verb audit_verb = {
    .name = "audit",
    .summary = "Show who changed what, when and why.",
    .prints_data = true,
    .options = {{"tenant", "NAME", "only events of this tenant"},
                {"account", "NAME", "only events of this account or project"},
                {"user", "NAME", "only events about this user"},
                {"actor", "NAME", "only changes made by this person"},
                {"event", "NAME", "only such events: member.add, or all of member"},
                {"since", "TIME", "from a date, a date and time, or so long ago"},
                {"until", "TIME", "up to one"},
                {"last", "N", "only the newest N"}},
    .run = run,
};
VERB(audit_verb);
