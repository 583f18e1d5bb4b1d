#include "watch/watch.h"

#include "util/calendar.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>

enum {
    MAX_DEPTH = 4096,
    /* A step's daemon has lost its parent before it gets its name: until then it has that of a
     * thread of slurmd, or of a site's wrapper. So a young process is judged anew at each look. */
    YOUNG_MILLISECONDS = 60 * 1000,
    /* Fields of /proc/PID/stat, as proc(5) counts them. */
    STAT_PARENT = 4,
    STAT_SESSION = 6,
    STAT_USER_TICKS = 14,
    STAT_SYSTEM_TICKS,
    STAT_CHILDREN_USER_TICKS,
    STAT_CHILDREN_SYSTEM_TICKS,
    STAT_STARTED = 22,
    STAT_PAGES = 24,
    STAT_IGNORED_SIGNALS = 33,
};

/* The sockets of this node's steps, read when they are first needed in a scan. */
struct sockets {
    bool read;
    struct socket {
        unsigned long inode;
        uint32_t job;
    } * items;
    size_t count, capacity;
};

static int by_pid(const void *a, const void *b)
{
    return ((const struct process *)a)->pid - ((const struct process *)b)->pid;
}

const struct process *processes_find(const struct processes *table, pid_t pid)
{
    const struct process key = {.pid = pid};

    return table->count ? bsearch(&key, table->items, table->count, sizeof(key), by_pid) : NULL;
}

const struct process *processes_same(const struct processes *table, const struct process *process)
{
    const struct process *found = processes_find(table, process->pid);

    return found && found->started == process->started ? found : NULL;
}

uint32_t processes_job_of(const struct processes *table, pid_t pid)
{
    const struct process *process = processes_find(table, pid);

    return process ? process->job : 0;
}

static uint64_t microseconds(uint64_t ticks)
{
    return ticks * 1000000 / (uint64_t)sysconf(_SC_CLK_TCK);
}

static bool read_process(int proc, struct process *process)
{
    uint64_t fields[STAT_IGNORED_SIGNALS + 1] = {0};
    char path[32];
    char text[1024];

    snprintf(path, sizeof(path), "%d/stat", process->pid);
    /* The name is the user's, and may hold spaces and brackets. */
    char *at = read_text(proc, path, text, sizeof(text)) ? strrchr(text, ')') : NULL;
    if (!at || strlen(at) < strlen(") S "))
        return false;
    at += strlen(") S");
    for (size_t i = STAT_PARENT; i < COUNT_OF(fields); i++)
        fields[i] = strtoull(at, &at, 10);
    process->is_slurm = strstr(text, " (slurmd) ") || strstr(text, " (slurmstepd) ");
    process->parent = (pid_t)fields[STAT_PARENT];
    process->session = (pid_t)fields[STAT_SESSION];
    process->started = fields[STAT_STARTED];
    process->own_microseconds = microseconds(fields[STAT_USER_TICKS] + fields[STAT_SYSTEM_TICKS]);
    process->children_microseconds =
        microseconds(fields[STAT_CHILDREN_USER_TICKS] + fields[STAT_CHILDREN_SYSTEM_TICKS]);
    process->memory_kib = fields[STAT_PAGES] * (uint64_t)sysconf(_SC_PAGESIZE) / 1024;
    process->drops_children = fields[STAT_IGNORED_SIGNALS] >> (SIGCHLD - 1) & 1;
    return true;
}

/* False if it has gone. Init is always read, for the time of the orphans that it has buried. */
static bool look_at(int proc, const struct dirent *entry, const struct processes *before,
                    struct process *process)
{
    pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
    const struct process *known = processes_find(before, pid);
    struct stat directory;

    if (fstatat(proc, entry->d_name, &directory, 0) != 0)
        return false;
    if (known && known->is_foreign && known->is_old && known->inode == entry->d_ino &&
        !known->uid && !directory.st_uid && pid != 1) {
        *process = *known;
        return true;
    }
    *process = (struct process){.pid = pid, .inode = entry->d_ino, .uid = directory.st_uid};
    if (!read_process(proc, process))
        return false;
    process->is_old = microseconds(process->started) / 1000 + YOUNG_MILLISECONDS <=
                      (uint64_t)clock_milliseconds();
    if (known && known->started == process->started) {
        process->job = known->job;
        process->is_stepd = known->is_stepd;
        process->is_foreign = known->is_foreign && known->is_old;
    }
    return true;
}

static void scan(DIR *proc, const struct processes *before, struct processes *table)
{
    for (const struct dirent *entry; (entry = readdir(proc));) {
        struct process process;
        if (!isdigit((unsigned char)*entry->d_name) ||
            !look_at(dirfd(proc), entry, before, &process))
            continue;
        table->items = grow(table->items, table->count, &table->capacity, sizeof(process));
        table->items[table->count++] = process;
    }
    if (table->count)
        qsort(table->items, table->count, sizeof(*table->items), by_pid);
}

static void read_sockets(struct sockets *sockets, const struct steps *steps)
{
    FILE *in = fopen("/proc/net/unix", "re");
    char line[512];

    sockets->read = true;
    while (in && fgets(line, sizeof(line), in)) {
        char *path = strstr(line, " /");
        uint32_t job = path ? steps_job_of(steps, path) : 0;
        if (!job)
            continue;
        *path = '\0';
        const char *inode = strrchr(line, ' ');
        sockets->items =
            grow(sockets->items, sockets->count, &sockets->capacity, sizeof(*sockets->items));
        sockets->items[sockets->count++] =
            (struct socket){strtoul(inode ? inode : line, NULL, 10), job};
    }
    if (in)
        fclose(in);
}

/* Anyone can take slurmstepd's name, but not its real user and its socket. */
static uint32_t job_served_by(pid_t pid, struct sockets *sockets, const struct steps *steps)
{
    char path[32];
    char text[1024];
    uint32_t job = 0;

    snprintf(path, sizeof(path), "/proc/%d/status", pid);
    if (!read_text(AT_FDCWD, path, text, sizeof(text)) || number_after(text, "Uid:\t") != 0 ||
        !strstr(text, "\tslurmstepd\n"))
        return 0;
    if (!sockets->read)
        read_sockets(sockets, steps);
    snprintf(path, sizeof(path), "/proc/%d/fd", pid);
    DIR *files = sockets->count ? opendir(path) : NULL;
    for (const struct dirent *file; files && !job && (file = readdir(files));) {
        ssize_t length = readlinkat(dirfd(files), file->d_name, text, sizeof(text) - 1);
        text[length > 0 ? length : 0] = '\0';
        uint64_t inode = number_after(text, "socket:[");
        for (size_t i = 0; i < sockets->count; i++)
            if (sockets->items[i].inode == inode)
                job = sockets->items[i].job;
    }
    if (files)
        closedir(files);
    return job;
}

static void follow_parents(const struct processes *table, struct process *process)
{
    const struct process *above = process;

    for (int depth = 0; above && depth < MAX_DEPTH; depth++) {
        if (above->job || above->is_slurm) {
            process->job = above->job;
            process->is_elsewhere = !above->job && !above->uid;
            return;
        }
        if (above->is_foreign || !above->parent) {
            process->is_foreign = true;
            return;
        }
        above = processes_find(table, above->parent);
    }
}

static void assign(struct processes *table, const struct steps *steps)
{
    struct process *end = table->items + table->count;
    struct sockets sockets = {0};

    for (struct process *stepd = table->items; stepd < end; stepd++) {
        if (stepd->is_slurm && !stepd->job) {
            /* A task that has not yet run its program is a copy of the daemon. */
            stepd->job = processes_job_of(table, stepd->parent);
            stepd->is_stepd =
                !stepd->job && (stepd->job = job_served_by(stepd->pid, &sockets, steps)) != 0;
        }
        /* What `nohup work &` leaves behind has lost its parent, but not its session. */
        for (struct process *other = table->items; stepd->is_stepd && other < end; other++)
            if (!other->job && !other->is_foreign && !other->is_slurm &&
                other->session == stepd->session)
                other->job = stepd->job;
    }
    free(sockets.items);
    for (struct process *process = table->items; process < end; process++)
        if (!process->job && !process->is_foreign)
            follow_parents(table, process);
}

/* A process that has been waited for lives on in its parent's count, however short it was. */
static void add_use(const struct process *process, struct job *job)
{
    job->source = FROM_PROC;
    job->cpu_microseconds += process->children_microseconds;
    if (process->is_stepd)
        return;
    job->cpu_microseconds += process->own_microseconds;
    job->memory_kib += process->memory_kib;
    job->time_lost |= process->drops_children;
    if (!job->uid)
        job->uid = process->uid;
}

/* One whose parent is not the job's takes its count with it when it ends. */
static void note_losses(const struct processes *before, const struct processes *table,
                        const struct jobs *jobs)
{
    EACH (process, before) {
        struct job *job = process->job ? jobs_find(jobs, process->job) : NULL;
        if (job && !processes_same(table, process) &&
            processes_job_of(before, process->parent) != process->job)
            job->time_lost = true;
    }
}

struct processes processes_measure(const struct processes *before, const struct steps *steps,
                                   struct jobs *jobs)
{
    struct processes table = {0};
    DIR *proc = opendir("/proc");

    if (!proc)
        return table;
    scan(proc, before, &table);
    closedir(proc);
    assign(&table, steps);
    EACH (process, &table) {
        struct job *job = process->job ? jobs_get(jobs, process->job) : NULL;
        if (job && job->source != FROM_CGROUP)
            add_use(process, job);
    }
    note_losses(before, &table, jobs);
    return table;
}
