#include "util/child.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <sys/syscall.h>
#include <unistd.h>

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
