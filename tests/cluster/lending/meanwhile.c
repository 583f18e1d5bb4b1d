/* For LD_PRELOAD: runs the command in MEANWHILE between stenant's look at a victim and its act. */
#include <dlfcn.h>
#include <stdlib.h>

/* Their parameters differ between Slurm's releases, but are at most four integers and pointers. */
#define DELAYED(name)                                                                              \
    int name(void *first, void *second, void *third, void *fourth)                                 \
    {                                                                                              \
        unsetenv("LD_PRELOAD");                                                                    \
        if (system(getenv("MEANWHILE")) != 0) /* NOLINT(cert-env33-c) */                           \
            abort();                                                                               \
        return ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))(first, second, third, fourth);        \
    }

DELAYED(slurm_kill_job2)
DELAYED(slurm_kill_job_step)
DELAYED(slurm_requeue2)
