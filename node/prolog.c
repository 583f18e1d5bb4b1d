#include "job.h"

#include "base/path.h"
#include "base/text.h"
#include "mounts.h"
#include "plan/state.h"
#include "process.h"
#include "settings.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STATE_ATTACHED "attached"

enum {
    DEFAULT_SECONDS = 20,
    MAX_SECONDS = 3600,
    SPARE_SECONDS = 2, /* of the time that Slurm gives a prolog */
    MAX_KEYS = 16,
};

struct prolog {
    struct job *job;
    struct settings settings;
    const char *key_path;
    const char *reason;
};

static bool read_arguments(struct prolog *prolog, char **arguments)
{
    prolog->job->seconds = DEFAULT_SECONDS;
    prolog->key_path = settings_key_path(&prolog->settings);
    for (; *arguments; arguments++) {
        const char *argument = *arguments;
        uint32_t seconds = 0;
        if (starts_with(argument, "key=/"))
            prolog->key_path = argument + strlen("key=");
        else if (starts_with(argument, "timeout=") &&
                 parse_number(argument + strlen("timeout="), &seconds) && seconds > 0 &&
                 seconds <= MAX_SECONDS)
            prolog->job->seconds = (int)seconds;
        else
            return fail("in plugstack.conf, '%s' is neither key=/PATH nor timeout=SECONDS",
                        argument);
    }
    int slurms = (int)prolog->settings.prolog_seconds;
    if (slurms > 0 && prolog->job->seconds > slurms - SPARE_SECONDS)
        prolog->job->seconds = slurms > SPARE_SECONDS ? slurms - SPARE_SECONDS : 1;
    return prolog->key_path || fail("out of memory");
}

/* The key, and those around a change of it: KEY.new and KEY.old*. Returns how many. */
static size_t load_keys(const struct prolog *prolog, struct tenancy_signing_key keys[MAX_KEYS])
{
    struct tenancy_cause trouble;
    uid_t slurm_user = prolog->settings.slurm_user;
    if (!tenancy_key_load(prolog->key_path, slurm_user, keys, &trouble)) {
        fail("%s", trouble.text);
        return 0;
    }
    size_t count = 1;
    glob_t others = {0};
    const char *pattern = tenancy_arena_printf(&memory, "%s.{new,old*}", prolog->key_path);
    if (pattern && glob(pattern, GLOB_BRACE, NULL, &others) == 0)
        for (size_t i = 0; i < others.gl_pathc && count < MAX_KEYS; i++)
            count += tenancy_key_load(others.gl_pathv[i], slurm_user, &keys[count], &trouble);
    globfree(&others);
    return count;
}

static bool check_targets(const struct prolog *prolog, const struct tenancy_plan *plan)
{
    EACH_OF (volume, plan->mounts, plan->mount_count) {
        const char *target = volume->target.text;
        const char *directory = tenancy_path_protected(target);
        working_on(volume->name);
        if (directory)
            return fail("cannot be mounted on %s: %s belongs to the system", target, directory);
        if (!settings_check_target(&prolog->settings, prolog->job->holder.node, target,
                                   spool_may_cover(volume)))
            return false;
    }
    working_on(NULL);
    return true;
}

static bool store_environment(const struct job *job, const struct tenancy_plan *plan)
{
    char *bytes = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&bytes, &length);
    if (!stream)
        return fail("out of memory");
    EACH_OF (volume, plan->mounts, plan->mount_count)
        EACH_OF (entry, volume->env, volume->env_count)
            (void)fprintf(stream, "%s%c", *entry, '\0');
    bool whole = !ferror(stream);
    whole &= fclose(stream) == 0;
    bool stored = whole ? job_write(job, STATE_ENV, bytes, length) : fail("out of memory");
    free(bytes);
    return stored;
}

static bool open_and_mount(void *argument)
{
    const struct prolog *prolog = argument;
    const struct job *job = prolog->job;
    struct tenancy_signing_key keys[MAX_KEYS];
    size_t key_count = load_keys(prolog, keys);
    if (key_count == 0)
        return false;
    const char *why = NULL;
    const struct tenancy_plan *plan =
        tenancy_plan_open(&memory, job->signed_plan, keys, key_count, &job->holder, &why);
    explicit_bzero(keys, sizeof(keys));
    if (!plan)
        return fail("%s", why);
    return check_targets(prolog, plan) && job_store(job) && store_environment(job, plan) &&
           mounts_make_apart(job, &prolog->settings, plan);
}

/* Slurm's own namespace for the job does not exist yet, and no step can enter both. The volumes are
 * mounted in one of ours all the same, so that a failure shows on every node. */
static bool note_in_place(const struct prolog *prolog)
{
    struct namespace_id slurmds = namespace_id();
    if (!prolog->settings.slurm_makes_namespaces)
        return true;
    return *slurmds.text ? job_write_text(prolog->job, STATE_IN_PLACE, slurmds.text)
                         : fail("cannot read /proc: %m");
}

static const char *record_failure(const struct job *job)
{
    const char *reason = tenancy_arena_printf(&memory, "on node %s, %s",
                                              job->holder.node ? job->holder.node : "?", failure());
    job_write_text(job, STATE_ERROR, reason);
    return reason ? reason : "out of memory";
}

/* Steps on this node fail by themselves, but the job may never start one here. */
static void end_job(void *argument)
{
    const struct prolog *prolog = argument;
    controller_end_job(&prolog->settings, prolog->job->id, prolog->job->holder.node,
                       prolog->reason);
}

bool prolog_run(struct job *job, char **arguments)
{
    CLOSING int states = states_prepare();
    CLOSING int lock = states < 0 ? -1 : job_lock(job->id);
    if (lock < 0 || !job_end(job->id))
        return false;
    const char *name = job->holder.job_id;
    CLOSING int state = job->state =
        mkdirat(states, name, 0700) != 0 ? -1 : openat(states, name, O_PATH | O_CLOEXEC);
    if (state < 0)
        return fail("cannot make " TENANCY_NODE_STATE "/%s: %m", name);

    struct prolog prolog = {.job = job};
    if (job_from_prolog(job) && settings_load(&prolog.settings) &&
        read_arguments(&prolog, arguments) && run_within(job->seconds, open_and_mount, &prolog) &&
        note_in_place(&prolog) &&
        job_write_text(job, STATE_READY, tenancy_arena_printf(&memory, "%u", job->holder.uid))) {
        /* A node that lost its record when it crashed learns only now where to look. */
        if (state_has(state, STATE_NEW_SOURCE))
            sweep_start();
        return true;
    }
    prolog.reason = record_failure(job);
    run_detached(0, end_job, &prolog);
    return true;
}

static bool reopen_and_mount(void *argument)
{
    const struct job *job = argument;
    const char *why = NULL;
    const struct tenancy_plan *plan =
        tenancy_plan_reopen(&memory, job->signed_plan, &job->holder, &why);
    struct settings settings;
    return plan ? settings_load(&settings) && mounts_make(job, &settings, plan) : fail("%s", why);
}

static bool is_in_container(const struct job *job)
{
    const char *slurmds = state_text(job->state, STATE_IN_PLACE);
    struct namespace_id ours = namespace_id();
    bool inside = slurmds && *ours.text && strcmp(slurmds, ours.text) != 0;
    return inside || fail("this is not the job's mount namespace");
}

bool attach_run(struct job *job)
{
    CLOSING int lock = job_lock(job->id);
    CLOSING int state = job->state = lock < 0 ? -1 : job_state_open(job->id);
    if (state < 0)
        return fail("job %u has no state", job->id);
    if (state_has(state, STATE_ERROR))
        return fail("job %u has failed before", job->id);
    if (state_has(state, STATE_ATTACHED))
        return true;

    /* If this process is killed halfway, no later task may take the half for the whole. */
    if (job_load(job) && is_in_container(job) &&
        job_write_text(job, STATE_ERROR, "mounting the job's volumes was interrupted") &&
        run_within(job->seconds, reopen_and_mount, job) && job_write_text(job, STATE_ATTACHED, ""))
        return unlinkat(state, STATE_ERROR, 0) == 0;
    record_failure(job);
    return false;
}
