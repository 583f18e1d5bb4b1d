#include "spank_env.h"

#include "slurm/exported.h"
#include "volume/entries.h"
#include "volume/plan.h"

#include <string.h>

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
    if (strncmp(entry, prefix, strlen(prefix)) == 0)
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
        if (!entry || value_of(entry, TENANCY_PLAN_ENTRY)) {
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
    request->volumes = find(job, TENANCY_VOLUMES_ENTRY);
}

bool spank_env_has_plan(const job_desc_msg_t *job)
{
    return find(job, TENANCY_PLAN_ENTRY) != NULL;
}

/* Slurm's allocator, asked to return NULL rather than end the process. */
static void *allocate(size_t count, size_t size)
{
    return slurm_xcalloc(count, size, true, true, __FILE__, __LINE__, __func__);
}

const char *spank_env_attach(job_desc_msg_t *job, const struct tenancy_verdict *verdict,
                             const struct tenancy_signing_key *key)
{
    static const char name[] = TENANCY_PLAN_ENTRY "=";
    if (!verdict->plan)
        return NULL;

    char text[TENANCY_MAX_PLAN_BYTES];
    size_t length = key ? tenancy_plan_sign(verdict->plan, key, text) : 0;
    if (length == 0)
        return "this job has volumes, and the controller cannot sign their plan; an administrator "
               "should run 'stenant doctor'.";

    size_t count = job->spank_job_env ? job->spank_job_env_size : 0;
    char *entry = allocate(1, sizeof(name) + length);
    char **entries = allocate(count + 2, sizeof(*entries)); /* some of Slurm looks for a NULL */
    if (!entry || !entries) {
        slurm_xfree((void **)&entry);
        slurm_xfree((void **)&entries);
        return "the controller is out of memory.";
    }
    memcpy(stpcpy(entry, name), text, length + 1);
    for (size_t i = 0; i < count; i++)
        entries[i] = job->spank_job_env[i];
    entries[count] = entry;
    slurm_xfree((void **)&job->spank_job_env);
    job->spank_job_env = entries;
    job->spank_job_env_size = (uint32_t)count + 1;
    return NULL;
}
