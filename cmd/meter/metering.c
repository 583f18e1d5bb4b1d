/* The tables:
 *
 *   day             when each day began and ended in the policy's zone, and its prices
 *   day_used        what jobs held, by user and again (per_user = 0) for each account as a whole.
 *                   `amounts` is "CATEGORY=N,...": jobs that started, and seconds of the rest
 *   day_held        members, and MiB of storage
 *   account_tenant  whose each account is, or was last
 *   job_unrun       jobs that were cancelled while they waited
 *   job_output      where batch jobs wrote, which slurmdbd does not keep */
#include "meter/meter.h"

#include "meter/invoice.h"
#include "policy/lookup.h"
#include "util/calendar.h"

#include <sqlite3.h>

enum {
    /* Records reach slurmdbd a little late, and its clock is not ours. So each tick looks back
     * a little, and the first of a day counts some whole days again. */
    OVERLAP_SECONDS = 15 * 60,
    RECOUNTED_DAYS = 2,
    OUTPUTS_SECONDS = 20,
    RECHECK_SECONDS = 2,
    RECHECK_PAUSE_SECONDS = 60 * 60,
};

static const char memo_name[] = "metered";
static const char recheck_name[] = "rechecked";

struct meter {
    struct session *session;
    struct store *store;
    json_t *clusters;
    time_t now;
    int today;
    bool asked; /* to count the past again */
    struct lateness late;
};

time_t metering_until(struct store *store)
{
    json_auto_t *memo = store_recall(store, memo_name);
    return memo ? (time_t)number_at(memo, "until") : -1;
}

/* An account that the policy does not name is the tenant's if it lies below one of theirs. */
static bool record_owners(const struct meter *meter)
{
    const struct tree *tree = meter->session->tree;
    sqlite3 *db = store_handle(meter->store);
    bool good = store_begin(meter->store);
    int changes = sqlite3_total_changes(db);

    for (size_t i = 0; good && i < tree->count; i++) {
        const struct association *association = &tree->associations[i];
        const struct tenancy_account *account = NULL;
        if (association->user || !json_object_get(meter->clusters, association->cluster))
            continue;
        for (const struct association *at = association; at && !account; at = at->parent)
            account = account_named(meter->session->policy, at->account);
        good =
            !account ||
            store_run(meter->store,
                      "INSERT INTO account_tenant VALUES (?, ?) ON CONFLICT (account) DO UPDATE"
                      " SET tenant = excluded.tenant WHERE tenant <> excluded.tenant",
                      pack("[os]", say("%s", association->account), account->tenant->account.name));
    }
    /* An account that becomes a tenant's brings its past along. */
    if (good && sqlite3_total_changes(db) != changes)
        good = store_run(meter->store,
                         "UPDATE OR IGNORE day_used SET tenant = (SELECT tenant FROM account_tenant"
                         "  WHERE account = day_used.account) WHERE per_user IN (0, 1)"
                         "  AND day IN (SELECT day FROM day) AND day_used.tenant = ''"
                         "  AND account IN (SELECT account FROM account_tenant)",
                         NULL);
    return store_end(meter->store, good);
}

/* A new day meets its neighbours exactly, even if the policy's zone has changed. Until it is
 * measured, it has their prices and holds what the day before held. */
static bool open_day(const struct meter *meter, struct day *day)
{
    json_auto_t *prices = prices_json(meter->session->policy);
    bool good = store_run(
        meter->store,
        "INSERT OR IGNORE INTO day_held SELECT ?1, tenant, account, user, category, amount"
        " FROM day_held WHERE day = ?1 - 1 AND NOT EXISTS (SELECT 1 FROM day WHERE day = ?1)"
        "  AND (?1 < ?2 OR category LIKE 'storage/%')",
        pack("[ii]", day->number, meter->today));

    good = good && store_run(meter->store,
                             "INSERT OR IGNORE INTO day (day, starts, ends, prices) VALUES (?1,"
                             " coalesce((SELECT ends FROM day WHERE day = ?1 - 1), ?2),"
                             " coalesce((SELECT starts FROM day WHERE day = ?1 + 1), ?3),"
                             " CASE WHEN EXISTS (SELECT 1 FROM day) THEN"
                             "  (SELECT prices FROM day ORDER BY day > ?1, abs(day - ?1) LIMIT 1)"
                             " ELSE ?4 END)",
                             pack("[iIIO]", day->number, (json_int_t)day_begins(day->number),
                                  (json_int_t)day_begins(day->number + 1), prices));
    if (good && day->number == meter->today)
        good = store_run(meter->store, "UPDATE day SET prices = ? WHERE day = ? AND ends > ?",
                         pack("[OiI]", prices, day->number, (json_int_t)meter->now));

    json_auto_t *rows = good ? store_query(meter->store, "SELECT * FROM day WHERE day = ?",
                                           pack("[i]", day->number))
                             : NULL;
    day->starts = (time_t)number_at(json_array_get(rows, 0), "starts");
    day->ends = (time_t)number_at(json_array_get(rows, 0), "ends");
    return rows != NULL;
}

/* A job that slurmdbd no longer has as running, and whose end lies before what we asked for, came
 * late or was a runaway that sacctmgr has closed. It is found where it started. */
static bool copy_up_to_now(const struct meter *meter, time_t from)
{
    if (!store_run(meter->store, "UPDATE job SET state = NULL WHERE ended = 0", NULL) ||
        !usage_copy_all(meter->session, meter->clusters, from, meter->now + 1))
        return false;
    json_auto_t *lost = store_query(meter->store,
                                    "SELECT DISTINCT started FROM job WHERE ended = 0"
                                    " AND state IS NULL ORDER BY random() LIMIT 5",
                                    NULL);
    EACH_ITEM (job, lost) {
        time_t started = (time_t)number_at(job, "started");
        if (!usage_copy_all(meter->session, meter->clusters, started, started + 1))
            return false;
    }
    return lost != NULL;
}

static time_t forgotten_before(const struct meter *meter)
{
    return meter->now - JOBS_KEPT_DAYS * DAY_SECONDS;
}

/* Balances need the jobs of metered projects for longer. */
static bool forget_jobs(const struct meter *meter, const struct day *day)
{
    time_t old = forgotten_before(meter);

    return store_run(meter->store, "DELETE FROM job_unrun WHERE ended < ?",
                     pack("[I]", (json_int_t)old)) &&
           store_run(meter->store,
                     "DELETE FROM job WHERE ended BETWEEN 1 AND ? AND account NOT IN"
                     " (SELECT key FROM memo, json_each(memo.value) WHERE name = 'copied')",
                     pack("[I]", (json_int_t)(old < day->starts ? old : day->starts) - 1));
}

static bool renew_sums(const struct meter *meter, const struct day *day)
{
    struct summing summing = {
        .store = meter->store,
        .clusters = meter->clusters,
        .now = meter->now,
        .whole_since = forgotten_before(meter),
        .lowered = meter->late.lowered,
        .asked = meter->asked,
    };

    return sums_renew(&summing, day) && forget_jobs(meter, day);
}

/* Today is not opened yet, since it takes after yesterday. */
static bool read_today(const struct meter *meter, time_t from)
{
    time_t starts =
        store_number(meter->store, "SELECT coalesce((SELECT ends FROM day WHERE day = ? - 1), ?)",
                     pack("[iI]", meter->today, (json_int_t)day_begins(meter->today)));

    return starts >= 0 &&
           copy_up_to_now(meter, from > starts && from <= meter->now ? from : starts);
}

static bool begin_day(const struct meter *meter, struct day *day)
{
    return store_begin(meter->store) && store_end(meter->store, open_day(meter, day));
}

/* Copies a day's jobs: all of them, or those since `from` if the books have the rest. */
static bool read_day(const struct meter *meter, struct day *day, time_t from)
{
    if (!begin_day(meter, day))
        return false;
    if (from < day->starts || from > day->ends || day->starts < forgotten_before(meter))
        from = day->starts;
    return usage_copy_all(meter->session, meter->clusters, from, day->ends);
}

static bool remember_until(const struct meter *meter, time_t until)
{
    json_auto_t *memo = pack("{sI}", "until", (json_int_t)until);

    return store_remember(meter->store, memo_name, memo);
}

static bool count_day(const struct meter *meter, const struct day *day)
{
    time_t until = day->ends < meter->now ? day->ends : meter->now;

    return store_begin(meter->store) &&
           store_end(meter->store, late_forget_ended(meter->store, day->starts, until) &&
                                       renew_sums(meter, day) && remember_until(meter, until));
}

/* For records that came late with no sign of it: each hour, for a moment, it goes on through the
 * past, from the latest day to the first and round again. */
static bool recheck(const struct meter *meter, int first)
{
    json_auto_t *memo = store_recall(meter->store, recheck_name);
    json_int_t age = meter->now - number_at(memo, "time");
    int number = (int)number_at(memo, "day");
    time_t until = time(NULL) + RECHECK_SECONDS;
    bool good = memo != NULL;

    if (!good || (age >= 0 && age < RECHECK_PAUSE_SECONDS))
        return good;
    for (int left = json_object_size(memo) ? meter->today - first + 1 : 0;
         good && left > 0 && time(NULL) <= until; left--) {
        number = number > first && number <= meter->today ? number - 1 : meter->today;
        struct day day = {.number = number};
        good = read_day(meter, &day, 0) && store_begin(meter->store) &&
               store_end(meter->store, renew_sums(meter, &day));
    }
    json_auto_t *next = pack("{sI si}", "time", (json_int_t)meter->now, "day", number);
    return good && store_remember(meter->store, recheck_name, next);
}

/* The most that a tenant had at once on a day is what counts. */
static bool count_members(const struct meter *meter)
{
    const struct tenancy_policy *policy = meter->session->policy;
    json_auto_t *groups = groups_read(meter->store, policy);
    bool good = groups && store_begin(meter->store);

    for (size_t i = 0; good && i < policy->tenant_count; i++) {
        const struct tenancy_tenant *tenant = &policy->tenants[i];
        json_auto_t *roster = roster_read(tenant, groups);
        size_t services = roster_service_accounts(tenant, roster);
        good = store_run(meter->store,
                         "INSERT INTO day_held SELECT ?1, ?2, ?2, '', key, value FROM json_each(?3)"
                         " WHERE value > 0 ON CONFLICT (day, tenant, account, user, category)"
                         " DO UPDATE SET amount = excluded.amount"
                         "  WHERE amount < excluded.amount",
                         pack("[is{sIsI}]", meter->today, tenant->account.name, CATEGORY_USERS,
                              (json_int_t)(json_object_size(roster) - services),
                              CATEGORY_SERVICE_ACCOUNTS, (json_int_t)services));
    }
    return store_end(meter->store, good);
}

/* slurmctld forgets a job some minutes after its end. If it is silent now, the next tick will do.
 */
static bool record_present(const struct meter *meter)
{
    SCRATCH_SCOPE;
    job_list jobs;

    if (!jobs_read((struct asking){.seconds = OUTPUTS_SECONDS}, JOBS_NAMED, &jobs))
        return true;
    bool good = store_begin(meter->store) &&
                (!meter->session->origin || lent_record(meter->session, &jobs, meter->now));
    EACH (job, &jobs)
        if (good && job->started && job->output)
            good = store_run(
                meter->store,
                "INSERT INTO job_output VALUES (?, ?, ?, ?) ON CONFLICT (job_id) DO UPDATE"
                " SET submitted = excluded.submitted, path = excluded.path, errors = "
                "excluded.errors"
                " WHERE (submitted, path, errors) IS NOT (excluded.submitted, excluded.path, "
                "excluded.errors)",
                pack("[IIoo]", (json_int_t)job->id, (json_int_t)job->submitted,
                     render_text(job->output), render_text(job->errors)));
    return store_end(meter->store, good);
}

static bool forget_outputs(const struct meter *meter)
{
    return store_run(meter->store,
                     "DELETE FROM job_output WHERE NOT EXISTS (SELECT 1 FROM job WHERE cluster = ?"
                     " AND job_id = job_output.job_id AND (ended = 0 OR ended > ?))",
                     pack("[sI]", meter->session->cluster,
                          (json_int_t)meter->now - JOBS_KEPT_DAYS * DAY_SECONDS));
}

/* Today is read first, since it tells how far back the sums are wrong. That is then kept as how far
 * they go, so that whoever comes after an interruption carries on. */
static bool count_days(struct meter *meter, int first, int again, bool new_day)
{
    struct lateness *late = &meter->late;
    struct day today = {.number = meter->today};
    time_t metered = late->since;

    if (!late_ask(meter->session, meter->clusters, meter->now, late))
        return false;
    if (again <= meter->today && day_begins(again) < late->since)
        late->since = day_begins(again);
    if (!read_today(meter, late->since - OVERLAP_SECONDS) ||
        !late_find(meter->store, meter->now, new_day ? metered - DAY_SECONDS : 0, late))
        return false;
    if (metered && late->since < day_begins(first))
        late->since = day_begins(first);

    time_t from = late->since - OVERLAP_SECONDS;
    int due = (int)store_number(meter->store, "SELECT max(day) FROM day WHERE starts <= ?",
                                pack("[I]", (json_int_t)from));
    if (due < 0 || !store_begin(meter->store) ||
        !store_end(meter->store,
                   late_note(meter->store, meter->now, late) && remember_until(meter, late->since)))
        return false;
    for (struct day day = {.number = due > first ? due : first}; day.number < meter->today;
         day.number++)
        if (!read_day(meter, &day, from) || !count_day(meter, &day))
            return false;
    return begin_day(meter, &today) && count_day(meter, &today);
}

static bool update(struct meter *meter, const char *since)
{
    json_auto_t *rows =
        store_query(meter->store, "SELECT min(day) AS first, max(day) AS last FROM day", NULL);
    const json_t *days = json_array_get(rows, 0);
    int first = (int)number_at(days, "first"), again = meter->today + 1;
    bool new_day = number_at(days, "last") < meter->today;

    if (!rows || (meter->late.since = metering_until(meter->store)) < 0)
        return false;
    if (since && (!day_parse(since, &again) || again > meter->today ||
                  again <= meter->today - MOST_PERIOD_DAYS))
        return fail("--since takes a day of the last ten years, written like 2026-09-01");
    /* New books begin with last month, so that this one has something to stand beside. */
    if (!first)
        first = month_start(month_start(meter->today) - 1);
    first = again < first ? again : first;
    if (new_day && again > meter->today - RECOUNTED_DAYS)
        again = meter->today - RECOUNTED_DAYS;

    /* Only a tick goes through the past: a report would have to wait for it. */
    return record_owners(meter) && count_days(meter, first, again, new_day) &&
           count_members(meter) &&
           (!new_day || (forget_outputs(meter) && lent_forget(meter->store, meter->now))) &&
           record_present(meter) &&
           (!meter->session->origin ||
            (recheck(meter, first) && months_close(meter->session, meter->now)));
}

bool metering_update(struct session *session, const char *since)
{
    const struct tenancy_policy *policy = session->policy;
    json_auto_t *clusters = pack("{sb}", session->cluster, true);
    struct meter meter = {session, session->store, clusters, time(NULL), .asked = since != NULL};

    if (!timezone_exists(policy->timezone))
        return false;
    EACH_OF (cluster, policy->clusters, policy->cluster_count)
        put(clusters, cluster->name, json_true());
    IN_ZONE(policy->timezone);
    meter.today = day_of(meter.now);
    return update(&meter, since);
}
