/* The nodes that are closed to a job, for each reason. All lists are host lists, and NULL for none.
 */
#ifndef TENANCY_ADMIT_CLOSED_H
#define TENANCY_ADMIT_CLOSED_H

#include "admit/admission.h"
#include "admit/size/demand.h"
#include "model/facts.h"
#include "model/nodes.h"
#include "model/policy.h"

/* Those that lack the tags in `terms`. Sets `*any` if some node has them. */
const char *closed_untagged(struct admission *admission, const char *terms, bool *any);

/* "shard" or "mps" if the job asks for that; else NULL. */
const char *asked_share(const struct tenancy_asks *asks);
/* Those where a job with such a share must not run. */
const char *closed_unshared(struct admission *admission);

const char *closed_owned(struct admission *admission);

/* Those that the job would run on without its volumes. */
const char *closed_bare(struct admission *admission);

/* Is the job's size no bar to the other nodes? False only if it is certain not to fit. */
bool fits_without(struct admission *admission, const struct tenancy_asks *asks,
                  const char *excluded);

/* How a job stands to the nodes that its user or its tenant owns. */
struct foothold {
    const struct tenancy_node_rule *owner; /* one node of that owner; NULL: it has use for none */
    bool spans;                            /* it fits only on those together with shared ones */
    const char *others;                    /* unless it spans: the nodes of everyone else */
};
/* With `only_if_it_spans`, no owner is looked for where the shared nodes will do. */
struct foothold find_foothold(struct admission *admission, const struct tenancy_asks *asks,
                              const char *excluded, bool only_if_it_spans);

/* tags.c: tags in --constraint. Slurm forgets features made with scontrol whenever it is
 * reconfigured, so it is never told of tags: the job is kept off the nodes that lack them instead.
 */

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
