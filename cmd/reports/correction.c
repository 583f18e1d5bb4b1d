/* A line that an administrator adds to a tenant's next invoice. */
#include "books/events.h"
#include "meter/invoice.h"
#include "model/prices.h"
#include "reports/report.h"
#include "util/calendar.h"

static bool read_cents(const char *text, const char *currency, int64_t *cents)
{
    const char *rest = take_hundredths(text, cents);

    return (rest && (!*rest || strcasecmp(rest, currency) == 0)) ||
           fail_as(API_BAD_REQUEST,
                   "'%s' is not an amount in %s other than 0; write it like 25 or -12.50",
                   tenancy_say_text(text).text, currency);
}

static json_t *record(struct session *session, const struct query *query, int64_t cents)
{
    IN_ZONE(query->policy->timezone);
    const char *tenant = query->tenant->account.name, *currency = query->policy->prices->currency;
    int open = month_after_closed(session->store), month = month_start(day_of(time(NULL)));
    json_auto_t *amount = cents_json(cents);

    month = open > month ? open : month;
    json_auto_t *event = event_new(
        "invoice.correct", (struct event_subject){.cluster = session->cluster, .tenant = tenant},
        say("add a correction of %s %s to the invoice of %s for %s", json_string_value(amount),
            currency, tenant, month_say(month).text),
        pack("{sO so ss}", "amount", amount, "currency", say("%s", currency), "month",
             month_say(month).text));
    bool good =
        open >= 0 && store_begin(session->store) &&
        store_end(session->store,
                  store_run(session->store, "INSERT INTO correction VALUES (NULL, ?, ?, ?, ?, ?)",
                            pack("[isoIs]", month, tenant, say("%s", currency), (json_int_t)cents,
                                 text_at(session->origin, "reason"))) &&
                      event_record(session->store, session->origin, event, true));
    return good ? json_incref(event) : NULL;
}

static json_t *correct(struct query *query)
{
    struct session session = {.policy = query->policy};
    int64_t cents = 0;

    if (!query->policy->prices)
        return fail_as(API_REFUSED, "the policy has no prices, so there is no invoice to correct");
    json_t *event =
        read_cents(query_text(query, "amount"), query->policy->prices->currency, &cents) &&
                timezone_exists(query->policy->timezone) &&
                query_begin_change(query, &session, "invoice correct", query_text(query, "reason"))
            ? record(&session, query, cents)
            : NULL;
    session_close(&session, EXIT_YES);
    return event;
}

ROUTE(correction_route) = {
    .method = "POST",
    .path = "/tenants/{tenant}/corrections",
    .summary = "Adds a line to the tenant's invoice for this month.",
    .callers = FOR_PLATFORM_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {TENANT_PARAMETER,
                   {"amount", PARAMETER_TEXT, "such as 25, or -12.50 for a refund", true},
                   {"reason", PARAMETER_TEXT, "why, for the invoice and the audit trail",
                    .argument = "TEXT"}},
    .answer = {"Correction", EVENT},
    .work = correct,
};
