#include "admit/charge.h"

#include "model/limits.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A weight such as 0.25G is per that much of the resource; memory is counted in M. */
static double weight_of(const char *weights, const struct tenancy_resource *resource)
{
    static const char units[] = "KMGTP";
    struct tenancy_words name = tenancy_say_tres(resource);
    size_t length = strlen(name.text);

    for (const char *item = weights; *item; item += strcspn(item, ",")) {
        item += strspn(item, ", \"");
        if (strncasecmp(item, name.text, length) != 0 || item[length] != '=')
            continue;
        char *end = NULL;
        double weight = strtod(item + length + 1, &end);
        const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
        const char *first = resource->kind == TENANCY_MEMORY_MIB ? units + 2 : units;
        for (const char *step = first; unit && step <= unit; step++)
            weight /= 1024;
        return weight;
    }
    return 0;
}

uint64_t tenancy_billing_seconds(const char *weights, enum tenancy_billing kind,
                                 const struct tenancy_amounts *least, uint64_t minutes)
{
    double billing = 0, largest = 0;

    if (!weights || !*weights)
        weights = "cpu=1";
    for (size_t i = 0; i < least->count; i++) {
        double part = (double)least->items[i].value * weight_of(weights, &least->items[i].resource);
        if (kind == TENANCY_BILL_ALL || (kind == TENANCY_BILL_LARGEST_AND_GRES &&
                                         least->items[i].resource.kind == TENANCY_GRES))
            billing += part;
        else if (part > largest)
            largest = part;
    }
    billing += largest;
    if (!(billing >= 1)) /* Slurm drops the fraction */
        return 0;
    uint64_t whole = billing < (double)TENANCY_HUGE ? (uint64_t)billing : TENANCY_HUGE;
    return amount_times(whole, amount_times(minutes, 60));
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

void tenancy_allocation_check_partition(struct tenancy_verdict *verdict, const char *partition)
{
    check_listed(verdict, tenancy_allocation_partitions(verdict->account), strcmp, "partition",
                 partition);
}

void tenancy_allocation_check_qos(struct tenancy_verdict *verdict, const char *qos)
{
    check_listed(verdict, tenancy_allocation_qos(verdict->account), strcasecmp, "QOS", qos);
}

void tenancy_allocation_check_cluster(struct tenancy_verdict *verdict,
                                      const struct tenancy_policy *policy, const char *cluster)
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

static const char *say_cost(struct tenancy_arena *arena, struct tenancy_cost cost)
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
                               struct tenancy_cost cost)
{
    const char *project = verdict->account->allocation->project->name;
    const struct tenancy_balance *whole = tenancy_balance_of(balances, project);

    if (whole && (uint64_t)whole->left >= amount_times(cost.rate, cost.minutes))
        return tenancy_arena_printf(&verdict->arena,
                                    "At standard priority it fits: use --account=%s", project);
    if (left < cost.rate)
        return left ? "Ask for less" : "Its allocation is spent";
    return tenancy_arena_printf(
        &verdict->arena, "Ask for less, or for a shorter --time: at most %" PRIu64 " minutes",
        left / cost.rate);
}

static void refuse_cost(struct tenancy_verdict *verdict, const struct tenancy_balances *balances,
                        const struct tenancy_balance *balance, struct tenancy_cost cost)
{
    const char *asked = say_cost(&verdict->arena, cost);
    const char *way_out = say_way_out(verdict, balances, (uint64_t)balance->left, cost);

    if (asked && way_out)
        tenancy_verdict_refuse(verdict, "allocation", &verdict->account->allocation->place,
                               "%s; account %s has %s left until %s. %s.", asked,
                               verdict->account->name, tenancy_say_su(balance->left).text,
                               balance->last_day, way_out);
}

void tenancy_allocation_check_balance(struct tenancy_verdict *verdict,
                                      const struct tenancy_balances *balances,
                                      struct tenancy_cost cost)
{
    const struct tenancy_account *account = verdict->account;
    uint64_t whole = amount_times(cost.rate, cost.minutes);

    if (!account || !tenancy_account_metered(account))
        return;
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
