#include "watch/cgroup.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>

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

static DIR *open_directory(int parent, const char *path)
{
    int file = openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *directory = file < 0 ? NULL : fdopendir(file);

    if (file >= 0 && !directory)
        close(file);
    return directory;
}

/* Slurm 26.05 names a job's cgroup by a number that only its daemons know. A step's daemon has a
 * cgroup to itself there, and the job's id in its title. */
static uint32_t job_by_daemon(const char *scope, const char *name)
{
    char pattern[PATH_MAX];
    struct text text;
    glob_t daemons;
    uint64_t id = TENANCY_UNSET;

    snprintf(pattern, sizeof(pattern), "%s/%s/step_*/slurm/cgroup.procs", scope, name);
    if (glob(pattern, GLOB_NOSORT, NULL, &daemons) != 0)
        return 0;
    for (size_t i = 0; i < daemons.gl_pathc && id == TENANCY_UNSET; i++)
        if (read_file(&text, AT_FDCWD, "%s", daemons.gl_pathv[i]) &&
            read_file(&text, AT_FDCWD, "/proc/%" PRIu64 "/cmdline", number_after(text.bytes, "")))
            id = number_after(text.bytes, "slurmstepd: [");
    globfree(&daemons);
    return id < UINT32_MAX ? (uint32_t)id : 0;
}

static void measure_scope(const char *scope, struct jobs *jobs)
{
    DIR *directory = opendir(scope);
    struct text cpu;
    struct text memory;

    for (const struct dirent *entry; directory && (entry = readdir(directory));) {
        const char *name = entry->d_name;
        if (entry->d_type != DT_DIR || *name == '.')
            continue;
        uint64_t id = number_after(name, "job_");
        struct job *job =
            jobs_find(jobs, id < UINT32_MAX ? (uint32_t)id : job_by_daemon(scope, name));
        if (!job || job->source || strlen(name) >= sizeof(job->cgroup) ||
            !read_file(&cpu, dirfd(directory), "%s/cpu.stat", name) ||
            !read_file(&memory, dirfd(directory), "%s/memory.stat", name))
            continue;
        stpcpy(job->cgroup, name);
        fill(job, number_after(cpu.bytes, "usage_usec "), number_after(memory.bytes, "anon "),
             number_after(memory.bytes, "shmem "));
    }
    if (directory)
        closedir(directory);
}

/* CgroupSlice may put the scope in any slice. No user can make a cgroup directly in one. */
static void measure_v2(const char *root, const char *node, struct jobs *jobs)
{
    char pattern[PATH_MAX];
    glob_t scopes;

    snprintf(pattern, sizeof(pattern),
             "%s/{,*.slice/,*.slice/*.slice/}*.slice/{%s_,}slurmstepd.scope", root, node);
    if (glob(pattern, GLOB_BRACE, NULL, &scopes) != 0)
        return;
    for (size_t i = 0; i < scopes.gl_pathc; i++)
        measure_scope(scopes.gl_pathv[i], jobs);
    globfree(&scopes);
}

static void measure_v1_user(int root, const char *top, const char *user, struct jobs *jobs)
{
    struct text cpu;
    struct text memory;

    EACH (job, jobs) {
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
    measure_v2(root, node, jobs);
    snprintf(name, sizeof(name), "slurm_%s", node);
    measure_v1(directory, name, jobs);
    measure_v1(directory, "slurm", jobs);
    close(directory);
}

uint32_t cgroup_job_of(const struct jobs *jobs, pid_t pid)
{
    struct text text;
    char *step =
        read_file(&text, AT_FDCWD, "/proc/%d/cgroup", pid) ? strstr(text.bytes, "/step_") : NULL;

    if (!step)
        return 0;
    *step = '\0';
    const char *name = basename(text.bytes);
    EACH (job, jobs)
        if (number_after(name, "job_") == job->id || (*name && strcmp(name, job->cgroup) == 0))
            return job->id;
    return 0;
}
