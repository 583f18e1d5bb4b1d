/* What Slurm's daemons and library export, and its public headers do not declare. */
#ifndef TENANCY_SLURM_EXPORTED_H
#define TENANCY_SLURM_EXPORTED_H

#include <slurm/slurm.h>
#include <slurm/spank.h> /* slurm_info() and slurm_error() */

/* slurmstepd of 24.11 is sent only some of its fields. */
extern slurm_conf_t slurm_conf;

/* The plugin that gives each job a mount namespace, such as job_container/tmpfs. */
/* 2205 for 22.05. */
#define SLURM_RELEASE                                                                              \
    (100 * SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER) + SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER))

#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 11, 0)
#define SLURM_NAMESPACE_PLUGIN (slurm_conf.namespace_plugin)
#else
#define SLURM_NAMESPACE_PLUGIN (slurm_conf.job_container_plugin)
#endif

/* Without `may_fail`, it ends the process when memory runs out. */
void *slurm_xcalloc(size_t count, size_t size, bool clear, bool may_fail, const char *file,
                    int line, const char *function);
void slurm_xfree(void **pointer);

/* The path of a file beside slurm.conf, for slurm_xfree(). */
char *get_extra_conf_path(char *name);

#endif
