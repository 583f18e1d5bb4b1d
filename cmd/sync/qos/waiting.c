/* Jobs that were admitted before their quota was set, or before their QOS was changed. */
#include "policy/lookup.h"
#include "session/hold.h"
#include "sync/qos/clash.h"
#include "sync/qos/qos.h"

struct inquiry {
    struct view view;
    struct users users;
};

static const char *partition_qos(const struct view *view, struct span name)
{
    EACH (partition, &view->partitions)
        if (span_is(name, partition->name))
            return partition->qos;
    return NULL;
}

static bool meets_a_limit(struct clash *clash, const struct tenancy_account *account,
                          const struct tenancy_user *user)
{
    const struct tenancy_policy *policy = clash->view->policy;
    const struct tenancy_tenant *tenant = account->tenant;
    const struct tenancy_member *member = tenancy_member_find(policy, tenant, user);
    struct tenancy_layers layers = layers_of(policy, tenant, member);

    EACH_AMOUNT (amount, &layers, LIMIT_PER_USER)
        if (clash_with_per_user(clash, tenant, amount))
            return true;
    return clash_with_account(clash, account);
}

/* Someone who cannot be looked up has the limits of a guest. */
static const char *why_held(const struct job_record *job, void *context)
{
    struct inquiry *inquiry = context;
    const struct tenancy_account *account = account_named(inquiry->view.policy, job->account);
    const struct tenancy_user *user =
        account && inquiry->view.has_loose_qos ? &user_of_job(&inquiry->users, job)->user : NULL;
    struct span qos, partition;
    struct clash clash;

    if (!user || tenancy_user_listed(user, &inquiry->view.policy->exempt))
        return NULL;
    for (const char *all_qos = job->qos; list_take(&all_qos, &qos);)
        for (const char *partitions = job->partition; list_take(&partitions, &partition);)
            if (clash_start(&clash, &inquiry->view, span_text(qos),
                            partition_qos(&inquiry->view, partition), job->tres ? job->tres : "") &&
                meets_a_limit(&clash, account, user))
                return textf("QOS %s sets %s, which would let it pass %s", clash.qos, clash.setting,
                             clash.limit);
    return NULL;
}

/* No job may be released for lack of an answer. */
bool qos_hold_waiting(struct session *session, json_t *changes)
{
    SCRATCH_SCOPE;
    struct inquiry inquiry = {.users.policy = session->policy};

    if (!session->policy)
        return true;
    if (!session->policy->warn_only && site_conf.has_slurmdbd &&
        !view_load(&inquiry.view, session->policy))
        return fail("cannot hold or release waiting jobs: %s", failure());
    return holds_update(session, &(struct hold_cause){"qos", why_held, &inquiry}, changes);
}
