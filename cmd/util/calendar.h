/* Days and periods. A day is a date, counted from 1970-01-01: it knows nothing of time zones. */
#ifndef STENANT_UTIL_CALENDAR_H
#define STENANT_UTIL_CALENDAR_H

#include "base/words.h"

#include <stdbool.h>
#include <time.h>

enum {
    DAY_SECONDS = 24 * 60 * 60,
    MOST_PERIOD_DAYS = 3660,
};

/* "2026-09-01". */
struct tenancy_words day_say(int day);
bool day_parse(const char *text, int *day);
int days_in_month(int day);
int month_start(int day);
int week_start(int day); /* a Monday */

/* In the process's time zone. */
int day_of(time_t when);
time_t day_begins(int day);

/* Both ends belong to it. */
struct days {
    int first, last;
};

struct comparison {
    struct days current;  /* never past today */
    struct days previous; /* cut likewise, if the current one is not over */
    int months, days;     /* from the one to the other; one of them is 0 */
};

/* From a period's name, or from dates; any may be NULL, and with none it is this month. Returns
 * NULL, or what is wrong. */
const char *comparison_parse(const char *period, const char *from, const char *to, int today,
                             struct comparison *comparison);

/* The day of the current period that a day of the previous one stands beside. */
int comparison_forward(const struct comparison *comparison, int day);

#endif
