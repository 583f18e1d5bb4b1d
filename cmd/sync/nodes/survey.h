/* Nodes and their owners' reservations, as this cluster's slurmctld has them. False and NULL come
 * with failure(). */
#ifndef STENANT_SYNC_NODES_SURVEY_H
#define STENANT_SYNC_NODES_SURVEY_H

#include "client/nodes.h"
#include "session/session.h"

#define DRAIN_PREFIX "tenancy: "

struct node_state {
    const char *name;
    const char *reserved_for; /* an owner, or NULL */
    bool closed;              /* it takes no jobs */
    bool ours;                /* by our drain */
    bool busy;
    bool arriving, leaving; /* of a dynamic node: see GATE_FIX; it is down */
};

struct owned_reservation {
    const char *owner;
    const struct reservation_record *record;
    size_t node_count;
};

/* It is in scratch memory. */
struct survey {
    LIST_OF(struct node_state) nodes;
    struct tenancy_map by_name;
    LIST_OF(struct owned_reservation) owned;
    reservation_list reservations; /* all of the cluster's */
    json_t *jobs;                  /* {NODE: [ID]}, if they were asked for */
};

struct survey *survey_take(bool with_jobs);

/* Is the owner's reservation just as it should be, for these nodes (the keys of an object)? */
bool reservation_is_right(const struct session *session, const struct survey *survey,
                          const char *owner, json_t *nodes);
/* Makes it so. With no nodes, it goes. */
bool reservation_write(const struct session *session, const struct survey *survey,
                       const char *owner, json_t *nodes);

#endif
