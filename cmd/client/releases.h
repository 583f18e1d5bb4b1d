/* What differs between Slurm's versions in its records of nodes and jobs. */
#ifndef STENANT_CLIENT_RELEASES_H
#define STENANT_CLIENT_RELEASES_H

#include "slurm/exported.h"
#include "util/util.h"

#include <slurm/slurm.h>

/* Exported, but in no public header. */
char *slurm_node_state_string(uint32_t state);
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(24, 5, 0)
const char *slurm_job_state_reason_string(enum job_state_reason reason);
#define job_reason_name slurm_job_state_reason_string
#else
char *slurm_job_reason_string(enum job_state_reason reason);
#define job_reason_name slurm_job_reason_string
#endif

static inline void node_allocation(const node_info_t *node, uint16_t *cpus, uint64_t *memory_mib)
{
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 5, 0)
    *cpus = node->alloc_cpus;
    *memory_mib = node->alloc_memory;
#else
    slurm_get_select_nodeinfo(node->select_nodeinfo, SELECT_NODEDATA_SUBCNT, NODE_STATE_ALLOCATED,
                              cpus);
    slurm_get_select_nodeinfo(node->select_nodeinfo, SELECT_NODEDATA_MEM_ALLOC,
                              NODE_STATE_ALLOCATED, memory_mib);
#endif
}

/* From 26.05, slurmctld takes it from the credential. */
static inline void set_reason_uid(update_node_msg_t *update, uid_t uid)
{
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(26, 5, 0)
    (void)update;
    (void)uid;
#else
    update->reason_uid = uid;
#endif
}

/* What slurm_create_reservation() returns. */
static inline void free_reservation_name(char *name)
{
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(26, 5, 0)
    slurm_xfree((void **)&name);
#else
    free(name);
#endif
}

#endif
