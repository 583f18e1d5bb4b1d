/* The short way through the limits. Most jobs pass them as they are, which the compiled terms show
 * with a few comparisons. Any other job takes the long way, to be narrowed or told why not. */
#include "model/terms.h"
#include "admit/admission.h"
#include "admit/regime.h"
#include "admit/trial.h"
#include "base/list.h"
#include "model/allocation.h"

static const struct tenancy_terms *find_terms(const struct admission *admission,
                                              const char *partition)
{
    const struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_terms *terms = verdict->role ? verdict->role->terms : NULL;

    if (!terms || (verdict->member && verdict->member->limits.first) ||
        admission->tenant->suspended_by)
        return NULL;
    while (terms && terms->partition && strcmp(terms->partition, partition) != 0)
        terms = terms->next;
    return terms;
}

static bool is_open(struct admission *admission, const struct tenancy_terms *terms)
{
    const struct tenancy_request *job = admission->job;
    const struct tenancy_spec *spec = admission->verdict->spec;
    const char *specs = terms->of[LIMIT_SPECS].list;
    const char *qos = terms->of[LIMIT_QOS].list ? access_qos(admission) : NULL;

    if (!(amount_or(terms->of[LIMIT_KINDS].number, job->kind) & job->kind) ||
        (qos && !list_has_in_any_case(terms->of[LIMIT_QOS].list, qos)))
        return false;
    if (!job->spec)
        return terms->of[LIMIT_REQUIRE_SPEC].number != 1;
    return spec && (!specs || list_has(specs, span_of(spec->name))) &&
           (!spec->kinds.place.line || spec->kinds.value & job->kind);
}

/* `regime` is NULL for amounts that Slurm does not count. */
static bool is_under(struct fit *fit, const struct tenancy_amounts *amounts, enum ceiling_kind kind,
                     const struct regime *regime)
{
    EACH (amount, amounts) {
        const struct ceiling ceiling = {.amount = amount, .kind = kind};
        if (fit_exceeds(fit, &ceiling, fit->demand.max_nodes) ||
            (regime && (fit_evades(fit, &ceiling) ||
                        tenancy_regime_effect(regime, amount, kind == CEILING_PER_USER).by)))
            return false;
    }
    return true;
}

static bool has_room(struct admission *admission, const struct tenancy_terms *terms)
{
    static const struct marks any_node;
    struct tenancy_arena *arena = &admission->verdict->arena;
    const struct regime *regime = admission->regimes;
    struct tenancy_asks asks;
    struct fit fit;
    bool has_a_node = false;

    if (demand_asks(&asks, admission->job, arena))
        return false;
    demand_init(&fit.demand, admission->job, &asks, admission->facts, admission->venues->partition);
    pool_init(&fit.pool, &fit.demand, &any_node, arena);
    EACH_OF (stock, fit.pool.stocks, fit.pool.count)
        has_a_node |= stock->nodes > 0;
    if (!has_a_node || !is_under(&fit, &terms->of[LIMIT_PER_JOB].amounts, CEILING_PER_JOB, NULL))
        return false;
    for (const struct tenancy_account *account = admission->verdict->account; regime && account;
         account = tenancy_account_above(account))
        if (!is_under(&fit, &account->quota, CEILING_QUOTA, regime))
            return false;
    return !regime || is_under(&fit, &terms->of[LIMIT_PER_USER].amounts, CEILING_PER_USER, regime);
}

/* Could anything depend on the job's QOS, as Slurm or the policy has it? */
static bool qos_matters(const struct admission *admission, const struct tenancy_terms *terms)
{
    const struct tenancy_account *account = admission->verdict->account;
    const struct tenancy_tenant *tenant = admission->tenant;

    return admission->policy->qos_count || admission->job->minutes == TENANCY_UNSET ||
           terms->of[LIMIT_PER_USER].amounts.count || account->quota.count || account->allocation ||
           tenant->account.quota.count || tenant->department ||
           (admission->job->qos && strchr(admission->job->qos, ','));
}

static bool is_plain(const struct tenancy_qos *qos)
{
    return !qos || (!qos->limits.first && !qos->per_user.count);
}

static bool has_one_plain_qos(struct admission *admission)
{
    regimes_settle(admission);
    return admission->regime_count == 1 && is_plain(admission->regimes->layers.qos[0]) &&
           is_plain(admission->regimes->layers.qos[1]);
}

bool terms_admit(struct admission *admission)
{
    const struct tenancy_request *job = admission->job;
    const struct tenancy_facts *facts = admission->facts;
    struct venue *venue = &admission->only_venue;

    if (!facts || admission->verdict->trace || job->heterogeneous || job->nodelist ||
        (job->reservation && !job->partition))
        return false;
    venue->partition =
        tenancy_partition_find(facts, job->partition ? job->partition : facts->default_partition);
    if (!venue->partition || venue->partition->hidden_nodes)
        return false;
    venue->name = venue->partition->name;
    admission->venues = venue;
    admission->venue_count = 1;

    const struct tenancy_terms *terms = find_terms(admission, venue->name);
    bool has_time = job->minutes != TENANCY_UNSET;
    if (!terms ||
        (has_time &&
         job->minutes > amount_or(terms->of[LIMIT_MAX_TIME].number, TENANCY_UNLIMITED)) ||
        !is_open(admission, terms) ||
        (qos_matters(admission, terms) && !has_one_plain_qos(admission)) ||
        !has_room(admission, terms))
        return false;

    /* The steps that are left may have something to say, for which they need places. */
    if (!has_time || job->priority)
        tenancy_layers_of_partition(&venue->layers, admission->tenant, admission->verdict->role,
                                    venue->name);
    else
        admission->terms = terms;
    if (admission->policy->nodes || job->constraint)
        nodes_check(admission);
    if (!has_time)
        runtime_check(admission);
    if (admission->policy->cluster_count || admission->verdict->account->allocation)
        allocation_check(admission);
    return true;
}
