#include "watch/cgroup.h"

#include "base/arena.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct text {
    char bytes[8192];
};

static bool read_file(struct text *text, int root, const char *format, ...) PRINTF_LIKE(3, 4);
static bool read_file(struct text *text, int root, const char *format, ...)
{
    char path[PATH_MAX];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(path, sizeof(path), format, arguments);
    va_end(arguments);
    return read_text(root, path, text->bytes, sizeof(text->bytes));
}

/* Memory is what the job could not do without: the page cache stays charged long after its use. */
static void fill(struct job *job, uint64_t microseconds, uint64_t private, uint64_t shared)
{
    if (microseconds == TENANCY_UNSET || private == TENANCY_UNSET)
        return;
    job->source = FROM_CGROUP;
    job->cpu_microseconds = microseconds;
    job->memory_kib = amount_plus(private, amount_or(shared, 0)) / 1024;
}

static void measure_v2(int root, const char *scope, struct jobs *jobs)
{
    struct text cpu;
    struct text memory;

    for (struct job *job = jobs->items; job < jobs->items + jobs->count; job++)
        if (!job->source &&
            read_file(&cpu, root, "system.slice/%s/job_%u/cpu.stat", scope, job->id) &&
            read_file(&memory, root, "system.slice/%s/job_%u/memory.stat", scope, job->id))
            fill(job, number_after(cpu.bytes, "usage_usec "), number_after(memory.bytes, "anon "),
                 number_after(memory.bytes, "shmem "));
}

static DIR *open_directory(int parent, const char *path)
{
    int file = openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *directory = file < 0 ? NULL : fdopendir(file);

    if (file >= 0 && !directory)
        close(file);
    return directory;
}

static void measure_v1_user(int root, const char *top, const char *user, struct jobs *jobs)
{
    struct text cpu;
    struct text memory;

    for (struct job *job = jobs->items; job < jobs->items + jobs->count; job++) {
        if (job->source ||
            !read_file(&cpu, root, "cpuacct/%s/%s/job_%u/cpuacct.usage", top, user, job->id) ||
            !read_file(&memory, root, "memory/%s/%s/job_%u/memory.stat", top, user, job->id))
            continue;
        uint64_t nanoseconds = number_after(cpu.bytes, "");
        fill(job, nanoseconds == TENANCY_UNSET ? nanoseconds : nanoseconds / 1000,
             number_after(memory.bytes, "total_rss "), number_after(memory.bytes, "total_shmem "));
    }
}

static void measure_v1(int root, const char *top, struct jobs *jobs)
{
    char path[PATH_MAX];

    snprintf(path, sizeof(path), "cpuacct/%s", top);
    DIR *users = open_directory(root, path);
    if (!users)
        return;
    for (const struct dirent *user; (user = readdir(users));)
        if (strncmp(user->d_name, "uid_", strlen("uid_")) == 0)
            measure_v1_user(root, top, user->d_name, jobs);
    closedir(users);
}

/* A Slurm that is built for several slurmd on a host, as Debian's is, adds the node's name. */
void cgroup_measure(const char *root, const char *node, struct jobs *jobs)
{
    int directory = jobs->count ? open(root, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
    char name[NAME_MAX + 1];

    if (directory < 0)
        return;
    snprintf(name, sizeof(name), "%s_slurmstepd.scope", node);
    measure_v2(directory, name, jobs);
    measure_v2(directory, "slurmstepd.scope", jobs);
    snprintf(name, sizeof(name), "slurm_%s", node);
    measure_v1(directory, name, jobs);
    measure_v1(directory, "slurm", jobs);
    close(directory);
}

uint32_t cgroup_job_of(pid_t pid)
{
    struct text text;
    char *end = NULL;

    if (!read_file(&text, AT_FDCWD, "/proc/%d/cgroup", pid))
        return 0;
    const char *job = strstr(text.bytes, "/job_");
    unsigned long id = job ? strtoul(job + strlen("/job_"), &end, 10) : 0;
    return id && id < UINT32_MAX && strncmp(end, "/step_", strlen("/step_")) == 0 ? (uint32_t)id
                                                                                  : 0;
}
