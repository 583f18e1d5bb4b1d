/* What a batch would do, beyond its plan: to values, to people, to jobs that wait, and to past
 * ones. */
#include "overlay/edit.h"

#include "books/rows.h"
#include "meter/category.h"
#include "policy/balances.h"
#include "policy/lookup.h"
#include "replay/replay.h"
#include "util/calendar.h"
#include "util/tres.h"

enum {
    MOST_LISTED = 20,
    PAST_DAYS = 30,
    PAST_MILLISECONDS = 5000,
};

SHAPE(Preview,
      "values:ValueChange[],affected:integer,users:string[],stranded:Stranded?,refused:Refusals?");
SHAPE(ValueChange, "path:string[],before:Value,after:Value");
SHAPE(Stranded, "count:integer,jobs:string[]");
SHAPE(Refusals, "count:integer,of:integer,since:integer,example:string?");

static bool admits(const struct tenancy_policy *policy, const char *name,
                   const struct known_user *owner, const char *cluster)
{
    const struct tenancy_account *account = account_named(policy, name);

    return account && tenancy_member_find(policy, account->tenant, &owner->user) &&
           tenancy_account_open_to(account, &owner->user) &&
           tenancy_account_on_cluster(policy, account, cluster);
}

static int64_t seconds_of(const struct tenancy_account *account)
{
    return (int64_t)account->allocation->amounts[account->allocation->kind].number.value *
           TENANCY_SU_SECONDS;
}

static bool outruns_budget(const struct batch *batch, const struct tenancy_balances *balances,
                           const struct job_record *job)
{
    const struct tenancy_account *was = account_named(batch->before, job->account),
                                 *is = account_named(batch->after, job->account);
    const struct tenancy_balance *balance = tenancy_balance_of(balances, job->account);

    if (!was || !is || !tenancy_account_metered(is) || is->allocation->borrows_when_spent.value)
        return false;
    enum tenancy_unit unit = tenancy_account_unit(is);
    int64_t cost = job_may_cost(job, unit, time(NULL));
    if (!balance || !tenancy_account_metered(was) || balance->unit != unit)
        return cost > seconds_of(is);
    return cost <= balance->left && cost > balance->left + seconds_of(is) - seconds_of(was);
}

/* Those that would be over a limit for ever, or held since their owner has no place there. */
static json_t *find_stranded(const struct batch *batch, const json_t *changes,
                             const json_t *accounts)
{
    const struct tenancy_balances *balances =
        any_metered(batch->before, NULL) ? balances_load() : NULL;
    struct users before = {.policy = batch->before}, after = {.policy = batch->after};
    json_t *over = NEW_OBJECT, *labels = NEW_ARRAY;
    json_int_t count = 0;
    job_list jobs = {0};

    if (json_object_size(accounts) &&
        !jobs_read((struct asking){.seconds = FACTS_SECONDS}, JOBS_PLAIN, &jobs))
        return json_null();
    EACH_ITEM (change, changes)
        EACH_ITEM (id, same_text(text_at(change, "status"), "due")
                           ? json_object_get(json_object_get(change, "details"), "jobs")
                           : NULL)
            put(over, json_text(id, 0), json_true());
    EACH (job, &jobs) {
        if (job->phase != JOB_WAITS || !json_object_get(accounts, text_or(job->account, "")))
            continue;
        if (!json_object_get(over, textf("%u", job->id)) && !outruns_budget(batch, balances, job) &&
            (!admits(batch->before, job->account, user_of_job(&before, job), job->cluster) ||
             admits(batch->after, job->account, user_of_job(&after, job), job->cluster)))
            continue;
        if (count++ < MOST_LISTED)
            append(labels, json_string(job->label));
    }
    return pack("{sI sO}", "count", count, "jobs", labels);
}

/* By the daily sums; TENANCY_UNSET if they do not go back so far. */
static uint64_t count_jobs(struct store *store, const json_t *accounts, time_t since)
{
    json_int_t first =
        store_number(store, "SELECT coalesce(max(day), 0) FROM day WHERE starts <= ?",
                     pack("[I]", (json_int_t)since));
    ROWS *rows = first > 0 ? rows_prepare(store, "SELECT account, amounts FROM day_used"
                                                 " WHERE per_user = 0 AND day >= ?")
                           : NULL;
    uint64_t count = 0;

    if (!rows)
        return TENANCY_UNSET;
    sqlite3_bind_int64(rows, 1, first);
    while (sqlite3_step(rows) == SQLITE_ROW)
        if (json_object_get(accounts, row_text(rows, 0)))
            count += tres_amount(row_text(rows, 1), CATEGORY_JOBS);
    return rows_done(rows) ? count : TENANCY_UNSET;
}

static json_t *find_refused(struct batch *batch, json_t *accounts)
{
    SCRATCH_SCOPE;
    struct dbd *dbd = &batch->session.dbd;
    time_t since = time(NULL) - (time_t)PAST_DAYS * DAY_SECONDS;
    struct replay replay;

    replay_open(&replay, batch->after, batch->before);
    replay.shows_progress = false;
    bool good =
        !json_object_size(accounts) ||
        (site_conf.has_slurmdbd && (dbd->connection || dbd_open(dbd)) &&
         replay_latest(&replay, dbd, accounts, count_jobs(batch->session.store, accounts, since),
                       &since, clock_milliseconds() + PAST_MILLISECONDS));
    replay_close(&replay);
    return !good ? json_null()
                 : pack("{sI sI sI so}", "count", (json_int_t)replay.total.newly_refused, "of",
                        (json_int_t)replay.total.jobs, "since", (json_int_t)since, "example",
                        render_text(replay.newly_refused_example));
}

json_t *preview_make(struct batch *batch, const json_t *changes)
{
    size_t notes = notes_count();
    json_t *accounts = NEW_OBJECT, *users = affected_users(batch, accounts);
    json_t *preview =
        pack("{s[] sI s[]}", "values", "affected", (json_int_t)json_object_size(users), "users");

    EACH_EDIT (edit, batch)
        if (edit->changed && (edit->was || edit->is))
            append(array_in(preview, "values"),
                   pack("{so sO? sO?}", "path", texts_of(edit->path, edit->length), "before",
                        edit->was, "after", edit->is));
    EACH_PAIR (user, mark, users)
        if (json_array_size(array_in(preview, "users")) < MOST_LISTED)
            append(array_in(preview, "users"), render_text(user));
    put(preview, "stranded", find_stranded(batch, changes, accounts));
    put(preview, "refused", find_refused(batch, accounts));
    notes_keep(notes);
    return preview;
}

static const char *say_value(const json_t *value)
{
    return json_is_null(value) ? "not set" : text_or(json_string_value(value), json_text(value, 0));
}

static const char *say_some(const json_t *names, json_int_t count, const char *noun)
{
    const char *text = NULL;
    json_int_t more = count - (json_int_t)json_array_size(names);

    EACH_ITEM (name, names)
        text = joined(text, ", ", json_string_value(name));
    return !count ? textf("no %s", noun)
                  : textf("%s: %s%s", tenancy_say_count((uint64_t)count, noun).text, text,
                          more ? textf(" and %lld more", more) : "");
}

void preview_print(const json_t *preview)
{
    const json_t *stranded = json_object_get(preview, "stranded"),
                 *refused = json_object_get(preview, "refused");

    if (!preview)
        return;
    putchar('\n');
    EACH_ITEM (value, json_object_get(preview, "values")) {
        const char *path = NULL;
        EACH_ITEM (key, json_object_get(value, "path"))
            path = joined(path, ".", json_string_value(key));
        render_line("%s: %s -> %s", path, say_value(json_object_get(value, "before")),
                    say_value(json_object_get(value, "after")));
    }
    render_line("It affects %s.", say_some(json_object_get(preview, "users"),
                                           number_at(preview, "affected"), "user"));
    if (json_is_null(stranded))
        render_line("Which waiting jobs it strands is not known.");
    else
        render_line("It strands %s.", say_some(json_object_get(stranded, "jobs"),
                                               number_at(stranded, "count"), "waiting job"));
    if (json_is_null(refused))
        render_line("Which past jobs it would have refused is not known.");
    else if (number_at(refused, "of"))
        render_line("Of %s since %s, it would have refused %lld%s.",
                    tenancy_say_count((uint64_t)number_at(refused, "of"), "job").text,
                    say_local_time((time_t)number_at(refused, "since"), "%F %R").text,
                    number_at(refused, "count"),
                    text_at(refused, "example")
                        ? textf(", such as job %s", text_at(refused, "example"))
                        : "");
}
