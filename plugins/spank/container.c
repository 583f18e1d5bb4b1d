#include "hooks.h"

#include "base/arena.h"
#include "slurm/namespace.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_NAMESPACES = 8,
};

/* The descriptors stay Slurm's. */
static size_t list_namespaces(uint32_t job_id, struct namespace_fd found[MOST_NAMESPACES])
{
    size_t count = 0;
#if SLURM_RELEASE >= 2511
    list_t *list = slurm_list_create(NULL);
    slurm_step_id_t step = {.job_id = job_id, .step_id = SLURM_EXTERN_CONT};

    namespace_g_join_external(&step, list);
    for (struct namespace_fd *one; count < MOST_NAMESPACES && (one = slurm_list_pop(list));) {
        found[count++] = *one;
        slurm_xfree((void **)&one);
    }
    slurm_list_destroy(list);
#else
    found[0] = (struct namespace_fd){CLONE_NEWNS, container_g_join_external(job_id)};
    count = found[0].fd > 0;
#endif
    return count;
}

void container_attach(uint32_t job_id)
{
    struct namespace_fd namespaces[MOST_NAMESPACES];
    size_t count = list_namespaces(job_id, namespaces);
    pid_t child = count ? fork() : -1;

    if (child != 0) {
        if (child > 0)
            TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
        return;
    }
    /* Only the host's root can mount NFS, and only the job's own /proc shows in its mounts. */
    EACH_OF (namespace, namespaces, count)
        if (namespace->type != CLONE_NEWUSER && setns(namespace->fd, namespace->type) != 0)
            _exit(EXIT_FAILURE);
    _exit(helper_attach(job_id) ? EXIT_SUCCESS : EXIT_FAILURE);
}
