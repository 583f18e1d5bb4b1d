/* The JSON Schema of a policy, made from the loader's tables. */
#ifndef STENANT_POLICY_SCHEMA_H
#define STENANT_POLICY_SCHEMA_H

#include "util/util.h"

json_t *policy_schema(void);

#endif
