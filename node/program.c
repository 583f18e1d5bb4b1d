#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Its lines as one, since the cause may follow complaints about other ways that it
 * tried. Reads on to the end so that it never waits for us. */
static void read_complaint(int fd, char *text, size_t size)
{
    char rest[256];
    size_t length = 0;
    ssize_t count = 0;
    while (length < size - 1 && (count = read(fd, text + length, size - 1 - length)) > 0)
        length += (size_t)count;
    while (count > 0)
        count = read(fd, rest, sizeof(rest));
    while (length > 0 && (text[length - 1] == '\n' || text[length - 1] == '.'))
        length--;
    text[length] = '\0';
    for (char *end = text; (end = strchr(end, '\n'));)
        *end = ' ';
}

bool program_run(const char *const *words, const char *what, const char *subject)
{
    int ends[2];
    if (access(words[0], X_OK) != 0)
        return fail("this node has no %s", words[0]);
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail("cannot start %s: %m", words[0]);

    CLOSING int output = ends[0];
    pid_t child = fork();
    if (child == 0) {
        char *environment[] = {"PATH=/usr/sbin:/usr/bin:/sbin:/bin", NULL};
        umask(022);
        dup2(ends[1], STDERR_FILENO);
        execve(words[0], (char *const *)words, environment);
        _exit(EXIT_FAILURE);
    }
    close_kept(&ends[1]);
    if (child < 0)
        return fail("cannot start %s: %m", words[0]);

    char complaint[512];
    int status = -1;
    read_complaint(output, complaint, sizeof(complaint));
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status == 0 || fail("cannot %s %s: %s%s", what, subject,
                               *complaint ? complaint : words[0], *complaint ? "" : " failed");
}
