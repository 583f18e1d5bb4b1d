#include "sync/budget/budget.h"
#include "sync/nodes/nodes.h"
#include "sync/qos/qos.h"
#include "sync/steward/steward.h"
#include "sync/sync.h"

#define CARRIES_ON "the next tick carries on"

static void add_trouble(struct round *round, const char *outlook)
{
    append(round->troubles, say("%s; %s", failure(), outlook));
}

/* The written files as they were accepted, under the overlay as it is now: every change of that has
 * been accepted too, and an older one must not undo it. NULL if the two do not go together. */
static const struct tenancy_policy *under_overlay(const struct session *session,
                                                  const struct tenancy_sources *written)
{
    const struct in_force *in_force = &session->in_force;

    if (!in_force->policy)
        return NULL;
    struct tenancy_sources sources =
        sources_over(written, tenancy_overlay_among(&in_force->sources));
    bool same = same_text(tenancy_sources_digest(&sources).text, in_force->policy->digest);
    return same ? in_force->policy : policy_parse(&sources, NULL);
}

/* Under the name and for the reason of whoever made the change. */
static bool carry(struct session *session, const struct accepted *accepted, json_t *changes,
                  bool *unplanned)
{
    const struct tenancy_policy *in_force = session->policy;
    json_t *origin = session->origin;

    session->policy = under_overlay(session, accepted->sources);
    if (!session->policy)
        session->policy = policy_parse(accepted->sources, NULL);
    session->origin = accepted->origin;
    put(session->origin, "time", json_integer(time(NULL)));
    bool good =
        (session->policy || fail("the policy that was accepted does not load; apply it again")) &&
        moves_make(session, accepted, changes, unplanned);
    session->origin = origin;
    session->policy = in_force;
    return good && accepted_finish(session->store, accepted);
}

/* False if the round should end, since an apply was refused and nothing has changed. */
static bool attempt(struct session *session, struct round *round, json_int_t id, bool *done)
{
    SCRATCH_SCOPE;
    bool own = id == round->own, told = own || round->occasion != FOR_CHANGE;
    json_auto_t *changes = told ? json_incref(round->changes) : json_array();
    size_t notes = notes_count();
    struct accepted recalled = {0};
    bool unplanned = false;

    *done = accepted_recall(session->store, id, &recalled) &&
            carry(session, &recalled, changes, &unplanned);
    if (!told)
        notes_keep(notes);
    if (own)
        round->own_waits = !*done;
    if (*done)
        return true;
    if (own && unplanned) {
        append(round->troubles, say("%s", failure()));
        round->own_waits = !accepted_withdraw(session->store, id);
        return false;
    }
    if (told)
        add_trouble(round, own ? "the change is recorded, and waits for the next tick"
                               : "an earlier change goes on waiting");
    accepted_delay(session->store, id, failure());
    return true;
}

/* After a failure, neither the connection nor what was read through it can be trusted. */
static bool read_anew(struct session *session, struct round *round)
{
    dbd_close(&session->dbd);
    if (session_read(session))
        return true;
    if (!json_array_size(round->troubles) && (round->own_waits || round->occasion != FOR_CHANGE))
        add_trouble(round, round->own_waits ? "the change is recorded, and waits for the next tick"
                                            : CARRIES_ON);
    accepted_delay(session->store, 0, failure());
    session_forget_tree(session);
    return false;
}

/* Sets `*lags` if something still waits afterwards. False if the round should end. */
static bool finish_accepted(struct session *session, struct round *round, bool *lags)
{
    json_auto_t *waiting = accepted_settle(session->store, &session->in_force.sources)
                               ? accepted_list(session->store)
                               : NULL;

    if (!waiting) {
        add_trouble(round, CARRIES_ON);
        return false;
    }
    if (round->occasion == FOR_CHANGE && !json_array_size(waiting))
        return false;
    /* A site without slurmdbd has only its nodes to look after. */
    if (round->occasion == FOR_TICK && !site_conf.has_slurmdbd && !json_array_size(waiting))
        return true;
    bool reached = session->tree || read_anew(session, round);
    EACH_ITEM (row, waiting) {
        json_int_t id = number_at(row, "id");
        bool done = false;
        if (reached && !attempt(session, round, id, &done))
            return false;
        reached = reached && (done || read_anew(session, round));
        *lags |= !done;
    }
    *lags |= !reached;
    return true;
}

/* By the policy as it was applied: an edit that nobody has applied reaches Slurm through no tick.
 */
static void follow_people(struct session *session, struct round *round, bool lags)
{
    const struct tenancy_policy *in_force = session->policy, *applied = NULL;
    bool follows = round->occasion == FOR_TICK && session->tree;
    struct accepted last = {0};

    if ((follows || lags) && !accepted_recall_apply(session->store, &last))
        add_trouble(round, "groups are not followed");
    else if (last.sources)
        applied = under_overlay(session, last.sources);
    if (!applied && last.sources && !in_force)
        applied = policy_parse(last.sources, NULL);
    /* The overlay may rest on a later edit, and older books have no policy. */
    session->policy = applied = applied ? applied : in_force;
    if (follows && applied &&
        !(moves_follow_groups(session, in_force, round->changes) &&
          moves_follow_qos(session, round->changes))) {
        add_trouble(round, CARRIES_ON);
        lags = true;
        read_anew(session, round);
    }
    session->policy = in_force;
    /* A closed association keeps them back by itself, and each round tries again. */
    bool has_books = session_read_books(session);
    if (!has_books || !former_hold_jobs(session, lags ? applied : NULL, round->changes) ||
        !qos_hold_waiting(session, round->changes))
        add_note("%s; " CARRIES_ON, failure());
    if (has_books && !steward_round(session, round->changes))
        add_note("%s; " CARRIES_ON, failure());
}

static void update_balances(struct session *session, struct round *round)
{
    if (budgets_update(session, round->changes) && accepted_finish_balances(session->store)) {
        round->own_waits &= round->occasion != FOR_CREDIT;
        return;
    }
    add_trouble(round, round->occasion == FOR_CREDIT
                           ? "the credit is recorded, and waits for the next tick"
                           : "balances are as they were until the next tick");
}

void reconcile(struct session *session, struct round *round)
{
    bool lags = false;

    round->own_waits = round->own != 0;
    if (!endings_follow(session, round->occasion == FOR_CHANGE ? NEW_ARRAY : round->changes))
        add_trouble(round, "what has ended is followed by the next tick");
    if (!finish_accepted(session, round, &lags))
        return;
    follow_people(session, round, lags);
    if (session->tree && (round->occasion != FOR_CHANGE || round->opens_balances))
        update_balances(session, round);
    if (round->occasion > FOR_CREDIT && !nodes_round(session, round->changes))
        add_trouble(round, CARRIES_ON " with the nodes");
}
