#include "util/child.h"

#include "util/calendar.h"
#include "util/file.h"

#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

bool child_become(uid_t uid)
{
    if (uid == geteuid())
        return true;
    const struct passwd *user = getpwuid(uid);
    if (!user) {
        errno = ENOENT;
        return false;
    }
    gid_t gid = user->pw_gid;
    return initgroups(user->pw_name, gid) == 0 && setgid(gid) == 0 && setuid(uid) == 0;
}

void child_close_from(int first)
{
#ifdef SYS_close_range
    if (syscall(SYS_close_range, first, ~0U, 0) == 0)
        return;
#endif
    for (long file = first, end = sysconf(_SC_OPEN_MAX); file < end; file++)
        close((int)file);
}

int child_wait(pid_t child, int seconds)
{
    int64_t until = clock_milliseconds() + seconds * 1000LL;
    sigset_t ending, before;
    int status = -1;

    sigemptyset(&ending);
    sigaddset(&ending, SIGCHLD);
    sigprocmask(SIG_BLOCK, &ending, &before);
    /* A thread of Slurm's library may get the signal in our place. */
    while (waitpid(child, &status, WNOHANG) == 0 && clock_milliseconds() < until)
        sigtimedwait(&ending, NULL, &(struct timespec){.tv_nsec = 20 * 1000 * 1000});
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}

/* Its input and output are files in memory, so that neither side can block the other. */
static _Noreturn void execute(const struct program *program, int output)
{
    int input = memfd_create("input", MFD_CLOEXEC);
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    if (setsid() >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        (!program->errors_are_output || dup2(output, STDERR_FILENO) >= 0) && input >= 0 &&
        dprintf(input, "%s", program->input ? program->input : "") >= 0 &&
        lseek(input, 0, SEEK_SET) == 0 && dup2(input, STDIN_FILENO) >= 0 && chdir("/") == 0 &&
        (!program->prepare || program->prepare(program->context))) {
        child_close_from(STDERR_FILENO + 1);
        alarm(2 * (unsigned)program->seconds); /* in case we die first */
        execvp(program->words[0], (char *const *)program->words);
    }
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", program->words[0], strerror(errno));
    _exit(CANNOT_START);
}

int program_run(const struct program *program, char **output)
{
    enum {
        MOST_BYTES = 64 * 1024
    };
    const char *name = program->words[0];
    CLOSED int file = output ? memfd_create("output", MFD_CLOEXEC) : dup(STDERR_FILENO);

    fflush(stdout);
    pid_t child = file < 0 ? -1 : fork();
    if (child == 0)
        execute(program, file);
    int status = child < 0 ? -1 : child_wait(child, program->seconds);
    if (child < 0) {
        fail("cannot run %s: %s", name, strerror(errno));
    } else if (status < 0) {
        kill(-child, SIGKILL);
        waitpid(child, NULL, 0);
        fail("%s was ended after %d seconds", name, program->seconds);
    } else if (WIFSIGNALED(status)) {
        fail("%s died of signal %d", name, WTERMSIG(status));
    } else if (output && pread(file, *output = NEW_LIST(char, MOST_BYTES), MOST_BYTES, 0) < 0) {
        fail("cannot read what %s said: %s", name, strerror(errno));
    } else {
        return WEXITSTATUS(status);
    }
    return -1;
}
