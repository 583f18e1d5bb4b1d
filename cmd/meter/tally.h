/* Adds up the books' daily sums for two periods. Its time and memory go by the days, accounts and
 * users, whatever the number of jobs. */
#ifndef STENANT_METER_TALLY_H
#define STENANT_METER_TALLY_H

#include "books/store.h"
#include "meter/tariff.h"
#include "util/calendar.h"

/* Whose a sum is. What it does not have is "": members and storage have no cluster, say. */
struct holding {
    const char *tenant, *account, *user, *cluster, *partition;
    int day; /* of the current period, or the one there that it stands beside */
};

enum {
    CURRENT,
    PREVIOUS
};

struct figures {
    wide usage[2];
    wide cost[2];
    wide counted[2]; /* in the books' own units */
};

struct tally_group {
    const char *name;
    struct figures *figures; /* by a category's index */
    size_t count;
    struct tally_group *next;
};

struct tally_category {
    const char *name;
    size_t index;
    const struct tally_category *whole; /* of which it is a part; NULL: none */
    struct tally_category *next;
    int day; /* for which the next holds */
    int64_t scale;
    size_t tariff; /* likewise */
    json_int_t price;
};

struct tally {
    /* Fill in these, and zero the rest. */
    const struct comparison *comparison;
    bool per_user;
    const char *tenant; /* read only this one's; may be NULL */
    json_t *prices;     /* in force today, from prices_json() */
    int today;
    /* False leaves a sum out. It may set `*group`, which need only last until its next call. */
    bool (*place)(const struct holding *holding, const char **group, void *context);
    void *context;

    struct tally_group total;
    struct tally_group *groups;
    struct tally_category *categories;
    struct tenancy_map groups_by_name, categories_by_name;
    size_t tariffs;    /* counts up whenever another one holds */
    int unpriced_days; /* before the policy had prices */
    int foreign_days;  /* priced in another currency, and so without cost here */
};

/* False comes with failure(). */
bool tally_run(struct tally *tally, struct store *store);
/* Makes one if there is none. */
struct tally_group *tally_group(struct tally *tally, const char *name);
/* Adds what a group has so far to another. */
void tally_add(const struct tally *tally, struct tally_group *to, const struct tally_group *from);

void tally_free(struct tally *tally);

#endif
