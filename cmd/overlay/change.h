/* Delegated changes: checked by who makes them, written to the overlay, and audited. */
#ifndef STENANT_OVERLAY_CHANGE_H
#define STENANT_OVERLAY_CHANGE_H

#include "api/api.h"
#include "books/store.h"
#include "overlay/file.h"

struct change_request {
    /* [{"action", "path", "value"}], made all or not at all. The action is "set", "remove" (a
     * written value too) or "drop" (takes back the changes at and below the path, or with an "id"
     * that one alone). The path is an array of keys; lib/model/overlay.c lists those that may be
     * changed. */
    const json_t *changes;
    const char *command; /* for the audit trail */
    const char *reason;
    /* If not NULL, they are refused unless this is still the digest of the policy, or that of the
     * settings among which they all are: see values_digest(). */
    const char *digest;
    const char *until; /* when they end, as for policy_time(); NULL: never */
    bool dry_run;      /* only say what they would do; it needs no reason */
    bool prune;        /* remove, and not only close, the associations of those who leave */
    /* May be NULL. Called under the lock, it gives an event that is audited with them, or NULL with
     * failure(). */
    json_t *(*also)(struct session *session, void *context);
    void *context;
};

/* For a route's work, or with a query that has only `policy_path` and `is_platform_admin`. Who the
 * caller is to a tenant is decided anew, under the lock. What the changes mean for members, quotas
 * and nodes' owners is applied to Slurm at once.
 *
 * Returns the shape Plan; or NULL with failure(), with nothing changed. */
json_t *change_make(struct query *query, const struct change_request *request);

/* With the parameters `reason`, `dry_run` and `digest`. It takes over `changes`. */
json_t *change_by_query(struct query *query, const char *command, json_t *changes);
/* Appends a "set" to such a list, unless `value` is NULL, and takes over that. The path is `above`,
 * an array, and then the keys up to a NULL. */
void changes_set(json_t *changes, json_t *value, const json_t *above, ...)
    __attribute__((sentinel));

/* dates.c: such an end, which must lie ahead, as the overlay spells it. NULL with failure(). */
const char *until_spelled(const struct tenancy_policy *policy, const char *text);

/* clang-format off */
#define UNTIL_PARAMETER {"until", PARAMETER_TEXT, "its last day, the time at which it ends, or such as 14d from now", .argument = "WHEN"}
/* clang-format on */

/* For a verb's form. */
void change_print(const struct call *call, json_t *data);
enum exit_status change_status(const struct call *call, const json_t *data);

/* routes.c: the overlay as routes show it. */

/* One of the file's changes, as the routes show it. `policy` was loaded from the file; it may be
 * NULL. */
json_t *overlay_row(const struct overlay_file *file, const struct tenancy_policy *policy,
                    size_t at);

/* What tells one of the file's changes from the others. */
const char *overlay_entry_id(const json_t *entry);

/* The name of the tenant that such a row is about, or NULL. */
const char *overlay_row_tenant(const json_t *row);
/* May the caller see the changes of the tenant of that name, or with NULL those of none? */
bool overlay_shows(const struct query *query, const char *name);

/* export.c: such rows as YAML for the written policy. NULL comes with failure(). */
const char *overlay_as_policy(const json_t *rows);

/* values.c: what can be edited, in the policy's own spelling: each scalar is a string, or null. */

/* From the sources of a sound policy. For a tenant: {"values": in force, "platform": before its own
 * changes, "written", "departments", "defaults"}. With NULL, the platform's sections: {"values",
 * "written"}. */
json_t *values_read(const struct tenancy_sources *sources, const char *tenant);

/* The limits of the tenant, of each role and of each member who has their own, spelt as in
 * `values`, which values_read() gave: {"inherited": if that block were empty, "platform": without
 * the tenant's changes of that block, "in_force"}. */
json_t *values_resolve(const json_t *values, const struct tenancy_policy *policy,
                       const struct tenancy_tenant *tenant);

/* What the tree has at the path of a change, in scratch memory; NULL: nothing. */
json_t *value_at(const struct tenancy_yaml *root, const char *const *path, size_t length);
/* The policy's tree with the overlay, whether or not it then loads. */
const struct tenancy_yaml *tree_in_force(const struct tenancy_sources *sources);

/* It changes with what values_read() gave alone, so that edits of two tenants never conflict. */
struct tenancy_digest values_digest(const json_t *values);

/* settings.c: all the entries of `nodes` that name it, as one. */
json_t *node_entry(const struct tenancy_policy *policy, const char *name);

/* waiting.c: which of the overlay's changes Slurm has yet to show. */

/* Gives each of `rows` (see overlay_row()) its "waiting": null, or why. Returns all that waits and
 * that the caller may see, as a plan's changes: a drop has no row. */
json_t *waiting_mark(const struct query *query, const struct overlay_file *file, json_t *rows);

/* Is any node of that host list being handed over? `store` may be NULL. */
bool nodes_are_moving(struct store *store, const char *nodes);

#endif
