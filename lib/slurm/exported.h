/* What Slurm's daemons and library export, and its public headers do not declare. */
#ifndef TENANCY_SLURM_EXPORTED_H
#define TENANCY_SLURM_EXPORTED_H

#include <slurm/slurm.h>
#include <slurm/spank.h> /* slurm_info() and slurm_error() */

/* slurmstepd of 24.11 is sent only some of its fields. */
extern slurm_conf_t slurm_conf;

/* 2205 for 22.05. */
#define SLURM_RELEASE                                                                              \
    (100 * SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER) + SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER))

/* The plugins that give each job a mount namespace, such as job_container/tmpfs. */
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 11, 0)
#define SLURM_NAMESPACE_KEY "NamespaceType"
#define SLURM_NAMESPACE_TYPE "namespace"
#define SLURM_NAMESPACE_PLUGINS(conf) ((conf)->namespace_plugin)
#else
#define SLURM_NAMESPACE_KEY "JobContainerType"
#define SLURM_NAMESPACE_TYPE "job_container"
#define SLURM_NAMESPACE_PLUGINS(conf) ((conf)->job_container_plugin)
#endif

/* Without `may_fail`, it ends the process when memory runs out. */
void *slurm_xcalloc(size_t count, size_t size, bool clear, bool may_fail, const char *file,
                    int line, const char *function);
void slurm_xfree(void **pointer);

/* The path of a file beside slurm.conf, for slurm_xfree(). */
char *get_extra_conf_path(char *name);

/* The node that slurm.conf has on a host, or on this one under any of its names; for slurm_xfree().
 * NULL: none. */
char *slurm_conf_get_nodename(const char *host);
char *slurm_conf_get_aliased_nodename(void);

/* Has slurmd on those nodes write to a socket there. Returns its error number. */
int slurm_forward_data(char **nodes, char *path, uint32_t size, const char *data);

#endif
