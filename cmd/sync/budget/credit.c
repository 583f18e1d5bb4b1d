#include "books/events.h"
#include "meter/category.h"
#include "policy/lookup.h"
#include "sync/budget/budget.h"

bool credit_parse(const char *text, struct credit *credit)
{
    const char *rest = take_hundredths(text, &credit->seconds);

    credit->unit = NULL;
    EACH_OF (unit, tenancy_units, rest ? TENANCY_UNITS : 0)
        if (strcasecmp(swapped(swapped(rest, '-', '_'), ' ', '_'), unit->key) == 0)
            credit->unit = unit->key;
    credit->seconds *= TENANCY_SU_SECONDS / 100;
    return (rest && (!*rest || credit->unit)) ||
           fail("'%s' is not a number of service units or GPU hours from 0.01 to %lld; write it "
                "like 500 or 12.25",
                tenancy_say_text(text).text, (long long)TENANCY_MAX_SU);
}

/* The terms in the books of the project that this account belongs to. */
static bool find_terms(struct session *session, const struct tenancy_account *account,
                       struct terms *terms)
{
    const struct tenancy_allocation *allocation = account->allocation;

    if (!tenancy_account_metered(account))
        return fail("%s has no balance: only a coop or a grant has", account->name);
    if (account->retired)
        return fail("project %s is retired", account->name);
    if (!tenancy_account_on_cluster(session->policy, account, session->cluster))
        return fail("the books of %s are not kept here: run this on the controller of %s%s",
                    account->name, allocation->cluster ? "cluster " : "its cluster",
                    allocation->cluster ? allocation->cluster : "");
    const char *key = association_key(session->cluster, allocation->project->name, NULL, NULL);
    *terms = terms_read(record_find(&session->applied, key).terms);
    return terms->kind == allocation->kind ||
           fail("the allocation of %s is not applied yet: run 'stenant apply' first",
                account->name);
}

static bool has_share(const struct session *session, const struct tenancy_account *account,
                      const struct terms *terms, const char *user)
{
    if (!terms->has_shares)
        return fail("%s has no per_member, so its members have no shares", account->name);
    EACH (record, &session->applied)
        if (record->user && same_text(record->account, account->name) &&
            strcasecmp(record->user, user) == 0)
            return true;
    return fail("%s is no member of project %s", tenancy_say_text(user).text, account->name);
}

bool credit_record(struct session *session, const char *name, struct credit credit,
                   struct accepted *accepted)
{
    const struct tenancy_account *account = account_named(session->policy, lower_case(name));
    struct terms terms = {0};
    time_t now = time(NULL);

    if (!account)
        return fail("the policy has no project '%s'", tenancy_say_text(name).text);
    if (!find_terms(session, account, &terms) ||
        (credit.user && !has_share(session, account, &terms, credit.user)))
        return false;
    enum tenancy_unit unit = credit.user ? terms.member_unit : terms.unit;
    if (credit.unit && tenancy_unit_named(credit.unit) != unit)
        return fail("that budget is counted in %s", tenancy_units[unit].word);
    struct period period = terms_period(&terms, now);
    struct tenancy_words last = terms_day(&terms, period.end - 1);
    if (now >= period.end)
        return fail("the grant of %s has expired: its last day was %s; extend it with 'lasts'",
                    account->name, last.text);

    struct event_subject subject = {session->cluster, account->tenant->account.name, account->name,
                                    credit.user};
    json_auto_t *event =
        event_new("allocation.credit", subject,
                  say("credit %s%s with %s, good until %s",
                      credit.user ? textf("the share of %s in ", credit.user) : "", account->name,
                      tenancy_say_hours(credit.seconds, unit).text, last.text),
                  pack("{sf ss}", tenancy_units[unit].key,
                       (double)credit.seconds / TENANCY_SU_SECONDS, "last_day", last.text));
    append(accepted->events, json_incref(event));
    bool good = store_begin(session->store) &&
                store_run(session->store, "INSERT INTO credit VALUES (NULL, ?, ?, ?, ?, lower(?))",
                          pack("[sIIso]", account->name,
                               (json_int_t)(now < period.start ? period.start : now),
                               (json_int_t)credit.seconds, tenancy_units[unit].key,
                               render_text(text_or(credit.user, "")))) &&
                event_record(session->store, session->origin, event, true) &&
                accepted_add(session->store, accepted);
    return store_end(session->store, good);
}
