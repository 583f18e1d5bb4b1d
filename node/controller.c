#include "settings.h"

#include "process.h"

#include <errno.h>
#include <signal.h>
#include <slurm/slurm.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

enum {
    MAX_WATCH_SECONDS = 3600,
    /* For the batch script to start, so that there is an output file to write the reason to. */
    GRACE_SECONDS = 2,
    /* Where the script starts on this very node, it fails with the reason by itself. */
    BATCH_HOST_GRACE_SECONDS = 30,
};

struct sighting {
    enum job_standing standing;
    bool launched;
    bool script_starts_here;
    uint16_t restarts;
    uint32_t leader;
};

static bool is_among(const char *node, const char *nodes)
{
    __auto_type list = slurm_hostlist_create(nodes);
    bool found = !list || slurm_hostlist_find(list, node) >= 0;
    if (list)
        slurm_hostlist_destroy(list);
    return found;
}

static struct sighting look(const struct settings *settings, uint32_t job_id, const char *node)
{
    static bool started;
    if (!started)
        slurm_init(settings->slurm_conf);
    started = true;

    job_info_msg_t *answer = NULL;
    struct sighting sighting = {.standing = JOB_STANDING_GONE};
    if (slurm_load_job(&answer, job_id, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS) {
        if (errno != ESLURM_INVALID_JOB_ID)
            sighting.standing = JOB_STANDING_UNKNOWN;
        return sighting;
    }
    /* The answer has all tasks of an array, and all components of a heterogeneous job. */
    for (uint32_t i = 0; answer && i < answer->record_count; i++) {
        const slurm_job_info_t *job = &answer->job_array[i];
        uint32_t state = job->job_state & JOB_STATE_BASE;
        bool active = state == JOB_RUNNING || state == JOB_SUSPENDED;
        if (job->job_id != job_id || !(active || job->job_state & JOB_COMPLETING) ||
            (node && job->nodes && !is_among(node, job->nodes)))
            continue;
        uint32_t leader = job->het_job_id ? job->het_job_id : job_id;
        sighting = (struct sighting){
            .standing = JOB_STANDING_HERE,
            .launched =
                active && job->state_reason != WAIT_PROLOG && !(job->job_state & JOB_CONFIGURING),
            .script_starts_here = job->batch_flag && leader == job_id && node && job->batch_host &&
                                  strcmp(job->batch_host, node) == 0,
            .restarts = job->restart_cnt,
            .leader = leader,
        };
    }
    slurm_free_job_info_msg(answer);
    return sighting;
}

enum job_standing controller_ask(const struct settings *settings, uint32_t job_id, const char *node)
{
    return look(settings, job_id, node).standing;
}

void controller_end_job(const struct settings *settings, uint32_t job_id, const char *node,
                        const char *reason)
{
    struct sighting first = {.standing = JOB_STANDING_UNKNOWN};
    int launched_for = 0;
    for (int second = 0; second < MAX_WATCH_SECONDS; second++, sleep(1)) {
        struct sighting now = look(settings, job_id, node);
        if (first.standing == JOB_STANDING_UNKNOWN)
            first = now;
        if (now.standing == JOB_STANDING_UNKNOWN)
            continue;
        if (now.standing == JOB_STANDING_GONE || now.restarts != first.restarts)
            return;
        if (!now.launched ||
            ++launched_for < (now.script_starts_here ? BATCH_HOST_GRACE_SECONDS : GRACE_SECONDS))
            continue;

        char *message = tenancy_arena_printf(&memory, "tenancy: %s.", reason);
        if (message)
            slurm_notify_job(now.leader, message);
        sleep(1); /* the controller passes a message on in its own time */
        if (slurm_kill_job(now.leader, SIGKILL, 0) == SLURM_SUCCESS || errno == ESLURM_ALREADY_DONE)
            return;
    }
    syslog(LOG_ERR, "job %u lacks its volumes, and could not be ended", job_id);
}
