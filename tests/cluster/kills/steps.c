/* For LD_PRELOAD: counts a command's steps, and kills it and its children just before one. A step
 * is what others could notice: a sync, a rename, or a message to one of Slurm's daemons.
 *
 * STEPS_FILE gets a byte for each step. KILL_AT is the number of the fatal one; 0: none. */
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static void step(void)
{
    const char *path = getenv("STEPS_FILE"), *fatal = getenv("KILL_AT");
    int file = path && fatal ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;

    if (file < 0 || NEXT(write)(file, ".", 1) != 1)
        abort();
    if (lseek(file, 0, SEEK_CUR) == strtol(fatal, NULL, 10))
        kill(0, SIGKILL);
    close(file);
}

/* A message goes out in two pieces, of which the first is its length. */
static void step_if_message(int fd, size_t size)
{
    int domain = AF_UNIX;

    getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &domain, &(socklen_t){sizeof(domain)});
    if (domain != AF_UNIX && size > 4)
        step();
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int fsync(int fd)
{
    step();
    return NEXT(fsync)(fd);
}

int fdatasync(int fd)
{
    step();
    return NEXT(fdatasync)(fd);
}

int rename(const char *from, const char *to)
{
    step();
    return NEXT(rename)(from, to);
}

int renameat(int from_directory, const char *from, int to_directory, const char *to)
{
    step();
    return NEXT(renameat)(from_directory, from, to_directory, to);
}

ssize_t write(int fd, const void *bytes, size_t size)
{
    step_if_message(fd, size);
    return NEXT(write)(fd, bytes, size);
}

ssize_t send(int fd, const void *bytes, size_t size, int flags)
{
    step_if_message(fd, size);
    return NEXT(send)(fd, bytes, size, flags);
}

ssize_t writev(int fd, const struct iovec *pieces, int count)
{
    step_if_message(fd, count > 1 ? (size_t)-1 : pieces->iov_len);
    return NEXT(writev)(fd, pieces, count);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
