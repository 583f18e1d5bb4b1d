/* The policy's key `rules`. */
#ifndef TENANCY_RULES_READ_H
#define TENANCY_RULES_READ_H

#include "policy/reader.h"

/* Into a `const struct tenancy_rules *`: the site's, or those of reader->tenant. */
extern const struct tenancy_type rules_type;

#endif
