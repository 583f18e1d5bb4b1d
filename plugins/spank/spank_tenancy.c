/* spank_tenancy.so: the hooks, which only dispatch. */
#include "options.h"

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
    if (in_client())
        options_forget_inherited();
    return options_register(spank);
}

HOOK(init_post_opt)
{
    return in_client() ? options_send(spank) : 0;
}
