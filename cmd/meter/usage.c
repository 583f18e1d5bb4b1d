#include "meter/meter.h"

#include "client/records.h"
#include "util/calendar.h"
#include "util/tres.h"

enum {
    /* We read a day at a time, and more only while there is little to read. */

    WIDEST_SECONDS = 8 * DAY_SECONDS,
    FEW_JOBS = 1000,
    /* Records reach slurmdbd a little late, and its clock is not ours. */
    OVERLAP_SECONDS = 15 * 60,
};

/* {ACCOUNT: {"since", "until", "clusters"}}: the span in which the books have all of its jobs. */
static const char memo_name[] = "copied";

static json_int_t earlier(json_int_t a, json_int_t b)
{
    return a < b ? a : b;
}

struct copying {
    struct store *store;
    int count;
};

/* The transaction begins with the first, since slurmdbd may take long. */
static bool keep_job(const struct recorded_job *job, void *context)
{
    struct copying *copying = context;

    return (copying->count++ || store_begin(copying->store)) &&
           (!job->started ||
            store_run(
                copying->store,
                "REPLACE INTO job VALUES (?, ?, ?, lower(?), ?, ?, ?, ?, ?, ?, ?, lower(?), "
                "?, ?, ?, ?, ?, ?, lower(?), ?, ?)",
                pack("[oIIoooIIIIIoosooIIos?I]", render_text(job->cluster), (json_int_t)job->id,
                     (json_int_t)job->submitted, render_text(job->account ? job->account : ""),
                     render_text(job->user), render_text(job->partition), (json_int_t)job->started,
                     (json_int_t)job->ended, (json_int_t)job->suspended_seconds,
                     (json_int_t)amount_or(job->limit_minutes, 0) * 60,
                     (json_int_t)tres_amount(job->held, "billing"), render_text(job->held),
                     render_text(job->name), job->state, render_text(job->nodes),
                     render_text(job->admin_comment), (json_int_t)job->uid,
                     (json_int_t)tres_amount(job->held, "gres/gpu"),
                     render_text(text_or(job->qos, "")), job->task, (json_int_t)job->status)));
}

static bool keep_unrun(const struct recorded_job *job, void *context)
{
    struct copying *copying = context;

    return job->started ||
           ((copying->count++ || store_begin(copying->store)) &&
            store_run(copying->store,
                      "REPLACE INTO job_unrun VALUES (?, ?, ?, lower(?), ?, ?, ?, ?, lower(?), ?, "
                      "?, ?, ?, ?)",
                      pack("[oIIoooIIoosoIs?]", render_text(job->cluster), (json_int_t)job->id,
                           (json_int_t)job->submitted, render_text(text_or(job->account, "")),
                           render_text(job->user), render_text(job->partition),
                           (json_int_t)job->ended,
                           (json_int_t)amount_or(job->limit_minutes, 0) * 60,
                           render_text(job->asked), render_text(job->name), job->state,
                           render_text(job->admin_comment), (json_int_t)job->uid, job->task)));
}

static bool copy(struct session *session, struct job_search search, int *count)
{
    struct copying copying = {session->store, 0};

    search.visit = search.cancelled ? keep_unrun : keep_job;
    search.context = &copying;
    bool good = recorded_jobs_visit(&session->dbd, &search);
    *count = copying.count;
    return copying.count ? store_end(session->store, good) : good;
}

/* Of the accounts in `parts` whose time has come; of all if that is NULL. */
static bool copy_window(struct session *session, json_t *parts, json_t *clusters, time_t start,
                        time_t end, int *count)
{
    json_auto_t *accounts = parts ? json_object() : NULL;
    json_auto_t *known = json_object();

    EACH_PAIR (account, part, parts) {
        if (number_at(part, "from") < end && number_at(part, "until") >= start)
            put(accounts, account, json_true());
    }
    EACH_PAIR (cluster, mark, clusters) {
        if (json_object_get(session->tree->clusters, cluster))
            put(known, cluster, json_true());
    }
    return copy(session, (struct job_search){known, accounts, start, end, .every_run = true},
                count) &&
           (parts || end < time(NULL) - (time_t)JOBS_KEPT_DAYS * DAY_SECONDS ||
            copy(session, (struct job_search){known, NULL, start, end, .cancelled = true},
                 &(int){0}));
}

bool usage_copy_all(struct session *session, json_t *clusters, time_t start, time_t end)
{
    return copy_window(session, NULL, clusters, start, end, &(int){0});
}

/* Moves the account's span in `copied` on, and returns the part of it to read; NULL if none. */
static json_t *extend_span(json_t *copied, const char *account, const json_t *need,
                           json_t *clusters, time_t now)
{
    const json_t *span = json_object_get(copied, account);
    json_int_t until = earlier(number_at(need, "end") + DAY_SECONDS, now);
    json_int_t since = earlier(number_at(need, "start"), until);
    json_int_t from = since;

    if (span && number_at(span, "since") <= since &&
        json_equal(json_object_get(span, "clusters"), clusters)) {
        since = number_at(span, "since");
        from = earlier(number_at(span, "until"), until);
    }
    put(copied, account, pack("{sI sI sO}", "since", since, "until", until, "clusters", clusters));
    if (from == until && until < now)
        return NULL;
    return pack("{sI sI}", "from", from - OVERLAP_SECONDS, "until", until);
}

/* The first time at or after `start` that some account needs; -1 if there is none. */
static json_int_t next_needed(json_t *parts, json_int_t start)
{
    json_int_t next = -1;

    EACH_PAIR (account, part, parts) {
        json_int_t from = number_at(part, "from") > start ? number_at(part, "from") : start;
        if (from <= number_at(part, "until") && (next < 0 || from < next))
            next = from;
    }
    return next;
}

bool usage_copy(struct session *session, json_t *needs, json_t *clusters, time_t now)
{
    json_auto_t *copied = store_recall(session->store, memo_name);
    json_auto_t *parts = json_object();
    json_int_t width = DAY_SECONDS;

    if (!copied)
        return false;
    EACH_PAIR (account, need, needs) {
        json_t *part = extend_span(copied, account, need, clusters, now);
        if (part)
            put(parts, account, part);
    }
    for (json_int_t start = 0; (start = next_needed(parts, start)) >= 0;) {
        int count = 0;
        if (!copy_window(session, parts, clusters, start, start + width, &count))
            return false;
        start += width;
        width = count < FEW_JOBS ? earlier(width * 2, WIDEST_SECONDS) : DAY_SECONDS;
    }
    return store_remember(session->store, memo_name, copied);
}

/* Time suspended is free, and is spread evenly over the job. Sums are floating, and the casts
 * saturate. */
#define USED_SINCE(since)                                                                          \
    "CAST(min(1e18, round(total(1.0 * rate * max(0, min(until, ?3) - max(began, " since "))"       \
    " * max(0, until - began - suspended_seconds) / max(1, until - began)))) AS INTEGER)"

bool usage_sum(struct store *store, const char *account, const struct usage_question *question,
               struct tenancy_map *sums)
{
    /* clang-format off */
    static const char sql[] =
        "WITH run AS (SELECT *, " JOB_BEGAN " AS began, " JOB_UNTIL("?4") " AS until,"
        "  CASE ?6 WHEN 'su' THEN billing ELSE gpus END AS rate"
        "  FROM (SELECT * FROM job WHERE account = ?1 AND ended > ?2"
        "  UNION ALL SELECT * FROM job WHERE account = ?1 AND ended = 0))"
        " SELECT CASE WHEN ?7 THEN lower(user) ELSE '' END AS whose, " USED_SINCE("?2") " AS used,"
        " " USED_SINCE("max(?2, ?5)") " AS recent,"
        " CAST(min(1e18, total(1.0 * rate * (ended = 0)"
        "  * max(0, started + limit_seconds + suspended_seconds - max(until, started))))"
        "  AS INTEGER) AS reserved, 0 AS credited FROM run GROUP BY whose"
        " UNION ALL SELECT user, 0, 0, 0, CAST(max(-1e18, min(1e18, total(seconds))) AS INTEGER) FROM credit"
        "  WHERE account = ?1 AND time >= ?2 AND time < ?3 AND unit = ?6 AND (user <> '') = ?7 GROUP BY user";
    /* clang-format on */
    json_auto_t *rows =
        store_query(store, sql,
                    pack("[sIIIIsi]", account, (json_int_t)question->period.start,
                         (json_int_t)question->period.end, (json_int_t)question->now,
                         (json_int_t)question->recent_from, tenancy_units[question->unit].key,
                         question->by_user));

    EACH_ITEM (row, rows) {
        struct usage **sum = (struct usage **)slot_in(sums, text_or_empty(row, "whose"));
        *sum = *sum ? *sum : NEW(struct usage);
        (*sum)->used += number_at(row, "used");
        (*sum)->recent += number_at(row, "recent");
        (*sum)->reserved += number_at(row, "reserved");
        (*sum)->credited += number_at(row, "credited");
    }
    return rows != NULL;
}

struct usage usage_of_user(const struct tenancy_map *sums, const char *user)
{
    const struct usage *sum = tenancy_map_find(sums, user);

    return sum ? *sum : (struct usage){0};
}
