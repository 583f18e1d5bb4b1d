/* Short ways to find things in a policy. */
#ifndef STENANT_POLICY_LOOKUP_H
#define STENANT_POLICY_LOOKUP_H

#include "client/accounts.h"
#include "client/jobs.h"
#include "model/allocation.h"
#include "model/limits.h"
#include "model/member.h"
#include "model/slurm_settings.h"
#include "model/volume.h"
#include "names/entries.h"

/* NULL if there is none, or an argument is NULL. A project is no tenant. */
const struct tenancy_account *account_named(const struct tenancy_policy *policy, const char *name);
const struct tenancy_tenant *tenant_named(const struct tenancy_policy *policy, const char *name);

/* Of their tenant. It may be NULL. */
bool is_administrator(const struct tenancy_member *member);
/* Is the user an administrator of that tenant, which may be NULL, or of a department above it? */
bool administers(const struct tenancy_policy *policy, const struct tenancy_user *user,
                 const struct tenancy_tenant *tenant);

/* [{"user", "email"}], for a hook. The tenant may be NULL. */
json_t *administrators_of(const struct tenancy_tenant *tenant);

/* Has the platform given an allocation to a project of it, or of a department above it? Then no
 * department may give it more time. */
bool has_given_allocation(const struct tenancy_policy *policy, const struct tenancy_tenant *tenant);

/* The name of its department, or NULL. */
const char *department_name(const struct tenancy_tenant *tenant);

/* The limits of a member, or with NULL of a guest. `tenant` is NULL for an outsider. */
struct tenancy_layers layers_of(const struct tenancy_policy *policy,
                                const struct tenancy_tenant *tenant,
                                const struct tenancy_member *member);
/* Has the policy such a project on that cluster, or with NULL on any? */
bool any_metered(const struct tenancy_policy *policy, const char *cluster);
bool any_spends(const struct tenancy_policy *policy, enum tenancy_unit unit);

#define EACH_TENANT(tenant, policy) EACH_OF (tenant, (policy)->tenants, (policy)->tenant_count)
/* A tenant, and all below it. */
#define EACH_WITHIN(tenant, policy, top)                                                           \
    EACH_OF (tenant, (top)->is_department ? (policy)->tenants : (top),                             \
             (top)->is_department ? (policy)->tenant_count : 1)                                    \
        if (tenancy_tenant_within(tenant, top))
#define EACH_PROJECT(project, tenant) EACH_OF (project, (tenant)->projects, (tenant)->project_count)
/* The entries by which a user is a member, one for each of their tenants. */
#define EACH_MEMBERSHIP(member, policy, user)                                                      \
    for (const struct tenancy_member *(member) = tenancy_member_next(policy, user, NULL); member;  \
         (member) = tenancy_member_next(policy, user, (member)->tenant))
/* The amounts of a limit such as LIMIT_PER_USER. `cursor` then tells of their levels. */
#define EACH_AMOUNT(amount, layers, limit)                                                         \
    for (struct tenancy_cursor cursor = {0}, *once_ = &cursor; once_; once_ = NULL)                \
        for (const struct tenancy_amount *(amount);                                                \
             ((amount) = tenancy_layers_next(layers, limit, &cursor));)

/* An accounting that knows only a user's default account and QOS, either of which may be NULL. */
struct stated_accounting {
    const char *account, *qos;
    struct tenancy_accounting accounting;
};
const struct tenancy_accounting *accounting_stated(struct stated_accounting *stated);

bool template_is_open_to(const struct tenancy_template *template,
                         const struct tenancy_tenant *tenant);
/* As the shape Variable, without its value. */
json_t *variable_json(const struct tenancy_variable *variable);

/* users.c: users and groups from the name service, in scratch memory. */

struct tenancy_directory *directory_of(struct tenancy_directory_query query);
/* A user by name, or with NULL by uid, with those of the policy's groups that they are in. */
enum tenancy_lookup user_look_up(const struct tenancy_policy *policy, const char *name,
                                 uint32_t uid, struct tenancy_user *user);
/* Likewise, but it adds to `user`, and leaves that as it is if they are not found. */
enum tenancy_lookup user_among(const struct tenancy_directory *groups, const char *name,
                               uint32_t uid, struct tenancy_user *user);

/* The users of jobs, with the policy's groups. The name service is asked once for each. */
struct users {
    const struct tenancy_policy *policy; /* fill this in, and zero the rest */
    struct tenancy_directory *groups;
    struct tenancy_map by_uid;
};
struct known_user {
    struct tenancy_user user;
    bool found; /* else they have at most a name */
};
const struct known_user *user_of_job(struct users *users, const struct job_record *job);

/* names.c: warnings of what a policy names and does not exist. The second looks only at nodes'
 * owners. */

void warn_of_people(const struct tenancy_policy *policy, struct tenancy_notes *notes);
void warn_of_owners(const struct tenancy_policy *policy, struct tenancy_notes *notes);
void warn_of_qos(const struct tenancy_policy *policy, const live_qos_list *known,
                 struct tenancy_notes *notes);

/* walk.c: what a policy makes use of, in scratch memory. */

/* The blocks of limits that set something: all of the policy's, or only one tenant's own. */
typedef LIST_OF(struct tenancy_limits) limits_list;
limits_list limits_in(const struct tenancy_policy *policy, const struct tenancy_tenant *only);

/* The finite amounts of per_user that may hold, for anyone or only in one tenant. `sorts` adds
 * those of quotas, and those of per_job and of specs. */
enum {
    OF_QUOTAS = 1,
    OF_JOBS = 2,
};
struct tenancy_amounts amounts_in(const struct tenancy_policy *policy,
                                  const struct tenancy_tenant *only, unsigned sorts);

/* quota.c: which of Slurm's settings a quota or a per_user limit becomes. */

/* Each adds to `settings`, as in tree.h; `unlimited` gives null. */
void quota_settings(json_t *settings, const struct tenancy_amounts *quota);
void per_user_settings(json_t *settings, const struct tenancy_layers *layers);

/* Likewise for the per_user of a QOS. */
void qos_per_user_settings(json_t *settings, const struct tenancy_amounts *per_user);

/* Likewise for a key `slurm`, which may be NULL; without `limits`, for the rest of it. */
void written_settings(json_t *settings, const struct tenancy_slurm_setting *list, bool limits);
const struct tenancy_slurm_setting *member_settings(const struct tenancy_policy *policy,
                                                    const struct tenancy_member *member);

/* Likewise for max_time and per_job: MaxWall and MaxTRES. */
void per_job_settings(json_t *settings, const struct tenancy_limits *limits);

/* The max_time or per_job amount in force that Slurm calls `name`: MaxWall, or such as MaxTRES:cpu.
 * If there is none it is unlimited, and has no place. */
struct tenancy_number per_job_limit(const struct tenancy_layers *layers, const char *name,
                                    enum tenancy_level *level);

/* The GRES that a policy needs in AccountingStorageTRES, as an array of names such as
 * "gres/gpu:a100". Needs no Slurm. */
json_t *accounting_needed_tres(const struct tenancy_policy *policy);

/* schema.c: the JSON Schema of a policy, made from the loader's tables. */
json_t *policy_schema(void);

#endif
