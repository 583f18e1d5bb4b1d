#include "hooks.h"

#include "base/text.h"
#include "plan/entries.h"
#include "plan/plan.h"
#include "slurm/daemon/job_desc.h"
#include "slurm/exported.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What an update must know of a job, and Slurm's copy of its record lacks. It is stored with queued
 * jobs: "1", the kind (b or i), h for a heterogeneous job or else -, and --ntasks-per-gpu or 0. */
#define JOB_ENTRY "TENANCY_JOB"

/* With the plan these stay below the 128 KiB that execve() always accepts. */
enum {
    MAX_ENTRIES = 256,
    MAX_NAME_BYTES = 200,
    MAX_BYTES = 65536,
};

/* The value, if this is the entry `name`. slurmd puts SPANK_ before a name unless it is there
 * already, so both spellings reach a prolog as one. */
static const char *value_of(const char *entry, const char *name)
{
    static const char prefix[] = "SPANK_";
    if (!entry)
        return NULL;
    if (starts_with(entry, prefix))
        entry += strlen(prefix);
    size_t length = strlen(name);
    return strncmp(entry, name, length) == 0 && entry[length] == '=' ? entry + length + 1 : NULL;
}

static const char *find(const job_desc_msg_t *job, const char *name)
{
    for (uint32_t i = job->spank_job_env ? job->spank_job_env_size : 0; i-- > 0;) {
        const char *value = value_of(job->spank_job_env[i], name);
        if (value)
            return *value ? value : NULL;
    }
    return NULL;
}

const char *spank_env_clean(job_desc_msg_t *job)
{
    char **entries = job->spank_job_env;
    if (!entries)
        return NULL;

    uint32_t kept = 0;
    size_t bytes = 0;
    bool long_name = false;
    for (uint32_t i = 0; i < job->spank_job_env_size; i++) {
        char *entry = entries[i];
        entries[i] = NULL;
        if (!entry || value_of(entry, TENANCY_PLAN_ENTRY) || value_of(entry, JOB_ENTRY)) {
            slurm_xfree((void **)&entry);
            continue;
        }
        bytes += strlen(entry);
        long_name |= strcspn(entry, "=") > MAX_NAME_BYTES;
        entries[kept++] = entry;
    }
    job->spank_job_env_size = kept;

    if (kept > MAX_ENTRIES || bytes > MAX_BYTES || long_name)
        return "this job's SPANK options are too long: 64 KiB in 256 entries are allowed, with "
               "names of up to 200 bytes.";
    return NULL;
}

void spank_env_read(const job_desc_msg_t *job, struct tenancy_request *request)
{
    request->spec = find(job, TENANCY_SPEC_ENTRY);
    request->priority = find(job, TENANCY_PRIORITY_ENTRY);
    request->borrow = find(job, TENANCY_BORROW_ENTRY);
    request->volumes = find(job, TENANCY_VOLUMES_ENTRY);

    const char *noted = find(job, JOB_ENTRY);
    if (!noted || noted[0] != '1' || strlen(noted) < sizeof("1b-"))
        return;
    request->kind = noted[1] == 'b' ? TENANCY_BATCH : TENANCY_INTERACTIVE;
    request->heterogeneous = noted[2] == 'h';
    uint64_t tasks_per_gpu = strtoull(noted + 3, NULL, 10);
    if (tasks_per_gpu)
        request->tasks_per_gpu = tasks_per_gpu;
}

const char *spank_env_plan(const job_desc_msg_t *job)
{
    return find(job, TENANCY_PLAN_ENTRY);
}

static const char *add(job_desc_msg_t *job, const char *name, const char *value)
{
    size_t count = job->spank_job_env ? job->spank_job_env_size : 0;
    char *entry = job_desc_allocate(strlen(name) + strlen(value) + 2);
    char **entries =
        job_desc_allocate((count + 2) * sizeof(*entries)); /* some of Slurm looks for a NULL */
    if (!entry || !entries) {
        slurm_xfree((void **)&entry);
        slurm_xfree((void **)&entries);
        return JOB_DESC_NO_MEMORY;
    }
    stpcpy(stpcpy(stpcpy(entry, name), "="), value);
    for (size_t i = 0; i < count; i++)
        entries[i] = job->spank_job_env[i];
    entries[count] = entry;
    slurm_xfree((void **)&job->spank_job_env);
    job->spank_job_env = entries;
    job->spank_job_env_size = (uint32_t)count + 1;
    return NULL;
}

const char *spank_env_note(job_desc_msg_t *job, const struct tenancy_request *admitted)
{
    bool batch = admitted->kind == TENANCY_BATCH;
    uint64_t tasks_per_gpu = amount_or(admitted->tasks_per_gpu, 0);
    char value[32];

    if (batch == (job->script != NULL) && !admitted->heterogeneous && !tasks_per_gpu)
        return NULL;
    snprintf(value, sizeof(value), "1%c%c%" PRIu64, batch ? 'b' : 'i',
             admitted->heterogeneous ? 'h' : '-', tasks_per_gpu);
    return add(job, JOB_ENTRY, value);
}

const char *spank_env_attach(job_desc_msg_t *job, const struct tenancy_verdict *verdict,
                             const struct tenancy_signing_key *key)
{
    if (!verdict->plan)
        return NULL;

    /* Not on the stack: Slurm 22.05 has a new thread for each job, which would fault it in. */
    char *text = malloc(TENANCY_MAX_PLAN_BYTES);
    const char *failure = "this job has volumes, and the controller cannot sign their plan; an "
                          "administrator should run 'stenant doctor'.";
    if (!text)
        return JOB_DESC_NO_MEMORY;
    if (key && tenancy_plan_sign(verdict->plan, key, text))
        failure = add(job, TENANCY_PLAN_ENTRY, text);
    free(text);
    return failure;
}
