#include "hooks.h"

#include "base/why.h"
#include "plan/state.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <slurm/slurm.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    uint32_t job_id;
    uint32_t id;
    bool in_place;
    bool ends_job;
    struct tenancy_cause failure;
} step;

#define fail(...) because(&step.failure, __VA_ARGS__)

static bool fail_as_recorded(int state)
{
    char *error = state_read(state, STATE_ERROR, NULL);
    fail("%s", error ? error : "the job's volumes were not set up on this node");
    free(error);
    return false;
}

static bool is_ready(spank_t spank, int state)
{
    uid_t uid = 0;
    char *owner = state_read(state, STATE_READY, NULL);
    bool ready = owner && spank_get_item(spank, S_JOB_UID, &uid) == ESPANK_SUCCESS &&
                 strtoul(owner, NULL, 10) == uid;
    free(owner);
    return ready || fail_as_recorded(state);
}

static bool set_environment(spank_t spank, int state)
{
    size_t length = 0;
    char *entries = state_read(state, STATE_ENV, &length);
    bool set = entries && variables_settle(spank, entries, length);
    free(entries);
    return set || fail("cannot set the environment of the job's volumes");
}

static void enter_namespace(int state)
{
    char directory[PATH_MAX];
    bool has_directory = getcwd(directory, sizeof(directory)) != NULL;
    int fd = openat(state, STATE_NAMESPACE, O_RDONLY | O_CLOEXEC);
    /* Threads share their root and directory, and setns() refuses one that does. */
    if (fd < 0 || unshare(CLONE_FS) != 0 || setns(fd, CLONE_NEWNS) != 0)
        fail("cannot enter the job's mount namespace: %m");
    else if (has_directory && chdir(directory) != 0)
        slurm_debug("tenancy: the working directory is not among the job's mounts");
    if (fd >= 0)
        close(fd);
}

void step_join(spank_t spank)
{
    if (spank_get_item(spank, S_JOB_ID, &step.job_id) != ESPANK_SUCCESS)
        return;
    spank_get_item(spank, S_JOB_STEPID, &step.id);
    bool asked = options_asked_for_volume(spank);
    int state = job_state_open(step.job_id);
    if (state < 0 && errno != ENOENT)
        fail("cannot tell whether the job has volumes: %m");
    else if (state < 0 && asked)
        fail("--volume was given, but the job was started without volumes");
    if (state < 0) {
        variables_settle(spank, NULL, 0);
        return;
    }

    step.ends_job = true;
    if (is_ready(spank, state) && set_environment(spank, state)) {
        step.in_place = state_has(state, STATE_IN_PLACE);
        if (!step.in_place)
            enter_namespace(state);
        else if (step.id == SLURM_EXTERN_CONT)
            container_attach(step.job_id);
    }
    close(state);
}

void step_attach(void)
{
    if (!step.in_place)
        return;
    int state = job_state_open(step.job_id);
    char *slurmds = state < 0 ? NULL : state_read(state, STATE_IN_PLACE, NULL);
    struct namespace_id ours = namespace_id();
    if (!slurmds || !*ours.text)
        fail("cannot read " TENANCY_NODE_STATE " from the job's container: %m");
    else if (strcmp(slurmds, ours.text) == 0)
        enter_namespace(state); /* job_container.conf leaves this node out */
    else if (!helper_attach(step.job_id))
        fail_as_recorded(state);
    free(slurmds);
    if (state >= 0)
        close(state);
}

int step_check(spank_t spank)
{
    if (!*step.failure.text)
        return 0;
    int task = 0;
    spank_get_item(spank, S_TASK_ID, &task);
    if (task == 0) {
        slurm_error("tenancy: %s.", step.failure.text);
        /* A batch script that fails ends its job, as FAILED, by itself. */
        if (step.ends_job && step.id != SLURM_BATCH_SCRIPT)
            slurm_kill_job(step.job_id, SIGKILL, 0);
    }
    return -1;
}
