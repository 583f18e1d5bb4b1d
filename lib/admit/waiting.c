#include "admit/waiting.h"

#include "admit/closed.h"
#include "admit/trial.h"
#include "base/list.h"
#include "base/text.h"
#include "model/hosts.h"

/* A new owner counts once that is applied: until then, `plan` shows whom it would strand. */
static const char *owned_by_now(struct admission *admission, const struct tenancy_waiting *waiting)
{
    struct tenancy_arena *arena = &admission->verdict->arena;

    return hosts_without(arena, closed_owned(admission),
                         hosts_without(arena, waiting->unapplied, waiting->kept_off));
}

static const char *closed_by_policy(struct admission *admission,
                                    const struct tenancy_waiting *waiting,
                                    const struct tenancy_asks *asks)
{
    struct tenancy_arena *arena = &admission->verdict->arena;

    if (admission->verdict->exempt || admission->verdict->warn_only || !admission->policy->nodes)
        return NULL;
    return list_join(arena, asked_share(asks) ? closed_unshared(admission) : NULL,
                     owned_by_now(admission, waiting));
}

static struct tenancy_placement place(struct admission *admission,
                                      const struct tenancy_waiting *waiting,
                                      const struct tenancy_asks *asks)
{
    struct tenancy_verdict *verdict = admission->verdict;
    struct tenancy_arena *arena = &verdict->arena;
    const char *excluded = waiting->job->exclude;
    const char *own = hosts_without(arena, excluded, waiting->kept_off);
    bool any = false;

    const char *off = waiting->tags ? closed_untagged(admission, waiting->tags, &any) : NULL;
    off = list_join(arena, off, closed_by_policy(admission, waiting, asks));
    off = list_join(arena, off, waiting->has_volumes ? closed_bare(admission) : NULL);
    admission->job->exclude = list_join(arena, own, off);
    /* Without the user's limits, there is no telling which nodes may be opened again. */
    if (!waiting->user_is_known)
        off = tenancy_hosts_existing(arena, list_join(arena, waiting->kept_off, off),
                                     admission->facts);
    else if (!verdict->exempt && !verdict->warn_only)
        off = list_join(arena, off, narrow_waiting(admission, asks));

    struct foothold foothold =
        find_foothold(admission, asks, list_join(arena, own, off), !waiting->stays_home);
    if (waiting->stays_home && foothold.others)
        off = list_join(arena, off, foothold.others);
    /* Slurm does not let a job exclude a node that it requires. */
    verdict->kept_off = hosts_without(arena, off, list_join(arena, own, waiting->job->nodelist));
    bool changed = !same_text(verdict->kept_off, waiting->kept_off) ||
                   hosts_without(arena, verdict->kept_off, excluded);
    return (struct tenancy_placement){changed, own, foothold.owner, foothold.spans};
}

struct tenancy_placement tenancy_place_waiting(const struct tenancy_policy *policy,
                                               const struct tenancy_facts *facts,
                                               const struct tenancy_waiting *waiting,
                                               struct tenancy_verdict *verdict)
{
    struct admission admission;
    struct tenancy_asks asks;

    admission_init(&admission, policy, facts, waiting->job, verdict);
    admission.updating = true;
    identity_settle(&admission);
    access_find_venues(&admission, false);
    if (demand_asks(&asks, admission.job, &verdict->arena))
        asks = (struct tenancy_asks){0};
    struct tenancy_placement placement = place(&admission, waiting, &asks);
    return verdict->arena.failed ? (struct tenancy_placement){0} : placement;
}
