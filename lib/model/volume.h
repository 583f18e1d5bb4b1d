/* Templates and volumes in a loaded policy. */
#ifndef TENANCY_MODEL_VOLUME_H
#define TENANCY_MODEL_VOLUME_H

#include "model/policy.h"
#include "plan/plan.h"

/* The variables that every template has: ROW(name, description) */
/* clang-format off */
#define BUILTIN_VARIABLES(ROW) \
    ROW(TENANT, "The tenant's name") \
    ROW(TENANT_ID, "The tenant's id") \
    ROW(GROUP, "The tenant's Unix group") \
    ROW(PROJECT, "The job's account: its project, else its tenant") \
    ROW(USER, "The user's name") \
    ROW(UID, "The user's number") \
    ROW(GID, "The number of the user's group") \
    ROW(JOB_ID, "The job's id; each array task has its own") \
    ROW(NODE, "The node's name") \
    ROW(CLUSTER, "The cluster's name")
/* clang-format on */

#define BUILTIN_ID(name, description) TENANCY_BUILTIN_##name,
enum tenancy_builtin {
    BUILTIN_VARIABLES(BUILTIN_ID) TENANCY_BUILTINS
};

enum {
    TENANCY_MAX_VARIABLES = 32, /* of one template */
};

enum tenancy_setter {
    TENANCY_SET_BY_USER,
    TENANCY_SET_BY_TENANT,
};

struct tenancy_variable {
    const char *name;
    const char *title;
    const char *description;
    enum tenancy_setter set_by;
    bool required;
    const char *fallback; /* `default`; NULL: none */
    struct tenancy_names choices;
    struct tenancy_names under;
    struct tenancy_number max_mib;
    struct tenancy_place place;
};

/* Some plain text, and then perhaps a variable. */
struct tenancy_piece {
    const char *text;
    uint32_t length;
    int slot; /* an enum tenancy_builtin, or TENANCY_BUILTINS + a variable's index; -1: none */
};

/* Text with ${VARIABLES}. */
struct tenancy_pattern {
    const char *written; /* NULL: left out */
    struct tenancy_piece *pieces;
    size_t count;
    struct tenancy_place place;
};

struct tenancy_patterns {
    struct tenancy_pattern *items;
    size_t count;
    struct tenancy_place place;
};

struct tenancy_creation {
    struct tenancy_pattern owner;
    struct tenancy_pattern group;
    uint32_t mode;
    struct tenancy_place place;
};

struct tenancy_template {
    const char *name;
    const char *title;
    const char *description;
    enum tenancy_volume_type type;
    struct tenancy_names tenants; /* unset: all */
    struct tenancy_variable *variables;
    size_t variable_count;
    struct tenancy_patterns sources;
    struct tenancy_pattern target;
    struct tenancy_pattern size;
    struct tenancy_patterns options;
    struct tenancy_patterns env; /* NAME=VALUE */
    struct tenancy_creation create;
    bool read_only;
    const char *metered_as;
    bool faulty; /* only while loading: its volumes need no faults of their own */
    struct tenancy_place place;
};

struct tenancy_templates {
    struct tenancy_names roots;
    struct tenancy_template *items;
    size_t count;
    struct tenancy_map by_name;
};

struct tenancy_volume {
    const char *name;
    const struct tenancy_template *template;
    const char **values;        /* the tenant's, by a variable's index; NULL: none at all */
    struct tenancy_names roles; /* unset: all but `guest` */
    bool always;
    struct tenancy_place place;
};

struct tenancy_volumes {
    struct tenancy_volume *items;
    size_t count;
};

/* False if `role` is NULL. */
bool tenancy_volume_open_to(const struct tenancy_volume *volume, const struct tenancy_role *role);

#endif
