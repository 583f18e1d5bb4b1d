/* The step of admission that says which nodes are closed to a job. */
#ifndef TENANCY_ADMIT_PLACE_H
#define TENANCY_ADMIT_PLACE_H

#include "admit/admission.h"

/* Adds to the job's `exclude` the nodes that lack its tags, are another's, or do not share GPUs;
 * and refuses a job that needs one of them. It comes before size_check(), which then narrows the
 * job only to nodes that it can get. For an exempt user only tags count. */
void nodes_check(struct admission *admission);

/* Likewise for the nodes that could not mount its volumes, once those are settled. */
void nodes_check_bare(struct admission *admission);

/* Only turns the tags in the job's constraint into exclusions, and refuses nothing. */
void nodes_resolve_tags(struct admission *admission);

#endif
