#include "watch/watch.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>

/* NULL if it is missing or empty. */
static char *read_file(const char *path)
{
    enum {
        MOST_BYTES = 8192
    };
    char *text = NEW_LIST(char, MOST_BYTES);

    return read_text(AT_FDCWD, path, text, MOST_BYTES) ? text : NULL;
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

/* Slurm 26.05 names a job's cgroup by a number that only its daemons know. A step's daemon has a
 * cgroup to itself there, and the job's id in its title. */
static uint32_t job_by_daemon(const char *scope, const char *name)
{
    char *text = NULL;
    glob_t daemons;
    uint64_t id = TENANCY_UNSET;

    const char *pattern = textf("%s/%s/step_*/slurm/cgroup.procs", scope, name);
    if (glob(pattern, GLOB_NOSORT, NULL, &daemons) != 0)
        return 0;
    for (size_t i = 0; i < daemons.gl_pathc && id == TENANCY_UNSET; i++)
        if ((text = read_file(daemons.gl_pathv[i])) &&
            (text = read_file(textf("/proc/%" PRIu64 "/cmdline", number_after(text, "")))))
            id = number_after(text, "slurmstepd: [");
    globfree(&daemons);
    return id < UINT32_MAX ? (uint32_t)id : 0;
}

static void measure_scope(const char *scope, struct jobs *jobs)
{
    DIR *directory = opendir(scope);
    const char *cpu = NULL, *memory = NULL;

    for (const struct dirent *entry; directory && (entry = readdir(directory));) {
        const char *name = entry->d_name;
        if (entry->d_type != DT_DIR || *name == '.')
            continue;
        uint64_t id = number_after(name, "job_");
        struct job *job =
            jobs_find(jobs, id < UINT32_MAX ? (uint32_t)id : job_by_daemon(scope, name));
        if (!job || job->source || strlen(name) >= sizeof(job->cgroup) ||
            !(cpu = read_file(textf("%s/%s/cpu.stat", scope, name))) ||
            !(memory = read_file(textf("%s/%s/memory.stat", scope, name))))
            continue;
        stpcpy(job->cgroup, name);
        fill(job, number_after(cpu, "usage_usec "), number_after(memory, "anon "),
             number_after(memory, "shmem "));
    }
    if (directory)
        closedir(directory);
}

/* CgroupSlice may put the scope in any slice. No user can make a cgroup directly in one. */
static void measure_v2(const char *root, const char *node, struct jobs *jobs)
{
    glob_t scopes;

    const char *pattern =
        textf("%s/{,*.slice/,*.slice/*.slice/}*.slice/{%s_,}slurmstepd.scope", root, node);
    if (glob(pattern, GLOB_BRACE, NULL, &scopes) != 0)
        return;
    for (size_t i = 0; i < scopes.gl_pathc; i++)
        measure_scope(scopes.gl_pathv[i], jobs);
    globfree(&scopes);
}

static void measure_v1_user(const char *root, const char *top, const char *user, struct jobs *jobs)
{
    const char *cpu = NULL, *memory = NULL;

    EACH (job, jobs) {
        if (job->source ||
            !(cpu = read_file(
                  textf("%s/cpuacct/%s/%s/job_%u/cpuacct.usage", root, top, user, job->id))) ||
            !(memory =
                  read_file(textf("%s/memory/%s/%s/job_%u/memory.stat", root, top, user, job->id))))
            continue;
        uint64_t nanoseconds = number_after(cpu, "");
        fill(job, nanoseconds == TENANCY_UNSET ? nanoseconds : nanoseconds / 1000,
             number_after(memory, "total_rss "), number_after(memory, "total_shmem "));
    }
}

static void measure_v1(const char *root, const char *top, struct jobs *jobs)
{
    glob_t users;

    if (glob(textf("%s/cpuacct/%s/uid_*", root, top), GLOB_NOSORT, NULL, &users) != 0)
        return;
    EACH_OF (user, users.gl_pathv, users.gl_pathc)
        measure_v1_user(root, top, basename(*user), jobs);
    globfree(&users);
}

/* A Slurm that is built for several slurmd on a host, as Debian's is, adds the node's name. */
void cgroup_measure(const char *root, const char *node, struct jobs *jobs)
{
    if (!jobs->count)
        return;
    measure_v2(root, node, jobs);
    measure_v1(root, textf("slurm_%s", node), jobs);
    measure_v1(root, "slurm", jobs);
}

uint32_t cgroup_job_of(const struct jobs *jobs, pid_t pid)
{
    char *text = read_file(textf("/proc/%d/cgroup", pid));
    char *step = text ? strstr(text, "/step_") : NULL;

    if (!step)
        return 0;
    *step = '\0';
    const char *name = basename(text);
    EACH (job, jobs)
        if (number_after(name, "job_") == job->id || (*name && strcmp(name, job->cgroup) == 0))
            return job->id;
    return 0;
}
