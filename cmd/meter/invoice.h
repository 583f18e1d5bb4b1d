/* Invoices. A month is the number of its first day. An open month's lines are worked out from the
 * daily sums when they are asked for; closing it stores them. The tables:
 *
 *   closed, invoice_line  the months that are closed, and their lines. No row ever changes
 *   correction            what an administrator has added to a month
 *   day_late              sums of a closed month's day as they were (sign -1) and as they have
 *                         become, with the `month` that is charged for the difference
 *   day_job               what each job ran on a day that is over, as charged in `month`
 *   day                   `billed` once its month is closed; `itemised` if day_job had its jobs
 *
 * False and NULL come with failure(). */
#ifndef STENANT_METER_INVOICE_H
#define STENANT_METER_INVOICE_H

#include "meter/meter.h"
#include "meter/tariff.h"

/* invoice.c */

struct invoice_line {
    int month, of_month;            /* the second is earlier for what came late */
    const char *tenant, *above;     /* its departments, with commas between */
    const char *account, *category; /* both "" for a correction, which has a `text` */
    const char *qos;                /* "" unless it has a factor, and likewise the next */
    bool borrowed;
    int64_t price;   /* millionths for one of the category's unit */
    int64_t counted; /* in the books' own units */
    const char *currency;
    int64_t cents;
    const char *text;
};
typedef LIST_OF(struct invoice_line) line_list;

struct invoicing {
    struct store *store;
    const struct tenancy_policy *policy;
    int today;          /* it has the policy's prices, and not yet the books' */
    const char *tenant; /* only its lines, and those of the tenants below it; may be NULL */
};

/* Appends the month's, in order. `*closed` is when it was, or 0. */
bool invoice_lines(const struct invoicing *invoicing, int month, line_list *lines, time_t *closed);

/* Of a line, or of a job. */
wide counted_usage(const char *category, int month, wide counted);
/* A day's prices in scratch memory, from the row of `day` that has them as text. */
const json_t *prices_of_day(const struct invoicing *invoicing, int day, const char *stored);

/* The one after the last that is closed; 0 if none is, and -1 on failure. */
int month_after_closed(struct store *store);

/* Closes those that are over, if the policy has prices. It must be in the policy's zone. */
bool months_close(struct session *session, time_t now);

/* "2026-09". */
struct tenancy_words month_say(int month);

/* revision.c: what a new count of a day means for invoices. */

struct revision {
    const struct summing *summing;
    const struct day *day;
    int month; /* that is charged for it */
    bool is_late, itemises;
};

/* Before and after its sums are replaced, in that transaction. In between, name each group of them.
 */
bool revision_begin(struct revision *revision, const struct summing *summing,
                    const struct day *day);
bool revision_cover(struct revision *revision, const char *account, const char *cluster,
                    const char *partition);
bool revision_end(const struct revision *revision);

/* itemise.c: an invoice job by job. */

struct job_line {
    const struct invoice_line *line; /* one of those that it is part of */
    uint32_t id;                     /* 0: it is no job */
    const char *cluster, *user, *name, *qos, *resources;
    int first_day;
    int64_t seconds, cents;
    wide cost;
    bool is_rest; /* of jobs that the books do not have one by one */
};
typedef LIST_OF(struct job_line) job_line_list;

/* The same amounts in other lines: one for each run of a job and month, and one for each line that
 * is not for jobs. They add up to the cent for each account and month. */
bool invoice_itemise(const struct invoicing *invoicing, const line_list *lines,
                     job_line_list *jobs);

#endif
