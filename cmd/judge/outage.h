/* What a submission goes by, and a will-run test does not. Nodes that are out of service are gone
 * for the test, and coming back for a submission. */
#ifndef STENANT_JUDGE_OUTAGE_H
#define STENANT_JUDGE_OUTAGE_H

#include "model/request.h"
#include "util/util.h"

struct outage {
    bool partitions;   /* each is DOWN */
    const char *nodes; /* of the cluster: down, drained, silent or reserved; with commas between */
    bool enforces_limits; /* EnforcePartLimits: a job over them is refused, and does not wait */
    bool checks_prefer;   /* a job is refused if no nodes are as it prefers */
};

/* False if the controller does not answer. */
bool outage_find(struct outage *outage, const struct tenancy_request *job,
                 const struct tenancy_facts *facts);

#endif
