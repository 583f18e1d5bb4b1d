#include "samples/samples.h"

#include "base/hostlist.h"
#include "samples/keep.h"
#include "samples/reading.h"
#include "samples/strays.h"
#include "util/calendar.h"

enum {
    MAX_JOBS = 4096, /* on one node */
    MAX_LEAVERS = 16384,
    MAX_GPUS = 64,
    MAX_NAME = 255,
    MAX_SPAN_SECONDS = 3600,
    REPORTS_PER_SECOND = 250, /* asked for from all nodes together */
    SLACK_SECONDS = 3,
};

struct track {
    uint32_t job;
    uint32_t latest[TENANCY_MEASURES];
    uint32_t gpu_memory_mib;
    bool has_cgroup; /* from which nothing strays */
    struct tenancy_trace traces[TENANCY_MEASURES];
};

/* A job that has no process on the node any more. It may still run: an salloc between its steps. */
struct leaver {
    uint32_t job, seen;
};

struct node {
    uint32_t from, until; /* measured without a gap */
    uint32_t stale;       /* when its last report gets too old */
    json_int_t sequence;
    char *hardware; /* {driver, gpus}, as text since that is a tenth of the size */
    struct tenancy_trace stray_gpu;
    struct stray_record strays;
    struct track *tracks; /* sorted by job */
    size_t count;
    struct leaver *leavers; /* oldest first */
    size_t leaver_count;
};

struct samples {
    struct tenancy_arena arena;
    struct tenancy_map nodes;
    uint32_t interval;
    uint32_t memory;
    struct readings *unkept; /* may be NULL */
};

struct samples *samples_new(void)
{
    return NEW(struct samples);
}

void samples_set_pace(struct samples *samples, uint32_t interval, uint32_t memory)
{
    samples->interval = interval;
    samples->memory = memory;
}

uint32_t samples_interval(const struct samples *samples)
{
    return (uint32_t)amount_max(samples->interval,
                                amount_boxes(samples->nodes.count, REPORTS_PER_SECOND));
}

uint32_t samples_clock(void)
{
    return (uint32_t)(clock_milliseconds() / 1000) + 1;
}

static const char *fault_of(const json_t *report)
{
    const json_t *jobs = json_object_get(report, "jobs");
    const json_t *gpus = json_object_get(report, "gpus");
    uint32_t last = 0;

    if (reading(report, "version") != 1)
        return "its version is not 1";
    if (!json_is_integer(json_object_get(report, "sequence")))
        return "it has no sequence number";
    if (reading(report, "milliseconds") > MAX_SPAN_SECONDS * 1000)
        return "it covers no time, or more than an hour";
    if (!json_is_array(jobs) || json_array_size(jobs) > MAX_JOBS)
        return "it lists no jobs, or more than 4096";
    if (!json_is_array(gpus) || json_array_size(gpus) > MAX_GPUS)
        return "it lists no GPUs, or more than 64";
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        uint32_t id = reading(json_array_get(jobs, i), "id");
        if (id == TENANCY_NOT_MEASURED || id <= last)
            return "its jobs' ids are missing, or do not rise";
        last = id;
    }
    return NULL;
}

static struct node *find_or_add(struct samples *samples, const char *name)
{
    struct node *node = tenancy_map_find(&samples->nodes, name);

    if (node || samples->nodes.count >= TENANCY_MAX_HOSTS)
        return node;
    struct tenancy_arena *arena = &samples->arena;
    return must(tenancy_map_put(&samples->nodes, arena, tenancy_arena_strdup(arena, name),
                                tenancy_arena_alloc(arena, 1, sizeof(*node))));
}

/* Its traces hold the most that it may have used. */
static void record(struct track *track, const json_t *job, const json_t *strays, uint32_t now)
{
    /* A step that ended between two samples did things that nobody measured. */
    bool unseen_work = flag_at(job, "step_ended");

    track->gpu_memory_mib = reading(job, "gpu_memory_mib");
    track->has_cgroup = same_text(text_at(job, "source"), "cgroup");
    for (size_t i = 0; i < TENANCY_MEASURES; i++) {
        uint32_t most = track->latest[i] = reading_of(job, i);
        if (i < TENANCY_HOST_MEASURES)
            most = strays_with(strays, job, i);
        tenancy_trace_add(&track->traces[i], now, unseen_work ? TENANCY_NOT_MEASURED : most);
    }
}

/* A job that is forgotten would look idle for all the time that its node was measured, so that time
 * then begins no earlier than its last sample. */
static void forget_leavers(struct node *node, uint32_t memory, uint32_t now)
{
    size_t old = 0;

    while (old < node->leaver_count &&
           (now - node->leavers[old].seen > memory || node->leaver_count - old > MAX_LEAVERS))
        node->from = (uint32_t)amount_max(node->from, node->leavers[old++].seen);
    node->leaver_count -= old;
    memmove(node->leavers, node->leavers + old, node->leaver_count * sizeof(*node->leavers));
}

/* `before` is the time of the node's last report. */
static void merge_jobs(struct node *node, const json_t *report, uint32_t before, uint32_t now)
{
    const json_t *jobs = json_object_get(report, "jobs");
    size_t count = json_array_size(jobs);
    struct leaver *leavers = node->leavers =
        must(reallocarray(node->leavers, node->leaver_count + node->count + 1, sizeof(*leavers)));
    struct track *tracks = must(calloc(count + 1, sizeof(*tracks)));
    size_t old = 0;
    for (size_t i = 0; i <= count; i++) {
        const json_t *job = json_array_get(jobs, i);
        uint32_t id = reading(job, "id"); /* past the end, above all ids */
        for (; old < node->count && node->tracks[old].job < id; old++)
            leavers[node->leaver_count++] = (struct leaver){node->tracks[old].job, before};
        if (old < node->count && node->tracks[old].job == id)
            tracks[i] = node->tracks[old++];
        tracks[i].job = id;
        record(&tracks[i], job, json_object_get(report, "strays"), now);
    }
    free(node->tracks);
    node->tracks = tracks;
    node->count = count;
}

static void keep_hardware(struct node *node, const json_t *report)
{
    json_auto_t *hardware = pack("{sO? sO}", "driver", json_object_get(report, "driver"), "gpus",
                                 json_object_get(report, "gpus"));

    free(node->hardware);
    node->hardware = json_dumps(hardware, JSON_COMPACT);
}

const char *samples_take(struct samples *samples, const char *name, const json_t *report,
                         uint32_t now)
{
    const char *fault = strlen(name) > MAX_NAME ? "its node's name is too long" : fault_of(report);

    if (fault)
        return fault;
    struct node *node = find_or_add(samples, name);
    if (!node)
        return "there is no room for another node";

    json_int_t sequence = number_at(report, "sequence");
    uint32_t span = (uint32_t)amount_boxes(reading(report, "milliseconds"), 1000);
    if (!node->until || sequence <= node->sequence || sequence - 1 != node->sequence ||
        now - node->until > span + SLACK_SECONDS)
        node->from = now;
    node->sequence = sequence;
    uint32_t before = node->until;
    node->until = now;
    node->stale = now + 2 * (uint32_t)amount_max(span, samples_interval(samples)) + SLACK_SECONDS;
    tenancy_trace_add(&node->stray_gpu, now, reading(report, "stray_gpu_percent"));
    keep_hardware(node, report);
    merge_jobs(node, report, before, now);
    stray_record_add(&node->strays, json_object_get(report, "strays"), now, samples->memory,
                     &node->from);
    forget_leavers(node, samples->memory, now);
    readings_add(&samples->unkept, name, report, readings_clock());
    return NULL;
}

struct readings *samples_hand_over(struct samples *samples)
{
    struct readings *readings = samples->unkept;

    samples->unkept = NULL;
    return readings;
}

static const struct node *fresh_node(const struct samples *samples, const char *name, uint32_t now)
{
    const struct node *node = samples ? tenancy_map_find(&samples->nodes, name) : NULL;

    return node && now < node->stale ? node : NULL;
}

static int by_job(const void *job, const void *track)
{
    uint32_t a = *(const uint32_t *)job;
    uint32_t b = ((const struct track *)track)->job;

    return (a > b) - (a < b);
}

static const struct track *find_track(const struct node *node, uint32_t job)
{
    return bsearch(&job, node->tracks, node->count, sizeof(*node->tracks), by_job);
}

void samples_use(const struct samples *samples, const char *name, uint32_t job, uint32_t owner,
                 uint32_t now, struct tenancy_use *use)
{
    const struct node *node = fresh_node(samples, name, now);
    const struct track *track = node ? find_track(node, job) : NULL;

    *use = (struct tenancy_use){0};
    if (node)
        *use = (struct tenancy_use){.from = node->from,
                                    .until = node->until,
                                    .traces = track ? track->traces : NULL,
                                    .stray_gpu = &node->stray_gpu};
    if (node && !(track && track->has_cgroup))
        stray_record_use(&node->strays, owner, use);
    for (size_t i = 0; node && i < node->leaver_count; i++)
        if (node->leavers[i].job == job)
            use->from = (uint32_t)amount_max(use->from, node->leavers[i].seen);
}

/* A sum of readings. It is unknown if all of them are missing. */
struct sum {
    json_int_t total;
    bool some, missing;
};

static void add(struct sum *sum, uint32_t value)
{
    if (value == TENANCY_NOT_MEASURED)
        sum->missing = true;
    else {
        sum->total += value;
        sum->some = true;
    }
}

static json_t *total(const struct sum *sum)
{
    return sum->missing && !sum->some ? json_null() : json_integer(sum->total);
}

json_t *samples_of_node(const struct samples *samples, const char *name)
{
    uint32_t now = samples_clock();
    const struct node *node = fresh_node(samples, name, now);
    json_t *data = node && node->hardware ? json_loads(node->hardware, 0, NULL) : NULL;
    struct sum cpu = {0};
    struct sum memory = {0};

    if (!data)
        return NULL;
    EACH_OF (track, node->tracks, node->count) {
        add(&cpu, track->latest[TENANCY_CPU_USE]);
        add(&memory, track->latest[TENANCY_MEMORY_USE]);
    }
    json_object_update_new(data, pack("{sI so so}", "age", (json_int_t)(now - node->until),
                                      "millicpus", total(&cpu), "memory_mib", total(&memory)));
    return data;
}

json_t *samples_of_job(const struct samples *samples, uint32_t job, const char *nodes)
{
    SCRATCH_SCOPE;
    host_list hosts = hosts_in(nodes);
    struct sum cpu = {0}, memory = {0}, gpu = {0}, gpu_memory = {0};
    int count = 0;

    EACH (name, &hosts) {
        const struct node *node = fresh_node(samples, *name, samples_clock());
        if (!node)
            continue;
        bool has_gpus = tenancy_trace_last(&node->stray_gpu, TENANCY_NOT_MEASURED) != node->until;
        uint32_t no_gpu_use = has_gpus ? 0 : TENANCY_NOT_MEASURED;
        const struct track idle = {.latest[TENANCY_GPU_USE] = no_gpu_use,
                                   .gpu_memory_mib = no_gpu_use};
        const struct track *track = find_track(node, job);
        track = track ? track : &idle;

        uint32_t busy = track->latest[TENANCY_GPU_USE];
        count++;
        add(&cpu, track->latest[TENANCY_CPU_USE]);
        add(&memory, track->latest[TENANCY_MEMORY_USE]);
        add(&gpu_memory, track->gpu_memory_mib);
        /* This total rises to the highest. */
        add(&gpu,
            busy == TENANCY_NOT_MEASURED ? busy : busy - (uint32_t)amount_min(busy, gpu.total));
    }
    if (!count)
        return NULL;
    return pack("{si so so so so}", "nodes", count, "millicpus", total(&cpu), "memory_mib",
                total(&memory), "gpu_percent", total(&gpu), "gpu_memory_mib", total(&gpu_memory));
}
