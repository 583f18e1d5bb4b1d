/* Guarantees, and how they are used: now, and over time. */
#include "meter/meter.h"
#include "reports/report.h"

enum {
    USUAL_DAYS = 7,
};

/* The platform's administrators see all together, and others the sum of the shares that they see.
 */
static json_t *shares_asked_for(const struct query *query, json_t *rows)
{
    json_t *names = NEW_OBJECT;

    if (query->is_platform_admin && !query->tenant)
        return pack("[s]", LENT_IN_ALL);
    for (size_t i = json_array_size(rows); i-- > 0;) {
        const char *name = text_at(json_array_get(rows, i), "tenant");
        if (query->tenant &&
            !tenancy_tenant_within(tenant_named(query->policy, name), query->tenant))
            json_array_remove(rows, i);
        else if (name)
            put(names, name, json_true());
    }
    return keys_of(names);
}

REPORT(lending)
{
    json_int_t days = query_number(report->query, "days", USUAL_DAYS);
    json_int_t hours = days <= 2 ? 1 : days <= 14 ? 4 : 24;
    job_list jobs;

    if (days < 1 || days > LENT_KEPT_DAYS)
        return fail_as(API_BAD_REQUEST, "ask for 1 to %d days", LENT_KEPT_DAYS);
    if (!report_live_jobs(report, &jobs) || !report_books(report))
        return NULL;
    json_auto_t *rows = report_share_rows(report, &jobs);
    json_t *history =
        store_query(report->store,
                    "SELECT hour / ?3 * ?3 * 3600 AS time, resource, round(avg(guaranteed), 2) AS "
                    "guaranteed, round(avg(used), 2) AS used,"
                    " round(avg(lent), 2) AS lent, round(avg(borrowed), 2) AS borrowed FROM"
                    " (SELECT hour, resource, total(1.0 * guaranteed / looks) AS guaranteed, "
                    "total(1.0 * used / looks) AS used,"
                    "  total(1.0 * lent / looks) AS lent, total(1.0 * borrowed / looks) AS "
                    "borrowed FROM hour_lent"
                    "  WHERE share IN (SELECT value FROM json_each(?1)) AND hour > ?2 GROUP BY 1, "
                    "2) GROUP BY 1, 2 ORDER BY 1, 2",
                    pack("[oII]", shares_asked_for(report->query, rows),
                         (json_int_t)time(NULL) / 3600 - days * 24, hours));
    return history ? pack("{sO sI so}", "shares", rows, "hours", hours, "history", history) : NULL;
}

SHAPE(PastShare,
      "time:integer,resource:string,guaranteed:number,used:number,lent:number,borrowed:number");

ROUTE(lending_route) = {
    .method = "GET",
    .path = "/lending",
    .summary = "What is guaranteed, used, lent and borrowed: now by share, and over time as means.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"tenant", PARAMETER_TEXT, "only this tenant's, with those below it"},
                   {"days", PARAMETER_NUMBER, "so far back; 7 if left out"}},
    .answer = {"Lending", REPORTED "shares:Share[],hours:integer,history:PastShare[]"},
    .work = lending,
};
