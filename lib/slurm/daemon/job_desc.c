#include "slurm/daemon/job_desc.h"

#include "admit/size/gres.h"
#include "slurm/exported.h"

#include <inttypes.h>
#include <stdio.h>

#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 11, 0)
#define GRES_PREFIX "gres/"
#else
#define GRES_PREFIX "gres:"
#endif

extern job_desc_msg_t *copy_job_record_to_job_desc(void *record);
extern void slurm_free_job_desc_msg(job_desc_msg_t *job);

struct field {
    size_t ours;
    size_t theirs;
    size_t size;
    uint64_t sets;   /* the flag that Slurm wants beside a value */
    uint64_t clears; /* and the one that would make it choose again */
};

#define FIELD(ours, theirs, sets, clears)                                                          \
    {                                                                                              \
        offsetof(struct tenancy_request, ours), offsetof(job_desc_msg_t, theirs),                  \
            sizeof(((job_desc_msg_t *)0)->theirs), sets, clears                                    \
    }

static const struct field texts[] = {
    FIELD(account, account, 0, USE_DEFAULT_ACCT),
    FIELD(partition, partition, 0, USE_DEFAULT_PART),
    FIELD(qos, qos, 0, USE_DEFAULT_QOS),
    FIELD(wckey, wckey, 0, USE_DEFAULT_WCKEY),
    FIELD(name, name, 0, 0),
    FIELD(comment, comment, 0, 0),
    FIELD(workdir, work_dir, 0, 0),
    FIELD(submit_host, alloc_node, 0, 0),
    FIELD(output, std_out, 0, 0),
    FIELD(error, std_err, 0, 0),
    FIELD(mail_user, mail_user, 0, 0),
    FIELD(reservation, reservation, 0, 0),
    FIELD(licenses, licenses, 0, 0),
    FIELD(constraint, features, 0, 0),
    FIELD(prefer, prefer, 0, 0),
    FIELD(nodelist, req_nodes, 0, 0),
    FIELD(exclude, exc_nodes, 0, 0),
    FIELD(array, array_inx, 0, 0),
    FIELD(gres[TENANCY_PER_JOB], tres_per_job, 0, 0),
    FIELD(gres[TENANCY_PER_NODE], tres_per_node, 0, 0),
    FIELD(gres[TENANCY_PER_SOCKET], tres_per_socket, 0, 0),
    FIELD(gres[TENANCY_PER_TASK], tres_per_task, 0, 0),
};

static const struct field numbers[] = {
    FIELD(minutes, time_limit, 0, 0),
    FIELD(min_minutes, time_min, 0, 0),
    FIELD(min_nodes, min_nodes, 0, 0),
    FIELD(max_nodes, max_nodes, 0, 0),
    FIELD(tasks, num_tasks, JOB_NTASKS_SET, 0),
    FIELD(tasks_per_node, ntasks_per_node, 0, 0),
    FIELD(tasks_per_socket, ntasks_per_socket, 0, 0),
    FIELD(tasks_per_core, ntasks_per_core, 0, 0),
    FIELD(tasks_per_gpu, ntasks_per_tres, 0, 0),
    FIELD(cpus_per_task, cpus_per_task, JOB_CPUS_SET, 0),
    FIELD(min_cpus, min_cpus, 0, 0),
    FIELD(min_cpus_per_node, pn_min_cpus, 0, 0),
    FIELD(sockets_per_node, sockets_per_node, 0, 0),
    FIELD(cores_per_socket, cores_per_socket, 0, 0),
    FIELD(threads_per_core, threads_per_core, 0, 0),
};

/* Loops over those two are unrolled, so that a submission need not fetch them from memory. */

#define AT(type, base, offset) (*(type *)((char *)(base) + (offset)))
#define CONST_AT(type, base, offset) (*(type const *)((const char *)(base) + (offset)))

static uint64_t read_number(const job_desc_msg_t *job, const struct field *field)
{
    if (field->size == sizeof(uint16_t)) {
        uint16_t value = CONST_AT(uint16_t, job, field->theirs);
        return value == NO_VAL16 ? TENANCY_UNSET : value;
    }
    uint32_t value = CONST_AT(uint32_t, job, field->theirs);
    return value == NO_VAL ? TENANCY_UNSET : value;
}

/* From cpus_per_tres or mem_per_tres. Clients write one item, for any GPU; what else the API lets
 * through counts as more than any limit. */
static uint64_t read_per_gpu(const char *list)
{
    uint64_t most = 0;
    struct tenancy_gres_item item;

    for (struct span text; list_take(&list, &text);) {
        bool known = tenancy_gres_item_read(text, &item) && span_is(item.name, "gpu");
        most = amount_max(most, known ? item.count : TENANCY_HUGE);
    }
    return most ? most : TENANCY_UNSET;
}

static enum tenancy_sharing read_sharing(uint16_t shared)
{
    switch (shared) {
    case NO_VAL16:
        return TENANCY_SHARING_UNSET;
    case JOB_SHARED_NONE:
        return TENANCY_SHARING_EXCLUSIVE;
    case JOB_SHARED_OK:
        return TENANCY_SHARING_OK;
    default:
        return TENANCY_SHARING_OTHER;
    }
}

static enum tenancy_layout read_layout(uint32_t distribution)
{
    switch (distribution == NO_VAL ? SLURM_DIST_UNKNOWN : distribution & SLURM_DIST_NODESOCKMASK) {
    case SLURM_DIST_UNKNOWN:
    case SLURM_DIST_BLOCK:
    case SLURM_DIST_CYCLIC:
        return TENANCY_LAYOUT_UNSET;
    case SLURM_DIST_BLOCK_BLOCK:
    case SLURM_DIST_CYCLIC_BLOCK:
    case SLURM_DIST_PLANE:
        return TENANCY_LAYOUT_PACKED;
    default:
        return TENANCY_LAYOUT_SPREAD;
    }
}

void job_desc_read(const job_desc_msg_t *job, struct tenancy_request *request)
{
#pragma GCC unroll 32
    for (const struct field *field = texts; field < texts + COUNT_OF(texts); field++)
        AT(const char *, request, field->ours) = CONST_AT(char *, job, field->theirs);
#pragma GCC unroll 32
    for (const struct field *field = numbers; field < numbers + COUNT_OF(numbers); field++)
        AT(uint64_t, request, field->ours) = read_number(job, field);

    if (job->time_limit == INFINITE || job->time_limit == 0)
        request->minutes = TENANCY_UNLIMITED;
    if (job->time_min == INFINITE)
        request->min_minutes = TENANCY_UNLIMITED;
    if (job->ntasks_per_socket == INFINITE16)
        request->tasks_per_socket = TENANCY_UNSET;
    if (job->ntasks_per_core == INFINITE16)
        request->tasks_per_core = TENANCY_UNSET;
    if (job->pn_min_memory != NO_VAL64)
        *(job->pn_min_memory & MEM_PER_CPU ? &request->mib_per_cpu : &request->mib_per_node) =
            job->pn_min_memory & ~MEM_PER_CPU;
    if (job->cpus_per_tres)
        request->cpus_per_gpu = amount_or(read_per_gpu(job->cpus_per_tres), 0);
    if (job->mem_per_tres)
        request->mib_per_gpu = amount_or(read_per_gpu(job->mem_per_tres), 0);

    if (request->kind == TENANCY_BATCH && job->argc > 1 && job->argv) {
        request->arguments = (const char *const *)job->argv + 1;
        while (request->argument_count + 1 < job->argc &&
               request->arguments[request->argument_count])
            request->argument_count++;
    }
    request->sharing = read_sharing(job->shared);
    request->layout = read_layout(job->task_dist);
    request->requeue = job->requeue == NO_VAL16 ? TENANCY_NOT_SAID
                       : job->requeue           ? TENANCY_YES
                                                : TENANCY_NO;
    request->overcommit = job->overcommit && job->overcommit != NO_VAL8;
    request->core_spec = job->core_spec != NO_VAL16;
    request->of_crontab = job->bitflags & CRON_JOB;
    request->spread = job->bitflags & SPREAD_JOB;
    request->use_min_nodes = job->bitflags & USE_MIN_NODES;
}

void *job_desc_allocate(size_t size)
{
    return slurm_xcalloc(1, size, true, true, __FILE__, __LINE__, __func__);
}

bool job_desc_append(char **text, const char *separator, const char *more)
{
    const char *before = *text ? *text : "";
    char *joined = job_desc_allocate(strlen(before) + strlen(separator) + strlen(more) + 1);

    if (!joined)
        return false;
    stpcpy(stpcpy(stpcpy(joined, before), *before ? separator : ""), more);
    slurm_xfree((void **)text);
    *text = joined;
    return true;
}

/* The list with this release's prefix before each GRES. */
static char *copy_gres(const char *list)
{
    size_t items = 1;
    for (const char *comma = list; (comma = strchr(comma, ',')); comma++)
        items++;
    char *copy = job_desc_allocate(strlen(list) + items * strlen(GRES_PREFIX) + 1);
    char *end = copy;
    struct tenancy_gres_item item;

    for (struct span text; copy && list_take(&list, &text);) {
        if (end != copy)
            *end++ = ',';
        if (tenancy_gres_item_read(text, &item) && tenancy_gres_item_is_gres(&item)) {
            end = stpcpy(end, GRES_PREFIX);
            text =
                (struct span){item.name.text, text.length - (size_t)(item.name.text - text.text)};
        }
        end = mempcpy(end, text.text, text.length);
    }
    return copy;
}

static char *copy_text(const struct field *field, const char *text)
{
    char *copy = NULL;

    if (field->ours >= offsetof(struct tenancy_request, gres))
        return copy_gres(text);
    job_desc_append(&copy, "", text);
    return copy;
}

/* All are copied before any is replaced: one field's new text may be another's old. */
static bool write_texts(job_desc_msg_t *job, const struct tenancy_request *asked,
                        const struct tenancy_request *admitted)
{
    char *copies[COUNT_OF(texts)];
    size_t changed[COUNT_OF(texts)];
    size_t count = 0;
    bool complete = true;

#pragma GCC unroll 32
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *text = CONST_AT(const char *, admitted, texts[i].ours);
        if (text == CONST_AT(const char *, asked, texts[i].ours))
            continue;
        copies[count] = text ? copy_text(&texts[i], text) : NULL;
        complete = complete && (copies[count] || !text);
        changed[count++] = i;
    }
    for (size_t i = 0; i < count; i++) {
        const struct field *field = &texts[changed[i]];
        slurm_xfree((void **)&AT(char *, job, field->theirs));
        AT(char *, job, field->theirs) = copies[i];
        job->bitflags &= ~field->clears;
    }
    return complete;
}

static bool write_number(job_desc_msg_t *job, const struct field *field, uint64_t value)
{
    bool narrow = field->size == sizeof(uint16_t);
    uint64_t unset = narrow ? NO_VAL16 : NO_VAL;

    if (value < TENANCY_UNSET && value >= unset)
        return false;
    job->bitflags =
        value == TENANCY_UNSET ? job->bitflags & ~field->sets : job->bitflags | field->sets;
    /* Slurm's NO_VAL and INFINITE are ours, cut to size. */
    if (narrow)
        AT(uint16_t, job, field->theirs) = (uint16_t)value;
    else
        AT(uint32_t, job, field->theirs) = (uint32_t)value;
    return true;
}

static bool write_per_gpu(char **text, uint64_t asked, uint64_t admitted)
{
    char item[64];

    if (asked == admitted)
        return true;
    slurm_xfree((void **)text);
    if (admitted == TENANCY_UNSET)
        return true;
    snprintf(item, sizeof(item), GRES_PREFIX "gpu:%" PRIu64, admitted);
    return job_desc_append(text, "", item);
}

static void write_memory(job_desc_msg_t *job, const struct tenancy_request *admitted)
{
    if (admitted->mib_per_node != TENANCY_UNSET)
        job->pn_min_memory = amount_min(admitted->mib_per_node, TENANCY_HUGE);
    else if (admitted->mib_per_cpu != TENANCY_UNSET)
        job->pn_min_memory = amount_min(admitted->mib_per_cpu, TENANCY_HUGE / 2) | MEM_PER_CPU;
    else
        job->pn_min_memory = NO_VAL64;
}

/* The job keeps its order over nodes. */
static void pack_sockets(job_desc_msg_t *job)
{
    uint32_t was = job->task_dist == NO_VAL ? SLURM_DIST_UNKNOWN : job->task_dist;
    bool cyclic = (was & SLURM_DIST_NODESOCKMASK) == SLURM_DIST_CYCLIC;

    job->task_dist = (was & SLURM_DIST_STATE_FLAGS) |
                     (cyclic ? SLURM_DIST_CYCLIC_BLOCK : SLURM_DIST_BLOCK_BLOCK);
}

static void write_flags(job_desc_msg_t *job, const struct tenancy_request *asked,
                        const struct tenancy_request *admitted)
{
    static const uint16_t shared[] = {
        [TENANCY_SHARING_UNSET] = NO_VAL16,
        [TENANCY_SHARING_OK] = JOB_SHARED_OK,
        [TENANCY_SHARING_EXCLUSIVE] = JOB_SHARED_NONE,
        [TENANCY_SHARING_OTHER] = JOB_SHARED_USER,
    };

    if (admitted->sharing != asked->sharing)
        job->shared = shared[admitted->sharing];
    if (admitted->requeue != asked->requeue)
        job->requeue = admitted->requeue ? admitted->requeue == TENANCY_YES : NO_VAL16;
    if (admitted->layout != asked->layout)
        pack_sockets(job);
    if (admitted->use_min_nodes)
        job->bitflags |= USE_MIN_NODES;
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 2, 0)
    /* Slurm drops a list of sizes (-N2,4,8) that goes past the most, and then takes any. */
    if (job->job_size_str && admitted->max_nodes != asked->max_nodes) {
        slurm_xfree((void **)&job->job_size_str);
        job->max_nodes = job->min_nodes;
    }
#endif
}

const char *job_desc_write(job_desc_msg_t *job, const struct tenancy_request *asked,
                           const struct tenancy_request *admitted)
{
#pragma GCC unroll 32
    for (const struct field *field = numbers; field < numbers + COUNT_OF(numbers); field++) {
        uint64_t value = CONST_AT(uint64_t, admitted, field->ours);
        if (value != CONST_AT(uint64_t, asked, field->ours) && !write_number(job, field, value))
            return "the policy gives this job a time or a count that is too large for Slurm.";
    }
    if (admitted->mib_per_node != asked->mib_per_node ||
        admitted->mib_per_cpu != asked->mib_per_cpu)
        write_memory(job, admitted);
    write_flags(job, asked, admitted);
    if (!write_texts(job, asked, admitted) ||
        !write_per_gpu(&job->cpus_per_tres, asked->cpus_per_gpu, admitted->cpus_per_gpu) ||
        !write_per_gpu(&job->mem_per_tres, asked->mib_per_gpu, admitted->mib_per_gpu))
        return JOB_DESC_NO_MEMORY;
    return NULL;
}

job_desc_msg_t *job_desc_copy_record(void *record)
{
    job_desc_msg_t *copy = copy_job_record_to_job_desc(record);

    if (!copy)
        return NULL;
    /* The record has Slurm's defaults, and zeros, where the job gave nothing. */
    if (!(copy->bitflags & JOB_MEM_SET))
        copy->pn_min_memory = NO_VAL64;
    if (!(copy->bitflags & JOB_CPUS_SET) && copy->cpus_per_task <= 1)
        copy->cpus_per_task = NO_VAL16;
    if (!copy->num_tasks)
        copy->num_tasks = NO_VAL;
    if (!copy->ntasks_per_node)
        copy->ntasks_per_node = NO_VAL16;
    if (!copy->ntasks_per_tres)
        copy->ntasks_per_tres = NO_VAL16;
    return copy;
}

void job_desc_free_copy(job_desc_msg_t *copy)
{
    /* Its environment is one block, which Slurm's own function would free piece by piece. */
    if (copy->environment && copy->env_size)
        slurm_xfree((void **)&copy->environment[0]);
    slurm_xfree((void **)&copy->environment);
    copy->env_size = 0;
    slurm_free_job_desc_msg(copy);
}
