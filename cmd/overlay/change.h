/* A delegated change: checked by who makes it, written to the overlay, and audited. */
#ifndef STENANT_OVERLAY_CHANGE_H
#define STENANT_OVERLAY_CHANGE_H

#include "serve/api.h"

enum change_action {
    CHANGE_SET,
    CHANGE_REMOVE, /* a written value too */
    CHANGE_DROP,   /* takes back the changes at and below the path */
};

struct change_request {
    enum change_action action;
    const json_t *path; /* an array of keys; lib/overlay/paths.c lists those that may be changed */
    const json_t *value;
    const char *command; /* for the audit trail */
    const char *reason;
    const char *digest; /* if not NULL, the change is refused unless the policy still has it */
    bool dry_run;       /* only say what it would do; it needs no reason */
    bool prune;         /* remove, and not only close, the associations of those who leave */
};

/* For a route's work, or with a query that has only `policy_path` and `is_platform_admin`. Who the
 * caller is to a tenant is decided anew, under the lock. What the change means for the members of
 * its tenant is applied to Slurm at once; quotas and nodes wait for `stenant apply`.
 *
 * Returns {"changes": as in a plan, "notes", "digest": of the policy afterwards, "trouble": null,
 * or what failed after the change was made}; or NULL after query_fail(), with nothing changed. */
json_t *change_make(struct query *query, const struct change_request *request);

/* Prints that, and releases it. */
enum exit_status change_print(const struct call *call, json_t *data);

#endif
