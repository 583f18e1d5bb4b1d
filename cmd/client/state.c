#include "client/conf.h"

#include "slurm/exported.h"

#include <linux/capability.h>
#include <pwd.h>
#include <slurm/slurm.h>
#include <sys/fsuid.h>
#include <sys/syscall.h>

/* An NFS server goes by the file system ids, and local files by the capabilities, which are kept.
 * A program that we start, such as a hook, is plain root again. */
static void open_files_as(uid_t uid)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct capabilities[_LINUX_CAPABILITY_U32S_3];
    const struct passwd *user = getpwuid(uid);

    if (!user || syscall(SYS_capget, &header, capabilities) != 0)
        return;
    setfsgid(user->pw_gid);
    setfsuid(uid);
    syscall(SYS_capset, &header, capabilities);
}

const char *state_location(void)
{
    const char *path = slurm_conf.state_save_location;

    if (geteuid() == 0 && setfsuid((uid_t)-1) == 0 && access(path, R_OK | W_OK | X_OK) != 0 &&
        errno == EACCES)
        open_files_as(slurm_conf.slurm_user_id);
    return path;
}

const char *state_path(const char *name)
{
    return textf("%s/tenancy/%s", state_location(), name);
}
