/* The table hour_lent has, for each share and hour, how often it was looked at, and the sums of
 * what was seen. */
#include "meter/meter.h"

#include "meter/category.h"
#include "policy/shares.h"
#include "util/calendar.h"

enum {
    HOUR_SECONDS = 60 * 60,
};

static bool add_look(struct store *store, const char *share, time_t now, const json_t *row)
{
    return store_run(store,
                     "INSERT INTO hour_lent VALUES (?, ?, ?, 1, ?, ?, ?, ?) ON CONFLICT (share, "
                     "hour, resource) DO UPDATE"
                     " SET looks = looks + 1, guaranteed = guaranteed + excluded.guaranteed, used "
                     "= used + excluded.used,"
                     " lent = lent + excluded.lent, borrowed = borrowed + excluded.borrowed",
                     pack("[sIsIIII]", share, (json_int_t)now / HOUR_SECONDS,
                          text_at(row, "resource"), number_at(row, "guaranteed"),
                          number_at(row, "used"), number_at(row, "lent"),
                          number_at(row, "borrowed")));
}

bool lent_record(struct session *session, const job_list *jobs, time_t now)
{
    const struct tenancy_policy *policy = session->policy;
    const struct tenancy_facts *facts =
        tenancy_lending_on(policy, session->cluster) ? facts_read(FACTS_SECONDS) : NULL;
    const struct shares *shares = facts ? shares_sum(policy, facts, jobs) : NULL;
    json_t *rows = NEW_ARRAY, *totals = NEW_OBJECT;
    bool good = true;

    if (!shares)
        return true;
    EACH_TENANT (tenant, policy)
        if (tenant->guarantee)
            share_describe(rows, shares, tenant);
    share_describe(rows, shares, NULL);
    EACH_ITEM (row, rows) {
        json_t *total = object_in(totals, text_at(row, "resource"));
        json_object_set(total, "resource", json_object_get(row, "resource"));
        EACH_PAIR (key, amount, row)
            if (json_is_integer(amount))
                count_up(total, key, json_integer_value(amount));
        good = good && (!text_at(row, "tenant") ||
                        add_look(session->store, text_at(row, "tenant"), now, row));
    }
    EACH_PAIR (resource, total, totals)
        good = good && add_look(session->store, LENT_IN_ALL, now, total);
    return good;
}

bool lent_forget(struct store *store, time_t now)
{
    return store_run(
        store, "DELETE FROM hour_lent WHERE hour < ?",
        pack("[I]", (json_int_t)(now - (time_t)LENT_KEPT_DAYS * DAY_SECONDS) / HOUR_SECONDS));
}
