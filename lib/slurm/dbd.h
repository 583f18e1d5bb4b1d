/* What differs between Slurm's versions in the API to slurmdbd. */
#ifndef TENANCY_SLURM_DBD_H
#define TENANCY_SLURM_DBD_H

#include <slurm/slurmdb.h>

/* Slurm's own names for these change. */
typedef struct xlist dbd_list;
typedef struct listIterator dbd_iterator;

/* A flag of slurmdb_connection_get() that the public headers lack: PreserveCaseUser. */
#define DBD_KEEPS_USER_CASE 0x0008

/* Bits of slurm_conf.accounting_storage_enforce, likewise. */
#define DBD_ENFORCES_ASSOCIATIONS 0x0001
#define DBD_ENFORCES_LIMITS 0x0002

/* The id of DBD_REGISTER_CTLD in slurmdbd's statistics. */
#define DBD_REGISTERS_CONTROLLER 1434

/* Exported, but not declared. */
void slurmdb_destroy_stats_rec(void *object);
char *slurm_job_state_string(uint32_t state);

/* Asks for what is set on each association itself, and nothing that it inherits. */
static inline void dbd_own_settings_only(slurmdb_assoc_cond_t *condition)
{
#ifdef ASSOC_COND_FLAG_WOPL
    condition->flags |= ASSOC_COND_FLAG_WOPL | ASSOC_COND_FLAG_RAW_QOS;
#else
    condition->without_parent_limits = 1;
    condition->with_raw_qos = 1;
#endif
}

/* Runs the statement for each item of a list, which may be NULL. Do not leave it early. */
#define DBD_EACH(type, item, list)                                                                 \
    for (dbd_iterator *item##_at = (list) ? slurm_list_iterator_create(list) : NULL; item##_at;    \
         slurm_list_iterator_destroy(item##_at), item##_at = NULL)                                 \
        for (__typeof__(type) *(item); ((item) = slurm_list_next(item##_at));)

static inline void dbd_list_release(dbd_list **list)
{
    if (*list)
        slurm_list_destroy(*list);
}

/* Declares a list that is destroyed at the end of its scope. */
#define DBD_LIST __attribute__((cleanup(dbd_list_release))) dbd_list

#endif
