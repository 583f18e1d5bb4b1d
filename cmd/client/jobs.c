#include "client/jobs.h"

#include "client/cache.h"
#include "client/inside.h"
#include "model/allocation.h"
#include "util/tres.h"

#include <pwd.h>
#include <slurm/slurm_errno.h>

enum {
    MOST_WIDTH = 10, /* of a number in the name of an output file */
};

struct listing {
    enum job_detail detail;
    const char *cluster;
    uint32_t id; /* 0: all */
};

/* One record stands for all of an array's tasks that wait, such as "1-9:2,12%4". */
static uint32_t count_tasks(const char *list)
{
    long count = 0;

    for (char *end = NULL; list; list = *end == ',' ? end + 1 : NULL) {
        long first = strtol(list, &end, 10);
        long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        long step = *end == ':' ? strtol(end + 1, &end, 10) : 1;
        count += last >= first && step > 0 ? (last - first) / step + 1 : 0;
    }
    return count ? (uint32_t)count : 1;
}

static const char *label_of(const slurm_job_info_t *job)
{
    const char *tasks = job->array_task_str;

    if (tasks)
        return textf("%u_[%.*s]", job->array_job_id, (int)strcspn(tasks, "%"), tasks);
    if (job->array_task_id != NO_VAL)
        return textf("%u_%u", job->array_job_id, job->array_task_id);
    return textf("%u", job->job_id);
}

static const char *user_name(uint32_t uid)
{
    static struct tenancy_map known;
    void **name = slot_in(&known, textf("%u", uid));
    const struct passwd *user = *name ? NULL : getpwuid(uid);

    if (!*name)
        *name = user ? textf("%s", user->pw_name) : textf("%u", uid);
    return *name;
}

static bool put_field(FILE *out, char letter, int width, const slurm_job_info_t *job,
                      const char *user)
{
    const char *const texts[] = {"%", user, job->name, job->batch_host, "batch"};
    const uint32_t numbers[] = {job->job_id,
                                job->job_id,
                                job->array_task_id == NO_VAL ? job->job_id : job->array_job_id,
                                job->array_task_id,
                                job->array_task_id % 10,
                                0,
                                0};
    static const char text_letters[] = "%uxNs", number_letters[] = "jJAabnt";
    const char *text = strchr(text_letters, letter), *number = strchr(number_letters, letter);

    if (letter && text && texts[text - text_letters])
        return fputs(texts[text - text_letters], out) >= 0;
    return letter && number && fprintf(out, "%0*u", width, numbers[number - number_letters]) > 0;
}

/* By sbatch's rules for --output. Slurm's own function leaves out %N and widths. */
static const char *output_path(const slurm_job_info_t *job, const char *given, const char *user)
{
    const char *pattern =
        text_or(given, job->array_task_id != NO_VAL ? "slurm-%A_%a.out" : "slurm-%j.out");
    bool literal = strchr(pattern, '\\');
    struct writing path;
    FILE *out = writing_begin(&path);

    if (*pattern != '/')
        fprintf(out, "%s/", job->work_dir ? job->work_dir : "");
    for (const char *at = pattern; *at; at++) {
        size_t digits = *at == '%' ? strspn(at + 1, "0123456789") : 0;
        long width = digits ? strtol(at + 1, NULL, 10) : 0;
        if (*at == '%' && !literal &&
            put_field(out, at[digits + 1], width < MOST_WIDTH ? (int)width : MOST_WIDTH, job, user))
            at += digits + 1;
        else if (*at != '\\')
            fputc(*at, out);
    }
    return writing_end(&path);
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

static const char *gpu_nodes_of(const slurm_job_info_t *job)
{
    char *marks = memset(NEW_LIST(char, job->num_nodes), '0', job->num_nodes);

    for (size_t i = 0; i < job->gres_detail_cnt; i++)
        if (names_gpu(job->gres_detail_str[i]) && job->gres_detail_cnt == job->num_nodes)
            marks[i] = '1';
        else if (names_gpu(job->gres_detail_str[i]))
            memset(marks, '1', job->num_nodes);
    return marks;
}

static bool is_in_line(const slurm_job_info_t *job)
{
    static const uint32_t reasons[] = {WAIT_NO_REASON, WAIT_PRIORITY, WAIT_RESOURCES,
                                       WAIT_NODE_NOT_AVAIL, WAIT_RESERVATION};

    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (job->state_reason == reasons[i])
            return job->priority && job->eligible_time <= time(NULL);
    return false;
}

static uint64_t if_below(uint32_t value, uint32_t unset)
{
    return value && value < unset ? value : TENANCY_UNSET;
}

static const char *if_any(const char *text)
{
    return text && *text ? text : NULL;
}

static const char *share_in(const char *partitions)
{
    for (struct span name; list_take(&partitions, &name);) {
        const char *share = strrchr(span_text(name), '@');
        if (share && !same_text(share + 1, TENANCY_BORROW))
            return share + 1;
    }
    return NULL;
}

static void describe(const slurm_job_info_t *job, const struct listing *listing)
{
    uint32_t base = job->job_state & JOB_STATE_BASE;
    bool waits = base == JOB_PENDING, is_named = listing->detail == JOBS_NAMED;
    bool has_files = is_named && job->batch_flag && !job->array_task_str;
    bool has_run = !waits && (base <= JOB_SUSPENDED || if_any(job->nodes));
    const char *user = is_named ? user_name(job->user_id) : job->user_name;
    const char *ours =
        job->licenses && strstr(job->licenses, TENANCY_SHARE_LICENSE) ? job->partition : NULL;

    answer_with(&(struct job_record){
        .label = label_of(job),
        .cluster = listing->cluster ? listing->cluster : site_conf.cluster,
        .user = user,
        .name = job->name,
        .account = job->account,
        .partition = ours ? site_partitions(ours) : job->partition,
        .routed = job->partition,
        .share = share_in(ours),
        .borrows = ours && strstr(ours, "@" TENANCY_BORROW),
        .licenses = if_any(job->licenses),
        .reservation = if_any(job->resv_name),
        .restarts = job->restart_cnt,
        .preempted =
            waits || job->preempt_time < job->start_time ? 0 : time_if_set(job->preempt_time),
        .ends = time_if_set(job->end_time),
        .requeues = job->batch_flag && job->requeue,
        .is_completing = job->job_state & JOB_COMPLETING,
        .is_throttled = job->array_max_tasks,
        .qos = job->qos,
        .state = slurm_job_state_string(base),
        .reason = job->state_reason ? job_reason_name(job->state_reason) : NULL,
        .nodes = waits ? NULL : if_any(job->nodes),
        .tres = !waits && job->tres_alloc_str ? job->tres_alloc_str : job->tres_req_str,
        .comment = job->admin_comment,
        .output = has_files ? output_path(job, job->std_out, user) : NULL,
        .errors = has_files && job->std_err && !same_text(job->std_err, job->std_out)
                      ? output_path(job, job->std_err, user)
                      : NULL,
        .status = base > JOB_SUSPENDED && has_run ? job->exit_code : TENANCY_UNSET,
        .constraint = if_any(job->features),
        .nodelist = if_any(job->req_nodes),
        .exclude = if_any(job->exc_nodes),
        .gres = {[TENANCY_PER_JOB] = job->tres_per_job,
                 [TENANCY_PER_NODE] = job->tres_per_node,
                 [TENANCY_PER_SOCKET] = job->tres_per_socket,
                 [TENANCY_PER_TASK] = job->tres_per_task},
        .gpu_nodes =
            listing->detail == JOBS_PLACED && base == JOB_RUNNING ? gpu_nodes_of(job) : NULL,
        .id = job->job_id,
        .whole_id = job->het_job_id ? job->het_job_id : job->job_id,
        .uid = job->user_id,
        .association = job->assoc_id,
        .priority = job->priority,
        .task_count = count_tasks(job->array_task_str),
        .phase = waits                   ? JOB_WAITS
                 : base == JOB_RUNNING   ? JOB_RUNS
                 : base == JOB_SUSPENDED ? JOB_IS_SUSPENDED
                                         : JOB_IS_OVER,
        .hold = job->priority                         ? NOT_HELD
                : job->state_reason == WAIT_HELD_USER ? HELD_BY_USER
                                                      : HELD_BY_ADMIN,
        .submitted = time_if_set(job->submit_time),
        .started = has_run ? time_if_set(job->start_time) : 0,
        .ended = base > JOB_SUSPENDED ? time_if_set(job->end_time) : 0,
        .resumed = job->suspend_time > job->start_time ? job->suspend_time : job->start_time,
        .seconds_before = job->suspend_time ? job->pre_sus_time : 0,
        .limit_minutes = job->time_limit < NO_VAL ? job->time_limit : TENANCY_UNSET,
        .min_nodes = if_below(job->num_nodes, NO_VAL),
        .max_nodes = if_below(job->max_nodes, NO_VAL),
        .cpus = if_below(job->num_cpus, NO_VAL),
        .tasks = if_below(job->num_tasks, NO_VAL),
        .tasks_per_node = if_below(job->ntasks_per_node, NO_VAL16),
        .cpus_per_task = if_below(job->cpus_per_task, NO_VAL16),
        .memory_mib =
            job->pn_min_memory == NO_VAL64 ? TENANCY_UNSET : job->pn_min_memory & ~MEM_PER_CPU,
        .memory_is_per_cpu = job->pn_min_memory & MEM_PER_CPU,
        .has_memory_per_gpu = job->mem_per_tres,
        .is_batch = job->batch_flag,
        .is_exclusive = job->shared == JOB_SHARED_NONE,
        .is_in_line = waits && is_in_line(job),
        .is_steady = base == JOB_RUNNING && !(job->job_state & (JOB_CONFIGURING | JOB_COMPLETING)),
        .is_launched = job->job_state == JOB_RUNNING && job->state_reason != WAIT_PROLOG,
    });
}

static bool ask_jobs(const void *about)
{
    const struct listing *listing = about;
    uint16_t flags = SHOW_ALL | SHOW_LOCAL | (listing->detail == JOBS_PLACED ? SHOW_DETAIL : 0);
    job_info_msg_t *jobs = NULL;

    /* Or Slurm cuts a long list of an array's tasks short. */
    setenv("SLURM_BITSTR_LEN", "0", 1);
    if (listing->id ? slurm_load_job(&jobs, listing->id, flags) : slurm_load_jobs(0, &jobs, flags))
        return slurm_failed();
    EACH_OF (job, jobs->job_array, jobs->record_count)
        describe(job, listing);
    return true;
}

static bool list(struct asking how, struct listing listing, job_list *jobs)
{
    struct question question = {RECORDS(struct job_record, id), .ask = ask_jobs, &listing, "jobs"};

    return (jobs->items = client_ask(question, how, &jobs->count));
}

bool jobs_read(struct asking how, enum job_detail detail, job_list *jobs)
{
    return list(how, (struct listing){detail, how.cluster, 0}, jobs);
}

uint64_t job_holds(const struct job_record *job, const struct tenancy_resource *resource)
{
    return resource->kind == TENANCY_RUNNING_JOBS
               ? 1
               : tres_amount(job->tres, tenancy_say_tres(resource).text);
}

void jobs_forget(void)
{
    off_t slot = cache_take(NULL, "jobs");

    if (slot)
        cache_return(slot, NULL, NULL);
}

const struct job_record *job_read_again(const struct job_record *job)
{
    job_list jobs;

    if (!list((struct asking){0}, (struct listing){.id = job->id}, &jobs))
        return NULL;
    EACH (now, &jobs)
        if (now->id == job->id && now->is_steady && now->started == job->started &&
            same_text(now->nodes, job->nodes))
            return now;
    return fail("%s", slurm_strerror(ESLURM_ALREADY_DONE));
}

const uint64_t *job_cpus_by_node(const struct job_record *job)
{
    resource_allocation_response_msg_t *allocation = NULL;
    uint64_t *cpus = NEW_LIST(uint64_t, job->min_nodes);

    if (slurm_allocation_lookup(job->id, &allocation) != SLURM_SUCCESS)
        return NULL;
    for (size_t group = 0, node = 0; group < allocation->num_cpu_groups; group++)
        for (size_t i = 0; i < allocation->cpu_count_reps[group] && node < job->min_nodes; i++)
            cpus[node++] = allocation->cpus_per_node[group];
    slurm_free_resource_allocation_response_msg(allocation);
    return cpus;
}
