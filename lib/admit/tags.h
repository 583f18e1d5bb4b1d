/* Tags in --constraint. Slurm forgets features made with scontrol whenever it is reconfigured, so
 * it is never told of tags: the job is kept off the nodes that lack them instead. */
#ifndef TENANCY_ADMIT_TAGS_H
#define TENANCY_ADMIT_TAGS_H

#include "model/facts.h"
#include "model/policy.h"

/* A constraint's top-level terms, parted. Each is NULL if there are none. */
struct tag_terms {
    const char *ours;   /* those that name a tag */
    const char *slurms; /* the rest */
};

/* False if a term with a tag cannot be followed exactly. */
bool tags_part(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
               const char *constraint, struct tenancy_arena *arena, struct tag_terms *terms);

/* Do the node's tags, GPU models and features satisfy `ours`? */
bool tags_match(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                const struct tenancy_node *node, const char *ours);

#endif
