/* Days and times of day, as people write them. */
#ifndef TENANCY_BASE_DATE_H
#define TENANCY_BASE_DATE_H

#include "base/words.h"
#include "base/zone.h"

struct tenancy_written_time {
    int64_t clock; /* as timegm() gives it */
    bool is_day;   /* it has no time of day */
    bool is_utc;   /* it names its offset, which has been taken off */
};

/* 2027-06-30 or 2027/6/30, perhaps with 18:00 or T18:00:00 and then Z or +02:00. Returns NULL, or
 * what is wrong as words to follow the quoted text. */
const char *tenancy_parse_time(const char *text, struct tenancy_written_time *written);

/* In seconds since the epoch. With `whole_day` a day stands for its end, and else for its start. */
int64_t tenancy_time_in(const struct tenancy_zone *zone, struct tenancy_written_time written,
                        bool whole_day);

/* As that reads it back: "2027-06-30" or "2027-06-30 18:00". */
struct tenancy_words tenancy_say_time(const struct tenancy_zone *zone, int64_t time,
                                      bool whole_day);

#endif
