#include "books/hook.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* A file rather than a pipe, so that a program that does not read cannot block us. */
static int input_for(const json_t *event)
{
    char *text = must(json_dumps(event, JSON_COMPACT));
    int file = memfd_create("event", MFD_CLOEXEC);

    if (file >= 0 && (dprintf(file, "%s\n", text) < 0 || lseek(file, 0, SEEK_SET) != 0)) {
        close(file);
        file = -1;
    }
    free(text);
    return file;
}

static int start(const char *program, int input, pid_t *child)
{
    /* The C library of Enterprise Linux 8 cannot change directory for a child. */
    char *arguments[] = {"/bin/sh", "-c", "cd / && exec \"$0\"", (char *)program, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t signals;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawn(child, *arguments, &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static bool await(const char *program, pid_t child, int seconds)
{
    int status = 0;
    pid_t ended = 0;

    for (long waited_ms = 0; (ended = waitpid(child, &status, WNOHANG)) == 0;) {
        long pause_ms = waited_ms < 200 ? 1 : 50;
        if (waited_ms >= seconds * 1000L) {
            kill(-child, SIGKILL);
            waitpid(child, &status, 0);
            return fail("%s was ended after %d seconds", program, seconds);
        }
        nanosleep(&(struct timespec){.tv_nsec = pause_ms * 1000000}, NULL);
        waited_ms += pause_ms;
    }
    if (ended < 0)
        return fail("cannot wait for %s: %s", program, strerror(errno));
    if (WIFSIGNALED(status))
        return fail("%s died of signal %d", program, WTERMSIG(status));
    return WEXITSTATUS(status) == 0 || fail("%s exited with %d", program, WEXITSTATUS(status));
}

bool hook_usable(const char *program)
{
    struct stat status;

    if (stat(program, &status) != 0 || access(program, X_OK) != 0)
        return fail("cannot run %s: %s", program, strerror(errno));
    return !(status.st_mode & S_IWOTH) || fail("anyone can change %s, so it is not run", program);
}

bool hook_run(const char *program, const json_t *event, int seconds)
{
    pid_t child = 0;

    if (!hook_usable(program))
        return false;
    int input = input_for(event);
    if (input < 0)
        return fail("cannot pass an event to %s: %s", program, strerror(errno));
    fflush(stdout);
    int error = start(program, input, &child);
    close(input);
    if (error)
        return fail("cannot run %s: %s", program, strerror(error));
    return await(program, child, seconds);
}
