/* A request's changes in progress, for the files that share the work. The functions that return
 * false have called fail(), unless they say otherwise. */
#ifndef STENANT_OVERLAY_EDIT_H
#define STENANT_OVERLAY_EDIT_H

#include "model/overlay.h"
#include "overlay/change.h"
#include "session/accepted.h"

enum change_action {
    CHANGE_SET,
    CHANGE_REMOVE,
    CHANGE_DROP,
};

/* One key's change. */
struct edit {
    struct batch *batch;
    enum change_action action;
    enum tenancy_authority authority;   /* the batch's, or a department's */
    const char *path[TENANCY_MAX_PATH]; /* in the one spelling */
    size_t length;
    const struct tenancy_change_rule *rule; /* NULL: a drop of all below some path */
    json_t *value;                          /* NULL unless it sets one */
    json_t *entry;                          /* what it adds to the file; may be NULL */
    const char *only;                       /* the id of the one change to drop; may be NULL */
    json_t *was, *is;                       /* in force at its path; NULL: nothing */
    bool is_implied; /* an entry for a member by group, to carry their limit */
    bool supersedes; /* it takes entries out of the file */
    bool changed;
};

struct batch {
    struct query *query;
    const struct change_request *request;
    struct session session;
    struct overlay_file file;
    enum tenancy_authority authority;
    struct edit *edits;
    size_t count;
    const struct tenancy_policy *before; /* the file's; NULL: faulty */
    struct tenancy_policy *after;        /* likewise */
    const char *until;                   /* spelled for the file; NULL: never */
    const struct tenancy_yaml *tree;     /* of `before` */
    json_t *also;                        /* the request's event; may be NULL */
    bool digest_is_of_settings;
    json_t *users; /* {TENANT: {USER: true}}: whose associations it may bear on */
};

#define EACH_EDIT(edit, batch)                                                                     \
    for (struct edit * (edit) = (batch)->edits; (edit) < (batch)->edits + (batch)->count; (edit)++)

/* edit.c */

/* Fills in the batch's edits from its request. */
bool edits_read(struct batch *batch);
/* By the policy before. */
bool edit_is_allowed(const struct edit *edit);

/* The name of the tenant that the path leads into, or NULL. */
const char *edit_tenant_name(const struct edit *edit);
/* NULL if there is none, or `policy` is NULL. */
const struct tenancy_tenant *edit_tenant(const struct edit *edit,
                                         const struct tenancy_policy *policy);
/* The user or @group whose entry the path names, or NULL. */
const char *edit_member_name(const struct edit *edit);
/* The name of the project that it leads into, or else the tenant's. */
const char *edit_account_name(const struct edit *edit);
/* Is that the path's key at that depth? */
bool edit_has(const struct edit *edit, size_t depth, const char *key);
/* The department above its tenant, by the policy before; for a new tenant, the nearest that has. */
const struct tenancy_tenant *edit_department(const struct edit *edit);
bool edit_is_quota(const struct edit *edit);
bool edit_is_kind(const struct edit *edit, enum tenancy_change_kind kind);
const char *edit_say_path(const struct edit *edit);
/* Appends its events. */
void edit_tell(struct edit *edit, json_t *events);

/* entries.c: makes the edits in the file's list of changes, and loads `after` from that. */
bool entries_make(struct batch *batch);

/* members.c */

/* Puts an entry of their own before each limit for someone who is a member by group. */
void members_imply(struct batch *batch);
/* Fills in the role of a new entry. Returns whether setting it would change anything. */
bool member_prepare(struct edit *edit);
/* For a removal that found no entry. */
bool member_refuse_removal(struct edit *edit);
/* With both policies: the quota, and limits that an entry carries. It adds to `users`. */
bool members_check(struct edit *edit);
/* Does a drop leave them a member by their group? That is no event about the member. */
bool member_stays_by_group(const struct edit *edit);
/* By the policy after. It takes over `details`. */
json_t *member_event(const struct batch *batch, const char *tenant, const char *name,
                     json_t *details);

/* accounts.c: tenants and projects that are made or retired. */

/* By the policy before: is the name free, and is there a place for it? */
bool account_check_new(const struct edit *edit);
/* With both policies. */
bool accounts_check(struct batch *batch);
/* For such an edit it appends its events, takes over `details`, and returns true. */
bool account_tell(const struct edit *edit, json_t *details, json_t *events);

/* workable.c: refuses what loads and cannot work, and notes what may not be meant. */
bool workable_check(struct batch *batch);
/* For a batch after which the policy does not load: fails with who needs what it takes away. */
bool refuse_faulty(struct batch *batch);

/* preview.c: the shape Preview, for a dry run whose plan has these changes. */
json_t *preview_make(struct batch *batch, const json_t *changes);
void preview_print(const json_t *preview);

/* affected.c: whom a batch bears on. */

/* The users, as the keys of an object, and likewise their tenants' accounts. In scratch memory. */
json_t *affected_users(const struct batch *batch, json_t *accounts);
/* Notes whom a limit does not reach, and who is shut out of a cluster. */
void affected_note(const struct batch *batch);

/* site_limits.c: refuses a tenant's batch that would undo a limit set with sacctmgr. */
bool site_limits_check(struct batch *batch);

/* dates.c: changes that end by themselves. */

/* Sets the batch's `until`, and takes out of the file what has ended and been followed. */
bool dates_prepare(struct batch *batch);
/* Refuses a batch after which the policy could not do without a change that is to end. */
bool dates_check(const struct batch *batch);
/* Adds to an edit's event when it ends. Returns the event. */
json_t *dates_tell(const struct edit *edit, json_t *event);

/* division.c: with both policies, refuses a department's change that gives away more than it has.
 */
bool division_check(const struct edit *edit);

/* feasible.c: refuses what would stop every later apply. */
bool feasible_check(struct batch *batch);
/* Why a guarantee that the batch sets does not hold yet; NULL if it does. */
const char *guarantee_lacks(const struct batch *batch);

/* reach.c: what of the policy after is to reach Slurm. */
struct reach reach_of(struct batch *batch);

#endif
