#include "accounting/session.h"
#include "policy/quantity.h"
#include "render.h"

#include <string.h>
#include <time.h>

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

static enum exit_status run(const struct call *call)
{
    json_auto_t *filter = must(json_object());
    struct session session = {0};
    enum exit_status status = read_filter(call, filter);

    if (status != EXIT_YES)
        return status;
    json_t *events = session_open(&session, NULL, NULL) ? events_find(session.store, filter) : NULL;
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
