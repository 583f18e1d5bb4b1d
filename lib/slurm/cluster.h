/* The cluster's nodes, partitions and configuration, as facts for admission. Slurm's answers first
 * become a description in JSON, which can be stored or passed between processes. */
#ifndef TENANCY_SLURM_CLUSTER_H
#define TENANCY_SLURM_CLUSTER_H

#include "base/words.h"
#include "model/facts.h"

#include <jansson.h>

enum {
    TENANCY_DESCRIPTION_VERSION = 1, /* new fields do not change it */
};

/* The part of a description for a Gres= such as gpu:a100:4,shard:16. NULL: out of memory. */
json_t *tenancy_describe_gres(const char *text);

/* Each of these returns NULL on failure, and the reason in `why`. */

/* Asks the controller, for as long as Slurm cares to try. Slurm must be initialised. */
json_t *tenancy_cluster_describe(struct tenancy_cause *why);

/* Needs no Slurm, and keeps nothing of the description. */
struct tenancy_facts *tenancy_facts_from(const json_t *description, struct tenancy_cause *why);
void tenancy_facts_free(struct tenancy_facts *facts);

#endif
