#include "base/quantity.h"
#include "books/events.h"
#include "policy/lookup.h"
#include "sync/budget/budget.h"

bool credit_parse(const char *text, int64_t *seconds)
{
    const char *digits = text + strspn(text, " ");
    bool negative = *digits == '-';
    uint64_t whole = 0;
    int64_t hundredths = 0;

    digits += negative || *digits == '+';
    size_t length = strspn(digits, "0123456789,_");
    const char *count = textf("%.*s", (int)length, digits);
    const char *rest = digits + length;
    size_t places = *rest == '.' ? strspn(++rest, "0123456789") : 0;
    for (size_t i = 0; i < 2; i++)
        hundredths = hundredths * 10 + (i < places ? rest[i] - '0' : 0);
    rest += places + strspn(rest + places, " ");
    if (places > 2 || (*rest && strcasecmp(rest, "SU") != 0) ||
        tenancy_parse_count(count, &whole) || whole > TENANCY_MAX_SU || (!whole && !hundredths))
        return fail("'%s' is not a number of service units from 0.01 to %lld; write it like 500 or "
                    "12.25",
                    tenancy_say_text(text).text, (long long)TENANCY_MAX_SU);
    *seconds =
        ((int64_t)whole * 100 + hundredths) * (TENANCY_SU_SECONDS / 100) * (negative ? -1 : 1);
    return true;
}

/* The terms in the books of the project that this account belongs to. */
static bool find_terms(struct session *session, const struct tenancy_account *account,
                       struct terms *terms)
{
    const struct tenancy_allocation *allocation = account->allocation;

    if (!tenancy_account_metered(account))
        return fail("%s has no balance: only a coop or a grant has", account->name);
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

bool credit_record(struct session *session, const char *name, int64_t seconds,
                   struct accepted *accepted)
{
    const struct tenancy_account *account = account_named(session->policy, lower_case(name));
    struct terms terms;
    time_t now = time(NULL);

    if (!account)
        return fail("the policy has no project '%s'", tenancy_say_text(name).text);
    if (!find_terms(session, account, &terms))
        return false;
    struct period period = terms_period(&terms, now);
    struct tenancy_words last = terms_day(&terms, period.end - 1);
    if (now >= period.end)
        return fail("the grant of %s has expired: its last day was %s; extend it with 'lasts'",
                    account->name, last.text);

    struct event_subject subject = {session->cluster, account->tenant->account.name, account->name,
                                    NULL};
    json_auto_t *event = event_new(
        "allocation.credit", subject,
        say("credit %s with %s, good until %s", account->name, tenancy_say_su(seconds).text,
            last.text),
        pack("{sf ss}", "su", (double)seconds / TENANCY_SU_SECONDS, "last_day", last.text));
    append(accepted->events, json_incref(event));
    bool good = store_begin(session->store) &&
                store_run(session->store, "INSERT INTO credit VALUES (NULL, ?, ?, ?)",
                          pack("[sII]", account->name,
                               (json_int_t)(now < period.start ? period.start : now),
                               (json_int_t)seconds)) &&
                event_record(session->store, session->origin, event, true) &&
                accepted_add(session->store, accepted);
    return store_end(session->store, good);
}
