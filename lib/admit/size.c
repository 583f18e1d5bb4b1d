/* CPUs, memory, nodes and GRES: a job is judged by the most that it could be given. */
#include "admit/trial.h"

static bool type_exists(const struct tenancy_facts *facts, const struct tenancy_ask *ask)
{
    EACH_OF (partition, facts->partitions, facts->partition_count) {
        if (partition->hidden_nodes)
            return true;
        EACH_OF (set, partition->sets, partition->set_count)
            if (shape_gres(set->shape, ask->name, ask->type))
                return true;
    }
    return false;
}

/* The facts may be a little behind, and Slurm tells types apart by a short hash of their names. So
 * what we do not know cannot be left for Slurm to refuse. */
static bool all_is_known(struct admission *admission, const struct tenancy_asks *asks)
{
    struct tenancy_verdict *verdict = admission->verdict;

    for (size_t i = 0; admission->facts && i < admission->venue_count; i++) {
        const struct venue *venue = &admission->venues[i];
        if (venue->partition)
            continue;
        if (venue->name)
            tenancy_verdict_refuse(verdict, "partitions", NULL, "there is no partition %s.",
                                   tenancy_say_text(venue->name).text);
        else
            tenancy_verdict_refuse(verdict, "partitions", NULL,
                                   "there is no default partition; give --partition.");
        return false;
    }
    for (size_t i = 0; admission->facts && i < asks->count; i++) {
        const struct tenancy_ask *ask = &asks->items[i];
        if (ask->type && !type_exists(admission->facts, ask)) {
            tenancy_verdict_refuse(verdict, "per_job", NULL,
                                   "no node has a %s of type %s; 'sinfo -o %%G' lists the types.",
                                   ask_is_gpu(ask) ? "GPU" : tenancy_say_text(ask->name).text,
                                   tenancy_say_text(ask->type).text);
            return false;
        }
    }
    return true;
}

/* Is some ceiling's worst case a matter of what the nodes have? */
static bool depends_on_nodes(const struct fit *fit, const struct ceiling *ceiling)
{
    const struct tenancy_asks *asks = fit->demand.asks;

    for (; ceiling; ceiling = ceiling->next) {
        const struct tenancy_resource *resource = &ceiling->amount->resource;
        if (!ceiling_holds_in(ceiling, fit) || resource->kind == TENANCY_NODES)
            continue;
        if (fit->demand.whole_nodes ||
            (resource->kind == TENANCY_MEMORY_MIB && fit->demand.memory == MEMORY_ALL))
            return true;
        for (size_t i = 0; resource->kind == TENANCY_GRES && i < asks->count; i++)
            if (!strcmp(asks->items[i].name, resource->gres) &&
                (asks->items[i].per[TENANCY_PER_SOCKET] ||
                 (resource->type && !asks->items[i].type)))
                return true;
    }
    return false;
}

static bool nodes_are_known(struct admission *admission, const struct trial *trial)
{
    EACH_OF (fit, trial->fits, trial->count) {
        const struct tenancy_partition *partition = fit->venue->partition;
        if (partition && partition->hidden_nodes && depends_on_nodes(fit, trial->ceilings)) {
            tenancy_verdict_refuse(admission->verdict, "per_job", NULL,
                                   "partition %s has nodes whose size Slurm does not show; give "
                                   "exact amounts and GPU types, and no --exclusive.",
                                   partition->name);
            return false;
        }
    }
    return true;
}

static void refuse_untyped(struct admission *admission, const struct ceiling *ceiling)
{
    const struct tenancy_amount *amount = ceiling->amount;

    tenancy_verdict_refuse(admission->verdict, ceiling_rule(ceiling), &amount->place,
                           "%s, so this job must keep to one type and name it, as in "
                           "--gres=%s:%s:1.",
                           ceiling_say(ceiling, true, &admission->verdict->arena),
                           amount->resource.gres, amount->resource.type);
}

static void refuse_excess(struct admission *admission, struct fit *fit,
                          const struct ceiling *ceiling, uint64_t nodes, const char *advice)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_resource *resource = &ceiling->amount->resource;
    uint64_t worst = worst_case(&fit->pool, &fit->demand, resource, nodes);
    const char *reason =
        worst_case_reason(&fit->pool, &fit->demand, resource, nodes, &verdict->arena);

    if (ceiling->taken)
        reason = " in its components together";
    if (!advice)
        advice = worst_case_advice(&fit->demand, resource, nodes);
    tenancy_verdict_refuse(verdict, ceiling_rule(ceiling), &ceiling->amount->place,
                           "this job %s %s%s; %s.%s", *advice ? "could hold" : "asks for",
                           tenancy_say_amount(resource, amount_plus(worst, ceiling->taken)).text,
                           reason, ceiling_say(ceiling, false, &verdict->arena), advice);
}

/* Says what is over a ceiling on the fewest nodes that will do, or on the most. Returns whether
 * anything is. */
static bool refuse_on(struct admission *admission, struct trial *trial, bool fewest)
{
    const char *advice = admission->updating ? " Set NumNodes first, or submit it anew."
                                             : " Give --nodes and one --partition.";
    bool refused = false;

    EACH_OF (fit, trial->fits, trial->count) {
        uint64_t nodes = fewest ? fit_fewest_nodes(fit) : fit->demand.max_nodes;
        for (const struct ceiling *ceiling = trial->ceilings; ceiling; ceiling = ceiling->next) {
            if (!ceiling_holds_in(ceiling, fit))
                continue;
            if (fit_exceeds(fit, ceiling, nodes))
                refuse_excess(admission, fit, ceiling, nodes, fewest ? NULL : advice);
            else if (!refused && fit_evades(fit, ceiling))
                refuse_untyped(admission, ceiling);
            else
                continue;
            refused = true;
        }
    }
    return refused;
}

static uint64_t worst_anywhere(struct trial *trial, const struct tenancy_resource *resource,
                               const struct venue *only)
{
    uint64_t worst = 0;

    EACH_OF (fit, trial->fits, trial->count)
        if (!only || fit->venue == only)
            worst = amount_max(
                worst, worst_case(&fit->pool, &fit->demand, resource, trial_nodes(trial, fit)));
    return worst;
}

static void explain(struct admission *admission, struct trial *trial)
{
    struct tenancy_verdict *verdict = admission->verdict;

    for (const struct ceiling *ceiling = trial->ceilings; ceiling; ceiling = ceiling->next) {
        const struct tenancy_resource *resource = &ceiling->amount->resource;
        uint64_t worst =
            amount_plus(worst_anywhere(trial, resource, ceiling->venue), ceiling->taken);
        tenancy_verdict_detail(verdict, ceiling_rule(ceiling), &ceiling->amount->place,
                               "%s; this job holds at most %s.",
                               ceiling_say(ceiling, true, &verdict->arena),
                               tenancy_say_amount(resource, worst).text);
    }
}

static void hold(struct admission *admission, struct trial *trial, struct tenancy_resource resource)
{
    struct tenancy_verdict *verdict = admission->verdict;
    struct tenancy_amounts *held = &verdict->held;

    if (tenancy_amounts_find(held, &resource))
        return;
    if (held->count == TENANCY_MAX_HELD) {
        tenancy_verdict_refuse(verdict, "per_job", NULL,
                               "this job could get more than %d kinds of resource.",
                               TENANCY_MAX_HELD);
        return;
    }
    const struct tenancy_amount *earlier =
        admission->earlier ? tenancy_amounts_find(admission->earlier, &resource) : NULL;
    uint64_t value =
        amount_plus(worst_anywhere(trial, &resource, NULL), earlier ? earlier->value : 0);
    if (value)
        held->items[held->count++] = (struct tenancy_amount){.resource = resource, .value = value};
}

static void hold_gres(struct admission *admission, struct trial *trial, const char *name,
                      const char *type)
{
    hold(admission, trial, (struct tenancy_resource){TENANCY_GRES, name, NULL});
    if (type)
        hold(admission, trial, (struct tenancy_resource){TENANCY_GRES, name, type});
}

/* All that this component could hold: a later one may have ceilings that it has not. */
static void note_held(struct admission *admission, struct trial *trial)
{
    struct tenancy_amounts *held = &admission->verdict->held;

    held->items =
        tenancy_arena_alloc(&admission->verdict->arena, TENANCY_MAX_HELD, sizeof(*held->items));
    if (!held->items)
        return;
    for (enum tenancy_resource_kind kind = TENANCY_CPUS; kind < TENANCY_GRES; kind++)
        hold(admission, trial, (struct tenancy_resource){.kind = kind});
    hold(admission, trial, (struct tenancy_resource){.kind = TENANCY_RUNNING_JOBS});
    for (size_t i = 0; admission->earlier && i < admission->earlier->count; i++)
        hold(admission, trial, admission->earlier->items[i].resource);
    EACH (ask, &trial->asks)
        hold_gres(admission, trial, ask->name, ask->type);
    EACH_OF (fit, trial->fits, trial->count)
        EACH_OF (stock, fit->pool.stocks, fit->pool.count) {
            const struct tenancy_shape *shape = stock->set->shape;
            EACH_OF (gres, shape->gres, shape->gres_count)
                hold_gres(admission, trial, gres->name, gres->type);
        }
}

/* Most jobs pass whichever nodes they get, and need no look at single nodes. */
static bool passes_anywhere(struct admission *admission, const struct ceiling *ceilings,
                            const struct tenancy_asks *asks)
{
    const struct tenancy_request *job = admission->job;
    struct trial trial;

    if (job->nodelist || job->heterogeneous || admission->verdict->trace ||
        !(job->exclude || job->constraint))
        return false;
    return trial_init(&trial, admission, ceilings, asks, &(struct marks){0}) &&
           trial_passes(&trial);
}

void size_refuse_unreadable(struct admission *admission, const char *gres)
{
    tenancy_verdict_refuse(admission->verdict, "per_job", NULL,
                           "cannot count the generic resource '%s'; write at most %d, each as "
                           "NAME[:TYPE][:COUNT].",
                           tenancy_say_text(gres).text, TENANCY_MAX_GRES);
}

void size_check(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_request *job = admission->job;
    const struct ceiling *ceilings = ceilings_gather(admission);
    struct tenancy_asks asks;
    struct marks marks;
    struct trial trial;

    if (!ceilings && !job->heterogeneous)
        return;
    const char *unreadable = demand_asks(&asks, job, &verdict->arena);
    if (unreadable) {
        size_refuse_unreadable(admission, unreadable);
        return;
    }
    if ((ceilings && !all_is_known(admission, &asks)) ||
        passes_anywhere(admission, ceilings, &asks))
        return;
    marks_init(&marks, admission->facts, job, &verdict->arena);
    if (!trial_init(&trial, admission, ceilings, &asks, &marks) ||
        !nodes_are_known(admission, &trial))
        return;

    bool passes = trial_passes(&trial);
    if (!admission->updating && ceilings && (!passes || job->heterogeneous))
        passes = narrow(admission, &trial, &marks) || passes;
    if (!passes) {
        trial_find_fewest_nodes(&trial);
        if (!refuse_on(admission, &trial, true))
            refuse_on(admission, &trial, false);
    } else if (verdict->trace) {
        explain(admission, &trial);
    }
    if (job->heterogeneous)
        note_held(admission, &trial);
}
