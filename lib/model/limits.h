/* Which of several `limits` blocks speaks for a key. */
#ifndef TENANCY_MODEL_LIMITS_H
#define TENANCY_MODEL_LIMITS_H

#include "model/resources.h"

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
    TENANCY_OF_DEPARTMENT, /* the tenant's own; each further value is one level higher */
};

struct tenancy_layer {
    const struct tenancy_limits *limits;
    enum tenancy_level level;
};

/* Blocks of limits, the most specific first. */
struct tenancy_layers {
    struct tenancy_layer items[7];
    size_t count;
    const struct tenancy_qos *qos[2];
    const struct tenancy_tenant *tenant;
    const struct tenancy_member *member;
    const struct tenancy_role *role;
    const struct tenancy_access *access;
};

/* Member, role, tenant, its departments and `defaults`; each of the first three may be NULL. */
void tenancy_layers_of_user(struct tenancy_layers *layers, const struct tenancy_policy *policy,
                            const struct tenancy_tenant *tenant, const struct tenancy_role *role,
                            const struct tenancy_member *member);

/* Lays the entries of a job's two QOS over its user's layers. Either may be NULL. */
void tenancy_layers_add_qos(struct tenancy_layers *layers, const struct tenancy_qos *first,
                            const struct tenancy_qos *second);

/* The further ceiling in a partition. False, and no layers, if it is closed to the role. */
bool tenancy_layers_of_partition(struct tenancy_layers *layers, const struct tenancy_tenant *tenant,
                                 const struct tenancy_role *role, const char *partition);

/* NULL if the block does not set it. */
const struct tenancy_setting *tenancy_limits_find(const struct tenancy_limits *limits,
                                                  enum tenancy_limit id);

/* For a key of that form; empty or unset if the block does not set it. */
const struct tenancy_amounts *tenancy_limits_amounts(const struct tenancy_limits *limits,
                                                     enum tenancy_limit id);
const struct tenancy_names *tenancy_limits_names(const struct tenancy_limits *limits,
                                                 enum tenancy_limit id);
struct tenancy_number tenancy_limits_number(const struct tenancy_limits *limits,
                                            enum tenancy_limit id);

/* The setting in force, or NULL. `level`, if not NULL, gets its origin. */
const struct tenancy_setting *tenancy_layers_find(const struct tenancy_layers *layers,
                                                  enum tenancy_limit id, enum tenancy_level *level);

static inline const struct tenancy_number *
tenancy_layers_number(const struct tenancy_layers *layers, enum tenancy_limit id,
                      enum tenancy_level *level)
{
    return (const struct tenancy_number *)tenancy_layers_find(layers, id, level);
}

static inline const struct tenancy_names *tenancy_layers_names(const struct tenancy_layers *layers,
                                                               enum tenancy_limit id,
                                                               enum tenancy_level *level)
{
    return (const struct tenancy_names *)tenancy_layers_find(layers, id, level);
}

/* The tighter of two values of a key that holds a number. */
uint64_t tenancy_limit_tighter(enum tenancy_limit id, uint64_t one, uint64_t other);

/* The amounts in force for per_job or per_user, one a call. Start with a zeroed cursor. */
struct tenancy_cursor {
    size_t layer;
    size_t item;
    enum tenancy_level level; /* of the amount last returned */
};
const struct tenancy_amount *tenancy_layers_next(const struct tenancy_layers *layers,
                                                 enum tenancy_limit id,
                                                 struct tenancy_cursor *cursor);

/* The tenant or department whose own `limits` are at that level; else NULL. */
const struct tenancy_tenant *tenancy_level_tenant(const struct tenancy_layers *layers,
                                                  enum tenancy_level level);

/* "role developer in tenant water", "partition gpu". */
struct tenancy_words tenancy_say_level(const struct tenancy_layers *layers,
                                       enum tenancy_level level);

#endif
