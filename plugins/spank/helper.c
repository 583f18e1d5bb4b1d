#include "hooks.h"

#include "base/arena.h"
#include "plan/entries.h"
#include "plan/state.h"
#include "slurm/prolog.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define HELPER PKGLIBEXECDIR "/tenancy-node"

struct digits {
    char text[12];
};

static struct digits digits(uint32_t number)
{
    struct digits result;
    (void)snprintf(result.text, sizeof(result.text), "%u", number);
    return result;
}

static bool run(const char *const *arguments, char **environment)
{
    char *none[] = {NULL};
    sigset_t no_signals;
    sigset_t all_signals;
    sigemptyset(&no_signals);
    sigfillset(&all_signals);

    pid_t pid = 0;
    posix_spawnattr_t attributes;
    int error = posix_spawnattr_init(&attributes);
    if (!error) {
        posix_spawnattr_setsigmask(&attributes, &no_signals);
        posix_spawnattr_setsigdefault(&attributes, &all_signals);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
        error = posix_spawn(&pid, HELPER, NULL, &attributes, (char *const *)arguments,
                            environment ? environment : none);
        posix_spawnattr_destroy(&attributes);
    }
    int status = 0;
    if (!error && TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0)
        error = errno;
    if (error)
        slurm_error("tenancy: cannot run " HELPER ": %s", strerror(error));
    else if (status != 0)
        slurm_error("tenancy: '" HELPER " %s' failed; see the system log", arguments[1]);
    return !error && status == 0;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

/* Only slurmd holds all of slurm.conf. */
void helper_start(void)
{
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof(program) - 1) < 0)
        *program = '\0';
    struct digits slurm_user = digits(slurm_conf.slurm_user_id);
    struct digits prolog_seconds = digits(SLURM_PROLOG_TIMEOUT);
    const char *arguments[] = {
        HELPER,
        "start",
        or_empty(slurm_conf.slurm_conf),
        slurm_user.text,
        or_empty(SLURM_NAMESPACE_PLUGINS(&slurm_conf)),
        or_empty(slurm_conf.slurmd_spooldir),
        or_empty(slurm_conf.plugindir),
        program,
        or_empty(slurm_conf.cluster_name),
        prolog_seconds.text,
        NULL,
    };
    run(arguments, NULL);
}

void helper_epilog(spank_t spank)
{
    uint32_t job_id = 0;
    int state = spank_get_item(spank, S_JOB_ID, &job_id) ? -1 : job_state_open(job_id);
    if (state < 0)
        return;
    close(state);
    run((const char *[]){HELPER, "epilog", digits(job_id).text, NULL}, NULL);
}

int helper_prolog(spank_t spank, int argc, char **argv)
{
    /* Whatever an earlier run under this id left is not this job's. */
    helper_epilog(spank);
    if (!getenv("SPANK_" TENANCY_PLAN_ENTRY))
        return 0;

    uint32_t job_id = 0;
    if (spank_get_item(spank, S_JOB_ID, &job_id) != ESPANK_SUCCESS)
        return -1;
    struct digits id = digits(job_id);
    const char *arguments[16] = {HELPER, "prolog", id.text};
    for (int i = 0; i < argc && 3 + i < (int)COUNT_OF(arguments) - 1; i++)
        arguments[3 + i] = argv[i];
    bool recorded = run(arguments, environ);

    int state = job_state_open(job_id);
    if (state < 0)
        return -1;
    char *error = state_read(state, STATE_ERROR, NULL);
    if (error)
        slurm_error("tenancy: job %u: %s", job_id, error);
    free(error);
    /* A job with a state that is not ready cannot run, which is all that matters. */
    if (!recorded)
        unlinkat(state, STATE_READY, 0);
    close(state);
    return 0;
}

bool helper_attach(uint32_t job_id)
{
    return run((const char *[]){HELPER, "attach", digits(job_id).text, NULL}, NULL);
}
