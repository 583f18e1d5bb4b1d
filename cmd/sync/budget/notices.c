/* The events in an allocation's life. They tell of the balance, and never decide it. */
#include "books/events.h"
#include "model/allocation.h"
#include "sync/budget/budget.h"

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
    const struct tenancy_account *account =
        policy ? tenancy_map_find(&policy->accounts, name) : NULL;
    json_t *admins = json_array();

    for (size_t i = 0; account && i < account->tenant->member_count; i++) {
        const struct tenancy_member *member = &account->tenant->members[i];
        if (!member->is_group && same_text(member->role->name, "admin"))
            append(admins, pack("{so so}", "user", render_text(member->name), "email",
                                render_text(member->email)));
    }
    return admins;
}

static double in_su(int64_t seconds)
{
    int64_t hundredths = seconds / (TENANCY_SU_SECONDS / 100);
    return (double)hundredths / 100;
}

/* Once for each event and `occasion`. Takes over the occasion and the summary. */
static void cry(struct crier *crier, const char *name, json_t *occasion, struct period period,
                json_t *summary)
{
    const struct budget *budget = crier->budget;
    struct session *session = crier->session;
    json_auto_t *key = say("%s %s", name, json_string_value(occasion));

    json_decref(occasion);
    if (!crier->good || json_object_get(crier->told, json_string_value(key))) {
        json_decref(summary);
        return;
    }
    json_t *details = pack("{ss sI ss ss so}", "type", text_at(budget->terms, "type"), "su",
                           number_at(budget->terms, "su"), "first_day",
                           terms_day(budget->terms, period.start).text, "last_day",
                           terms_day(budget->terms, period.end - 1).text, "admins",
                           admins_of(session->policy, budget->tenant));
    if (period.start == budget->period.start) {
        put(details, "granted_su", json_real(in_su(budget->whole.granted)));
        put(details, "left_su", json_real(in_su(budget->whole.left)));
    }
    struct event_subject subject = {session->cluster, budget->tenant, budget->account, NULL};
    json_t *event = append(crier->changes, event_new(name, subject, summary, details));
    crier->good = event_record(session->store, session->origin, event, true) &&
                  store_run(session->store, "INSERT INTO notice VALUES (?, ?)",
                            pack("[sO]", budget->account, key));
    put(crier->told, json_string_value(key), json_true());
    put(event, "status", json_string("done"));
}

/* Every month since the first, so that a late tick misses none. */
static void cry_months(struct crier *crier, time_t now)
{
    const struct budget *budget = crier->budget;
    const json_t *terms = budget->terms;
    int64_t amount = number_at(terms, "su") * TENANCY_SU_SECONDS;
    time_t month = 0;

    for (int ahead = 0; (month = terms_month(terms, ahead)) <= now && month >= 0; ahead++) {
        struct period quarter = terms_period(terms, month);
        struct tenancy_words first = terms_day(terms, quarter.start), day = terms_day(terms, month);

        cry(crier, "allocation.renew", json_string(first.text), quarter,
            say("coop %s has %s for the quarter from %s", budget->account,
                tenancy_say_su(amount).text, first.text));
        cry(crier, "allocation.release", json_string(day.text), quarter,
            say("coop %s may use %s of them at high priority from %s", budget->account,
                tenancy_say_su(amount / 3 * quarter.month).text, day.text));
    }
}

static void cry_grant(struct crier *crier, time_t now)
{
    const struct budget *budget = crier->budget;
    struct period period = budget->period;
    struct tenancy_words last = terms_day(budget->terms, period.end - 1);

    if (now >= period.start)
        cry(crier, "allocation.start", json_string(text_at(budget->terms, "starts")), period,
            say("grant %s has %s until %s", budget->account,
                tenancy_say_su(budget->whole.granted).text, last.text));
    if (now >= period.end)
        cry(crier, "allocation.expire", json_string(last.text), period,
            say("grant %s has expired: its last day was %s", budget->account, last.text));
    else if (now >= period.start && now >= period.end - EXPIRY_NOTICE_SECONDS)
        cry(crier, "allocation.expiring", json_string(last.text), period,
            say("grant %s expires after %s, and has %s left", budget->account, last.text,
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
        say("%s %lld", terms_day(budget->terms, budget->period.start).text,
            (long long)balance->granted),
        budget->period,
        say("project %s has %s left of %s", budget->account, tenancy_say_su(balance->left).text,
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
    if (budget->high_account)
        cry_months(&crier, now);
    else
        cry_grant(&crier, now);
    cry_balance(&crier);
    return crier.good;
}
