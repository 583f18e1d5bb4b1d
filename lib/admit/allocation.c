/* What a project's allocation allows: its partitions and QOS, and what its balance can pay for. */
#include "admit/trial.h"
#include "allocation/charge.h"

enum {
    MAX_QOS = 64,
};

/* On the fewest nodes that will do. A type is billed only where the job names it. */
static uint64_t least_cost(struct admission *admission, struct fit *fit)
{
    struct tenancy_amount items[TENANCY_GRES + 2 * TENANCY_MAX_GRES] = {0};
    struct tenancy_amounts least = {items, 0};
    const struct tenancy_asks *asks = fit->demand.asks;
    const struct tenancy_partition *partition = fit->venue->partition;
    const struct tenancy_request *job = admission->job;

    for (enum tenancy_resource_kind kind = TENANCY_CPUS; kind < TENANCY_GRES; kind++)
        items[least.count++].resource.kind = kind;
    for (size_t i = 0; i < asks->count; i++) {
        struct tenancy_resource any = {TENANCY_GRES, asks->items[i].name, NULL};
        if (!tenancy_amounts_find(&least, &any))
            items[least.count++].resource = any;
        if ((any.type = asks->items[i].type))
            items[least.count++].resource = any;
    }
    for (size_t i = 0; i < least.count; i++)
        items[i].value =
            worst_case(&fit->pool, &fit->demand, &items[i].resource, fit_fewest_nodes(fit));

    /* With no time at all, Slurm gives the job as much as the balance has. */
    uint64_t minutes = amount_or(job->minutes, amount_or(partition->default_minutes, 1));
    if (job->min_minutes && job->min_minutes < minutes)
        minutes = job->min_minutes;
    return tenancy_billing_seconds(partition->billing_weights, admission->facts->bill_largest_only,
                                   &least, minutes);
}

/* In the cheapest of its partitions; 0 if that cannot be told. */
static uint64_t cost_of(struct admission *admission)
{
    struct tenancy_arena *arena = &admission->verdict->arena;
    struct tenancy_asks asks;
    struct marks marks;
    struct trial trial;
    uint64_t cost = TENANCY_UNLIMITED;

    if (tenancy_asks_read(&asks, admission->job, arena) ||
        !demand_imply_gpus(&asks, admission->job, arena))
        return 0;
    marks_init(&marks, admission->facts, admission->job, arena);
    if (!trial_init(&trial, admission, NULL, &asks, &marks))
        return 0;
    trial_find_fewest_nodes(&trial);
    for (struct fit *fit = trial.fits; fit < trial.fits + trial.count; fit++)
        if (fit->venue->partition)
            cost = amount_min(cost, least_cost(admission, fit));
    return cost == TENANCY_UNLIMITED ? 0 : cost;
}

void allocation_check(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_facts *facts = admission->facts;

    if (admission->policy->cluster_count)
        tenancy_allocation_check_cluster(verdict, admission->policy, facts ? facts->cluster : NULL);
    if (!verdict->account || !verdict->account->allocation)
        return;

    if (admission->job->reservation && !admission->job->partition &&
        tenancy_allocation_partitions(verdict->account))
        tenancy_verdict_refuse(verdict, "partitions", NULL,
                               "with --reservation, give --partition too.");
    else
        for (size_t i = 0; i < admission->venue_count; i++)
            if (admission->venues[i].name)
                tenancy_allocation_check_partition(verdict, admission->venues[i].name);

    const char *list = tenancy_allocation_qos(verdict->account) ? access_qos(admission) : NULL;
    struct span qos;
    for (size_t i = 0; list_take(&list, &qos); i++) {
        if (i == MAX_QOS) {
            tenancy_verdict_refuse(verdict, "qos", NULL, "a job can name at most %d QOS.", MAX_QOS);
            break;
        }
        const char *name = tenancy_arena_copy(&verdict->arena, qos.text, qos.length);
        if (name)
            tenancy_allocation_check_qos(verdict, name);
    }
    if (tenancy_account_metered(verdict->account))
        tenancy_allocation_check_balance(verdict, facts ? facts->balances : NULL,
                                         cost_of(admission));
}
