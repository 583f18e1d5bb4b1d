/* What a job could cost, and whether its project's balance, and its user's share, can pay for it.
 */
#include "admit/regime.h"
#include "admit/route.h"
#include "base/text.h"

#include <inttypes.h>

/* A job's cost, in the cheapest of its partitions. */
struct cost {
    enum tenancy_unit unit;
    uint64_t rate;    /* in seconds, for a minute */
    uint64_t minutes; /* may be TENANCY_UNLIMITED */
    bool by_default;  /* the job gives no time, and Slurm gives it that */
};

/* What a minute costs on the fewest nodes that will do, with the job's earlier components. A type
 * is billed only where the job names it. */
static uint64_t least_billing(struct admission *admission, struct fit *fit)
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

static uint64_t least_rate(struct admission *admission, struct fit *fit, enum tenancy_unit unit)
{
    static const struct tenancy_resource gpus = {TENANCY_GRES, "gpu", NULL};
    const struct tenancy_amount *earlier =
        admission->earlier ? tenancy_amounts_find(admission->earlier, &gpus) : NULL;

    if (unit == TENANCY_SU)
        return least_billing(admission, fit);
    return amount_times(
        60, amount_plus(worst_case(&fit->pool, &fit->demand, &gpus, fit_fewest_nodes(fit)),
                        earlier ? earlier->value : 0));
}

static uint64_t scaled(uint64_t amount, double factor)
{
    double product = (double)amount * factor;
    return product < (double)TENANCY_HUGE ? (uint64_t)product : TENANCY_HUGE;
}

/* Slurm must count the job against the balance under each of its QOS. Returns what it sets against
 * the balance for a minute here, under the cheapest of them. */
static uint64_t check_regimes(struct admission *admission, const struct venue *venue,
                              enum tenancy_unit unit, uint64_t rate)
{
    const struct tenancy_account *account = admission->verdict->account;
    uint64_t least = TENANCY_UNLIMITED;

    EACH_OF (regime, admission->regimes, admission->regime_count) {
        struct qos_effect effect = tenancy_regime_effect_on_budget(regime, unit);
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
static struct cost cost_of(struct admission *admission, enum tenancy_unit unit)
{
    struct tenancy_arena *arena = &admission->verdict->arena;
    struct cost cost = {unit, .minutes = runtime_minutes(admission),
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
        uint64_t rate = least_rate(admission, fit, unit);
        billed |= rate > 0;
        least = amount_min(least, check_regimes(admission, fit->venue, unit, rate));
    }
    if (billed)
        drop_time_min(admission, &cost);
    cost.rate = least == TENANCY_UNLIMITED ? 0 : least;
    return cost;
}

static const char *say_cost(struct tenancy_arena *arena, struct cost cost)
{
    uint64_t whole = amount_times(cost.rate, cost.minutes);

    if (whole >= TENANCY_HUGE)
        return "this job has no time limit";
    struct tenancy_words su =
        tenancy_say_hours((int64_t)whole + TENANCY_SU_SECONDS / 100 - 1, cost.unit);
    if (cost.by_default)
        return tenancy_arena_printf(arena, "with no --time this job gets %s, and could cost %s",
                                    tenancy_say_minutes(cost.minutes).text, su.text);
    return tenancy_arena_printf(arena, "this job could cost %s", su.text);
}

static const char *say_less(struct tenancy_arena *arena, const struct tenancy_balance *balance,
                            struct cost cost, const char *spent)
{
    if (!cost.rate || (uint64_t)balance->left < cost.rate)
        return balance->left ? "Ask for less" : spent;
    return tenancy_arena_printf(
        arena, "Ask for less, or for a shorter --time: at most %" PRIu64 " minutes",
        (uint64_t)balance->left / cost.rate);
}

static bool covers(const struct tenancy_balance *balance, struct cost cost)
{
    return (uint64_t)balance->left >= amount_times(cost.rate, cost.minutes);
}

/* "this job could cost ...; account pilot has ...", for the user's share if `is_own`. */
static const char *say_shortfall(struct tenancy_verdict *verdict,
                                 const struct tenancy_balance *balance, struct cost cost,
                                 bool is_own)
{
    return text_or(tenancy_arena_printf(&verdict->arena, "%s; %saccount %s has %s left until %s",
                                        text_or(say_cost(&verdict->arena, cost), ""),
                                        is_own ? "your share of " : "", verdict->account->name,
                                        tenancy_say_hours(balance->left, cost.unit).text,
                                        balance->last_day),
                   "");
}

static const struct tenancy_balance *balance_of(const struct admission *admission,
                                                const struct tenancy_account *account)
{
    return tenancy_balance_of(admission->facts ? admission->facts->balances : NULL, account->name);
}

static void check_cost(struct admission *admission, const struct tenancy_balance *balance,
                       struct cost cost)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_account *account = verdict->account;
    const struct tenancy_allocation *allocation = account->allocation;
    const struct tenancy_balance *whole = balance_of(admission, allocation->project);
    bool may_borrow = allocation->borrows_when_spent.value && account == allocation->project &&
                      !verdict->warn_only;

    if (may_borrow && cost.rate && balance->borrowing)
        admission->unpaid = text_or(
            tenancy_arena_printf(&verdict->arena,
                                 "the budget of account %s is spent, or held by its jobs, until %s",
                                 account->name, balance->last_day),
            "");
    else if (may_borrow && !covers(balance, cost))
        admission->unpaid = say_shortfall(verdict, balance, cost, false);
    else if (!covers(balance, cost))
        tenancy_verdict_refuse(
            verdict, "allocation", &allocation->place, "%s. %s.",
            say_shortfall(verdict, balance, cost, false),
            text_or(whole && covers(whole, cost)
                        ? tenancy_arena_printf(&verdict->arena,
                                               "At standard priority it fits: use --account=%s",
                                               allocation->project->name)
                        : say_less(&verdict->arena, balance, cost, "Its allocation is spent"),
                    ""));
    else if (verdict->trace)
        tenancy_verdict_detail(
            verdict, "allocation", &allocation->place,
            "it could cost %s of the %s left in account %s.",
            tenancy_say_hours((int64_t)amount_times(cost.rate, cost.minutes), cost.unit).text,
            tenancy_say_hours(balance->left, cost.unit).text, account->name);
}

static void check_share(struct admission *admission, struct cost cost)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_allocation *allocation = verdict->account->allocation;
    const struct tenancy_place *place = &allocation->per_member.number.place;
    const struct tenancy_balance *own = tenancy_balance_of_member(
        balance_of(admission, allocation->project), admission->job->user->name, &verdict->arena);

    if (!own || own->state != TENANCY_ACTIVE)
        return;
    if (own->unit != cost.unit)
        cost = cost_of(admission, own->unit);
    if (!covers(own, cost))
        tenancy_verdict_refuse(verdict, "per_member", place, "%s. %s.",
                               say_shortfall(verdict, own, cost, true),
                               text_or(say_less(&verdict->arena, own, cost, "It is spent"), ""));
    else if (verdict->trace)
        tenancy_verdict_detail(verdict, "per_member", place, "the user's share has %s left.",
                               tenancy_say_hours(own->left, own->unit).text);
}

/* With no balance at hand, Slurm holds what cannot be paid for. */
void budget_check(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_account *account = verdict->account;
    const struct tenancy_place *place = &account->allocation->place;
    const struct tenancy_balance *balance = balance_of(admission, account);
    struct cost cost = cost_of(admission, balance ? balance->unit : tenancy_account_unit(account));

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
    else
        check_cost(admission, balance, cost);
    if (account->allocation->per_member.key)
        check_share(admission, cost);
}

bool budget_is_spent(struct gauge *gauge)
{
    struct admission *admission = gauge->admission;
    const struct tenancy_account *account = admission->verdict->account;
    const struct tenancy_balance *balance =
        account && account->allocation ? balance_of(admission, account) : NULL;
    bool costs = false;

    if (!balance || !balance->borrowing)
        return false;
    trial_find_fewest_nodes(&gauge->trial);
    EACH_OF (fit, gauge->trial.fits, gauge->trial.count)
        costs = costs || (fit->venue->partition && least_rate(admission, fit, balance->unit));
    return costs;
}

void budget_check_route(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_place *place = &verdict->account->allocation->borrows_when_spent.place;

    if (verdict->route.borrows)
        tenancy_verdict_warn(verdict, "when_spent", place,
                             "%s. So the job borrows, and can be preempted.", admission->unpaid);
    else if (verdict->admitted)
        tenancy_verdict_refuse(
            verdict, "when_spent", place, "%s. A job can then only borrow%s.", admission->unpaid,
            verdict->route.is_guaranteed ? ": add --borrow=yes; it can then be preempted"
                                         : ", and nothing that this one asks for is lent");
}
