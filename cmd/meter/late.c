/* slurmdbd cannot be asked what has changed. But a controller tells how many records it holds back,
 * and the table `running` has the jobs that the sums count as unfinished. */
#include "meter/meter.h"

#include "client/accounts.h"

enum {
    PATIENCE_SECONDS = 5,
};

/* {"seen": when `running` was filled, "clusters": {CLUSTER: {"until", "cause"}}} */
static const char memo_name[] = "arrived";

/* NULL if slurmdbd has all that the cluster has to tell. A controller that is down may have saved
 * its backlog. */
static json_t *why_behind(const struct session *session, const char *cluster)
{
    uint32_t backlog = 0;

    if (!same_text(cluster, session->cluster) && !flag_at(session->tree->clusters, cluster))
        return say("its controller is down");
    if (!backlog_read((struct asking){cluster, PATIENCE_SECONDS, 0}, 1, &backlog))
        return say("its controller cannot be asked: %s", failure());
    return backlog ? say("its controller has yet to give slurmdbd %s",
                         tenancy_say_count(backlog, "record").text)
                   : NULL;
}

static void lower(struct lateness *late, json_int_t since)
{
    if (since < late->since)
        late->since = (time_t)since;
}

bool late_ask(struct session *session, json_t *clusters, time_t now, struct lateness *late)
{
    json_auto_t *memo = store_recall(session->store, memo_name);

    late->arrived = NEW_OBJECT;
    EACH_PAIR (cluster, mark, memo ? clusters : NULL) {
        const json_t *before = json_object_get(json_object_get(memo, "clusters"), cluster);
        if (!json_object_get(session->tree->clusters, cluster))
            continue;
        json_t *cause = why_behind(session, cluster);
        if (!cause && text_at(before, "cause"))
            lower(late, number_at(before, "until"));
        put(late->arrived, cluster,
            pack("{sI so?}", "until", cause ? number_at(before, "until") : (json_int_t)now, "cause",
                 cause));
    }
    return memo != NULL;
}

bool late_find(struct store *store, time_t now, time_t suspended_since, struct lateness *late)
{
    json_auto_t *memo = store_recall(store, memo_name);
    /* Those that ran for another time than was counted; those that were not known to run; and those
     * whose time suspended, which is spread over all their days, has grown. */
    /* clang-format off */
    static const char sql[] =
        "SELECT account, min(since) AS since, min(CASE WHEN falls THEN since END) AS falls FROM ("
        " SELECT account, min(until, " JOB_UNTIL("?1") ") AS since,"
        "  " JOB_UNTIL("?1") " < until AS falls"
        "  FROM running CROSS JOIN job USING (cluster, job_id, submitted)"
        "  WHERE until <> " JOB_UNTIL("?1")
        " UNION ALL SELECT account, " JOB_BEGAN ", 0"
        "  FROM job LEFT JOIN running USING (cluster, job_id, submitted)"
        "  WHERE (ended = 0 OR ended >= ?2) AND started < ?2 AND ?2 > 0 AND until IS NULL"
        " UNION ALL SELECT account, " JOB_BEGAN ", 1 FROM job"
        "  WHERE (ended = 0 OR ended >= ?3) AND suspended_seconds > 0 AND ?3 > 0"
        ") GROUP BY account";
    /* clang-format on */
    json_auto_t *rows = memo ? store_query(store, sql,
                                           pack("[III]", (json_int_t)now, number_at(memo, "seen"),
                                                (json_int_t)suspended_since))
                             : NULL;

    late->lowered = NEW_OBJECT;
    EACH_ITEM (row, rows) {
        lower(late, number_at(row, "since"));
        if (number_at(row, "falls"))
            put(late->lowered, text_at(row, "account"), json_integer(number_at(row, "falls")));
    }
    return rows != NULL;
}

bool late_note(struct store *store, time_t now, const struct lateness *late)
{
    json_auto_t *memo = pack("{sI sO}", "seen", (json_int_t)now, "clusters", late->arrived);

    return store_run(store, "DELETE FROM running", NULL) &&
           store_run(store,
                     "INSERT INTO running SELECT cluster, job_id, submitted,"
                     " min(?1, " JOB_UNTIL("?1") ") FROM job WHERE ended = 0 OR ended >= ?1",
                     pack("[I]", (json_int_t)now)) &&
           store_remember(store, memo_name, memo);
}

bool late_forget_ended(struct store *store, time_t start, time_t end)
{
    return store_run(store,
                     "DELETE FROM running WHERE EXISTS (SELECT 1 FROM job"
                     " WHERE cluster = running.cluster AND job_id = running.job_id"
                     "  AND submitted = running.submitted AND ended >= ? AND ended < ?)",
                     pack("[II]", (json_int_t)start, (json_int_t)end));
}

json_t *late_clusters(struct store *store)
{
    json_auto_t *memo = store_recall(store, memo_name);
    json_t *behind = memo ? json_object() : NULL;

    EACH_PAIR (cluster, state, json_object_get(memo, "clusters")) {
        if (text_at(state, "cause"))
            put(behind, cluster, json_incref(state));
    }
    return behind;
}
