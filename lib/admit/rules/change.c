/* How `set` and `add` write each field. Slurm refuses options that exclude each other, so writing
 * one clears the rest. */
#include "admit/rules/view.h"

#include "admit/size/pool.h"
#include "base/text.h"
#include "model/licenses.h"

#include <inttypes.h>

#define CHANGES(function)                                                                          \
    static void function(MAYBE_UNUSED struct view *view, const struct change *change)

static const char **text_at(const struct change *change)
{
    return (const char **)((char *)change->job + change->field->offset);
}

static uint64_t *number_at(const struct change *change)
{
    return (uint64_t *)((char *)change->job + change->field->offset);
}

CHANGES(set_text)
{
    *text_at(change) = change->text;
}

CHANGES(set_kind)
{
    change->job->kind = strcmp(change->text, "batch") == 0 ? TENANCY_BATCH : TENANCY_INTERACTIVE;
}

CHANGES(set_priority)
{
    change->job->priority = change->number == TENANCY_UNSET
                                ? NULL
                                : tenancy_arena_printf(view->arena, "%" PRIu64, change->number);
}

CHANGES(set_time)
{
    change->job->minutes = change->number;
    if (change->job->min_minutes > change->number)
        change->job->min_minutes = TENANCY_UNSET;
}

CHANGES(set_exclusive)
{
    if (change->number == 1)
        change->job->sharing = TENANCY_SHARING_EXCLUSIVE;
    else if (change->number == TENANCY_UNSET || change->job->sharing == TENANCY_SHARING_EXCLUSIVE)
        change->job->sharing = TENANCY_SHARING_UNSET;
}

CHANGES(set_requeue)
{
    change->job->requeue = change->number == TENANCY_UNSET ? TENANCY_NOT_SAID
                           : change->number                ? TENANCY_YES
                                                           : TENANCY_NO;
}

/* The two sums that a client works out from the other options. */
static void recount_cpus(struct view *view, struct tenancy_request *job)
{
    job->min_cpus = 1;
    job->min_cpus_per_node = amount_or(job->cpus_per_task, 1);
    view->sized = false;

    const struct demand *demand = &view_size(view)->demand;
    uint64_t tasks = job->overcommit ? demand->min_nodes : demand_tasks(demand, demand->min_nodes);
    job->min_cpus = amount_times(tasks, job->min_cpus_per_node);
}

CHANGES(set_nodes)
{
    uint64_t per_node = change->job->min_cpus_per_node;

    change->job->min_nodes = change->job->max_nodes = change->number;
    recount_cpus(view, change->job);
    change->job->min_cpus_per_node = per_node;
}

CHANGES(set_layout)
{
    uint64_t per_node = change->job->min_cpus_per_node;

    *number_at(change) = change->number;
    recount_cpus(view, change->job);
    change->job->min_cpus_per_node = per_node;
}

/* Takes the items of one name out of the job's lists of resources. */
static void drop_items(struct view *view, struct tenancy_request *job, const char *name)
{
    EACH_OF (list, job->gres, TENANCY_SCOPES)
        *list = gres_without(*list, name, view->arena);
}

CHANGES(set_cpu_count)
{
    struct tenancy_request *job = change->job;
    uint64_t *count = number_at(change);

    if (count == &job->cpus_per_gpu && !view_size(view)->gpus)
        return;
    if (count != &job->tasks && change->number != TENANCY_UNSET)
        job->cpus_per_task = job->cpus_per_gpu = TENANCY_UNSET;
    *count = change->number;
    if (count != &job->tasks)
        drop_items(view, job, "cpu");
    recount_cpus(view, job);
}

CHANGES(set_cpus)
{
    const struct job_size *size = view_size(view);
    struct change per_task = {&all_fields[JOB_CPUS_PER_TASK], change->job, NULL, change->number};

    if (change->number != TENANCY_UNSET)
        per_task.number = amount_boxes(change->number, demand_tasks(&size->demand, size->nodes));
    set_cpu_count(view, &per_task);
}

CHANGES(set_memory)
{
    struct tenancy_request *job = change->job;
    uint64_t *mib = number_at(change);

    if (mib == &job->mib_per_gpu && !view_size(view)->gpus)
        return;
    job->mib_per_node = job->mib_per_cpu = job->mib_per_gpu = TENANCY_UNSET;
    if (change->number == TENANCY_UNLIMITED)
        job->mib_per_node = 0;
    else
        *mib = change->number;
}

/* All that the job asks of GPUs, as one type. */
static struct tenancy_ask gpus_asked(struct view *view)
{
    const struct tenancy_asks *asks = &view_size(view)->asks;
    struct tenancy_ask all = {.name = "gpu"};

    EACH (ask, asks) {
        for (enum tenancy_gres_scope scope = 0; ask_is_gpu(ask) && scope < TENANCY_SCOPES; scope++)
            all.per[scope] = amount_plus(all.per[scope], ask->per[scope]);
        if (ask_is_gpu(ask) && !all.type)
            all.type = ask->type;
    }
    return all;
}

CHANGES(set_gpus)
{
    enum tenancy_gres_scope scope =
        change->field == &all_fields[JOB_GPUS] ? TENANCY_PER_JOB : TENANCY_PER_NODE;
    struct tenancy_ask ask = {.name = "gpu", .type = gpus_asked(view).type};
    bool counts_cpus = change->job->cpus_per_gpu != TENANCY_UNSET;

    ask.per[scope] = amount_or(change->number, 0);
    drop_items(view, change->job, "gpu");
    tenancy_ask_write(&ask, change->job, view->arena);
    if (!ask.per[scope])
        change->job->tasks_per_gpu = change->job->cpus_per_gpu = change->job->mib_per_gpu =
            TENANCY_UNSET;
    if (counts_cpus)
        recount_cpus(view, change->job);
}

CHANGES(set_gpu_type)
{
    struct tenancy_ask ask = gpus_asked(view);

    ask.type = change->text;
    tenancy_ask_write(&ask, change->job, view->arena);
}

CHANGES(add_hosts)
{
    *text_at(change) = list_join(view->arena, *text_at(change), change->text);
}

CHANGES(add_partitions)
{
    const char *had = view_get(view, JOB_PARTITION, NULL)->text;
    const char *list = had;
    const char *more = change->text;

    for (struct span name; list_take(&more, &name);)
        if (!list_has(had, name))
            list = list_join(view->arena, list,
                             tenancy_arena_copy(view->arena, name.text, name.length));
    change->job->partition = list;
}

/* Slurm takes no parentheses within parentheses, and reads operators from left to right. */
static const char *enclosed(struct view *view, const char *features)
{
    if (!strchr(features, '|') || strpbrk(features, "(["))
        return features;
    return text_or(tenancy_arena_printf(view->arena, "(%s)", features), "");
}

static const char *with_features(struct view *view, const char *had, const char *more)
{
    if (!had || !*had)
        return more;
    const char *term = enclosed(view, more);
    if (strcmp(had, more) == 0 || constraint_has_term(had, term))
        return had;
    return tenancy_arena_printf(view->arena, "%s&%s", enclosed(view, had), term);
}

/* Where Slurm can meet --prefer, it does not look at --constraint. */
static void bind_preference(struct view *view, const struct change *change)
{
    const char *prefer = change->job->prefer;

    if (prefer && *prefer)
        change->job->prefer = change->text ? with_features(view, prefer, change->text) : NULL;
}

CHANGES(set_features)
{
    change->job->constraint = change->text;
    bind_preference(view, change);
}

CHANGES(add_features)
{
    change->job->constraint = with_features(view, change->job->constraint, change->text);
    bind_preference(view, change);
}

/* Slurm adds up a licence that is named twice, so only what the job lacks is added. */
CHANGES(add_licenses)
{
    const char *more = change->text;

    for (struct tenancy_license one; tenancy_license_take(&more, &one);) {
        uint64_t has = tenancy_license_count(change->job->licenses, one.name);

        if (one.count > has)
            change->job->licenses =
                list_join(view->arena, change->job->licenses,
                          tenancy_arena_printf(view->arena, "%.*s:%" PRIu64, (int)one.name.length,
                                               one.name.text, one.count - has));
    }
}

#define SEEN_ROW(...) {NULL, NULL},
#define SET_ROW(id, key, kind, get, offset, description, set) {set, NULL},
#define ADD_ROW(id, key, kind, get, offset, description, set, add) {set, add},
static void (*const writers[][2])(struct view *,
                                  const struct change *) = {JOB_FIELDS(SEEN_ROW, SET_ROW, ADD_ROW)};

void view_change(struct view *view, enum field_id id, bool adds, const char *text, uint64_t number)
{
    struct change change = {&all_fields[id], &view->run->verdict->job, text, number};

    writers[id][adds](view, &change);
    view->known &= ~field_reach(id);
    if (field_reach(id) & FIELD_BIT(JOB_GPUS))
        view->sized = false;
    if (id == JOB_ACCOUNT)
        view->account_found = false;
}
