#include "policy/lookup.h"
#include "session/hold.h"
#include "sync/sync.h"

#include <pwd.h>

/* {"any": true} while jobs may be held, so that other sites are spared listing their jobs. */
static const char memo_name[] = "former members";

static bool admits(const struct tenancy_policy *policy, const char *name,
                   const struct tenancy_user *user)
{
    const struct tenancy_account *account = account_named(policy, name);

    return account && user && tenancy_member_find(policy, account->tenant, user) &&
           tenancy_account_open_to(account, user);
}

bool is_member_now(const struct tenancy_policy *policy, const char *account, const char *name)
{
    struct tenancy_user user = {0};
    return policy && user_look_up(policy, name, 0, &user) == TENANCY_FOUND &&
           admits(policy, account, &user);
}

static bool is_local_member(const struct session *session, const struct record *record)
{
    return record->kind == FOR_MEMBER && same_text(record->cluster, session->cluster);
}

/* See shut_out(). A member whose `queued_jobs` is 0 has MaxSubmitJobs instead. */
static bool record_is_closed(const struct record *record)
{
    return same_text(text_at(record->settings, "GrpSubmitJobs"), "0");
}

static void add(json_t *former, const struct record *record)
{
    put(object_in(former, record->account), lower_case(record->user),
        say("%s may no longer use account %s of tenant %s", record->user, record->account,
            record->tenant));
}

/* A group of which no member is known may well have them. */
static bool is_in_doubt(const struct people *people, const struct tenancy_account *account)
{
    const struct tenancy_tenant *tenant = account->tenant;
    bool doubt = false;

    EACH_OF (member, tenant->members, tenant->member_count)
        doubt |= member->is_group && json_object_get(people->unknown, member->name);
    return doubt;
}

/* Those whose associations the accepted policy will close. */
static bool add_leaving(const struct session *session, const struct tenancy_policy *accepted,
                        json_t *former)
{
    SCRATCH_SCOPE;
    struct tree none = {0};
    size_t notes = notes_count();
    struct session asking = {.store = session->store, .policy = accepted, .tree = &none};
    struct people *people = people_resolve(&asking, &(struct plan_scope){0});
    struct tenancy_map by_name = {0};

    notes_keep(notes);
    if (!people)
        return false;
    EACH (person, people)
        *slot_in(&by_name, person->slurm_name) = &person->user;
    EACH (record, &session->applied) {
        const char *name = record->account, *user = record->user;
        const struct tenancy_account *account =
            is_local_member(session, record) ? account_named(accepted, name) : NULL;
        if (account && !admits(accepted, name, tenancy_map_find(&by_name, lower_case(user))) &&
            !is_in_doubt(people, account) && !is_member_now(session->policy, name, user))
            add(former, record);
    }
    return true;
}

static const char *why_held(const struct job_record *job, void *former)
{
    const json_t *users = job->account ? json_object_get(former, job->account) : NULL;
    const struct passwd *owner = users ? getpwuid(job->uid) : NULL;
    const char *name = owner ? owner->pw_name : job->user;

    return users && name ? text_at(users, lower_case(name)) : NULL;
}

bool former_hold_jobs(struct session *session, const struct tenancy_policy *accepted,
                      json_t *changes)
{
    json_auto_t *former = json_object(); /* {ACCOUNT: {USER in lower case: why}} */
    json_auto_t *memo = store_recall(session->store, memo_name);

    EACH (record, &session->applied) {
        if (is_local_member(session, record) && record_is_closed(record))
            add(former, record);
    }
    if (!memo || (accepted && !accepted->warn_only && !add_leaving(session, accepted, former)))
        return false;
    bool any = json_object_size(former), before = flag_at(memo, "any");
    if (!any && !before)
        return true;
    put(memo, "any", json_boolean(any));
    return (before || store_remember(session->store, memo_name, memo)) &&
           holds_update(session, &(struct hold_cause){"member", why_held, former}, changes) &&
           (any || store_remember(session->store, memo_name, memo));
}
