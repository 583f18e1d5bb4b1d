#include "samples/keep.h"

#include "meter/tariff.h"
#include "policy/lookup.h"
#include "util/calendar.h"

enum {
    JOBS_KEPT_SECONDS = 400 * DAY_SECONDS,
};

const char *const measure_names[] = {
    [TENANCY_CPU_USE] = "cpus", [TENANCY_MEMORY_USE] = "memory", [TENANCY_GPU_USE] = "gpus"};

/* How much of a reading is one CPU, MiB or GPU. */
static const double reading_of_one[] = {
    [TENANCY_CPU_USE] = 1000, [TENANCY_MEMORY_USE] = 1, [TENANCY_GPU_USE] = 100};

static int by_job(const void *job, const void *read)
{
    uint32_t a = *(const uint32_t *)job, b = ((const struct job_reading *)read)->job;

    return (a > b) - (a < b);
}

/* Adds the seconds for which one of its nodes was measured, and what it used in them. CPUs and GPUs
 * are read as a mean over the whole span, which may be longer than the job. */
static bool add_reading(struct job_use *use, const struct reading *reading,
                        double used[TENANCY_MEASURES])
{
    const struct job_record *job = use->job;
    int64_t from = (int64_t)job->resumed * 1000,
            until = job->ended ? (int64_t)job->ended * 1000 : INT64_MAX;
    double span = (double)(reading->until - reading->from) / 1000;
    double seconds = (double)((until < reading->until ? until : reading->until) -
                              (from > reading->from ? from : reading->from)) /
                     1000;
    const struct job_reading *own =
        bsearch(&job->id, reading->jobs.items, reading->jobs.count, sizeof(*own), by_job);

    for (size_t i = 0; seconds > 0 && i < TENANCY_MEASURES; i++) {
        uint32_t value = own ? own->use[i] : reading->absent[i];
        if (value == TENANCY_NOT_MEASURED)
            continue;
        use->measured[i] += seconds;
        used[i] += value / reading_of_one[i] * (i == TENANCY_MEMORY_USE ? seconds : span);
        use->peak[i] =
            (uint32_t)amount_max(use->peak[i], own && i == TENANCY_GPU_USE ? own->gpus : value);
    }
    return seconds > 0;
}

/* Its nodes are taken to hold equal parts. */
static bool sum_job(struct job_use *use, const struct readings *readings)
{
    SCRATCH_SCOPE;
    const struct job_record *job = use->job;
    host_list hosts = hosts_in(job->nodes);
    double used[TENANCY_MEASURES] = {0};
    bool overlaps = false;

    EACH (host, &hosts)
        for (const struct reading *reading = tenancy_map_find(&readings->nodes, *host); reading;
             reading = reading->next)
            overlaps |= add_reading(use, reading, used);
    json_auto_t *resources = overlaps ? resources_from_tres(job->tres, false) : NULL;
    time_t ran = job->seconds_before + (job->ended ? job->ended : time(NULL)) - job->resumed;
    for (size_t i = 0; overlaps && i < TENANCY_MEASURES; i++) {
        double amount = (double)number_at(resources, measure_names[i]);
        use->held[i] =
            amount * (double)(job->ended
                                  ? amount_min((uint64_t)ran, (uint64_t)(job->ended - job->started))
                                  : (uint64_t)ran);
        use->measured[i] *= amount / (double)hosts.count;
        use->idle[i] = use->measured[i] > used[i] ? use->measured[i] - used[i] : 0;
    }
    return overlaps;
}

use_list readings_sum(const struct readings *readings, const job_list *jobs)
{
    use_list uses = {0};

    EACH (job, jobs) {
        struct job_use use = {.job = job};
        if (job->started && job->phase != JOB_IS_SUSPENDED && sum_job(&use, readings))
            PUSH(&uses, use);
    }
    return uses;
}

static json_int_t idle_cost(const json_t *prices, const char *tenant, const struct job_use *use)
{
    json_auto_t *resources = resources_from_tres(use->job->tres, false);
    struct tariff tariff =
        tariff_of(prices, tenant, lower_case(text_or(use->job->qos, "")), use->job->borrows);
    struct priced parts[MOST_PRICED];
    size_t count = tariff_split(&tariff, amounts_text(resources), parts);
    double millionths = 0;

    EACH_OF (part, parts, count)
        for (size_t i = 0; i < TENANCY_MEASURES; i++)
            if (starts_with(part->of.name, measure_names[i]))
                millionths += use->idle[i] * (double)part->of.amount /
                              (double)number_at(resources, measure_names[i]) * (double)part->price /
                              (i == TENANCY_MEMORY_USE ? 3600 * 1024 : 3600);
    return millionths < 1e15 ? (json_int_t)(millionths + 0.5) : (json_int_t)1e15;
}

static void add_hundredths(json_t *values, const double amounts[TENANCY_MEASURES])
{
    for (size_t i = 0; i < TENANCY_MEASURES; i++)
        append(values, json_integer((json_int_t)(amounts[i] * 100 + 0.5)));
}

static const char *tenant_of(struct store *store, const struct tenancy_policy *policy,
                             const char *name)
{
    const struct tenancy_account *account = account_named(policy, name);

    if (account)
        return account->tenant->account.name;
    return text_or_empty(
        json_array_get(
            scratch_json(store_query(store, "SELECT tenant FROM account_tenant WHERE account = ?",
                                     pack("[o]", render_text(name)))),
            0),
        "tenant");
}

#define ADD(column) column " = " column " + excluded." column
#define MOST(column) column " = max(" column ", excluded." column ")"
#define ADD_ALL                                                                                    \
    ADD("cpus")                                                                                    \
    "," ADD("memory") "," ADD("gpus") "," ADD("idle_cpus") "," ADD("idle_memory") "," ADD(         \
        "idle_gpus") "," ADD("cost")

static bool keep_job(struct store *store, const struct tenancy_policy *policy, const json_t *prices,
                     const struct job_use *use, time_t now)
{
    SCRATCH_SCOPE;
    const struct job_record *job = use->job;
    const char *tenant = tenant_of(store, policy, job->account);
    json_auto_t *shared = pack("[sosI]", tenant, render_text(lower_case(job->user)),
                               text_or_empty(prices, "currency"), (json_int_t)job->started);

    add_hundredths(shared, use->measured);
    add_hundredths(shared, use->idle);
    append(shared, json_integer(idle_cost(prices, tenant, use)));
    json_t *of_day = json_copy(shared);
    append(of_day, json_integer(day_of(now)));
    if (!store_run(store,
                   "INSERT INTO day_idle VALUES (?12, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)"
                   " ON CONFLICT (day, tenant, user, currency) DO UPDATE SET " ADD_ALL
                   ", first_started = min(first_started, ?4)",
                   of_day))
        return false;
    add_hundredths(shared, use->held);
    for (size_t i = 0; i < TENANCY_MEASURES; i++)
        append(shared, json_integer(use->peak[i]));
    json_array_extend(shared,
                      scratch_json(pack("[IIoo]", (json_int_t)job->id, (json_int_t)now,
                                        render_text(job->account), render_text(job->name))));
    return store_run(
        store,
        "INSERT INTO job_use VALUES (?4, ?18, ?19, ?1, ?2, ?3, ?5, ?6, ?7, ?8, ?9, ?10, ?11,"
        " ?12, ?13, ?14, ?15, ?16, ?17, ?20, ?21) ON CONFLICT (started, job_id) DO UPDATE SET "
        "until = ?19, " ADD_ALL ", held_cpus = ?12, held_memory = ?13, held_gpus = ?14, " MOST(
            "peak_cpus") "," MOST("peak_memory") "," MOST("peak_gpus"),
        json_incref(shared));
}

bool uses_keep(struct store *store, const struct tenancy_policy *policy,
               const struct readings *readings, const use_list *uses)
{
    static const char memo_name[] = "sampled";
    json_auto_t *last = store_recall(store, memo_name);
    json_auto_t *memo = pack("{sI}", "since", (json_int_t)readings->since);
    json_auto_t *prices = prices_json(policy);
    time_t now = time(NULL);

    if (!last || json_equal(last, memo))
        return last;
    bool good = store_begin(store) && store_remember(store, memo_name, memo) &&
                store_run(store, "DELETE FROM job_use WHERE started < ?1 AND until < ?1",
                          pack("[I]", (json_int_t)now - JOBS_KEPT_SECONDS));
    EACH (use, uses)
        good = good && keep_job(store, policy, prices, use, now);
    return store_end(store, good);
}
