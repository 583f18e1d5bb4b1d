/* Resources and their amounts: look-ups, and their names. */
#ifndef TENANCY_MODEL_RESOURCES_H
#define TENANCY_MODEL_RESOURCES_H

#include "base/words.h"
#include "model/policy.h"

bool tenancy_resource_equal(const struct tenancy_resource *a, const struct tenancy_resource *b);
const struct tenancy_amount *tenancy_amounts_find(const struct tenancy_amounts *amounts,
                                                  const struct tenancy_resource *resource);
bool tenancy_names_have(const struct tenancy_names *names, const char *name);

/* As a policy's key: "cpus", "gpus:a100", "gres/shard". */
struct tenancy_words tenancy_say_resource(const struct tenancy_resource *resource);
/* "6 GPUs", "1 a100 GPU", "16G of memory". */
struct tenancy_words tenancy_say_amount(const struct tenancy_resource *resource, uint64_t value);

/* Slurm's name for it: "mem", "gres/gpu:a100". Empty for jobs and members. */
struct tenancy_words tenancy_say_tres(const struct tenancy_resource *resource);

#endif
