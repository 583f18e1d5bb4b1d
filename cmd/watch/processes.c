#include "watch/processes.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_DEPTH = 4096,
    /* Fields of /proc/PID/stat, as proc(5) counts them. */
    STAT_PARENT = 4,
    STAT_SESSION = 6,
    STAT_USER_TICKS = 14,
    STAT_SYSTEM_TICKS,
    STAT_CHILDREN_USER_TICKS,
    STAT_CHILDREN_SYSTEM_TICKS,
    STAT_STARTED = 22,
    STAT_PAGES = 24,
};

struct process {
    pid_t pid, parent, session;
    ino_t inode; /* of its directory, which a later process with the same pid does not share */
    uint32_t job;
    bool is_foreign; /* it is no job's and never will be, so it is not read again */
    bool is_slurm;   /* by name: it may yet become a step's daemon */
    bool is_stepd;   /* of one of this node's steps */
    uint64_t started, ticks, children_ticks, pages;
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

static struct process *find(const struct processes *table, pid_t pid)
{
    const struct process key = {.pid = pid};

    return table->count ? bsearch(&key, table->items, table->count, sizeof(key), by_pid) : NULL;
}

uint32_t processes_job_of(const struct processes *table, pid_t pid)
{
    const struct process *process = find(table, pid);

    return process ? process->job : 0;
}

static bool read_process(int proc, struct process *process)
{
    uint64_t fields[STAT_PAGES + 1] = {0};
    char path[32];
    char text[1024];

    snprintf(path, sizeof(path), "%d/stat", process->pid);
    /* The name is the user's, and may hold spaces and brackets. */
    char *at = read_text(proc, path, text, sizeof(text)) ? strrchr(text, ')') : NULL;
    if (!at || strlen(at) < strlen(") S "))
        return false;
    at += strlen(") S");
    for (size_t i = STAT_PARENT; i <= STAT_PAGES; i++)
        fields[i] = strtoull(at, &at, 10);
    process->is_slurm = strstr(text, " (slurmd) ") || strstr(text, " (slurmstepd) ");
    process->parent = (pid_t)fields[STAT_PARENT];
    process->session = (pid_t)fields[STAT_SESSION];
    process->started = fields[STAT_STARTED];
    process->ticks = fields[STAT_USER_TICKS] + fields[STAT_SYSTEM_TICKS];
    process->children_ticks = fields[STAT_CHILDREN_USER_TICKS] + fields[STAT_CHILDREN_SYSTEM_TICKS];
    process->pages = fields[STAT_PAGES];
    return true;
}

static void scan(DIR *proc, const struct processes *before, struct processes *table)
{
    for (const struct dirent *entry; (entry = readdir(proc));) {
        if (!isdigit((unsigned char)*entry->d_name))
            continue;
        struct process process = {.pid = (pid_t)strtol(entry->d_name, NULL, 10),
                                  .inode = entry->d_ino};
        const struct process *known = find(before, process.pid);
        process.is_foreign = known && known->is_foreign && known->inode == process.inode;
        if (!process.is_foreign && !read_process(dirfd(proc), &process))
            continue;
        if (known && known->job && known->started == process.started) {
            process.job = known->job;
            process.is_stepd = known->is_stepd;
        }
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
            return;
        }
        if (above->is_foreign || !above->parent) {
            process->is_foreign = true;
            return;
        }
        above = find(table, above->parent);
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
    uint64_t ticks = process->children_ticks + (process->is_stepd ? 0 : process->ticks);

    job->source = FROM_PROC;
    job->cpu_microseconds += ticks * 1000000 / (uint64_t)sysconf(_SC_CLK_TCK);
    if (!process->is_stepd)
        job->memory_kib += process->pages * (uint64_t)sysconf(_SC_PAGESIZE) / 1024;
}

void processes_measure(struct processes *table, const struct steps *steps, struct jobs *jobs)
{
    struct processes before = *table;
    DIR *proc = opendir("/proc");

    if (!proc)
        return;
    *table = (struct processes){0};
    scan(proc, &before, table);
    closedir(proc);
    free(before.items);
    assign(table, steps);
    for (size_t i = 0; i < table->count; i++) {
        struct job *job = table->items[i].job ? jobs_get(jobs, table->items[i].job) : NULL;
        if (job && job->source != FROM_CGROUP)
            add_use(&table->items[i], job);
    }
}
