/* For /etc/ld.so.preload: kills tenancy-node at the call that a file in /srv/kill-at/ is named for.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static void die_if(const char *wanted)
{
    if (strcmp(program_invocation_short_name, "tenancy-node") == 0 && access(wanted, F_OK) == 0)
        raise(SIGKILL);
}

int fchown(int fd, uid_t owner, gid_t group)
{
    die_if("/srv/kill-at/fchown");
    return (int)syscall(SYS_fchown, fd, owner, group);
}

int fchmod(int fd, mode_t mode)
{
    die_if("/srv/kill-at/fchmod");
    return (int)syscall(SYS_fchmod, fd, mode);
}
