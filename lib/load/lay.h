/* Laying the overlay over the written policy, before that is read. */
#ifndef TENANCY_LOAD_LAY_H
#define TENANCY_LOAD_LAY_H

#include "load/keys/reader.h"
#include "model/overlay.h"

/* Returns `*written` with the changes of `overlay`, the root of that file, and leaves in `*written`
 * the policy with the platform's changes alone.
 *
 * No date may make a policy faulty. So if one does not load once a role, a spec or the like has
 * ended, it is read again with reader->holds_over, and such changes then stay. */
struct tenancy_yaml overlay_lay(struct tenancy_reader *reader, struct tenancy_yaml *written,
                                const struct tenancy_yaml *overlay);

/* confine.c: once the policy is read, the faults of templates that the overlay made. */
void overlay_confine(struct tenancy_reader *reader);

/* One of the file's changes. */
struct change {
    const char *path[TENANCY_MAX_PATH];
    size_t length;
    const struct tenancy_change_rule *rule;
    enum tenancy_authority authority;
    size_t round;
    bool remove;
    struct tenancy_yaml value;
    struct tenancy_change *outcome;
};

/* tighten.c: NULL if a tenant's change of a limit lifts nothing that `tree` has, and else why not.
 * It may add to the change's value. `platform` is the tree before any tenant's change. */
const char *change_tighten(struct tenancy_reader *reader, const struct tenancy_yaml *platform,
                           const struct tenancy_yaml *tree, struct change *change);

/* divide.c: likewise for a change that makes a tenant or a project. `made` gathers the tenants. */
const char *change_make_account(struct tenancy_reader *reader, const struct tenancy_yaml *tree,
                                struct tenancy_map *made, const struct change *change);

/* And for a department's other changes of a tenant below it. */
const char *change_divide(struct tenancy_reader *reader, const struct tenancy_yaml *tree,
                          const struct change *change);

/* stage.c: how many departments are above the tenant that it changes. */
size_t change_depth(struct tenancy_reader *reader, const struct tenancy_yaml *tree,
                    const struct change *change);

/* join.c: the main file and those of tenancy.d, as if they were one. */
struct tenancy_yaml join_files(struct tenancy_reader *reader, const struct tenancy_yaml *roots,
                               size_t count);

#endif
