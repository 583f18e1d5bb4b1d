/* --spec: a job's whole size, by name. */
#include "admit/admission.h"
#include "admit/size/gres.h"

static const struct tenancy_resource nodes_resource = {.kind = TENANCY_NODES};

/* The options that size a job. Clients send a 1 for some of them unasked. */
static const struct {
    size_t offset;
    const char *option;
    uint64_t harmless;
} size_options[] = {
#define SIZE_OPTION(field, option, harmless)                                                       \
    {                                                                                              \
        offsetof(struct tenancy_request, field), option, harmless                                  \
    }
    SIZE_OPTION(min_nodes, "--nodes", 1),
    SIZE_OPTION(max_nodes, "--nodes", 1),
    SIZE_OPTION(tasks, "--ntasks", 1),
    SIZE_OPTION(tasks_per_node, "--ntasks-per-node", 1),
    SIZE_OPTION(tasks_per_gpu, "--ntasks-per-gpu", TENANCY_UNSET),
    SIZE_OPTION(cpus_per_task, "--cpus-per-task", TENANCY_UNSET),
    SIZE_OPTION(cpus_per_gpu, "--cpus-per-gpu", TENANCY_UNSET),
    SIZE_OPTION(min_cpus_per_node, "--mincpus", 1),
    SIZE_OPTION(mib_per_node, "--mem", TENANCY_UNSET),
    SIZE_OPTION(mib_per_cpu, "--mem-per-cpu", TENANCY_UNSET),
    SIZE_OPTION(mib_per_gpu, "--mem-per-gpu", TENANCY_UNSET),
};

static uint64_t *size_field(struct tenancy_request *job, size_t index)
{
    return (uint64_t *)((char *)job + size_options[index].offset);
}

/* The spec's CPUs are shared evenly among a node's tasks, if the job gives a number that can be. */
static uint64_t tasks_on_each_node(const struct tenancy_request *job, uint64_t nodes, uint64_t cpus)
{
    uint64_t tasks = amount_or(job->tasks_per_node, amount_or(job->tasks, nodes) / nodes);
    return tasks && cpus % tasks == 0 ? tasks : 1;
}

static void write_gres(const struct tenancy_spec *spec, struct tenancy_request *job,
                       struct tenancy_arena *arena)
{
    memset(job->gres, 0, sizeof(job->gres));
    EACH (amount, &spec->resources) {
        const char *type = amount->resource.type;
        const char *list = job->gres[TENANCY_PER_NODE];
        if (amount->resource.kind == TENANCY_GRES && amount->value)
            job->gres[TENANCY_PER_NODE] = tenancy_arena_printf(
                arena, "%s%s%s%s%s%s:%llu", list ? list : "", list ? "," : "",
                tenancy_gres_prefix(amount->resource.gres, type), amount->resource.gres,
                type ? ":" : "", type ? type : "", (unsigned long long)amount->value);
    }
}

static void write_size(const struct tenancy_spec *spec, const struct tenancy_request *asked,
                       struct tenancy_request *job)
{
    const struct tenancy_amounts *has = &spec->resources;
    const struct tenancy_amount *nodes = tenancy_amounts_find(has, &nodes_resource);
    const struct tenancy_amount *cpus =
        tenancy_amounts_find(has, &(struct tenancy_resource){.kind = TENANCY_CPUS});
    const struct tenancy_amount *memory =
        tenancy_amounts_find(has, &(struct tenancy_resource){.kind = TENANCY_MEMORY_MIB});

    for (size_t i = 0; i < COUNT_OF(size_options); i++)
        *size_field(job, i) = TENANCY_UNSET;
    job->min_nodes = job->max_nodes = nodes ? amount_max(nodes->value, 1) : 1;
    job->min_cpus_per_node = cpus ? amount_max(cpus->value, 1) : 1;
    job->min_cpus = amount_times(job->min_nodes, job->min_cpus_per_node);
    job->mib_per_node = memory ? memory->value : TENANCY_UNSET;

    uint64_t tasks = tasks_on_each_node(asked, job->min_nodes, job->min_cpus_per_node);
    job->cpus_per_task = job->min_cpus_per_node / tasks;
    if (tasks > 1 || asked->tasks != TENANCY_UNSET)
        job->tasks = amount_times(tasks, job->min_nodes);
    if (tasks > 1 || asked->tasks_per_node != TENANCY_UNSET)
        job->tasks_per_node = tasks;
    job->overcommit = false;
    job->core_spec = false;
    if (job->sharing == TENANCY_SHARING_EXCLUSIVE)
        job->sharing = TENANCY_SHARING_UNSET;
}

/* An option of `asked` that the spec has overridden, or NULL. */
static const char *find_clash(struct tenancy_request *asked, struct tenancy_request *job,
                              struct tenancy_arena *arena)
{
    for (size_t i = 0; i < COUNT_OF(size_options); i++) {
        uint64_t value = *size_field(asked, i);
        bool from_cpus_per_task =
            size_field(asked, i) == &asked->min_cpus_per_node && value <= job->min_cpus_per_node;
        if (value != TENANCY_UNSET && value != size_options[i].harmless &&
            value != *size_field(job, i) && !from_cpus_per_task)
            return size_options[i].option;
    }

    struct tenancy_asks asks;
    if (tenancy_asks_read(&asks, asked, arena) || asks.count)
        return "--gres and --gpus";
    if (asked->overcommit)
        return "--overcommit";
    return asked->sharing != job->sharing || asked->core_spec ? "--exclusive" : NULL;
}

void spec_fill_in(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    struct tenancy_request *job = admission->job;

    if (!job->spec)
        return;
    const struct tenancy_spec *spec =
        tenancy_map_find(&admission->policy->specs_by_name, job->spec);
    /* Even in warn mode: the job would run with none of what it needs. */
    if (!spec || !spec->enabled) {
        tenancy_verdict_refuse_always(verdict, "specs", spec ? &spec->place : NULL,
                                      spec ? "spec %s is turned off; 'stenant specs' lists others."
                                           : "there is no spec %s; 'stenant specs' lists them.",
                                      tenancy_say_text(job->spec).text);
        return;
    }

    struct tenancy_request asked = *job;
    verdict->spec = spec;
    write_size(spec, &asked, job);
    write_gres(spec, job, &verdict->arena);
    const char *clash = find_clash(&asked, job, &verdict->arena);
    if (clash)
        tenancy_verdict_refuse_always(verdict, "specs", &spec->place,
                                      "spec %s sets the job's whole size; leave out %s, or --spec.",
                                      spec->name, clash);
    tenancy_verdict_detail(verdict, "specs", &spec->place, "spec %s sets the job's size.",
                           spec->name);
}

static void check_against(struct admission *admission, const struct tenancy_layers *layers)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_spec *spec = verdict->spec;
    enum tenancy_level level = TENANCY_OF_DEFAULTS;
    const struct tenancy_names *allowed = tenancy_layers_names(layers, LIMIT_SPECS, &level);

    if (spec && allowed && !tenancy_names_have(allowed, spec->name))
        tenancy_verdict_refuse(verdict, "specs", &allowed->place,
                               "spec %s is not open to %s, which may use %s.", spec->name,
                               tenancy_say_level(layers, level).text,
                               admission_say_names(admission, allowed->items, allowed->count));

    const struct tenancy_number *required =
        tenancy_layers_number(layers, LIMIT_REQUIRE_SPEC, &level);
    if (!admission->job->spec && required && required->value)
        tenancy_verdict_refuse(
            verdict, "require_spec", &required->place, "%s takes only jobs with --spec: %s.",
            tenancy_say_level(layers, level).text,
            allowed ? admission_say_names(admission, allowed->items, allowed->count)
                    : "see 'stenant specs'");
}

void spec_check(struct admission *admission)
{
    const struct tenancy_spec *spec = admission->verdict->spec;
    const struct tenancy_layers *layers = NULL;

    for (size_t i = 0; (layers = admission_layers(admission, i)); i++)
        check_against(admission, layers);
    if (spec && spec->kinds.place.line && !(spec->kinds.value & admission->job->kind))
        tenancy_verdict_refuse(admission->verdict, "kinds", &spec->kinds.place,
                               "spec %s is not for %s jobs.", spec->name,
                               admission->job->kind == TENANCY_BATCH ? "batch" : "interactive");
}
