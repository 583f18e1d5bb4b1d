/* The routes that act on one job. */
#ifndef STENANT_REPORTS_CONTROL_H
#define STENANT_REPORTS_CONTROL_H

#include "api/api.h"

extern const struct route output_route, stop_route, start_route;

#endif
