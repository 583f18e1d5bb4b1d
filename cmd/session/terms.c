#include "session/terms.h"

#include "model/allocation.h"
#include "util/calendar.h"

static struct tm date_at(const json_t *terms, time_t when)
{
    IN_ZONE(text_at(terms, "timezone"));
    struct tm date = {0};

    localtime_r(&when, &date);

    return date;
}

/* Months and days may run over. */
static time_t midnight(const json_t *terms, int year, int month, int day)
{
    IN_ZONE(text_at(terms, "timezone"));
    time_t when =
        mktime(&(struct tm){.tm_year = year, .tm_mon = month, .tm_mday = day, .tm_isdst = -1});

    return when;
}

static struct tm first_day(const json_t *terms)
{
    const char *text = text_at(terms, "starts");
    struct tm date = {.tm_year = 100, .tm_mday = 1};

    strptime(text ? text : "", "%Y-%m-%d", &date);
    return date;
}

struct tenancy_words terms_day(const json_t *terms, time_t when)
{
    struct tm date = date_at(terms, when);
    struct tenancy_words words;

    strftime(words.text, sizeof(words.text), "%Y-%m-%d", &date);
    return words;
}

bool terms_are_coop(const json_t *terms)
{
    return same_text(text_at(terms, "type"), "coop");
}

struct period terms_period(const json_t *terms, time_t when)
{
    if (terms_are_coop(terms)) {
        struct tm date = date_at(terms, when);
        int first = date.tm_mon - date.tm_mon % 3;
        return (struct period){midnight(terms, date.tm_year, first, 1),
                               midnight(terms, date.tm_year, first + 3, 1), date.tm_mon % 3 + 1};
    }
    struct tm date = first_day(terms);
    int month = date.tm_mon + (int)number_at(terms, "months");
    int days = (int)number_at(terms, "days");
    /* Six months from 31 August end with February, which has no such day. */
    bool runs_over = midnight(terms, date.tm_year, month, date.tm_mday) >
                     midnight(terms, date.tm_year, month + 1, 1);
    return (struct period){
        .start = midnight(terms, date.tm_year, date.tm_mon, date.tm_mday),
        .end = runs_over ? midnight(terms, date.tm_year, month + 1, 1 + days)
                         : midnight(terms, date.tm_year, month, date.tm_mday + days),
    };
}

time_t terms_month(const json_t *terms, int ahead)
{
    struct tm date = first_day(terms);
    return midnight(terms, date.tm_year, date.tm_mon + ahead, 1);
}

json_t *terms_of(const struct tenancy_policy *policy, const struct tenancy_account *project,
                 const json_t *earlier)
{
    const struct tenancy_allocation *allocation = project->allocation;
    const char *type = tenancy_allocation_kinds[allocation->kind];
    bool coop = allocation->kind == TENANCY_COOP;
    const struct tenancy_date *starts = &allocation->starts;
    json_t *terms = pack("{ss sI ss? sb s[]}", "type", type, "su",
                         (json_int_t)allocation->su[allocation->kind].value, "timezone",
                         policy->timezone, "enforced", !policy->warn_only, "clusters");

    if (starts->place.line)
        put(terms, "starts", say("%04d-%02d-%02d", starts->year, starts->month, starts->day));
    else if (same_text(text_at(earlier, "type"), type))
        put(terms, "starts", json_string(text_at(earlier, "starts")));
    else
        put(terms, "starts", json_string(terms_day(terms, time(NULL)).text));
    if (!coop) {
        put(terms, "months", json_integer(allocation->lasts.months));
        put(terms, "days", json_integer(allocation->lasts.days));
    }
    for (size_t i = 0; i < policy->cluster_count; i++)
        append(array_in(terms, "clusters"), json_string(policy->clusters[i].name));
    return terms;
}

json_t *terms_say(const json_t *terms)
{
    const char *zone = text_at(terms, "timezone");
    size_t clusters = json_array_size(json_object_get(terms, "clusters"));
    json_auto_t *span = terms_are_coop(terms)
                            ? say("a quarter")
                            : say("from %s to %s", text_at(terms, "starts"),
                                  terms_day(terms, terms_period(terms, 0).end - 1).text);
    json_auto_t *shared = clusters > 1 ? say(", counted on %zu clusters", clusters) : say("%s", "");

    return say("%s of %lld SU %s%s%s%s%s", text_at(terms, "type"), number_at(terms, "su"),
               json_string_value(span), zone ? " in " : "", zone ? zone : "",
               json_string_value(shared), flag_at(terms, "enforced") ? "" : ", not enforced");
}
