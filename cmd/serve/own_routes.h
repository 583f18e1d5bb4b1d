/* The routes that belong to no verb's data. */
#ifndef STENANT_SERVE_OWN_ROUTES_H
#define STENANT_SERVE_OWN_ROUTES_H

#include "api/api.h"

extern const struct route samples_route;

#endif
