#include "door.h"

#include "plan/state.h"
#include "slurm/exported.h"

#include <fcntl.h>
#include <link.h>
#include <linux/magic.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

static bool in_slurmd;

static int is_spank_plugin(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    return strcmp(basename(object->dlpi_name), "spank_tenancy.so") == 0;
}

void door_start(void)
{
    in_slurmd = true;
    if (dl_iterate_phdr(is_spank_plugin, NULL))
        return;
    slurm_error("tenancy: jobs would run here without their volumes. Put 'required "
                "spank_tenancy.so' in this node's plugstack.conf, and start slurmd again.");
    _exit(EXIT_FAILURE);
}

/* Seen from within the namespace, the file that it is bound to is an empty one. */
static int open_namespace(int state)
{
    int fd = openat(state, STATE_NAMESPACE, O_RDONLY | O_CLOEXEC);
    struct statfs system;

    if (fd < 0 || (fstatfs(fd, &system) == 0 && system.f_type == NSFS_MAGIC))
        return fd;
    close(fd);
    return open("/proc/thread-self/ns/mnt", O_RDONLY | O_CLOEXEC);
}

static bool enter(int state, uid_t uid)
{
    char *owner = state_read(state, STATE_READY, NULL);
    bool is_anothers = owner && strtoul(owner, NULL, 10) != uid;
    int fd = owner && !is_anothers ? open_namespace(state) : -1;
    bool entered = fd >= 0 && setns(fd, CLONE_NEWNS) == 0;

    free(owner);
    if (fd >= 0)
        close(fd);
    return entered || is_anothers;
}

bool door_enter(uint32_t job_id, uid_t uid)
{
    /* Before 24.05 slurmd also comes here, as root, for a job's prolog and epilog. */
    int state = in_slurmd && (uid != 0 || SLURM_RELEASE >= 2405) ? job_state_open(job_id) : -1;

    if (state < 0)
        return true;
    bool entered = state_has(state, STATE_IN_PLACE) || enter(state, uid);
    close(state);
    return entered;
}

int door_namespace(uint32_t job_id)
{
    static int fd = -1;
    int state = fd < 0 ? job_state_open(job_id) : -1;

    if (state < 0)
        return fd;
    if (state_has(state, STATE_READY) && !state_has(state, STATE_IN_PLACE))
        fd = open_namespace(state);
    close(state);
    return fd;
}
