/* Slurm's interface between its daemons and the plugins that give a job namespaces:
 * JobContainerType, and from 25.11 NamespaceType. It is in no public header. */
#ifndef TENANCY_SLURM_NAMESPACE_H
#define TENANCY_SLURM_NAMESPACE_H

#include "slurm/exported.h"

/* As ns_fd_map_t, an item of the list that join_external() fills from 25.11. Earlier, that returns
 * one descriptor.
 */
struct namespace_fd {
    int type; /* as for setns() */
    int fd;
};

/* slurmstepd has the one of its release. */
int container_g_join_external(uint32_t job_id) __attribute__((weak));
int namespace_g_join_external(slurm_step_id_t *step, void *list) __attribute__((weak));

#endif
