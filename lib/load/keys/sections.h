/* What the readers of the policy's sections share. */
#ifndef TENANCY_LOAD_KEYS_SECTIONS_H
#define TENANCY_LOAD_KEYS_SECTIONS_H

#include "load/keys/reader.h"
#include "model/rule.h"
#include "model/slurm_settings.h"
#include "model/volume.h"

extern const struct tenancy_type limits_type;         /* struct tenancy_limits */
extern const struct tenancy_type recycle_type;        /* const struct tenancy_recycling * */
extern const struct tenancy_type recycle_notice_type; /* struct tenancy_number */
extern const struct tenancy_type kinds_type;          /* struct tenancy_number */
extern const struct tenancy_type quota_type;          /* struct tenancy_amounts */
extern const struct tenancy_type specs_type;          /* the policy */
extern const struct tenancy_type qos_type;            /* the policy */
extern const struct tenancy_type time_type;           /* struct tenancy_number */
extern const struct tenancy_type tenants_type;        /* the policy */
extern const struct tenancy_type members_type;        /* the tenant */
extern const struct tenancy_type roles_type;          /* the tenant */
extern const struct tenancy_type access_type;         /* the tenant */
extern const struct tenancy_type projects_type;       /* the tenant */
extern const struct tenancy_type nodes_type;      /* the policy, after its clusters and tenants */
extern const struct tenancy_type prices_type;     /* const struct tenancy_prices * */
extern const struct tenancy_type own_prices_type; /* likewise */
extern const struct tenancy_type lending_type;    /* the policy, after its clusters */
extern const struct tenancy_type guarantee_type;  /* struct tenancy_guarantee * */
extern const struct tenancy_type fairshare_type;  /* struct tenancy_number */

/* In millionths. Returns NULL, or what is wrong. */
const char *parse_price(const char *text, uint64_t *millionths);

/* A key `slurm`. Both add to a list of `const struct tenancy_slurm_setting *`. */
extern const struct tenancy_type association_settings_type;
extern const struct tenancy_type qos_settings_type;

/* Adds one setting to such a list. */
bool read_slurm_setting(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                        const char *name, enum tenancy_setting_form form,
                        const struct tenancy_slurm_setting **list);

/* Room to read any key of a `limits` block into. */
struct limits_read {
    struct tenancy_setting of[TENANCY_LIMITS];
};

/* Keeps those that `node` sets. */
bool keep_limits(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                 const struct limits_read *read, struct tenancy_limits *limits);

bool read_quantity(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                   const char *(*parse)(const char *, uint64_t *), struct tenancy_number *number);

/* A list that stands for a map: each name in it is a key with no value, and each map in it gives
 * its pairs. Returns their number; unlike a map's, these keys may repeat. */
size_t expect_entries(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                      const struct tenancy_yaml_pair **pairs);

/* Names the tenants, so that the sections above `tenants` can refer to them. */
void declare_tenants(struct tenancy_reader *reader, const struct tenancy_yaml *node);
/* Once the tenants of `node` are read: links them, and fills in what they inherit. */
void departments_finish(struct tenancy_reader *reader, const struct tenancy_yaml *node);

/* Once all is read: checks the guarantees against each other, and sums them. */
void lending_finish(struct tenancy_reader *reader);

/* False, with a fault, if the name is taken. */
bool declare_account(struct tenancy_reader *reader, struct tenancy_account *account);
/* Gives a tenant the roles that need no entry, in place of a `roles` key. */
void declare_builtin_roles(struct tenancy_reader *reader, struct tenancy_tenant *tenant);

/* The users, or the groups, that the policy names. Members, who are nearly all of them, are looked
 * up in the policy's own index. */
struct people {
    struct tenancy_map *entries;
    struct tenancy_names *names;
    struct tenancy_map *others; /* name to the place of those named outside of `members` */
    size_t capacity;
    struct tenancy_map last_entries; /* of those in several tenants */
};

/* Indexes that only loading needs. */
struct tenancy_mentions {
    struct people users;
    struct people groups;
    struct tenancy_map roles; /* of the tenant being read */
    const char *last_role_text;
    const struct tenancy_role *last_role;
    struct tenancy_map ids;
};

/* Comes before any user or group is read. `tenants` may be NULL. */
void people_start(struct tenancy_reader *reader, const struct tenancy_yaml *tenants);
/* For a group's name with or without its @; returns it without. */
const char *mention_group(struct tenancy_reader *reader, const struct tenancy_yaml *node);
/* Names a member after `node`, and adds it to the chain of that name's entries. False after a
 * fault, or with `*earlier` set if its tenant has the name already. */
bool enter_member(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                  struct tenancy_member *member, const struct tenancy_member **earlier);

/* Dates. */

/* Into a struct tenancy_moment. A day stands for its start, and for its end. */
extern const struct tenancy_type from_type, until_type;

/* By the policy's `at`. Both note when it must be loaded again, and the second adds to its
 * `endings`. A moment that was left out has come, and ends nothing. */
bool moment_has_come(struct tenancy_reader *reader, const struct tenancy_moment *moment);
bool has_ended(struct tenancy_reader *reader, struct tenancy_ending ending);

/* Allocations, clusters and the audit hook. */

/* At the top. The first two fill a `const char *`, the others take the whole policy. */
extern const struct tenancy_type timezone_type;
extern const struct tenancy_type program_type;
extern const struct tenancy_type allocation_types_type;
extern const struct tenancy_type clusters_type;

/* A tenant's `clusters`, into a struct tenancy_names. The policy's must have been read. */
extern const struct tenancy_type cluster_names_type;
extern const struct tenancy_type cluster_name_type; /* one of them */

/* A project's keys. Each takes the whole struct tenancy_account. */
extern const struct tenancy_type allocation_kind_type;
extern const struct tenancy_type budget_amount_type; /* su, gpu_hours_per_quarter and so on */
extern const struct tenancy_type per_member_type, carry_over_type, warn_at_type, when_spent_type;
extern const struct tenancy_type allocation_starts_type;
extern const struct tenancy_type allocation_lasts_type;
extern const struct tenancy_type allocation_cluster_type;

/* That of such a field, made if it has none. NULL: out of memory. */
struct tenancy_allocation *allocation_of(struct tenancy_reader *reader, void *field);

/* Once all tenants are read: checks those keys against each other, and adds each NAME-hi. */
void allocations_finish(struct tenancy_reader *reader);

/* Volumes. */

/* Their field is the whole struct tenancy_policy. */
extern const struct tenancy_type volume_roots_type;
extern const struct tenancy_type volume_templates_type;

/* Its field is the whole struct tenancy_tenant, with its group and roles. */
extern const struct tenancy_type volumes_type;

/* Fills in a volume with stand-ins for what only a job knows, to find faults before a user does.
 * With no `tenant`, the volume stands for its template alone. */
bool volume_try(struct tenancy_reader *reader, const struct tenancy_volume *volume,
                const struct tenancy_tenant *tenant);

/* A template's variables, and the texts that use them. */

/* Its field is the whole struct tenancy_template. */
extern const struct tenancy_type variables_type;

/* These need the template, with its variables, in reader->context. */
extern const struct tenancy_type pattern_type;  /* struct tenancy_pattern */
extern const struct tenancy_type patterns_type; /* struct tenancy_patterns */
extern const struct tenancy_type env_type;      /* struct tenancy_patterns */

/* Rules. */

/* Into a `const struct tenancy_rules *`: the site's, or those of reader->tenant. */
extern const struct tenancy_type rules_type;

/* `when` or `unless`, into a struct test. */
extern const struct tenancy_type test_type;

bool template_read(struct tenancy_reader *reader, const struct tenancy_place *place,
                   const char *text, struct template *template);

#endif
