/* Jobs that were admitted before their quota was set, or before their QOS was changed. */
#include "client/settings.h"
#include "model/member.h"
#include "names/directory.h"
#include "session/hold.h"
#include "sync/qos/clash.h"
#include "sync/qos/qos.h"

static const char *partition_qos(const struct view *view, struct span name)
{
    for (uint32_t i = 0; i < view->partitions->record_count; i++)
        if (span_is(name, view->partitions->partition_array[i].name))
            return view->partitions->partition_array[i].qos_char;
    return NULL;
}

static bool meets_a_limit(struct clash *clash, const struct tenancy_account *account,
                          const struct tenancy_user *user)
{
    const struct tenancy_policy *policy = clash->view->policy;
    const struct tenancy_tenant *tenant = account->tenant;
    const struct tenancy_member *member = tenancy_member_find(policy, tenant, user);
    struct tenancy_cursor cursor = {0};
    struct tenancy_layers layers;

    tenancy_layers_of_user(&layers, policy, tenant, member ? member->role : tenant->guest, member);
    for (const struct tenancy_amount *amount;
         (amount = tenancy_layers_next(&layers, LIMIT_PER_USER, &cursor));)
        if (clash_with_per_user(clash, tenant, amount))
            return true;
    return clash_with_account(clash, account);
}

/* Someone who cannot be looked up has the limits of a guest. */
static const struct tenancy_user *user_of(struct view *view, uint32_t uid)
{
    static struct tenancy_map known;
    void **slot = must(tenancy_map_insert(&known, &view->arena,
                                          must(tenancy_arena_printf(&view->arena, "%u", uid))));

    if (!*slot) {
        *slot = must(tenancy_arena_alloc(&view->arena, 1, sizeof(struct tenancy_user)));
        tenancy_user_lookup(NULL, uid, &view->policy->groups, &view->arena, *slot);
    }
    return *slot;
}

/* In the child process of holds_update(), which ends if slurmctld does not answer: no job may be
 * released for lack of an answer. */
static const char *why_held(const slurm_job_info_t *job, const void *context)
{
    static struct view view;
    static bool matters;
    const struct tenancy_policy *policy = context;
    const struct tenancy_account *account =
        job->account ? tenancy_map_find(&policy->accounts, job->account) : NULL;
    struct span qos, partition;
    struct clash clash;

    if (!account || policy->warn_only)
        return NULL;
    if (!view.policy) {
        if (!view_load(&view, policy))
            _exit(1);
        matters = view_has_loose_qos(&view);
    }
    if (!matters || tenancy_user_listed(user_of(&view, job->user_id), &policy->exempt))
        return NULL;

    json_auto_t *asks = tres_parse(job->tres_req_str);
    for (const char *all_qos = job->qos; list_take(&all_qos, &qos);)
        for (const char *partitions = job->partition; list_take(&partitions, &partition);)
            if (clash_start(&clash, &view,
                            must(tenancy_arena_copy(&view.arena, qos.text, qos.length)),
                            partition_qos(&view, partition), asks) &&
                meets_a_limit(&clash, account, user_of(&view, job->user_id)))
                return must(tenancy_arena_printf(&view.arena,
                                                 "QOS %s sets %s, which would let it pass %s",
                                                 clash.qos, clash.setting, clash.limit));
    return NULL;
}

bool qos_hold_waiting(struct session *session, json_t *changes)
{
    return !session->policy ||
           holds_update(session, &(struct hold_cause){"qos", why_held, session->policy}, changes);
}
