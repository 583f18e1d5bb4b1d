/* spank_tenancy.so: the hooks, which only dispatch. */
#include "hooks.h"

#include <slurm/slurm.h>

SPANK_PLUGIN(tenancy, 1)

#define HOOK(name)                                                                                 \
    int slurm_spank_##name(spank_t spank __attribute__((unused)),                                  \
                           int argc __attribute__((unused)), char **argv __attribute__((unused)))

static bool in_client(void)
{
    return spank_context() == S_CTX_LOCAL || spank_context() == S_CTX_ALLOCATOR;
}

HOOK(init)
{
    if (spank_context() == S_CTX_SLURMD) {
        helper_start();
        return 0;
    }
    if (in_client())
        options_forget_inherited();
    if (in_client() && !options_are_for_step() && !variables_begin_job()) {
        slurm_error("tenancy: out of memory.");
        return -1;
    }
    return options_register(spank);
}

HOOK(init_post_opt)
{
    if (in_client())
        return options_send(spank);
    step_join(spank);
    return 0;
}

HOOK(job_prolog)
{
    return helper_prolog(spank, argc, argv);
}

HOOK(task_init_privileged)
{
    step_attach();
    return 0;
}

HOOK(task_init)
{
    return step_check(spank);
}

HOOK(job_epilog)
{
    helper_epilog(spank);
    return 0;
}
