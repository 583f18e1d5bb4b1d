/* The events in an allocation's life. They tell of the balance, and never decide it. */
#include "books/events.h"
#include "policy/lookup.h"
#include "sync/budget/budget.h"
#include "util/calendar.h"

enum {
    LOW_PARTS = 10, /* a balance is low with less than a tenth left */
    EXPIRY_NOTICE_SECONDS = 30 * 24 * 60 * 60,
};

struct crier {
    struct session *session;
    const struct budget *budget;
    json_t *changes;
    json_t *told; /* the names of this project's notices so far */
    bool good;
};

static json_t *admins_of(const struct tenancy_policy *policy, const char *name)
{
    const struct tenancy_account *account = policy ? account_named(policy, name) : NULL;
    json_t *admins = json_array();

    for (size_t i = 0; account && i < account->tenant->member_count; i++) {
        const struct tenancy_member *member = &account->tenant->members[i];
        if (!member->is_group && is_administrator(member))
            append(admins, pack("{so so}", "user", render_text(member->name), "email",
                                render_text(member->email)));
    }
    return admins;
}

/* Once for each event and `occasion`.  */
static void cry(struct crier *crier, const char *name, const char *occasion, struct period period,
                const char *summary)
{
    const struct budget *budget = crier->budget;
    struct session *session = crier->session;
    const char *key = textf("%s %s", name, occasion);

    if (!crier->good || json_object_get(crier->told, key))
        return;
    json_t *details =
        pack("{ss sI ss ss so}", "type", tenancy_allocation_kinds[budget->terms.kind], "su",
             budget->terms.su, "first_day", terms_day(&budget->terms, period.start).text,
             "last_day", terms_day(&budget->terms, period.end - 1).text, "admins",
             admins_of(session->policy, budget->tenant));
    if (period.start == budget->period.start) {
        put(details, "granted_su", su_json(budget->whole.granted));
        put(details, "left_su", su_json(budget->whole.left));
    }
    struct event_subject subject = {session->cluster, budget->tenant, budget->account, NULL};
    json_t *event = event_new(name, subject, render_text(summary), details);
    crier->good = event_record(session->store, session->origin, event, true) &&
                  store_run(session->store, "INSERT INTO notice VALUES (?, ?)",
                            pack("[ss]", budget->account, key));
    put(crier->told, key, json_true());
    event_show(crier->changes, event, "done");
}

/* Every month since the first, so that a late tick misses none. */
static void cry_months(struct crier *crier, time_t now)
{
    const struct budget *budget = crier->budget;
    const struct terms *terms = &budget->terms;
    int64_t amount = terms->su * TENANCY_SU_SECONDS;
    time_t month = 0;

    for (int ahead = 0; (month = terms_month(terms, ahead)) <= now && month >= 0; ahead++) {
        struct period quarter = terms_period(terms, month);
        struct tenancy_words first = terms_day(terms, quarter.start), day = terms_day(terms, month);

        cry(crier, "allocation.renew", first.text, quarter,
            textf("coop %s has %s for the quarter from %s", budget->account,
                  tenancy_say_su(amount).text, first.text));
        cry(crier, "allocation.release", day.text, quarter,
            textf("coop %s may use %s of them at high priority from %s", budget->account,
                  tenancy_say_su(budget_released(budget, quarter)).text, day.text));
    }
}

static void cry_grant(struct crier *crier, time_t now)
{
    const struct budget *budget = crier->budget;
    struct period period = budget->period;
    struct tenancy_words last = terms_day(&budget->terms, period.end - 1);

    if (now >= period.start)
        cry(crier, "allocation.start", day_say(budget->terms.starts).text, period,
            textf("grant %s has %s until %s", budget->account,
                  tenancy_say_su(budget->whole.granted).text, last.text));
    if (now >= period.end)
        cry(crier, "allocation.expire", last.text, period,
            textf("grant %s has expired: its last day was %s", budget->account, last.text));
    else if (now >= period.start && now >= period.end - EXPIRY_NOTICE_SECONDS)
        cry(crier, "allocation.expiring", last.text, period,
            textf("grant %s expires after %s, and has %s left", budget->account, last.text,
                  tenancy_say_su(budget->whole.left).text));
}

/* Again after each top-up. */
static void cry_balance(struct crier *crier)
{
    const struct budget *budget = crier->budget;
    const struct tenancy_balance *balance = &budget->whole;

    if (balance->state != TENANCY_ACTIVE || balance->granted <= 0 ||
        balance->left >= balance->granted / LOW_PARTS)
        return;
    cry(crier, balance->left ? "allocation.low" : "allocation.spent",
        textf("%s %lld", terms_day(&budget->terms, budget->period.start).text,
              (long long)balance->granted),
        budget->period,
        textf("project %s has %s left of %s", budget->account, tenancy_say_su(balance->left).text,
              tenancy_say_su(balance->granted).text));
}

bool notices_record(struct session *session, const struct budget *budget, time_t now,
                    json_t *changes)
{
    json_auto_t *rows = store_query(session->store, "SELECT name FROM notice WHERE account = ?",
                                    pack("[s]", budget->account));
    json_auto_t *told = json_object();
    struct crier crier = {session, budget, changes, told, rows != NULL};

    EACH_ITEM (row, rows) {
        put(told, text_at(row, "name"), json_true());
    }
    if (terms_renewal(&budget->terms))
        cry_months(&crier, now);
    else
        cry_grant(&crier, now);
    cry_balance(&crier);
    return crier.good;
}
