#include "sync/steward/steward.h"

enum {
    MOST_TRIES = 200, /* in one turn */
};

#define HELD_BY_QUOTA                                                                              \
    "AssocGrpCpuLimit,AssocGrpMemLimit,AssocGrpNodeLimit,AssocGrpGRES,AssocGrpJobsLimit,"          \
    "AssocMaxJobsLimit,Licenses"

/* A job that runs, or that will once the victims so far have gone. */
struct occupant {
    struct job_record *job;
    const struct tenancy_account *account;
    bool may_go, goes;
};

struct reclaiming {
    struct steward *steward;
    LIST_OF(struct occupant) occupants;
};

/* A quota of an account, or with `user` a member's per_user in all of a tenant. */
struct bound {
    const struct tenancy_amount *limit;
    const struct tenancy_account *account;
    const struct tenancy_user *user;
};

static uint64_t held_under(const struct occupant *occupant, const struct bound *bound)
{
    const struct tenancy_account *account = occupant->account;

    if (bound->user &&
        (occupant->job->uid != bound->user->uid || account->tenant != bound->account->tenant))
        return 0;
    while (account && account != bound->account)
        account = tenancy_account_above(account);
    return account && !occupant->goes ? job_holds(occupant->job, &bound->limit->resource) : 0;
}

/* The smallest that is enough, else the largest; of equals, the one that has least to lose. */
static struct occupant *best_victim(const struct reclaiming *all, const struct bound *bound,
                                    uint64_t excess)
{
    struct occupant *best = NULL;
    uint64_t size = 0;

    EACH (occupant, &all->occupants) {
        uint64_t held = occupant->may_go ? held_under(occupant, bound) : 0;
        if (held && (!best || (held == size    ? occupant->job->started >= best->job->started
                               : size < excess ? held > size
                                               : held >= excess && held < size)))
            best = occupant, size = held;
    }
    return best;
}

/* With the job. Slurm counts a node once, however many jobs are on it. */
static bool is_over(const struct reclaiming *all, const struct job_record *job,
                    const struct bound *bound, uint64_t *excess)
{
    SCRATCH_SCOPE;
    uint64_t held = job_holds(job, &bound->limit->resource);
    struct tenancy_map nodes = {0};

    EACH (occupant, &all->occupants) {
        uint64_t own = held_under(occupant, bound);
        host_list hosts = hosts_in(
            own && bound->limit->resource.kind == TENANCY_NODES ? occupant->job->nodes : NULL);
        EACH (host, &hosts)
            map_set(&nodes, *host, occupant);
        held = amount_plus(held, hosts.count ? 0 : own);
    }
    held += nodes.count;
    *excess = held - amount_min(held, bound->limit->value);
    return *excess;
}

static bool make_room(struct reclaiming *all, const struct job_record *job, struct bound bound)
{
    LIST_OF(struct occupant *) chosen = {0};
    uint64_t excess = 0;

    /* The job may need no new node at all, which only Slurm can tell. */
    if (!job_holds(job, &bound.limit->resource) || (bound.limit->resource.kind == TENANCY_NODES &&
                                                    !same_text(job->reason, "AssocGrpNodeLimit")))
        return true;
    while (is_over(all, job, &bound, &excess)) {
        struct occupant *victim = best_victim(all, &bound, excess);
        if (!victim)
            return false;
        victim->goes = true;
        PUSH(&chosen, victim);
    }
    EACH (victim, &chosen) {
        (*victim)->goes = false;
        (*victim)->goes = is_over(all, job, &bound, &excess);
    }
    return true;
}

/* From the narrowest limit outward, since what goes for one counts for those around it. */
static bool make_all_room(struct reclaiming *all, const struct job_record *job,
                          const struct tenancy_account *own)
{
    const struct tenancy_policy *policy = all->steward->policy;
    const struct tenancy_tenant *tenant = own->tenant;
    const struct known_user *known = user_of_job(&all->steward->users, job);
    struct tenancy_layers layers =
        layers_of(policy, tenant, tenancy_member_find(policy, tenant, &known->user));
    bool has_room = known->found;

    EACH_AMOUNT (limit, &layers, LIMIT_PER_USER)
        has_room =
            has_room && make_room(all, job, (struct bound){limit, &tenant->account, &known->user});
    for (const struct tenancy_account *account = own; account;
         account = tenancy_account_above(account))
        EACH (limit, &account->quota)
            has_room = has_room && make_room(all, job, (struct bound){limit, account, NULL});
    return has_room;
}

/* Nobody goes for a job that would not start even so. */
static bool reclaim_for(struct reclaiming *all, struct shares *shares, struct job_record *job)
{
    const struct tenancy_account *account = account_named(shares->policy, job->account);
    bool has_room = account && make_all_room(all, job, account);

    EACH (occupant, &all->occupants) {
        if (!occupant->goes || !occupant->may_go)
            continue;
        occupant->may_go = !(occupant->goes = has_room);
        if (has_room)
            victim_choose(all->steward, occupant->job, job);
    }
    if (!has_room)
        return false;
    PUSH(&all->occupants, (struct occupant){job, .account = account});
    for (size_t i = 0; i < shares->lending->resource_count; i++)
        share_of(shares, share_holder_of(shares, job))[i].used += share_need(shares, job, i);
    return true;
}

static int by_priority(const void *a, const void *b)
{
    const struct job_record *first = a, *second = b;

    if (first->priority != second->priority)
        return first->priority > second->priority ? -1 : 1;
    return (first->id > second->id) - (first->id < second->id);
}

void reclaim_quotas(struct steward *steward, struct shares *shares)
{
    struct reclaiming all = {.steward = steward};
    time_t protected_since = time(NULL) - (time_t)shares->lending->protected_seconds.value;
    int tries = MOST_TRIES;

    qsort(steward->jobs.items, steward->jobs.count, sizeof(*steward->jobs.items), by_priority);
    EACH (job, &steward->jobs) {
        const struct tenancy_account *account = account_named(steward->policy, job->account);
        if (job->phase == JOB_RUNS && account && !is_victim(job))
            PUSH(&all.occupants, (struct occupant){job, account,
                                                   .may_go = job->borrows && job->is_steady &&
                                                             job->started <= protected_since});
    }
    EACH (job, &steward->jobs) {
        if (job->phase != JOB_WAITS || !job->share || !job->priority || !job->reason ||
            !list_has(HELD_BY_QUOTA, span_of(job->reason)))
            continue;
        for (uint32_t tasks = job->is_throttled ? 1 : job->task_count;
             tasks && share_lacks(shares, job) == shares->lending->resource_count && tries-- > 0 &&
             reclaim_for(&all, shares, job);)
            tasks--;
    }
}
