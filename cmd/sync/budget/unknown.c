#include "sync/budget/budget.h"

#include "books/backup.h"
#include "meter/meter.h"

enum {
    /* A project that has not run on a cluster for so long is taken to have left it. */
    RECENT_SECONDS = 31 * 24 * 60 * 60,
};

static void hold(const json_t *last, struct tenancy_balance *balance)
{
    int64_t since = balance->used - number_at(last, "used");
    int64_t most = number_at(last, "left") - (since > 0 ? since : 0);

    if (balance->left > most)
        balance->left = most > 0 ? most : 0;
}

/* {ACCOUNT: CLUSTER}, for those that have run where records may be missing. Our own controller has
 * handed over all of its own, or there would be no balances to work out. */
static json_t *run_where_behind(struct session *session)
{
    json_auto_t *behind = late_clusters(session->store);
    json_auto_t *accounts = json_object();

    if (!behind)
        return NULL;
    json_object_del(behind, session->cluster);
    EACH_PAIR (cluster, state, behind) {
        json_auto_t *rows = store_query(
            session->store,
            "SELECT DISTINCT account FROM job WHERE cluster = ?1 AND (ended = 0 OR ended > ?2)",
            pack("[sI]", cluster, number_at(state, "until") - RECENT_SECONDS));
        if (!rows)
            return NULL;
        EACH_ITEM (row, rows) {
            put(accounts, text_at(row, "account"), json_string(cluster));
        }
    }
    return json_incref(accounts);
}

bool budgets_hold_unknown(struct session *session, budget_list *budgets, const json_t *published)
{
    json_auto_t *doubt = store_recall(session->store, DOUBT_MEMO);
    json_auto_t *behind = doubt ? run_where_behind(session) : NULL;
    bool all = json_object_size(doubt) > 0;

    if (!all && !json_object_size(behind))
        return behind != NULL;
    const json_t *accounts = json_object_get(published, "accounts");
    if (all)
        add_note("the books were put back, so " DOUBT_CONSEQUENCE);
    EACH (budget, budgets) {
        const char *cluster = text_at(behind, budget->account);
        int64_t known = budget->whole.left;
        if (!cluster && budget->high_account)
            cluster = text_at(behind, budget->high_account);
        if (!all && !cluster)
            continue;
        const json_t *last = json_object_get(accounts, budget->account);
        hold(last, &budget->whole);
        EACH (share, &budget->shares)
            hold(json_object_get(json_object_get(last, "members"), share->user), &share->balance);
        if (budget->high_account)
            hold(json_object_get(accounts, budget->high_account), &budget->high);
        if (budget->high.left > budget->whole.left)
            budget->high.left = budget->whole.left;
        if (!all && budget->whole.left < known)
            add_note("the balance of %s does not rise while jobs of cluster %s may be missing",
                     budget->account, cluster);
    }
    return behind != NULL;
}
