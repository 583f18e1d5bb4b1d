/* Delegated changes: checked by who makes them, written to the overlay, and audited. */
#ifndef STENANT_OVERLAY_CHANGE_H
#define STENANT_OVERLAY_CHANGE_H

#include "api/api.h"

struct change_request {
    /* [{"action", "path", "value"}], made all or not at all. The action is "set", "remove" (a
     * written value too) or "drop" (takes back the changes at and below the path). The path is an
     * array of keys; lib/model/overlay.c lists those that may be changed. */
    const json_t *changes;
    const char *command; /* for the audit trail */
    const char *reason;
    /* If not NULL, they are refused unless this is still the digest of the policy, or that of the
     * settings among which they all are: see values.h. */
    const char *digest;
    bool dry_run; /* only say what they would do; it needs no reason */
    bool prune;   /* remove, and not only close, the associations of those who leave */
};

/* For a route's work, or with a query that has only `policy_path` and `is_platform_admin`. Who the
 * caller is to a tenant is decided anew, under the lock. What the changes mean for members, quotas
 * and nodes' owners is applied to Slurm at once.
 *
 * Returns {"changes": as in a plan, "notes", "digest": to give with the next change, "trouble":
 * null, or what failed after they were made}; or NULL with failure(), with nothing changed. */
json_t *change_make(struct query *query, const struct change_request *request);

/* For a verb's form. */
void change_print(const struct call *call, json_t *data);
enum exit_status change_status(const struct call *call, const json_t *data);

#endif
