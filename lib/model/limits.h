/* Which of several `limits` blocks speaks for a key. */
#ifndef TENANCY_MODEL_LIMITS_H
#define TENANCY_MODEL_LIMITS_H

#include "base/words.h"
#include "model/policy.h"

enum tenancy_level {
    TENANCY_OF_FIRST_QOS, /* the partition's and the job's, in the order in which Slurm takes them
                           */
    TENANCY_OF_SECOND_QOS,
    TENANCY_OF_MEMBER,
    TENANCY_OF_ROLE,
    TENANCY_OF_TENANT,
    TENANCY_OF_DEFAULTS,
    TENANCY_OF_PARTITION_ROLE,
    TENANCY_OF_PARTITION,
};

struct tenancy_layer {
    const struct tenancy_limits *limits;
    enum tenancy_level level;
};

/* Blocks of limits, the most specific first. */
struct tenancy_layers {
    struct tenancy_layer items[6];
    size_t count;
    const struct tenancy_qos *qos[2];
    const struct tenancy_tenant *tenant;
    const struct tenancy_member *member;
    const struct tenancy_role *role;
    const struct tenancy_access *access;
};

/* Member, role, tenant and `defaults`; each of the first three may be NULL. */
void tenancy_layers_of_user(struct tenancy_layers *layers, const struct tenancy_policy *policy,
                            const struct tenancy_tenant *tenant, const struct tenancy_role *role,
                            const struct tenancy_member *member);

/* Lays the entries of a job's two QOS over its user's layers. Either may be NULL. */
void tenancy_layers_add_qos(struct tenancy_layers *layers, const struct tenancy_qos *first,
                            const struct tenancy_qos *second);

/* The further ceiling in a partition. False, and no layers, if it is closed to the role. */
bool tenancy_layers_of_partition(struct tenancy_layers *layers, const struct tenancy_tenant *tenant,
                                 const struct tenancy_role *role, const char *partition);

#define LIMIT_KEY(field) offsetof(struct tenancy_limits, field)

/* The setting in force for a LIMIT_KEY() of that type, or NULL. `level`, if not NULL, gets its
 * origin. */
const struct tenancy_number *tenancy_layers_number(const struct tenancy_layers *layers, size_t key,
                                                   enum tenancy_level *level);
const struct tenancy_names *tenancy_layers_names(const struct tenancy_layers *layers, size_t key,
                                                 enum tenancy_level *level);

/* The amounts in force for per_job or per_user, one a call. Start with a zeroed cursor. */
struct tenancy_cursor {
    size_t layer;
    size_t item;
    enum tenancy_level level; /* of the amount last returned */
};
const struct tenancy_amount *tenancy_layers_next(const struct tenancy_layers *layers, size_t key,
                                                 struct tenancy_cursor *cursor);

/* "role developer in tenant water", "partition gpu". */
struct tenancy_words tenancy_say_level(const struct tenancy_layers *layers,
                                       enum tenancy_level level);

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
