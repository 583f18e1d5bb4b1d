#include "serve/running.h"

#include "base/hostlist.h"
#include "model/allocation.h"

#include <signal.h>
#include <slurm/slurm_errno.h>

#define MARK "tenancy-recycled:"

static uint32_t whole_of(const slurm_job_info_t *job)
{
    return job->het_job_id ? job->het_job_id : job->job_id;
}

static int by_whole(const void *left, const void *right)
{
    const slurm_job_info_t *a = *(const slurm_job_info_t *const *)left;
    const slurm_job_info_t *b = *(const slurm_job_info_t *const *)right;

    if (whole_of(a) != whole_of(b))
        return whole_of(a) < whole_of(b) ? -1 : 1;
    return (a->job_id > b->job_id) - (a->job_id < b->job_id);
}

static bool is_running(const slurm_job_info_t *job)
{
    return (job->job_state & JOB_STATE_BASE) == JOB_RUNNING &&
           !(job->job_state & (JOB_CONFIGURING | JOB_COMPLETING));
}

size_t runs_list(const job_info_msg_t *jobs, struct tenancy_arena *arena, struct run **runs)
{
    const slurm_job_info_t **live =
        must(tenancy_arena_alloc(arena, jobs->record_count + 1, sizeof(*live)));
    size_t live_count = 0;
    size_t count = 0;

    for (size_t i = 0; i < jobs->record_count; i++) {
        uint32_t state = jobs->job_array[i].job_state & JOB_STATE_BASE;
        if (state == JOB_RUNNING || state == JOB_SUSPENDED)
            live[live_count++] = &jobs->job_array[i];
    }
    qsort(live, live_count, sizeof(*live), by_whole);
    *runs = must(tenancy_arena_alloc(arena, live_count + 1, sizeof(**runs)));
    for (size_t first = 0, end = 0; first < live_count; first = end) {
        bool all_run = true;
        for (; end < live_count && whole_of(live[end]) == whole_of(live[first]); end++)
            all_run &= is_running(live[end]);
        if (all_run)
            (*runs)[count++] = (struct run){live + first, end - first};
    }
    return count;
}

struct tenancy_words run_name(const struct run *run)
{
    const slurm_job_info_t *job = run->parts[0];
    struct tenancy_words name;

    if (job->array_task_id != NO_VAL)
        snprintf(name.text, sizeof(name.text), "%u_%u", job->array_job_id, job->array_task_id);
    else
        snprintf(name.text, sizeof(name.text), "%u", job->job_id);
    return name;
}

/* Of all its nodes together; 0 if Slurm does not say. */
static uint64_t memory_mib(const slurm_job_info_t *job)
{
    const char *item = job->tres_alloc_str ? strstr(job->tres_alloc_str, ",mem=") : NULL;
    static const char units[] = "MGTP";
    char *end = NULL;
    double mib = item ? strtod(item + strlen(",mem="), &end) : 0;

    for (const char *unit = end && *end ? strchr(units, *end) : NULL; unit && unit > units; unit--)
        mib *= 1024;
    return (uint64_t)mib;
}

/* Shards and MPS are shares of a GPU. */
static bool names_gpu(const char *list)
{
    static const char *const names[] = {"gpu", "shard", "mps"};

    for (const char *at = list; at; at = strchr(at, ','), at += at != NULL)
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            size_t length = strlen(names[i]);
            if (strncmp(at, names[i], length) == 0 && strchr(":(", at[length]))
                return true;
        }
    return false;
}

static bool has_gpu(const slurm_job_info_t *job, size_t node)
{
    for (size_t i = 0; i < job->gres_detail_cnt; i++)
        if ((i == node || job->gres_detail_cnt != job->num_nodes) &&
            names_gpu(job->gres_detail_str[i]))
            return true;
    return false;
}

struct walk {
    const slurm_job_info_t *part;
    const struct samples *samples;
    uint32_t now;
    bool exactly;
    resource_allocation_response_msg_t *allocation;
    struct tenancy_use *uses;
    size_t node;
};

static uint64_t cpus_on_node(const struct walk *walk)
{
    const resource_allocation_response_msg_t *allocation = walk->allocation;
    size_t passed = 0;

    if (!walk->exactly || walk->part->num_nodes == 1)
        return walk->part->num_cpus;
    for (size_t i = 0; allocation && i < allocation->num_cpu_groups; i++)
        if (walk->node < (passed += allocation->cpu_count_reps[i]))
            return allocation->cpus_per_node[i];
    return 0;
}

static bool add_node(const char *name, void *context)
{
    struct walk *walk = context;
    const slurm_job_info_t *part = walk->part;

    if (walk->node >= part->num_nodes)
        return false;
    struct tenancy_use *use = &walk->uses[walk->node];
    uint64_t cpus = cpus_on_node(walk);
    uint64_t memory = memory_mib(part);
    if (walk->exactly)
        memory = part->pn_min_memory & MEM_PER_CPU
                     ? amount_times(memory, cpus) / amount_max(part->num_cpus, 1)
                     : memory / part->num_nodes;
    samples_use(walk->samples, name, part->job_id, part->user_id, walk->now, use);
    use->allocated[TENANCY_CPU_USE] = cpus * 1000;
    use->allocated[TENANCY_MEMORY_USE] = memory;
    use->allocated[TENANCY_GPU_USE] = has_gpu(part, walk->node++) ? 100 : 0;
    return true;
}

void run_describe(const struct run *run, const struct samples *samples, uint32_t now, bool exactly,
                  struct tenancy_arena *arena, struct tenancy_running *job)
{
    const slurm_job_info_t *first = run->parts[0];
    time_t resumed =
        first->suspend_time > first->start_time ? first->suspend_time : first->start_time;
    time_t since = time(NULL) > resumed ? time(NULL) - resumed : 0;

    /* Both clocks count whole seconds, which must not be to the job's cost. */
    *job = (struct tenancy_running){
        .kind = first->batch_flag ? TENANCY_BATCH : TENANCY_INTERACTIVE,
        .running_seconds = (uint32_t)(since + (first->suspend_time ? first->pre_sus_time : 0)),
        .resumed = since < now ? now - (uint32_t)since + 1 : 0};
    for (size_t i = 0; i < run->part_count; i++)
        job->node_count += run->parts[i]->num_nodes;

    struct tenancy_use *uses = must(tenancy_arena_alloc(arena, job->node_count + 1, sizeof(*uses)));
    job->uses = uses;
    for (size_t i = 0; i < run->part_count; uses += run->parts[i++]->num_nodes) {
        struct walk walk = {run->parts[i], samples, now, exactly, NULL, uses, 0};
        if (exactly && walk.part->num_nodes > 1 &&
            slurm_allocation_lookup(walk.part->job_id, &walk.allocation) != SLURM_SUCCESS)
            walk.allocation = NULL;
        if (!walk.part->nodes || !tenancy_hostlist_each(walk.part->nodes, add_node, &walk))
            uses->until = 0;
        if (walk.allocation)
            slurm_free_resource_allocation_response_msg(walk.allocation);
    }
}

void run_tell(const struct run *run, const char *message)
{
    slurm_notify_job(run->parts[0]->job_id, (char *)message);
}

static bool set_comment(char *name, char *comment)
{
    job_desc_msg_t change;

    slurm_init_job_desc_msg(&change);
    change.job_id_str = name;
    change.admin_comment = comment;
    job_array_resp_msg_t *responses = NULL;
    bool done = slurm_update_job2(&change, &responses) == SLURM_SUCCESS;
    for (uint32_t i = 0; responses && i < responses->job_array_count; i++)
        if (responses->error_code[i]) {
            errno = (int)responses->error_code[i];
            done = false;
        }
    if (responses)
        slurm_free_job_array_resp(responses);
    return done;
}

static bool mark_and_cancel(const struct run *run, const char *earlier, const char *reason,
                            const char *message)
{
    struct tenancy_words name = run_name(run);
    char *comment = NULL;

    if (asprintf(&comment, "%s%s" MARK "%s", earlier, *earlier ? " " : "", reason) < 0)
        must(NULL);
    bool marked = set_comment(name.text, comment);
    if (marked)
        run_tell(run, message);
    bool ended = marked && slurm_kill_job2(name.text, SIGKILL, 0, NULL) == SLURM_SUCCESS;
    int error = errno;
    if (marked && !ended) {
        comment[strlen(earlier)] = '\0';
        set_comment(name.text, comment);
    }
    free(comment);
    errno = error;
    return ended;
}

bool run_end(const struct run *run, const char *reason, const char *message)
{
    const slurm_job_info_t *judged = run->parts[0];
    job_info_msg_t *jobs = NULL;
    bool ended = false;

    if (slurm_load_job(&jobs, judged->job_id, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)
        return false;
    errno = ESLURM_ALREADY_DONE;
    EACH_OF (job, jobs->job_array, jobs->record_count)
        if (job->job_id == judged->job_id && job->start_time == judged->start_time &&
            is_running(job))
            ended =
                mark_and_cancel(run, job->admin_comment ? job->admin_comment : "", reason, message);
    int error = errno;
    slurm_free_job_info_msg(jobs);
    errno = error;
    return ended;
}
