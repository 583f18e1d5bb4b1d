/* The QOS of each share, whose limits on our licences are the guarantees. */
#include "sync/plan/plan.h"

#include "policy/lookup.h"
#include "sync/pool/pool.h"

static json_t *want(struct plan *plan, const char *share)
{
    struct step *step = plan_step(plan, QOS_CLUSTER, share_qos(share), NULL, NULL);

    step_begin_record(step, FOR_QOS, NULL);
    return step->record.settings;
}

/* slurmctld does not start before a partition's QOS is there, and slurmdbd takes no limit on a
 * licence before slurmctld has started with it. So the limits come with a second apply. */
static void want_share(struct plan *plan, const struct layout *layout, const char *share)
{
    const struct tenancy_tenant *holder = tenant_named(layout->policy, share);
    json_t *settings = want(plan, share);

    for (size_t i = 0; i < layout->lending->resource_count; i++) {
        const char *tres = textf("license/%s", layout->lending->resources[i].license);
        uint64_t amount =
            holder && !holder->guarantee
                ? 0
                : tenancy_share_amount(layout->lending, &layout->facts->pool, holder, i);
        if (json_object_get(plan->session->tree->tres_ids, tres))
            put(settings, textf("GrpTRES:%s", tres), say("%" PRIu64, amount));
    }
}

bool plan_shares(struct plan *plan)
{
    const struct session *session = plan->session;
    struct layout layout;

    if (plan->scope.users || !tenancy_lending_on(session->policy, session->cluster))
        return true;
    /* A change of one limit does not wait for the site to be mended. */
    if (!layout_read(&layout, session->policy) ||
        (!plan->scope.narrow && !layout_check(&layout, session->tree)))
        return false;
    EACH (share, &layout.shares)
        want_share(plan, &layout, *share);
    json_t *borrowers = want(plan, TENANCY_BORROW);
    if (layout.lending->protected_seconds.value)
        put(borrowers, "PreemptExemptTime",
            say("%" PRIu64, layout.lending->protected_seconds.value));
    return true;
}
