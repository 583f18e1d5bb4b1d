#include "job.h"

#include "base/text.h"
#include "mounts.h"
#include "plan/state.h"
#include "process.h"
#include "settings.h"
#include "walk.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

enum {
    MAX_PAUSE_SECONDS = 512, /* the pauses double, so it tries for 17 minutes */
};

/* Each of these returns whether nothing is left to look at again. */

static bool sweep_state(const struct settings *settings, int states, const char *name)
{
    struct job job = {0};
    if (starts_with(name, ENDED_PREFIX))
        state_release(name);
    if (!parse_number(name, &job.id))
        return true;
    CLOSING int state = job.state = openat(states, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (state < 0)
        return true;
    enum job_standing standing =
        controller_ask(settings, job.id, job_load(&job) ? job.holder.node : NULL);
    if (standing != JOB_STANDING_GONE)
        return standing == JOB_STANDING_HERE;

    /* A requeued job may have come back since the answer, with a new state. */
    struct stat asked;
    struct stat now;
    CLOSING int lock = job_lock(job.id);
    if (lock >= 0 && fstat(state, &asked) == 0 && fstatat(states, name, &now, 0) == 0 &&
        asked.st_ino == now.st_ino)
        return job_end(job.id);
    return lock >= 0;
}

static bool sweep_states(const struct settings *settings)
{
    LISTING DIR *states = listing_open(AT_FDCWD, TENANCY_NODE_STATE);
    bool settled = true;
    for (const char *name; states && (name = listing_next(states));)
        settled &= sweep_state(settings, dirfd(states), name);
    return settled;
}

static bool has_state(uint32_t job_id)
{
    char path[64];
    (void)snprintf(path, sizeof(path), TENANCY_NODE_STATE "/%u", job_id);
    return state_has(AT_FDCWD, path);
}

static bool sweep_source(const struct settings *settings, const char *cluster, const char *node,
                         const char *path)
{
    CLOSING int source = walk_open(NULL, &(struct tenancy_path){.text = path});
    LISTING DIR *directory = source < 0 ? NULL : listing_open(source, ".");
    if (!directory)
        return true;
    bool settled = true;
    for (const char *name; (name = listing_next(directory));) {
        uint32_t job_id = 0;
        if (!scratch_is_ours(source, name, cluster, node, &job_id) || has_state(job_id))
            continue;
        /* After a reboot, the controller takes a moment to learn that the job is lost. */
        if (controller_ask(settings, job_id, node) != JOB_STANDING_GONE)
            settled = false;
        else if (!remove_tree(source, name))
            syslog(LOG_ERR, "cannot remove all of %s/%s: %m", path, name);
    }
    return settled;
}

static bool sweep_sources(const struct settings *settings)
{
    bool settled = true;
    for (char *lines = state_text(AT_FDCWD, SCRATCH_RECORD); lines;) {
        char *rest = strsep(&lines, "\n");
        const char *cluster = strsep(&rest, " ");
        const char *node = strsep(&rest, " ");
        if (rest && strcmp(cluster, settings->cluster) == 0)
            settled &= sweep_source(settings, cluster, node, rest);
    }
    return settled;
}

static void sweep(void *unused MAYBE_UNUSED)
{
    struct settings settings;
    if (!settings_load(&settings))
        return;
    for (unsigned pause = 1; pause <= MAX_PAUSE_SECONDS; pause *= 2) {
        bool settled = sweep_states(&settings);
        if (sweep_sources(&settings) && settled)
            return;
        sleep(pause);
    }
}

void sweep_start(void)
{
    run_detached(0, sweep, NULL);
}
