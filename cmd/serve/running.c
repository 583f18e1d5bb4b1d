#include "serve/service.h"

#include "client/actions.h"
#include "util/stamp.h"
#include "util/tres.h"

static int by_whole(const void *left, const void *right)
{
    const struct job_record *a = *(const struct job_record *const *)left,
                            *b = *(const struct job_record *const *)right;

    if (a->whole_id != b->whole_id)
        return a->whole_id < b->whole_id ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

run_list runs_among(const job_list *jobs)
{
    const struct job_record **live = NEW_LIST(const struct job_record *, jobs->count);
    size_t live_count = 0;
    run_list runs = {0};

    EACH (job, jobs)
        if (job->phase == JOB_RUNS || job->phase == JOB_IS_SUSPENDED)
            live[live_count++] = job;
    qsort(live, live_count, sizeof(*live), by_whole);
    for (size_t first = 0, end = 0; first < live_count; first = end) {
        bool all_run = true;
        for (; end < live_count && live[end]->whole_id == live[first]->whole_id; end++)
            all_run &= live[end]->is_steady && live[end]->min_nodes != TENANCY_UNSET;
        if (all_run)
            PUSH(&runs, (struct run){live + first, end - first});
    }
    return runs;
}

static void describe_part(const struct job_record *part, const struct samples *samples,
                          uint32_t now, bool exactly, struct tenancy_use *uses)
{
    SCRATCH_SCOPE;
    host_list hosts = hosts_in(part->nodes);
    bool is_spread = exactly && part->min_nodes > 1;
    const uint64_t *by_node = is_spread ? job_cpus_by_node(part) : NULL;
    uint64_t all_cpus = amount_or(part->cpus, 0);

    for (size_t i = 0; i < hosts.count && hosts.count <= part->min_nodes; i++) {
        uint64_t cpus = !is_spread ? all_cpus : by_node ? by_node[i] : 0;
        uint64_t memory = tres_amount(part->tres, "mem");
        if (exactly)
            memory = part->memory_is_per_cpu ? amount_times(memory, cpus) / amount_max(all_cpus, 1)
                                             : memory / amount_max(part->min_nodes, 1);
        samples_use(samples, hosts.items[i], part->id, part->uid, now, &uses[i]);
        uses[i].allocated[TENANCY_CPU_USE] = cpus * 1000;
        uses[i].allocated[TENANCY_MEMORY_USE] = memory;
        uses[i].allocated[TENANCY_GPU_USE] = part->gpu_nodes[i] == '1' ? 100 : 0;
    }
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
    for (size_t i = 0; i < run->part_count; uses += run->parts[i++]->min_nodes)
        describe_part(run->parts[i], samples, now, exactly, uses);
}

bool run_end(const struct run *run, const char *reason, const char *message)
{
    const struct job_record *job = job_read_again(run->parts[0]);

    if (!job ||
        !job_set_comment(job->label, joined(job->comment, " ", textf(RECYCLED_MARK "%s", reason))))
        return false;
    job_tell(job->id, message);
    if (job_cancel(job->label))
        return true;
    KEEP_FAILURE;
    job_set_comment(job->label, job->comment ? job->comment : "");
    return false;
}
