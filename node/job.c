#include "job.h"

#include "base/text.h"
#include "mounts.h"
#include "plan/entries.h"
#include "plan/state.h"
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

#define STATE_JOB "job" /* see job_store() */

enum {
    END_WAIT_MS = 500, /* enough for most jobs to be gone with their epilog */
};

bool parse_number(const char *text, uint32_t *number)
{
    uint64_t wide = 0;
    bool whole = text && text_take_number(&text, &wide) && !*text;
    *number = (uint32_t)wide;
    return whole && wide <= UINT32_MAX;
}

int job_lock(uint32_t id)
{
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = id, .l_len = 1};
    CLOSING int fd = open(TENANCY_NODE_STATE "/lock", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    /* No child inherits this kind of lock, so one that hangs in a mount holds nobody up. */
    if (fd < 0 || TEMP_FAILURE_RETRY(fcntl(fd, F_SETLKW, &range)) != 0)
        return fail_fd("cannot lock " TENANCY_NODE_STATE "/lock: %m");
    return take_fd(&fd);
}

static bool make_private(void)
{
    return mount(NULL, TENANCY_NODE_STATE, NULL, MS_PRIVATE, NULL) == 0;
}

int states_prepare(void)
{
    struct stat directory;
    if ((mkdir(TENANCY_NODE_STATE, 0700) != 0 && errno != EEXIST) ||
        lstat(TENANCY_NODE_STATE, &directory) != 0)
        return fail_fd("cannot make " TENANCY_NODE_STATE ": %m");
    if (directory.st_uid != 0 || directory.st_mode != (S_IFDIR | 0700))
        return fail_fd(TENANCY_NODE_STATE " must be root's, with mode 0700");

    /* The kernel binds a namespace only where the binding cannot propagate. */
    if (!make_private()) {
        CLOSING int lock = job_lock(0);
        if (lock < 0)
            return -1;
        if (!make_private() &&
            (mount(TENANCY_NODE_STATE, TENANCY_NODE_STATE, NULL, MS_BIND, NULL) != 0 ||
             !make_private()))
            return fail_fd("cannot make " TENANCY_NODE_STATE " a private mount: %m");
    }
    int fd = open(TENANCY_NODE_STATE, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return fd >= 0 ? fd : fail_fd("cannot open " TENANCY_NODE_STATE ": %m");
}

bool job_from_prolog(struct job *job)
{
    job->holder.account = getenv("SLURM_JOB_ACCOUNT");
    job->holder.cluster = getenv("SLURM_CLUSTER_NAME");
    job->holder.node = getenv("SLURMD_NODENAME");
    job->signed_plan = getenv("SPANK_" TENANCY_PLAN_ENTRY);
    if (!job->holder.account)
        job->holder.account = "";
    if (!job->holder.cluster || !job->holder.node || !job->signed_plan ||
        !parse_number(getenv("SLURM_JOB_UID"), &job->holder.uid) ||
        !parse_number(getenv("SLURM_JOB_GID"), &job->gid))
        return fail("slurmd did not say whose job this is");
    return true;
}

char *state_text(int directory, const char *name)
{
    char *text = state_read(directory, name, NULL);
    char *kept = tenancy_arena_strdup(&memory, text);
    free(text);
    return kept;
}

bool job_write(const struct job *job, const char *name, const char *bytes, size_t length)
{
    return (bytes && state_write(job->state, name, bytes, length)) ||
           fail("cannot write to " TENANCY_NODE_STATE ": %m");
}

bool job_write_text(const struct job *job, const char *name, const char *text)
{
    return job_write(job, name, text, text ? strlen(text) : 0);
}

/* One field to a line. Only a plan that has opened is stored, so no field has a newline. */
bool job_store(const struct job *job)
{
    const char *text = tenancy_arena_printf(
        &memory, "%s\n%s\n%s\n%u\n%u\n%d\n%s\n", job->holder.node, job->holder.cluster,
        job->holder.account, job->holder.uid, job->gid, job->seconds, job->signed_plan);
    return job_write_text(job, STATE_JOB, text);
}

bool job_load(struct job *job)
{
    char *rest = state_text(job->state, STATE_JOB);
    uint32_t seconds = 0;
    job->holder.node = strsep(&rest, "\n");
    job->holder.cluster = strsep(&rest, "\n");
    job->holder.account = strsep(&rest, "\n");
    bool whole = parse_number(strsep(&rest, "\n"), &job->holder.uid) &&
                 parse_number(strsep(&rest, "\n"), &job->gid) &&
                 parse_number(strsep(&rest, "\n"), &seconds) &&
                 (job->signed_plan = strsep(&rest, "\n"));
    job->seconds = (int)seconds;
    return whole || fail("cannot read the job's state in " TENANCY_NODE_STATE);
}

void state_release(const char *name)
{
    char path[PATH_MAX];
    CLOSING int states = open(TENANCY_NODE_STATE, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    CLOSING int state = openat(states, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (state < 0)
        return;

    /* Held to the end: letting go of an NFS mount may hang, and the rest need not wait. */
    CLOSING int held = openat(state, STATE_NAMESPACE, O_RDONLY | O_CLOEXEC);
    (void)snprintf(path, sizeof(path), TENANCY_NODE_STATE "/%s/" STATE_NAMESPACE, name);
    if (held >= 0)
        umount2(path, MNT_DETACH | UMOUNT_NOFOLLOW);
    scratch_remove_all(state);
    if (!remove_tree(states, name))
        syslog(LOG_ERR, "cannot remove " TENANCY_NODE_STATE "/%s: %m", name);
}

static void release(void *name)
{
    state_release(name);
}

bool job_end(uint32_t id)
{
    char path[64];
    char aside[96];
    (void)snprintf(path, sizeof(path), TENANCY_NODE_STATE "/%u", id);
    (void)snprintf(aside, sizeof(aside), TENANCY_NODE_STATE "/" ENDED_PREFIX "%u.XXXXXX", id);
    if (access(path, F_OK) != 0)
        return true;
    if (!mkdtemp(aside) || rename(path, aside) != 0)
        return fail("cannot move %s aside: %m", path);
    run_detached(END_WAIT_MS, release, strrchr(aside, '/') + 1);
    return true;
}
