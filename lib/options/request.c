/* From one component's options to a request, with what sbatch works out on the way. */
#include "admit/size/demand.h"
#include "base/hostlist.h"
#include "base/list.h"
#include "base/quantity.h"
#include "base/text.h"
#include "base/words.h"
#include "options/table.h"

#include <ctype.h>
#include <strings.h>

struct filling {
    const struct given *given;
    struct tenancy_arena *arena;
    struct tenancy_request *request;
    unsigned release;
};

static bool is_before(const struct filling *filling, unsigned release)
{
    return filling->release && filling->release < release;
}

bool tenancy_option_minutes(const char *text, uint64_t *minutes)
{
    *minutes = TENANCY_UNLIMITED;
    if (!strcmp(text, "-1") || !strcasecmp(text, "infinite") || !strcasecmp(text, "unlimited"))
        return true;
    uint64_t seconds = text[strspn(text, "0123456789:-")] ? TENANCY_UNSET : clock_seconds(text);
    if (seconds && seconds != TENANCY_UNSET)
        *minutes = amount_boxes(seconds, 60);
    return seconds != TENANCY_UNSET;
}

bool option_mib(const char *text, uint64_t *mib)
{
    static const char units[] = "KMGT";

    if (!text_take_number(&text, mib))
        return false;
    if (!*text)
        return true;
    const char *unit = strchr(units, toupper((unsigned char)*text));
    if (!unit)
        return false;
    if (unit == units)
        *mib = amount_boxes(*mib, 1024);
    for (const char *step = units + 1; step < unit; step++)
        *mib = amount_times(*mib, 1024);
    return !text[1] || strcasecmp(text + 1, "B") == 0;
}

/* Counts of nodes may end in k or m. */
static bool take_count(const char **text, uint64_t *count, bool with_suffix)
{
    if (!text_take_number(text, count))
        return false;
    if (with_suffix && **text && strchr("kKmM", **text))
        *count = amount_times(*count, strchr("kK", *(*text)++) ? 1024 : UINT64_C(1024) * 1024);
    return *count <= INT32_MAX;
}

static bool is_count(const char *text, uint64_t *count)
{
    return take_count(&text, count, false) && !*text;
}

static const char *invalid(const struct filling *filling, enum option_id id, const char *like)
{
    return options_trouble(
        filling->arena, "sbatch cannot read '%s' for %s%s; it takes %s",
        tenancy_say_text(filling->given->values[id]).text,
        filling->given->from_variable[id] ? "" : "--",
        filling->given->from_variable[id] ? option_rows[id].variable : option_rows[id].name, like);
}

static const char *fill_by_table(const struct filling *filling)
{
    for (enum option_id id = 0; id < OPT_IDS; id++) {
        const struct option_row *row = &option_rows[id];
        const char *value = filling->given->values[id];
        void *field = (char *)filling->request + row->offset;

        if (!value)
            continue;
        if (row->type == AS_TEXT)
            *(const char **)field = value;
        else if (row->type == AS_FLAG)
            *(bool *)field = true;
        else if (row->type == AS_COUNT && !is_count(value, field))
            return invalid(filling, id, "a whole number");
        else if (row->type == AS_MIB && !option_mib(value, field))
            return invalid(filling, id, "a whole size, such as 512M or 16G");
        else if (row->type == AS_MINUTES && !tenancy_option_minutes(value, field))
            return invalid(filling, id, "a time such as 90, 12:00:00 or 2-0");
    }
    return NULL;
}

/* Of options that exclude each other, one that was typed wins over a variable. */
static const char *keep_one(const struct filling *filling, const enum option_id *ids, size_t count)
{
    const struct given *given = filling->given;
    bool typed = false;
    const char *kept = NULL;

    for (size_t i = 0; i < count; i++)
        typed |= given->values[ids[i]] && !given->from_variable[ids[i]];
    for (size_t i = 0; i < count; i++) {
        const struct option_row *row = &option_rows[ids[i]];
        if (!given->values[ids[i]])
            continue;
        if (typed && given->from_variable[ids[i]])
            *(uint64_t *)((char *)filling->request + row->offset) = TENANCY_UNSET;
        else if (kept)
            return options_trouble(filling->arena, "--%s and --%s exclude each other", kept,
                                   row->name);
        else
            kept = row->name;
    }
    return NULL;
}

static const char *check_exclusions(const struct filling *filling)
{
    static const enum option_id memory[] = {OPT_MEM, OPT_MEM_PER_CPU, OPT_MEM_PER_GPU};
    static const enum option_id cpus[] = {OPT_CPUS_PER_TASK, OPT_CPUS_PER_GPU};
    static const enum option_id not_with_tasks_per_gpu[] = {OPT_GPUS_PER_TASK, OPT_GPUS_PER_SOCKET,
                                                            OPT_NTASKS_PER_NODE, OPT_TRES_PER_TASK};
    const char *const *values = filling->given->values;

    for (size_t i = 0; i < COUNT_OF(not_with_tasks_per_gpu); i++)
        if (values[OPT_NTASKS_PER_GPU] && values[not_with_tasks_per_gpu[i]])
            return options_trouble(filling->arena, "--ntasks-per-gpu and --%s exclude each other",
                                   option_rows[not_with_tasks_per_gpu[i]].name);
    if (values[OPT_GPUS_PER_SOCKET] && !values[OPT_SOCKETS_PER_NODE] &&
        !values[OPT_EXTRA_NODE_INFO])
        return "--gpus-per-socket needs --sockets-per-node";
    if (filling->request->cpus_per_task == 0)
        return invalid(filling, OPT_CPUS_PER_TASK, "a number above 0");
    if (filling->request->tasks == 0)
        return invalid(filling, OPT_NTASKS, "a number above 0");
    if (values[OPT_NODEFILE])
        return "--nodefile is not read here; give its nodes with --nodelist";
    const char *trouble = keep_one(filling, memory, COUNT_OF(memory));
    return trouble ? trouble : keep_one(filling, cpus, COUNT_OF(cpus));
}

/* 2, 2-4 and, from Slurm 23.02, sizes to choose from: 2,4,8 or 2-8:2. */
static const char *fill_nodes(const struct filling *filling)
{
    struct tenancy_request *request = filling->request;
    const char *text = filling->given->values[OPT_NODES];
    uint64_t step = 1;

    if (!text)
        return NULL;
    bool sound = take_count(&text, &request->min_nodes, true);
    request->max_nodes = request->min_nodes;
    while (sound && (*text == '-' || *text == ',')) {
        text++;
        sound = take_count(&text, &request->max_nodes, true) &&
                (!request->max_nodes || request->max_nodes >= request->min_nodes);
    }
    if (sound && *text == ':' && is_count(text + 1, &step) && step) {
        request->max_nodes -=
            request->max_nodes ? (request->max_nodes - request->min_nodes) % step : 0;
        text = "";
    }
    if (!request->max_nodes)
        request->max_nodes = TENANCY_UNSET;
    return sound && !*text ? NULL : invalid(filling, OPT_NODES, "a count or a range, such as 2-4");
}

struct hosts {
    struct tenancy_arena *arena;
    struct tenancy_map distinct;
    uint64_t count;
};

static bool count_host(const char *name, void *context)
{
    struct hosts *hosts = context;
    const char *copy = tenancy_arena_strdup(hosts->arena, name);

    hosts->count++;
    return copy && tenancy_map_insert(&hosts->distinct, hosts->arena, copy);
}

static const char *fill_from_nodelist(const struct filling *filling)
{
    struct tenancy_request *request = filling->request;
    const char *distribution = filling->given->values[OPT_DISTRIBUTION];
    struct hosts hosts = {.arena = filling->arena};

    if (!request->nodelist)
        return NULL;
    if (strchr(request->nodelist, '/') ||
        !tenancy_hostlist_each(request->nodelist, count_host, &hosts))
        return invalid(filling, OPT_NODELIST, "a list of nodes here, such as n[1-4]");
    request->min_nodes = amount_or(request->min_nodes, hosts.distinct.count);
    if (is_before(filling, 2302) && hosts.distinct.count <= request->max_nodes)
        request->min_nodes = amount_max(request->min_nodes, hosts.distinct.count);
    if (distribution && strncasecmp(distribution, "arbitrary", strlen("arbitrary")) == 0)
        request->tasks = amount_or(request->tasks, hosts.count);
    return NULL;
}

/* -B SOCKETS:CORES:THREADS, and --hint, which gives way to the options that it stands for. */
static const char *fill_layout(const struct filling *filling)
{
    struct tenancy_request *request = filling->request;
    uint64_t *fields[] = {&request->sockets_per_node, &request->cores_per_socket,
                          &request->threads_per_core};
    const char *text = filling->given->values[OPT_EXTRA_NODE_INFO];
    const char *hint = filling->given->values[OPT_HINT];

    for (size_t i = 0; text && *text; i++) {
        bool sound = i < COUNT_OF(fields);
        if (sound && *text == '*')
            text++;
        else
            sound = sound && take_count(&text, fields[i], true);
        if (!sound || (*text && *text++ != ':'))
            return invalid(filling, OPT_EXTRA_NODE_INFO, "SOCKETS[:CORES[:THREADS]]");
    }
    if (!hint || text || request->threads_per_core != TENANCY_UNSET ||
        request->tasks_per_core != TENANCY_UNSET)
        return NULL;
    if (!strcasecmp(hint, "memory_bound"))
        request->cores_per_socket = 1;
    else if (!strcasecmp(hint, "compute_bound"))
        request->sockets_per_node = request->cores_per_socket = TENANCY_UNSET;
    else if (!strcasecmp(hint, "multithread"))
        return NULL;
    else if (strcasecmp(hint, "nomultithread") != 0)
        return invalid(filling, OPT_HINT, "compute_bound, memory_bound or [no]multithread");
    request->threads_per_core = 1;
    return NULL;
}

/* NODES[:SOCKETS[:CORES]][,Pack], or plane=SIZE. */
static const char *fill_distribution(const struct filling *filling)
{
    const char *text = filling->given->values[OPT_DISTRIBUTION];
    const char *sockets = text ? strchr(text, ':') : NULL;

    if (!text)
        return NULL;
    if (!strncasecmp(text, "plane", strlen("plane")) ||
        (sockets && !strncasecmp(sockets, ":block", strlen(":block"))))
        filling->request->layout = TENANCY_LAYOUT_PACKED;
    else if (sockets || !strncasecmp(text, "arbitrary", strlen("arbitrary")))
        filling->request->layout = TENANCY_LAYOUT_SPREAD;
    return NULL;
}

static const char *fill_sharing(const struct filling *filling)
{
    const char *const *values = filling->given->values;
    const char *exclusive = values[OPT_EXCLUSIVE];
    struct tenancy_request *request = filling->request;

    request->core_spec = values[OPT_CORE_SPEC] || values[OPT_THREAD_SPEC];
    if (values[OPT_OVERSUBSCRIBE] || (exclusive && !strcasecmp(exclusive, "oversubscribe")))
        request->sharing = TENANCY_SHARING_OK;
    else if (!exclusive)
        return NULL;
    else if (!*exclusive || !strcasecmp(exclusive, "exclusive"))
        request->sharing = TENANCY_SHARING_EXCLUSIVE;
    else if (list_has_in_any_case("user,mcs,topo", exclusive))
        request->sharing = TENANCY_SHARING_OTHER;
    else
        return invalid(filling, OPT_EXCLUSIVE, "user, mcs, topo or nothing");
    return NULL;
}

/* Appends each item of `items` to `*list`, with a prefix. */
static void add_items(struct tenancy_arena *arena, const char **list, const char *prefix,
                      const char *items)
{
    size_t size = (*list ? strlen(*list) : 0) + 1;
    struct span item;

    for (const char *rest = items; list_take(&rest, &item);)
        size += strlen(prefix) + item.length + 1;
    char *text = items && *items ? tenancy_arena_alloc(arena, size, 1) : NULL;
    if (!text)
        return;
    char *end = stpcpy(text, *list ? *list : "");
    while (list_take(&items, &item))
        end = mempcpy(stpcpy(stpcpy(end, end == text ? "" : ","), prefix), item.text, item.length);
    *list = text;
}

/* "gres/" goes before each, as from sbatch, unless the user has written a prefix. */
static void add_gres(struct tenancy_arena *arena, const char **list, const char *items)
{
    for (struct span item; list_take(&items, &item);) {
        const char *text = tenancy_arena_copy(arena, item.text, item.length);
        bool has_prefix = !strncmp(item.text, "gres/", 5) || !strncmp(item.text, "gres:", 5);

        if (text)
            add_items(arena, list, has_prefix ? "" : tenancy_gres_prefix(text, NULL), text);
    }
}

static void add_gpus(struct tenancy_arena *arena, const char **list, const char *items)
{
    if (items)
        add_items(arena, list, *tenancy_gres_prefix("gpu", items) ? "gres/gpu:" : "gpu:", items);
}

static const char *fill_gres(const struct filling *filling)
{
    const char *const *values = filling->given->values;
    const char **lists = filling->request->gres;

    add_gpus(filling->arena, &lists[TENANCY_PER_JOB], values[OPT_GPUS]);
    add_gpus(filling->arena, &lists[TENANCY_PER_NODE], values[OPT_GPUS_PER_NODE]);
    if (values[OPT_GRES] && strcasecmp(values[OPT_GRES], "none") != 0)
        add_gres(filling->arena, &lists[TENANCY_PER_NODE], values[OPT_GRES]);
    add_gpus(filling->arena, &lists[TENANCY_PER_SOCKET], values[OPT_GPUS_PER_SOCKET]);
    add_items(filling->arena, &lists[TENANCY_PER_TASK], "", values[OPT_TRES_PER_TASK]);
    add_gpus(filling->arena, &lists[TENANCY_PER_TASK], values[OPT_GPUS_PER_TASK]);
    return NULL;
}

static const char *fill_tasks(const struct filling *filling)
{
    struct tenancy_request *request = filling->request;
    uint64_t nodes = amount_or(request->min_nodes, 1);
    bool has_nodes = request->min_nodes != TENANCY_UNSET;
    bool fixed_nodes = amount_or(request->max_nodes, nodes) == nodes;
    uint64_t per_node = amount_or(request->tasks_per_node, 0);
    uint64_t tasks = amount_or(request->tasks, amount_times(nodes, amount_max(per_node, 1)));

    if (request->tasks == TENANCY_UNSET && !per_node && fixed_nodes &&
        (has_nodes || filling->given->values[OPT_EXTRA_NODE_INFO])) {
        /* A task for each of the sockets, cores and threads that were asked for. */
        const uint64_t layout[] = {request->sockets_per_node, request->cores_per_socket,
                                   request->threads_per_core};
        for (size_t i = 0; i < COUNT_OF(layout); i++)
            if (layout[i] != TENANCY_UNSET)
                request->tasks = tasks = amount_times(tasks, layout[i]);
    } else if (request->tasks != TENANCY_UNSET && has_nodes) {
        if (request->max_nodes != TENANCY_UNSET || tasks < nodes)
            request->max_nodes = amount_min(request->max_nodes, tasks);
        request->min_nodes = amount_min(nodes, tasks);
    } else if (request->tasks != TENANCY_UNSET && per_node && !is_before(filling, 2311)) {
        request->min_nodes = amount_boxes(tasks, per_node);
    }

    uint64_t cpus_per_task = amount_or(request->cpus_per_task, 1);
    request->min_cpus = request->overcommit ? amount_max(amount_or(request->min_nodes, 1), 1)
                                            : amount_times(tasks, cpus_per_task);
    if (request->cpus_per_task != TENANCY_UNSET)
        request->min_cpus_per_node =
            amount_max(amount_or(request->min_cpus_per_node, 0), cpus_per_task);
    return NULL;
}

/* Slurm's commands count the tasks anew from the GPUs, even against --ntasks. */
static const char *fill_tasks_from_gpus(const struct filling *filling)
{
    struct tenancy_request *request = filling->request;
    uint64_t nodes = amount_or(request->min_nodes, 1), gpus = 0;
    struct tenancy_asks asks;

    /* What is wrong with the GRES is for the verdict to say. */
    if (tenancy_asks_read(&asks, request, filling->arena))
        return NULL;
    EACH (ask, &asks) {
        const uint64_t *per = ask->per;
        if (per[TENANCY_PER_JOB] && per[TENANCY_PER_TASK] && request->tasks == TENANCY_UNSET)
            request->tasks = amount_boxes(per[TENANCY_PER_JOB], per[TENANCY_PER_TASK]);
        if (ask_is_gpu(ask))
            gpus = amount_plus(
                gpus, amount_max(per[TENANCY_PER_JOB], amount_times(nodes, per[TENANCY_PER_NODE])));
    }
    if (gpus && amount_or(request->tasks_per_gpu, 0))
        request->tasks = amount_times(gpus, request->tasks_per_gpu);
    return NULL;
}

static const char *absolute(struct tenancy_arena *arena, const char *directory, const char *path)
{
    if (!path || !directory || path[0] == '/')
        return path;
    return tenancy_arena_printf(arena, "%s/%s", directory, path);
}

const char *request_from_given(const struct given *given, const struct tenancy_command *command,
                               struct tenancy_arena *arena, struct tenancy_request *request)
{
    static const char *(*const steps[])(const struct filling *) = {
        fill_by_table,     check_exclusions, fill_nodes, fill_from_nodelist, fill_layout,
        fill_distribution, fill_sharing,     fill_gres,  fill_tasks,         fill_tasks_from_gpus};
    const struct filling filling = {given, arena, request, command->release};
    const char *chdir = given->values[OPT_CHDIR];

    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const char *trouble = steps[i](&filling);
        if (trouble)
            return trouble;
    }
    request->requeue = given->values[OPT_NO_REQUEUE] ? TENANCY_NO
                       : given->values[OPT_REQUEUE]  ? TENANCY_YES
                                                     : TENANCY_NOT_SAID;
    request->submit_host = command->submit_host;
    request->workdir = chdir ? absolute(arena, command->workdir, chdir) : command->workdir;
    request->output = absolute(arena, request->workdir, request->output);
    request->error = absolute(arena, request->workdir, request->error);
    return NULL;
}
