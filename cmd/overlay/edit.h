/* One change in progress, for the files that share the work. */
#ifndef STENANT_OVERLAY_EDIT_H
#define STENANT_OVERLAY_EDIT_H

#include "accounting/session.h"
#include "overlay/change.h"
#include "overlay/file.h"
#include "overlay/overlay.h"

struct edit {
    struct query *query;
    const struct change_request *request;
    struct session session;
    struct overlay_file file;
    const char *path[TENANCY_MAX_PATH]; /* in the one spelling */
    size_t length;
    const struct tenancy_change_rule *rule; /* NULL: a drop of all below some path */
    enum tenancy_authority authority;
    json_t *value;                 /* NULL unless it sets one */
    struct tenancy_policy *before; /* NULL: faulty */
    struct tenancy_policy *after;  /* likewise */
    bool changed;
    json_t *users; /* whose associations it may bear on, as keys; NULL: nobody's */
};

/* The tenant that the path leads into; NULL if there is none, or `policy` is NULL. */
const struct tenancy_tenant *edit_tenant(const struct edit *edit,
                                         const struct tenancy_policy *policy);

/* The user or @group whose entry the path names, or NULL. */
const char *edit_member_name(const struct edit *edit);

/* members.c. Those that return false have called query_fail(). */

/* Fills in the role of a new entry. Returns whether setting it would change anything. */
bool member_prepare(struct edit *edit);
/* For a removal that found no entry. */
bool member_refuse_removal(struct edit *edit);
/* With both policies: the quota, and limits that an entry carries. It fills in `users`. */
bool members_check(struct edit *edit);
/* Does a drop leave them a member by their group? That is no event about the member. */
bool member_stays_by_group(const struct edit *edit);
json_t *member_event(struct edit *edit, json_t *details);

#endif
