/* job_container_tenancy.so, and from Slurm 25.11 namespace_tenancy.so: the hooks, which only
 * dispatch. Slurm wants every one of them, and the SPANK plugin does what most are for. */
#include "door.h"
#include "slurm/namespace.h"

#include <sched.h>

#if SLURM_RELEASE >= 2511
#define NAMED(name) namespace_p_##name
#else
#define NAMED(name) container_p_##name
#endif

#define HOOK(type, name, ...)                                                                      \
    type NAMED(name)(__VA_ARGS__);                                                                 \
    type NAMED(name)(__VA_ARGS__)
#define ANSWERS(type, name, answer)                                                                \
    HOOK(type, name, void)                                                                         \
    {                                                                                              \
        return answer;                                                                             \
    }

const char plugin_name[] = "slurm-tenancy's volumes for sbcast and ssh";
const char plugin_type[] = SLURM_NAMESPACE_TYPE "/tenancy";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

int init(void);
int init(void)
{
    return SLURM_SUCCESS;
}

void fini(void);
void fini(void)
{
}

HOOK(int, restore, void)
{
    door_start();
    return SLURM_SUCCESS;
}

#if SLURM_RELEASE >= 2411
HOOK(int, join, const slurm_step_id_t *step, uid_t uid, bool starts_a_step)
{
    return starts_a_step || door_enter(step->job_id, uid) ? SLURM_SUCCESS : SLURM_ERROR;
}
#else
HOOK(int, join, uint32_t job_id, uid_t uid)
{
    return door_enter(job_id, uid) ? SLURM_SUCCESS : SLURM_ERROR;
}
#endif

/* With 0, Slurm goes on to the next plugin of its list. */
#if SLURM_RELEASE >= 2511
HOOK(int, join_external, const slurm_step_id_t *step, list_t *namespaces)
{
    static struct namespace_fd mounts = {.type = CLONE_NEWNS};

    mounts.fd = door_namespace(step->job_id);
    if (mounts.fd < 0)
        return 0;
    slurm_list_append(namespaces, &mounts);
    return 1;
}
#else
HOOK(int, join_external, uint32_t job_id)
{
    int fd = door_namespace(job_id);

    return fd < 0 ? 0 : fd;
}
#endif

ANSWERS(int, stepd_create, SLURM_SUCCESS)
ANSWERS(int, stepd_delete, SLURM_SUCCESS)
ANSWERS(int, send_stepd, SLURM_SUCCESS)
ANSWERS(int, recv_stepd, SLURM_SUCCESS)
#if SLURM_RELEASE >= 2511
ANSWERS(bool, can_bpf, true)
ANSWERS(int, setup_bpf_token, SLURM_SUCCESS)
#elif SLURM_RELEASE < 2405
ANSWERS(int, create, SLURM_SUCCESS)
ANSWERS(int, add_cont, SLURM_SUCCESS)
ANSWERS(int, delete, SLURM_SUCCESS)
ANSWERS(int, reconfig, SLURM_SUCCESS)
#endif
