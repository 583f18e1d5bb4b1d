/* A policy for the accounts that Slurm has now. */
#ifndef STENANT_IMPORT_IMPORT_H
#define STENANT_IMPORT_IMPORT_H

#include "accounting/tree.h"

/* Every account of `cluster` becomes a tenant. Each setting that the policy cannot carry is added
 * to `left`, an array of lines. */
json_t *import_policy(const struct tree *tree, const char *cluster, json_t *left);

#endif
