/* What a project's allocation allows: its partitions and QOS, and what its balance can pay for. */
#include "admit/charge.h"
#include "admit/regime.h"
#include "admit/trial.h"

enum {
    MAX_QOS = 64,
};

/* What a minute costs on the fewest nodes that will do, with the job's earlier components. A type
 * is billed only where the job names it. */
static uint64_t least_rate(struct admission *admission, struct fit *fit)
{
    struct tenancy_amount items[TENANCY_GRES + 2 * TENANCY_MAX_GRES] = {0};
    struct tenancy_amounts least = {items, 0};
    const struct tenancy_asks *asks = fit->demand.asks;
    const char *weights = fit->venue->partition->billing_weights;
    enum tenancy_billing billing = admission->facts->billing;

    for (enum tenancy_resource_kind kind = TENANCY_CPUS; kind < TENANCY_GRES; kind++)
        items[least.count++].resource.kind = kind;
    EACH (ask, asks) {
        struct tenancy_resource any = {TENANCY_GRES, ask->name, NULL};
        if (!tenancy_amounts_find(&least, &any))
            items[least.count++].resource = any;
        if ((any.type = ask->type))
            items[least.count++].resource = any;
    }
    for (size_t i = 0; i < least.count; i++)
        items[i].value =
            worst_case(&fit->pool, &fit->demand, &items[i].resource, fit_fewest_nodes(fit));
    return amount_plus(
        tenancy_billing_seconds(weights, billing, &least, 1),
        admission->earlier ? tenancy_billing_seconds(weights, billing, admission->earlier, 1) : 0);
}

static uint64_t scaled(uint64_t amount, double factor)
{
    double product = (double)amount * factor;
    return product < (double)TENANCY_HUGE ? (uint64_t)product : TENANCY_HUGE;
}

/* Slurm must count the job against the balance under each of its QOS. Returns what it sets against
 * the balance for a minute here, under the cheapest of them. */
static uint64_t check_regimes(struct admission *admission, const struct venue *venue, uint64_t rate)
{
    const struct tenancy_account *account = admission->verdict->account;
    uint64_t least = TENANCY_UNLIMITED;

    EACH_OF (regime, admission->regimes, admission->regime_count) {
        struct qos_effect effect = tenancy_regime_effect_on_budget(regime);
        if (regime->venue && regime->venue != venue)
            continue;
        if (rate && effect.by && !regime->outside_quota) {
            tenancy_verdict_refuse(admission->verdict, "allocation", &account->allocation->place,
                                   "account %s has a budget, " QOS_CLASH ".", account->name,
                                   tenancy_say_text(effect.by->name).text, effect.setting);
            return rate;
        }
        least = amount_min(least, scaled(rate, regime_cost_factor(regime)));
    }
    return least;
}

/* Slurm would start the job on what its --time-min costs, and then lengthen it unchecked. */
static void drop_time_min(struct admission *admission, struct tenancy_cost *cost)
{
    struct tenancy_request *job = admission->job;
    const struct tenancy_account *account = admission->verdict->account;
    uint64_t longest = 0;

    if (amount_or(job->min_minutes, 0) == 0 || job->min_minutes >= cost->minutes ||
        admission->verdict->warn_only)
        return;
    if (admission->updating) {
        tenancy_verdict_refuse(admission->verdict, "allocation", &account->allocation->place,
                               "account %s has a budget, so a job's TimeMin must be its TimeLimit.",
                               account->name);
        return;
    }
    EACH_OF (venue, admission->venues, admission->venue_count)
        if (venue->partition)
            longest = amount_max(longest, venue->partition->max_minutes);
    cost->minutes = job->minutes = amount_max(amount_min(cost->minutes, longest), job->min_minutes);
    job->min_minutes = TENANCY_UNSET;
    tenancy_verdict_warn(admission->verdict, "allocation", &account->allocation->place,
                         "account %s has a budget, so --time-min has no effect: the job waits "
                         "until it can have %s.",
                         account->name, tenancy_say_minutes(job->minutes).text);
}

/* In the cheapest of its partitions; nothing if that cannot be told. */
static struct tenancy_cost cost_of(struct admission *admission)
{
    struct tenancy_arena *arena = &admission->verdict->arena;
    struct tenancy_cost cost = {.minutes = runtime_minutes(admission),
                                .by_default = admission->job->minutes == TENANCY_UNSET};
    struct tenancy_asks asks;
    struct marks marks;
    struct trial trial;
    uint64_t least = TENANCY_UNLIMITED;
    bool billed = false;

    if (demand_asks(&asks, admission->job, arena))
        return cost;
    marks_init(&marks, admission->facts, admission->job, arena);
    if (!trial_init(&trial, admission, NULL, &asks, &marks))
        return cost;
    trial_find_fewest_nodes(&trial);
    EACH_OF (fit, trial.fits, trial.count) {
        if (!fit->venue->partition)
            continue;
        uint64_t rate = least_rate(admission, fit);
        billed |= rate > 0;
        least = amount_min(least, check_regimes(admission, fit->venue, rate));
    }
    if (billed)
        drop_time_min(admission, &cost);
    cost.rate = least == TENANCY_UNLIMITED ? 0 : least;
    return cost;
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
        EACH_OF (venue, admission->venues, admission->venue_count)
            if (venue->name)
                tenancy_allocation_check_partition(verdict, venue->name);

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
