/* A SPANK plugin that does nothing, in the hooks that ours has: what Slurm spends on any. */
#include <slurm/spank.h>

SPANK_PLUGIN(empty, 1)

#define HOOK(name)                                                                                 \
    int slurm_spank_##name(spank_t spank __attribute__((unused)),                                  \
                           int argc __attribute__((unused)), char **argv __attribute__((unused)))  \
    {                                                                                              \
        return 0;                                                                                  \
    }

HOOK(init)
HOOK(init_post_opt)
HOOK(job_prolog)
HOOK(task_init_privileged)
HOOK(task_init)
HOOK(job_epilog)
