#include "mounts.h"

#include "base/text.h"
#include "job.h"
#include "plan/state.h"
#include "process.h"
#include "walk.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

#define PREFIX "tenancy."

/* The file in a job's state that holds a directory's path. */
static struct name state_name(size_t index)
{
    struct name name;
    (void)snprintf(name.text, sizeof(name.text), "scratch.%zu", index);
    return name;
}

static bool is_roots_alone(int source, const char *name)
{
    struct stat directory;
    return fstatat(source, name, &directory, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(directory.st_mode) && directory.st_uid == 0 &&
           (directory.st_mode & ACCESSPERMS) == 0700;
}

bool scratch_is_ours(int source, const char *name, const char *cluster, const char *node,
                     uint32_t *job_id)
{
    char copy[NAME_MAX + 1];
    char place[NAME_MAX + 1];
    if (!starts_with(name, PREFIX))
        return false;
    (void)snprintf(copy, sizeof(copy), "%s", name + strlen(PREFIX));
    (void)snprintf(place, sizeof(place), "%s.%s", cluster, node);
    char *rest = copy;
    return parse_number(strsep(&rest, "."), job_id) && strsep(&rest, ".") && rest &&
           strcmp(rest, place) == 0 && is_roots_alone(source, name);
}

/* Whoever could rename entries of the source could have root delete another directory, or keep
 * their own from being deleted. */
static bool check_source(int fd, const char *path)
{
    struct stat source;
    if (fstat(fd, &source) != 0)
        return fail("cannot look at %s: %m", path);
    if (!is_roots_to_arrange(&source))
        return fail("%s must belong to root, and be sticky or writable by root alone", path);
    return true;
}

static bool is_on_record(const char *line)
{
    for (char *rest = state_text(AT_FDCWD, SCRATCH_RECORD); rest;)
        if (strcmp(strsep(&rest, "\n"), line) == 0)
            return true;
    return false;
}

/* Without the record a crash leaves files behind, which is no reason to fail a job. */
static void record_source(const struct job *job, const char *source)
{
    const char *line =
        tenancy_arena_printf(&memory, "%s %s %s", job->holder.cluster, job->holder.node, source);
    if (!line || is_on_record(line))
        return;
    mkdir(SCRATCH_RECORD_DIRECTORY, 0700);
    CLOSING int fd =
        open(SCRATCH_RECORD, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0 || dprintf(fd, "%s\n", line) < 0 || fsync(fd) != 0)
        syslog(LOG_WARNING, "cannot write " SCRATCH_RECORD ": %m");
    else
        state_write(job->state, STATE_NEW_SOURCE, "", 0);
}

static bool make(const struct job *job, size_t index, const struct tenancy_path *source)
{
    WALKING struct walk walk = {.fd = -1};
    if (!walk_existing(&walk, job, source))
        return false;
    while (*walk.rest)
        if (walk_next_is_users(&walk) || !walk_make(&walk, 0755, NULL))
            return false;
    if (!check_source(walk.fd, source->text))
        return false;
    record_source(job, source->text);

    uint32_t random = 0;
    if (getrandom(&random, sizeof(random), 0) < 0)
        return fail("no random bytes: %m");
    const char *path = tenancy_arena_printf(&memory, "%s/" PREFIX "%u.%08x.%s.%s", source->text,
                                            job->id, random, job->holder.cluster, job->holder.node);
    /* It is noted before it is made, so that no death in between leaves it unknown. */
    if (!job_write_text(job, state_name(index).text, path))
        return false;

    const char *name = strrchr(path, '/') + 1;
    CLOSING int outer = mkdirat(walk.fd, name, 0700) != 0
                            ? -1
                            : openat(walk.fd, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (outer < 0 || mkdirat(outer, "files", 0700) != 0 ||
        fchownat(outer, "files", job->holder.uid, job->gid, AT_SYMLINK_NOFOLLOW) != 0)
        return fail("cannot make a directory in %s: %m", source->text);
    return true;
}

/* The source of a directory that the state names, and its name there. */
static int open_noted(int state, size_t index, const char **name)
{
    char *path = state_text(state, state_name(index).text);
    char *slash = path ? strrchr(path, '/') : NULL;
    if (!slash)
        return fail_fd("cannot read the job's state in " TENANCY_NODE_STATE);
    *slash = '\0';
    *name = slash + 1;

    CLOSING int source = walk_open(NULL, &(struct tenancy_path){.text = path});
    if (source < 0 || !check_source(source, path))
        return -1;
    if (!is_roots_alone(source, *name))
        return fail_fd("%s/%s is gone, or is not root's alone", path, *name);
    return take_fd(&source);
}

int scratch_open(const struct job *job, size_t index, const struct tenancy_mount *volume)
{
    const struct tenancy_path *source = volume->sources;
    if (!state_has(job->state, state_name(index).text) && !make(job, index, source))
        return -1;
    const char *name = "";
    CLOSING int parent = open_noted(job->state, index, &name);
    if (parent < 0)
        return -1;
    CLOSING int outer = openat(parent, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    int fd = outer < 0 ? -1
                       : openat(outer, volume->size_mib ? "." : "files",
                                O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return fd >= 0 ? fd : fail_fd("cannot open the job's directory in %s: %m", source->text);
}

void scratch_remove_all(int state)
{
    for (size_t index = 0; index < TENANCY_MAX_MOUNTS; index++) {
        if (!state_has(state, state_name(index).text))
            continue;
        const char *name = "";
        CLOSING int source = open_noted(state, index, &name);
        if (source < 0)
            syslog(LOG_WARNING, "%s", failure());
        else if (!remove_tree(source, name))
            syslog(LOG_ERR, "cannot remove all of the scratch directory %s: %m", name);
    }
}
