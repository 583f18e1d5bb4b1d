/* The nodes that a caller may see: shared ones, and those of their own or of their tenants. */
#ifndef STENANT_REPORTS_NODES_H
#define STENANT_REPORTS_NODES_H

#include "reports/report.h"

bool node_is_shown(const struct report *report, const struct node_record *node);

/* Those that report_live_nodes() gives, with each node's owner, tags and measured use. */
json_t *nodes_gather(struct report *report);

#endif
