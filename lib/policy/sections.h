/* What the readers of the policy's sections share. */
#ifndef TENANCY_POLICY_SECTIONS_H
#define TENANCY_POLICY_SECTIONS_H

#include "policy/reader.h"

extern const struct tenancy_type limits_type;    /* struct tenancy_limits */
extern const struct tenancy_type kinds_type;     /* struct tenancy_number */
extern const struct tenancy_type kind_type;      /* int: 0 batch, 1 interactive */
extern const struct tenancy_type spec_name_type; /* const char *, of a defined spec */
extern const struct tenancy_type quota_type;     /* struct tenancy_amounts */
extern const struct tenancy_type specs_type;     /* the policy */
extern const struct tenancy_type tenants_type;   /* the policy */
extern const struct tenancy_type members_type;   /* the tenant */
extern const struct tenancy_type roles_type;     /* the tenant */
extern const struct tenancy_type access_type;    /* the tenant */
extern const struct tenancy_type projects_type;  /* the tenant */
extern const struct tenancy_type fairshare_type; /* struct tenancy_number */

bool read_quantity(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                   const char *(*parse)(const char *, uint64_t *), struct tenancy_number *number);

/* A list that stands for a map: each name in it is a key with no value, and each map in it gives
 * its pairs. Returns their number; unlike a map's, these keys may repeat. */
size_t expect_entries(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                      const struct tenancy_yaml_pair **pairs);

/* The files' trees as one. */
struct tenancy_yaml join_files(struct tenancy_reader *reader, const struct tenancy_yaml *roots,
                               size_t count);

/* Names the tenants, so that the sections above `tenants` can refer to them. */
void declare_tenants(struct tenancy_reader *reader, const struct tenancy_yaml *node);
/* False, with a fault, if the name is taken. */
bool declare_account(struct tenancy_reader *reader, struct tenancy_account *account);
/* Gives a tenant the roles that need no entry, in place of a `roles` key. */
void declare_builtin_roles(struct tenancy_reader *reader, struct tenancy_tenant *tenant);

/* A user or group that the policy names. */
struct person {
    const char *written; /* a group's with its @ */
    struct tenancy_place place;
    struct tenancy_member *first_entry;
    struct tenancy_member *last_entry;
    struct person *next;
};

struct people {
    struct tenancy_map by_name;
    struct person *first;
    struct person *last;
    size_t entered; /* how many are members of some tenant */
};

/* Indexes that only loading needs. */
struct tenancy_mentions {
    struct people users;
    struct people groups;
    struct tenancy_map roles; /* of the tenant being read */
    struct tenancy_map ids;
};

/* NULL after a fault. */
struct person *mention_person(struct tenancy_reader *reader, const struct tenancy_yaml *node);
/* For a group's name with or without its @; returns it without. */
const char *mention_group(struct tenancy_reader *reader, const struct tenancy_yaml *node);
/* Fills in the policy's lists and maps of users and groups. */
void index_people(struct tenancy_reader *reader);

#endif
