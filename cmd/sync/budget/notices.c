/* The events in an allocation's life. They tell of the balance, and never decide it. */
#include "books/events.h"
#include "policy/lookup.h"
#include "sync/budget/budget.h"
#include "util/calendar.h"

enum {
    EXPIRY_NOTICE_SECONDS = 30 * 24 * 60 * 60,
};

struct crier {
    struct session *session;
    const struct budget *budget;
    json_t *changes;
    json_t *told; /* the names of this project's notices so far */
    bool good;
    const struct share_of_budget *share; /* whose the next notices are; NULL: the project's */
};

static struct tenancy_words say_amount(const struct crier *crier, int64_t seconds)
{
    return tenancy_say_hours(seconds,
                             crier->share ? crier->share->balance.unit : crier->budget->terms.unit);
}

static const char *email_of(const struct tenancy_tenant *tenant, const char *user)
{
    EACH_OF (member, tenant ? tenant->members : NULL, tenant->member_count)
        if (!member->is_group && strcasecmp(member->name, user) == 0)
            return member->email;
    return NULL;
}

/* Once for each event and `occasion`.  */
static void cry(struct crier *crier, const char *name, const char *occasion, struct period period,
                const char *summary)
{
    const struct budget *budget = crier->budget;
    struct session *session = crier->session;
    const struct share_of_budget *share = crier->share;
    const struct tenancy_balance *balance = share ? &share->balance : &budget->whole;
    const struct tenancy_tenant *tenant = tenant_named(session->policy, budget->tenant);
    const char *key =
        textf("%s %s", name, share ? textf("%s %s", occasion, share->user) : occasion);

    if (!crier->good || json_object_get(crier->told, key))
        return;
    json_t *details =
        pack("{ss sI ss ss so}", "type", tenancy_allocation_kinds[budget->terms.kind],
             tenancy_units[balance->unit].key,
             (json_int_t)(share ? budget->terms.member_hours : budget->terms.hours), "first_day",
             terms_day(&budget->terms, period.start).text, "last_day",
             terms_day(&budget->terms, period.end - 1).text, "admins", administrators_of(tenant));
    if (share)
        put(details, "email", render_text(email_of(tenant, share->user)));
    if (period.start == budget->period.start) {
        put(details, key_in("granted", balance->unit), hours_json(balance->granted));
        put(details, key_in("left", balance->unit), hours_json(balance->left));
        put(details, "granted", say("%s", say_amount(crier, balance->granted).text));
        put(details, "left", say("%s", say_amount(crier, balance->left).text));
        put(details, "whose", say(share ? "your share of %s" : "project %s", budget->account));
        put(details, "runs_out", render_text(balance->runs_out));
    }
    struct event_subject subject = {session->cluster, budget->tenant, budget->account,
                                    share ? share->user : NULL};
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
    int64_t amount = terms->hours * TENANCY_SU_SECONDS;
    time_t month = 0;

    for (int ahead = 0; (month = terms_month(terms, ahead)) <= now && month >= 0; ahead++) {
        struct period quarter = terms_period(terms, month);
        struct tenancy_words first = terms_day(terms, quarter.start), day = terms_day(terms, month);

        cry(crier, "allocation.renew", first.text, quarter,
            textf("coop %s has %s for the quarter from %s", budget->account,
                  say_amount(crier, amount).text, first.text));
        cry(crier, "allocation.release", day.text, quarter,
            textf("coop %s may use %s of them at high priority from %s", budget->account,
                  say_amount(crier, budget_released(budget, quarter)).text, day.text));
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
                  say_amount(crier, budget->whole.granted).text, last.text));
    if (now >= period.end)
        cry(crier, "allocation.expire", last.text, period,
            textf("grant %s has expired: its last day was %s", budget->account, last.text));
    else if (now >= period.start && now >= period.end - EXPIRY_NOTICE_SECONDS)
        cry(crier, "allocation.expiring", last.text, period,
            textf("grant %s expires after %s, and has %s left", budget->account, last.text,
                  say_amount(crier, budget->whole.left).text));
}

/* For the highest threshold that is reached, and again after each top-up. */
static void cry_balance(struct crier *crier, const struct tenancy_balance *balance)
{
    const struct budget *budget = crier->budget;
    const struct tenancy_account *account = account_named(crier->session->policy, budget->account);
    int reached = account && account->allocation
                      ? threshold_reached(&account->allocation->warn_at, balance)
                      : 0;
    const char *occasion =
        textf("%s %" PRId64, terms_day(&budget->terms, budget->period.start).text,
              balance->granted - balance->carried);

    if (balance->state != TENANCY_ACTIVE || balance->granted <= 0 || (balance->left && !reached))
        return;
    cry(crier, balance->left ? "allocation.low" : "allocation.spent",
        balance->left ? textf("%s %d", occasion, reached) : occasion, budget->period,
        textf("%sproject %s has %s left of %s%s",
              crier->share ? textf("the share of %s in ", crier->share->user) : "", budget->account,
              say_amount(crier, balance->left).text, say_amount(crier, balance->granted).text,
              balance->left ? textf(": %g%% is used", reached / 100.0) : ""));
}

bool notices_record(struct session *session, const struct budget *budget, time_t now,
                    json_t *changes)
{
    json_auto_t *rows = store_query(session->store, "SELECT name FROM notice WHERE account = ?",
                                    pack("[s]", budget->account));
    json_auto_t *told = json_object();
    struct crier crier = {session, budget, changes, told, rows != NULL, NULL};

    EACH_ITEM (row, rows) {
        put(told, text_at(row, "name"), json_true());
    }
    if (terms_renewal(&budget->terms))
        cry_months(&crier, now);
    else
        cry_grant(&crier, now);
    cry_balance(&crier, &budget->whole);
    EACH (share, &budget->shares) {
        crier.share = share;
        cry_balance(&crier, &share->balance);
    }
    return crier.good;
}
