/* What a job has in each field. */
#include "admit/rules/view.h"

#include "base/quantity.h"
#include "base/text.h"
#include "model/licenses.h"

enum {
    MOST_ITEMS = 256, /* in one field: every rule may look at each */
};

#define GETS(function)                                                                             \
    static void function(struct view *view, MAYBE_UNUSED const struct field *field,                \
                         MAYBE_UNUSED const char *argument, struct value *value)

static bool is_given(uint64_t count)
{
    return count && count < TENANCY_UNSET;
}

static void hold_text(struct value *value, const char *text)
{
    value->given = text && *text;
    value->text = value->given ? text : NULL;
    value->items = &value->text;
    value->count = value->given;
}

static void hold_number(struct value *value, bool given, uint64_t number)
{
    value->given = given;
    value->halves = halves_of(number);
}

static void hold_ratio(struct value *value, bool given, uint64_t amount, uint64_t shares)
{
    value->given = given;
    if (shares == 0)
        return;
    value->halves = amount >= TENANCY_UNSET
                        ? amount
                        : amount_plus(amount / shares, amount_boxes(amount, shares));
}

static const char **make_items(struct view *view, const struct field *field, size_t count,
                               struct value *value)
{
    value->count = 0;
    if (count > MOST_ITEMS) {
        tenancy_verdict_refuse(view->run->verdict, "rules", NULL,
                               "this job's %s has more than the limit of %d items.", field->name,
                               MOST_ITEMS);
        return NULL;
    }
    const char **items = (const char **)tenancy_arena_alloc(view->arena, count, sizeof(*items));
    value->items = items;
    return items;
}

static size_t count_parts(const char *text, const char *separators)
{
    size_t count = text != NULL;

    for (; text && (text = strpbrk(text, separators)); text++)
        count++;
    return count;
}

static void add_item(struct view *view, const char **items, struct span text, struct value *value)
{
    items[value->count] = tenancy_arena_copy(view->arena, text.text, text.length);
    value->count += items[value->count] != NULL;
}

static void hold_parts(struct view *view, const struct field *field, const char *text,
                       const char *separators, struct value *value)
{
    hold_text(value, text);
    if (!value->given || !strpbrk(text, separators))
        return;
    const char **items = make_items(view, field, count_parts(text, separators), value);
    while (items && *(text += strspn(text, separators))) {
        struct span part = {text, strcspn(text, separators)};
        /* The number in a*2 is no feature. */
        if (text == value->text || text[-1] != '*')
            add_item(view, items, part, value);
        text += part.length;
    }
    value->given = value->count > 0;
}

static const char *text_at(const struct view *view, const struct field *field)
{
    const char *text = *(const char *const *)((const char *)view->job + field->offset);

    if (!text || (field->kind != FIELD_ACCOUNT && field->kind != FIELD_ACCOUNTS))
        return text;
    return text_or(text_in_lower_case(view->arena, text), text);
}

GETS(get_text)
{
    hold_text(value, text_at(view, field));
}

GETS(get_list)
{
    hold_parts(view, field, text_at(view, field), ",", value);
}

GETS(get_features)
{
    const char *own = view->job->constraint ? view->job->constraint : "";
    const char *prefer = view->job->prefer;
    const char *both = prefer ? tenancy_arena_printf(view->arena, "%s|%s", own, prefer) : own;

    hold_parts(view, field, both, "&|,()[]* ", value);
    if (prefer) {
        value->given = *own;
        value->text = *own ? own : NULL;
    }
}

GETS(get_number)
{
    uint64_t number = *(const uint64_t *)((const char *)view->job + field->offset);
    hold_number(value, number != TENANCY_UNSET, number);
}

GETS(get_user)
{
    hold_text(value, view->job->user->name);
}

GETS(get_uid)
{
    hold_number(value, true, view->job->user->uid);
}

static const struct tenancy_verdict *with_account(struct view *view)
{
    if (!view->account_found && view->run->find_account)
        view->run->find_account(view->run);
    view->account_found = true;
    return view->run->verdict;
}

GETS(get_tenant)
{
    const struct tenancy_account *account = with_account(view)->account;
    hold_text(value, account ? account->tenant->account.name : NULL);
}

GETS(get_role)
{
    const struct tenancy_role *role = with_account(view)->role;
    hold_text(value, role ? role->name : NULL);
}

/* Both the account that was typed and the one that the job goes to, which may be a project. */
GETS(get_account)
{
    const struct tenancy_account *account = with_account(view)->account;
    const char *typed = text_at(view, field);

    hold_text(value, typed);
    if (!account || (value->given && (view->run->before || strcmp(typed, account->name) == 0)))
        return;
    const char **items = make_items(view, field, 2, value);
    if (!items)
        return;
    value->text = items[value->count++] = account->name;
    if (value->given)
        items[value->count++] = typed;
}

GETS(get_kind)
{
    hold_text(value, view->job->kind == TENANCY_BATCH ? "batch" : "interactive");
}

GETS(get_priority)
{
    uint64_t priority = TENANCY_UNSET;

    if (view->job->priority)
        tenancy_parse_count(view->job->priority, &priority);
    hold_number(value, view->job->priority != NULL, priority);
}

GETS(get_partitions)
{
    const struct tenancy_facts *facts = view->run->facts;
    const char *name = view->job->reservation;

    get_list(view, field, argument, value);
    if (value->given || !facts)
        return;
    const struct tenancy_reservation *reservation =
        name ? tenancy_map_find(&facts->reservations_by_name, name) : NULL;
    hold_text(value, reservation && reservation->partition ? reservation->partition
                                                           : facts->default_partition);
    value->given = false;
}

GETS(get_default_qos)
{
    const struct tenancy_accounting *accounting = view->job->user->accounting;
    const struct tenancy_account *account = with_account(view)->account;
    const struct value *partitions = view_get(view, JOB_PARTITION, NULL);

    if (accounting)
        hold_text(value, accounting->default_qos(accounting->context,
                                                 account ? account->name : view->job->account,
                                                 partitions->count ? partitions->items[0] : NULL));
}

static size_t argument_bytes(const struct tenancy_request *job)
{
    size_t bytes = 0;

    EACH_OF (argument, job->arguments, job->argument_count)
        bytes += strlen(*argument) + (argument > job->arguments);
    return bytes;
}

GETS(get_arguments)
{
    const struct tenancy_request *job = view->job;
    char *text = tenancy_arena_alloc(view->arena, argument_bytes(job) + 1, 1), *end = text;

    for (size_t i = 0; text && i < job->argument_count; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), job->arguments[i]);
    hold_text(value, text);
}

GETS(get_argument_count)
{
    hold_number(value, view->job->argument_count > 0, view->job->argument_count);
}

GETS(get_argument_bytes)
{
    hold_number(value, view->job->argument_count > 0, argument_bytes(view->job));
}

GETS(get_changed)
{
    const char **items = view->run->before ? make_items(view, field, JOB_FIELD_COUNT, value) : NULL;
    struct view before, after;

    view_init(&before, view->run, view->run->before);
    view_init(&after, view->run, view->job);
    before.account_found = after.account_found = true;
    for (enum field_id id = 0; items && id < JOB_FIELD_COUNT; id++)
        if (id != JOB_CHANGED && !field_takes_argument(&all_fields[id]) &&
            !values_same(view_get(&before, id, NULL), view_get(&after, id, NULL))) {
            items[value->count++] = all_fields[id].name;
            value->text = list_join(view->arena, value->text, all_fields[id].name);
        }
    value->given = value->count > 0;
}

GETS(get_requeue)
{
    const struct tenancy_request *job = view->job;
    const struct tenancy_facts *facts = view->run->facts;

    hold_number(value, job->requeue != TENANCY_NOT_SAID,
                job->kind == TENANCY_BATCH &&
                    (job->requeue ? job->requeue == TENANCY_YES : !facts || !facts->no_requeue));
}

GETS(get_exclusive)
{
    hold_number(value, view->job->sharing != TENANCY_SHARING_UNSET,
                view->job->sharing == TENANCY_SHARING_EXCLUSIVE || view->job->core_spec);
}

GETS(get_licenses)
{
    const char *own = view->job->licenses;
    const char *per_task = view->job->gres[TENANCY_PER_TASK];
    struct tenancy_license one;

    hold_text(value, own);
    size_t most = count_parts(own, TENANCY_LICENSE_PARTINGS) +
                  count_parts(per_task, TENANCY_LICENSE_PARTINGS);
    const char **items = most ? make_items(view, field, most, value) : NULL;
    while (items && value->count < most &&
           (tenancy_license_take(&own, &one) || tenancy_task_license_take(&per_task, &one)))
        add_item(view, items, one.name, value);
    value->given |= value->count > 0;
}

GETS(get_license)
{
    const char *per_task = view->job->gres[TENANCY_PER_TASK];
    uint64_t total = tenancy_license_count(view->job->licenses, span_of(argument));

    for (struct tenancy_license one; tenancy_task_license_take(&per_task, &one);) {
        const struct job_size *size = view_size(view);
        if (span_is(one.name, argument))
            total = amount_plus(total,
                                amount_times(one.count, demand_tasks(&size->demand, size->nodes)));
    }
    hold_number(value, total > 0, total);
}

const struct job_size *view_size(struct view *view)
{
    struct job_size *size = &view->size;
    const struct demand *demand = &size->demand;

    if (view->sized)
        return size;
    view->sized = true;
    /* Admission refuses an item that cannot be read. */
    demand_asks(&size->asks, view->job, view->arena);
    demand_init(&size->demand, view->job, &size->asks, NULL, NULL);
    size->nodes = demand->node_range ? demand->max_nodes : demand->min_nodes;
    if (!demand->node_range && demand->tasks_per_node)
        size->nodes = amount_max(size->nodes, amount_boxes(demand->tasks, demand->tasks_per_node));
    size->gpus = demand_gpus(demand, size->nodes, demand->sockets_per_node);
    size->cpus = demand_cpus(demand, size->nodes, demand->sockets_per_node);
    return size;
}

/* srun sends 1 as the least number of nodes when none was given, but no most. */
GETS(get_nodes)
{
    const struct tenancy_request *job = view->job;
    hold_number(value, is_given(job->max_nodes) || (is_given(job->min_nodes) && job->min_nodes > 1),
                view_size(view)->nodes);
}

static bool gives_tasks(const struct demand *demand)
{
    return demand->tasks || demand->tasks_per_node || demand->tasks_per_gpu;
}

/* Clients work min_cpus out for every job, so only more than one for each node says anything. */
static bool gives_cpus(struct view *view)
{
    const struct job_size *size = view_size(view);

    return gives_tasks(&size->demand) || is_given(view->job->cpus_per_task) ||
           size->asks.cpus_per_task || size->demand.cpus_per_gpu || size->cpus > size->nodes;
}

GETS(get_tasks)
{
    const struct job_size *size = view_size(view);
    hold_number(value, gives_tasks(&size->demand), demand_tasks(&size->demand, size->nodes));
}

GETS(get_tasks_per_node)
{
    const struct job_size *size = view_size(view);

    if (is_given(view->job->tasks_per_node))
        get_number(view, field, argument, value);
    else
        hold_ratio(value, false, demand_tasks(&size->demand, size->nodes), size->nodes);
}

GETS(get_gpus)
{
    uint64_t gpus = view_size(view)->gpus;
    hold_number(value, gpus > 0, gpus);
}

GETS(get_gpus_per_node)
{
    const struct job_size *size = view_size(view);
    hold_ratio(value, size->gpus > 0, size->gpus, size->nodes);
}

GETS(get_gpu_types)
{
    const struct tenancy_asks *asks = &view_size(view)->asks;
    const char **items = make_items(view, field, asks->count, value);

    for (size_t i = 0; items && i < asks->count; i++)
        if (ask_is_gpu(&asks->items[i]) && asks->items[i].type)
            items[value->count++] = asks->items[i].type;
    value->given = value->count > 0;
    value->text = items && value->given ? items[0] : NULL;
}

static void hold_gres(struct view *view, struct span name, const char *type, struct value *value)
{
    const struct job_size *size = view_size(view);
    uint64_t total = 0;

    EACH (ask, &size->asks) {
        if (span_is(name, ask->name) && (!type || (ask->type && strcmp(ask->type, type) == 0)))
            total = amount_plus(
                total, demand_ask(&size->demand, ask, size->nodes, size->demand.sockets_per_node));
    }
    hold_number(value, total > 0, total);
}

GETS(get_typed_gpus)
{
    hold_gres(view, (struct span){"gpu", strlen("gpu")}, argument, value);
}

GETS(get_gres)
{
    const char *colon = strchr(argument, ':');
    hold_gres(view, (struct span){argument, strcspn(argument, ":")}, colon ? colon + 1 : NULL,
              value);
}

GETS(get_cpus)
{
    hold_number(value, gives_cpus(view), view_size(view)->cpus);
}

GETS(get_cpus_per_node)
{
    const struct job_size *size = view_size(view);
    hold_ratio(value, gives_cpus(view), size->cpus, size->nodes);
}

GETS(get_cpus_per_task)
{
    const struct job_size *size = view_size(view);
    bool given =
        is_given(view->job->cpus_per_task) || size->asks.cpus_per_task || size->demand.cpus_per_gpu;

    hold_ratio(value, given, size->cpus, demand_tasks(&size->demand, size->nodes));
}

GETS(get_cpus_per_gpu)
{
    const struct job_size *size = view_size(view);
    hold_ratio(value, gives_cpus(view), size->cpus, size->gpus);
}

/* The job's memory, over all its nodes, shared out. */
static void hold_memory(struct view *view, uint64_t shares, struct value *value)
{
    const struct job_size *size = &view->size;
    uint64_t mib = size->demand.memory == MEMORY_ALL ? TENANCY_UNLIMITED : TENANCY_UNSET;

    if (size->demand.memory == MEMORY_PER_NODE)
        mib = amount_times(size->demand.mib, size->nodes);
    else if (size->demand.memory == MEMORY_PER_CPU)
        mib = amount_times(size->demand.mib, size->cpus);
    else if (size->demand.memory == MEMORY_PER_GPU)
        mib = amount_times(size->demand.mib, size->gpus);
    hold_ratio(value, mib != TENANCY_UNSET, mib, shares);
}

GETS(get_memory_option)
{
    const struct tenancy_request *job = view->job;

    hold_text(value, job->mib_per_node != TENANCY_UNSET  ? "mem"
                     : job->mib_per_cpu != TENANCY_UNSET ? "mem-per-cpu"
                     : job->mib_per_gpu != TENANCY_UNSET ? "mem-per-gpu"
                                                         : NULL);
}

GETS(get_memory)
{
    hold_memory(view, view_size(view)->nodes, value);
}

GETS(get_memory_per_cpu)
{
    hold_memory(view, view_size(view)->cpus, value);
}

GETS(get_memory_per_gpu)
{
    hold_memory(view, view_size(view)->gpus, value);
}

#define ROW(id, key, kind, get, ...) get,
/* `argument` is what follows a key such as gres/. `value` starts out empty. */
static void (*const getters[])(struct view *view, const struct field *field, const char *argument,
                               struct value *value) = {JOB_FIELDS(ROW, ROW, ROW)};

/* Not all of it is cleared: that would take as long as a dozen rules. */
void view_init(struct view *view, const struct tenancy_rule_run *run,
               const struct tenancy_request *job)
{
    view->run = run;
    view->job = job;
    view->arena = &run->verdict->arena;
    view->as_asked = NULL;
    view->known = 0;
    view->sized = false;
    view->account_found = false;
}

bool values_same(const struct value *one, const struct value *other)
{
    if (one->halves != other->halves || one->count != other->count ||
        strcmp(one->text ? one->text : "", other->text ? other->text : "") != 0)
        return false;
    for (size_t i = 0; i < one->count; i++)
        if (strcmp(one->items[i], other->items[i]) != 0)
            return false;
    return true;
}

const struct value *view_read(struct view *view, enum field_id id, const char *argument)
{
    struct value *value = &view->values[id];

    *value = (struct value){.halves = TENANCY_UNSET};
    getters[id](view, &all_fields[id], argument, value);
    if (!argument)
        view->known |= FIELD_BIT(id);
    return value;
}
