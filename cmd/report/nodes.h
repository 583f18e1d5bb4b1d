/* The nodes that a caller may see: shared ones, and those of their own or of their tenants. */
#ifndef STENANT_REPORT_NODES_H
#define STENANT_REPORT_NODES_H

#include "report/report.h"

bool node_is_shown(const struct report *report, const char *cluster, const char *name);

/* As report_live(), with each node's owner, tags and measured use. */
json_t *nodes_gather(struct report *report);

#endif
