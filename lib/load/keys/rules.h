/* The policy's key `rules`. */
#ifndef TENANCY_LOAD_KEYS_RULES_H
#define TENANCY_LOAD_KEYS_RULES_H

#include "load/keys/reader.h"
#include "model/rule.h"

/* Into a `const struct tenancy_rules *`: the site's, or those of reader->tenant. */
extern const struct tenancy_type rules_type;

/* `when` or `unless`, into a struct test. */
extern const struct tenancy_type test_type;

bool template_read(struct tenancy_reader *reader, const struct tenancy_place *place,
                   const char *text, struct template *template);

#endif
