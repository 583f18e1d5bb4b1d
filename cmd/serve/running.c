#include "serve/service.h"

#include "base/hostlist.h"
#include "client/actions.h"
#include "util/tres.h"

#define MARK "tenancy-recycled:"

static int by_whole(const void *left, const void *right)
{
    const struct job_record *a = *(const struct job_record *const *)left,
                            *b = *(const struct job_record *const *)right;

    if (a->whole_id != b->whole_id)
        return a->whole_id < b->whole_id ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

size_t runs_list(const job_list *jobs, struct run **runs)
{
    const struct job_record **live = NEW_LIST(const struct job_record *, jobs->count);
    size_t live_count = 0, count = 0;

    EACH (job, jobs)
        if (job->phase == JOB_RUNS || job->phase == JOB_IS_SUSPENDED)
            live[live_count++] = job;
    qsort(live, live_count, sizeof(*live), by_whole);
    *runs = NEW_LIST(struct run, live_count);
    for (size_t first = 0, end = 0; first < live_count; first = end) {
        bool all_run = true;
        for (; end < live_count && live[end]->whole_id == live[first]->whole_id; end++)
            all_run &= live[end]->is_steady && live[end]->min_nodes != TENANCY_UNSET;
        if (all_run)
            (*runs)[count++] = (struct run){live + first, end - first};
    }
    return count;
}

struct walk {
    const struct job_record *part;
    const struct samples *samples;
    uint32_t now;
    bool exactly;
    const uint64_t *cpus; /* by node, if it is spread and judged exactly; NULL: not known */
    struct tenancy_use *uses;
    size_t node;
};

static bool add_node(const char *name, void *context)
{
    struct walk *walk = context;
    const struct job_record *part = walk->part;

    if (walk->node >= part->min_nodes)
        return false;
    struct tenancy_use *use = &walk->uses[walk->node];
    uint64_t all_cpus = amount_or(part->cpus, 0), memory = tres_amount(part->tres, "mem");
    uint64_t cpus = !walk->exactly || part->min_nodes == 1 ? all_cpus
                    : walk->cpus                           ? walk->cpus[walk->node]
                                                           : 0;
    if (walk->exactly)
        memory = part->memory_is_per_cpu ? amount_times(memory, cpus) / amount_max(all_cpus, 1)
                                         : memory / part->min_nodes;
    samples_use(walk->samples, name, part->id, part->uid, walk->now, use);
    use->allocated[TENANCY_CPU_USE] = cpus * 1000;
    use->allocated[TENANCY_MEMORY_USE] = memory;
    use->allocated[TENANCY_GPU_USE] = part->gpu_nodes[walk->node++] == '1' ? 100 : 0;
    return true;
}

void run_describe(const struct run *run, const struct samples *samples, uint32_t now, bool exactly,
                  struct tenancy_running *job)
{
    const struct job_record *first = run->parts[0];
    time_t since = time(NULL) > first->resumed ? time(NULL) - first->resumed : 0;

    /* Both clocks count whole seconds, which must not be to the job's cost. */
    *job = (struct tenancy_running){.kind = first->is_batch ? TENANCY_BATCH : TENANCY_INTERACTIVE,
                                    .running_seconds = (uint32_t)(since + first->seconds_before),
                                    .resumed = since < now ? now - (uint32_t)since + 1 : 0};
    for (size_t i = 0; i < run->part_count; i++)
        job->node_count += run->parts[i]->min_nodes;
    struct tenancy_use *uses = NEW_LIST(struct tenancy_use, job->node_count);
    job->uses = uses;
    for (size_t i = 0; i < run->part_count; uses += run->parts[i++]->min_nodes) {
        const struct job_record *part = run->parts[i];
        struct walk walk = {part,
                            samples,
                            now,
                            exactly,
                            exactly && part->min_nodes > 1 ? job_cpus_by_node(part) : NULL,
                            uses,
                            0};
        if (!part->nodes || !tenancy_hostlist_each(part->nodes, add_node, &walk))
            uses->until = 0;
    }
}

bool run_end(const struct run *run, const char *reason, const char *message)
{
    const struct job_record *job = job_read_again(run->parts[0]);

    if (!job || !job_set_comment(job->label, joined(job->comment, " ", textf(MARK "%s", reason))))
        return false;
    job_tell(job->id, message);
    if (job_cancel(job->label))
        return true;
    KEEP_FAILURE;
    job_set_comment(job->label, job->comment ? job->comment : "");
    return false;
}
