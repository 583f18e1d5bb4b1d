/* What is metered, in which units, and the exact arithmetic of usage and cost. */
#ifndef STENANT_METER_CATEGORY_H
#define STENANT_METER_CATEGORY_H

#include "model/policy.h"
#include "util/util.h"

#define CATEGORY_JOBS "jobs"
#define CATEGORY_RUN_TIME "run_time"
#define CATEGORY_USERS "users"
#define CATEGORY_SERVICE_ACCOUNTS "service_accounts"

/* Usage is counted in parts of its unit so small that a second of an hour, a MiB of a GiB and a day
 * of any month are whole numbers of them. Cost is usage times a price in millionths. */
__extension__ typedef __int128 wide __attribute__((aligned(8))); /* as scratch memory is */

/* The name by which reports count what a limit is about. */
struct tenancy_words category_of(const struct tenancy_resource *resource);

const char *category_unit(const char *category);

/* The usage in one of what the books count: a second of a resource, a member or a MiB for a day. */
int64_t category_scale(const char *category, int days_in_month);

/* For qsort(), on structs that begin with the category's name. */
int category_compare(const void *a, const void *b);

/* "gpus" for "gpus:a100"; NULL if it is no part of another. */
const char *category_whole(const char *category);

/* A number, to a millionth of the unit. */
json_t *usage_json(wide usage);
/* Text such as "12.30", rounded half up. */
json_t *cost_json(wide cost);
/* Rounded half away from zero. */
wide cost_in_cents(wide cost);
json_t *cents_json(wide cents);
/* Reads "500", "1,000", "12.5" or "-20", but not 0. Returns the rest of the text, or NULL. */
const char *take_hundredths(const char *text, int64_t *amount);
/* The change in percent; null if there was nothing before. */
json_t *trend_json(wide current, wide previous);

/* Slurm's "cpu=4,mem=16G,gres/gpu=2", which may be NULL, as {"cpus": 4, "memory": 16384, "gpus": 2}
 */
json_t *resources_from_tres(const char *text, bool with_zeros);
void resources_add(json_t *sum, json_t *resources);
void count_up(json_t *object, const char *key, json_int_t amount);

/* "cpus=4,gpus=2", as the books keep sums. */
const char *amounts_text(json_t *amounts);

#endif
