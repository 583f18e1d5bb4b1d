#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <syslog.h>
#include <unistd.h>

struct tenancy_arena memory;

/* Shared with the child that does the work. */
static struct {
    char volume[80];
    char reason[800];
    bool finished, succeeded;
} * report;

void close_kept(const int *fd)
{
    int error = errno;
    if (*fd >= 0)
        close(*fd);
    errno = error;
}

int take_fd(int *fd)
{
    int taken = *fd;
    *fd = -1;
    return taken;
}

void listing_close(DIR *const *listing)
{
    if (*listing)
        closedir(*listing);
}

DIR *listing_open(int parent, const char *name)
{
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    if (!listing)
        close_kept(&fd);
    return listing;
}

const char *listing_next(DIR *listing)
{
    errno = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

/* slurmd waits for all who hold a prolog's output, and its own sockets must not outlive it. */
static bool drop_descriptors(void)
{
    DIR *open_files = opendir("/proc/self/fd");
    if (!open_files)
        return false;
    for (struct dirent *entry; (entry = readdir(open_files));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > STDERR_FILENO && fd != dirfd(open_files))
            close(fd);
    }
    closedir(open_files);

    int null = open("/dev/null", O_RDWR);
    for (int fd = 0; null >= 0 && fd <= STDERR_FILENO; fd++)
        dup2(null, fd);
    if (null > STDERR_FILENO)
        close(null);
    return null >= 0;
}

bool process_init(void)
{
    umask(0);
    openlog("tenancy-node", LOG_PID, LOG_DAEMON);
    report = mmap(NULL, sizeof(*report), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return report != MAP_FAILED && chdir("/") == 0 && drop_descriptors();
}

#define DEFINE_FAILING(type, name, result)                                                         \
    type name(const char *format, ...)                                                             \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (void)vsnprintf(report->reason, sizeof(report->reason), format, arguments);                \
        va_end(arguments);                                                                         \
        return result;                                                                             \
    }

DEFINE_FAILING(bool, fail, false)
DEFINE_FAILING(int, fail_fd, -1)

void working_on(const char *volume)
{
    (void)snprintf(report->volume, sizeof(report->volume), "%s", volume ? volume : "");
}

const char *failure(void)
{
    static char text[sizeof(*report) + 16];
    if (*report->volume)
        (void)snprintf(text, sizeof(text), "volume %s: %s", report->volume, report->reason);
    else
        (void)snprintf(text, sizeof(text), "%s", report->reason);
    for (char *byte = text; *byte; byte++)
        if (*byte < ' ' || *byte > '~')
            *byte = '?';
    return text;
}

/* Has the other end been closed in time? Unlike waitpid(), this does not wait for a dying process
 * to let go of its mounts. */
static bool await_close(int fd, int milliseconds)
{
    struct pollfd watch = {.fd = fd, .events = POLLIN};
    return TEMP_FAILURE_RETRY(poll(&watch, 1, milliseconds)) > 0;
}

bool run_within(int seconds, bool (*work)(void *), void *argument)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail("cannot make a pipe: %m");
    CLOSING int done = ends[0];
    report->finished = false;
    pid_t child = fork();
    if (child == 0) {
        setpgid(0, 0);
        alarm((unsigned)seconds + 1); /* in case its parent is killed */
        report->succeeded = work(argument);
        report->finished = true;
        _exit(EXIT_SUCCESS);
    }
    close_kept(&ends[1]);
    if (child < 0)
        return fail("cannot start a process: %m");

    setpgid(child, child);
    if (await_close(done, seconds * 1000))
        return report->finished ? report->succeeded : fail("the process that mounts it died");
    kill(-child, SIGKILL);
    return fail("no answer from its file system within %d seconds", seconds);
}

void run_detached(int wait_ms, void (*work)(void *), void *argument)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        syslog(LOG_ERR, "cannot make a pipe: %m");
        return;
    }
    CLOSING int done = ends[0];
    pid_t child = fork();
    if (child == 0) {
        if (setsid() > 0 && fork() == 0)
            work(argument);
        _exit(EXIT_SUCCESS);
    }
    close_kept(&ends[1]);
    if (child < 0) {
        syslog(LOG_ERR, "cannot start a process: %m");
        return;
    }
    /* slurmd kills a prolog's process group when it ends: the work must have left it by then. */
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    await_close(done, wait_ms);
}
