/* Slurm's record of a QOS, as admission takes it. */
#ifndef TENANCY_SLURM_QOS_H
#define TENANCY_SLURM_QOS_H

#include "model/facts.h"

#include <slurm/slurmdb.h>

/* All but `group_tres`, whose names slurmctld and slurmdbd keep in different ways. */
struct tenancy_slurm_qos tenancy_qos_describe(const slurmdb_qos_rec_t *record, const char *name);

/* That of a record of slurmctld's, which counts the TRES in the order of `names`. */
const char *tenancy_qos_group_tres(const slurmdb_qos_rec_t *record, char *const *names,
                                   uint32_t count, struct tenancy_arena *arena);

/* The limit on one resource in a list by ids, such as "1=8,5=600", or TENANCY_UNLIMITED. */
uint64_t tenancy_tres_limit(const char *list, uint32_t id);

#endif
