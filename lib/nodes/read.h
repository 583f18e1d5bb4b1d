/* The policy's `nodes`. */
#ifndef TENANCY_NODES_READ_H
#define TENANCY_NODES_READ_H

#include "policy/reader.h"

/* Takes the whole policy, after its `clusters` and `tenants`. */
extern const struct tenancy_type nodes_type;

#endif
