/* What a project's allocation allows: its partitions and QOS, and what its balance can pay for. */
#include "model/allocation.h"
#include "admit/admission.h"
#include "admit/regime.h"
#include "admit/trial.h"
#include "model/balances.h"
#include "model/verdict.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_QOS = 64,
};

/* A job's cost, in the cheapest of its partitions. */
struct cost {
    uint64_t rate;    /* tenancy_billing_seconds() of a minute */
    uint64_t minutes; /* may be TENANCY_UNLIMITED */
    bool by_default;  /* the job gives no time, and Slurm gives it that */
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
static void drop_time_min(struct admission *admission, struct cost *cost)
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
static struct cost cost_of(struct admission *admission)
{
    struct tenancy_arena *arena = &admission->verdict->arena;
    struct cost cost = {.minutes = runtime_minutes(admission),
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

static void check_listed(struct tenancy_verdict *verdict, const struct tenancy_names *allowed,
                         int (*compare)(const char *, const char *), const char *what,
                         const char *name)
{
    char list[256] = "none";
    size_t length = 0;

    if (!allowed || !name)
        return;
    for (size_t i = 0; i < allowed->count; i++)
        if (compare(allowed->items[i], name) == 0)
            return;
    for (size_t i = 0; i < allowed->count && length < sizeof(list); i++)
        length += (size_t)snprintf(list + length, sizeof(list) - length, "%s%s", i ? ", " : "",
                                   allowed->items[i]);
    tenancy_verdict_refuse(verdict, "allocation_types", &allowed->place,
                           "%s %s is not open to account %s (%s%s), which may use: %s.", what,
                           tenancy_say_text(name).text, verdict->account->name,
                           tenancy_allocation_kinds[verdict->account->allocation->kind],
                           tenancy_account_is_high(verdict->account) ? ", high priority" : "",
                           list);
}

/* Also for an outsider, on a cluster that has an owner. `cluster` may be NULL. */
static void check_cluster(struct tenancy_verdict *verdict, const struct tenancy_policy *policy,
                          const char *cluster)
{
    const struct tenancy_account *account = verdict->account;

    if (tenancy_account_on_cluster(policy, account, cluster))
        return;
    if (!account) {
        tenancy_verdict_refuse(verdict, "clusters", &tenancy_cluster_find(policy, cluster)->place,
                               "cluster %s is for one tenant alone.", cluster);
        return;
    }
    const char *other = NULL;
    for (size_t i = 0; i < policy->cluster_count && !other; i++)
        if (tenancy_account_on_cluster(policy, account, policy->clusters[i].name))
            other = policy->clusters[i].name;
    tenancy_verdict_refuse(verdict, "clusters", &account->place,
                           "account %s is not on cluster %s%s%s.", account->name, cluster,
                           other ? "; use cluster " : "", other ? other : "");
}

static const char *say_cost(struct tenancy_arena *arena, struct cost cost)
{
    uint64_t whole = amount_times(cost.rate, cost.minutes);

    if (whole >= TENANCY_HUGE)
        return "this job has no time limit";
    struct tenancy_words su = tenancy_say_su((int64_t)whole + TENANCY_SU_SECONDS / 100 - 1);
    if (cost.by_default)
        return tenancy_arena_printf(arena, "with no --time this job gets %s, and could cost %s",
                                    tenancy_say_minutes(cost.minutes).text, su.text);
    return tenancy_arena_printf(arena, "this job could cost %s", su.text);
}

static const char *say_way_out(struct tenancy_verdict *verdict,
                               const struct tenancy_balances *balances, uint64_t left,
                               struct cost cost)
{
    const char *project = verdict->account->allocation->project->name;
    const struct tenancy_balance *whole = tenancy_balance_of(balances, project);

    if (whole && (uint64_t)whole->left >= amount_times(cost.rate, cost.minutes))
        return tenancy_arena_printf(&verdict->arena,
                                    "At standard priority it fits: use --account=%s", project);
    if (!cost.rate || left < cost.rate)
        return left ? "Ask for less" : "Its allocation is spent";
    return tenancy_arena_printf(
        &verdict->arena, "Ask for less, or for a shorter --time: at most %" PRIu64 " minutes",
        left / cost.rate);
}

static void refuse_cost(struct tenancy_verdict *verdict, const struct tenancy_balances *balances,
                        const struct tenancy_balance *balance, struct cost cost)
{
    const char *asked = say_cost(&verdict->arena, cost);
    const char *way_out = say_way_out(verdict, balances, (uint64_t)balance->left, cost);

    if (asked && way_out)
        tenancy_verdict_refuse(verdict, "allocation", &verdict->account->allocation->place,
                               "%s; account %s has %s left until %s. %s.", asked,
                               verdict->account->name, tenancy_say_su(balance->left).text,
                               balance->last_day, way_out);
}

/* `balances` may be NULL; Slurm then holds what cannot be paid for. */
static void check_balance(struct tenancy_verdict *verdict, const struct tenancy_balances *balances,
                          struct cost cost)
{
    const struct tenancy_account *account = verdict->account;
    uint64_t whole = amount_times(cost.rate, cost.minutes);

    const struct tenancy_place *place = &account->allocation->place;
    const struct tenancy_balance *balance = tenancy_balance_of(balances, account->name);
    if (!balance)
        tenancy_verdict_detail(verdict, "allocation", place,
                               "the balance of account %s is not known here.", account->name);
    else if (balance->state == TENANCY_EXPIRED)
        tenancy_verdict_refuse(verdict, "allocation", place,
                               "the grant of project %s has expired: its last day was %s.",
                               account->name, balance->last_day);
    else if (balance->state == TENANCY_NOT_STARTED)
        tenancy_verdict_refuse(verdict, "allocation", place,
                               "the grant of project %s starts on %s.", account->name,
                               balance->first_day);
    else if (whole > (uint64_t)balance->left)
        refuse_cost(verdict, balances, balance, cost);
    else if (verdict->trace)
        tenancy_verdict_detail(
            verdict, "allocation", place, "it could cost %s of the %s left in account %s.",
            tenancy_say_su((int64_t)whole).text, tenancy_say_su(balance->left).text, account->name);
}

void allocation_check(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_facts *facts = admission->facts;

    if (admission->policy->cluster_count)
        check_cluster(verdict, admission->policy, facts ? facts->cluster : NULL);
    if (!verdict->account || !verdict->account->allocation)
        return;

    if (admission->job->reservation && !admission->job->partition &&
        tenancy_allocation_partitions(verdict->account))
        tenancy_verdict_refuse(verdict, "partitions", NULL,
                               "with --reservation, give --partition too.");
    else
        EACH_OF (venue, admission->venues, admission->venue_count)
            check_listed(verdict, tenancy_allocation_partitions(verdict->account), strcmp,
                         "partition", venue->name);

    const char *list = tenancy_allocation_qos(verdict->account) ? access_qos(admission) : NULL;
    struct span qos;
    for (size_t i = 0; list_take(&list, &qos); i++) {
        if (i == MAX_QOS) {
            tenancy_verdict_refuse(verdict, "qos", NULL, "a job can name at most %d QOS.", MAX_QOS);
            break;
        }
        check_listed(verdict, tenancy_allocation_qos(verdict->account), strcasecmp, "QOS",
                     tenancy_arena_copy(&verdict->arena, qos.text, qos.length));
    }
    if (tenancy_account_metered(verdict->account))
        check_balance(verdict, facts ? facts->balances : NULL, cost_of(admission));
}
