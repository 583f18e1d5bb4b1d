/* The reports. docs/reports.md describes their JSON. */
#ifndef STENANT_REPORTS_ROUTES_H
#define STENANT_REPORTS_ROUTES_H

#include "api/api.h"

extern const struct route tenants_route, tenant_route;
extern const struct route usage_route;
extern const struct route overview_route;
extern const struct route nodes_route, node_route;
extern const struct route jobs_route, job_route, output_route, stop_route, start_route;

#endif
