/* What a user asks an administrator for. A request is two events of the audit trail and nothing
 * else: request.open, and the one that closes it. So a grant is booked with its change, or not at
 * all. False and NULL come with failure(). */
#ifndef STENANT_REQUESTS_REQUEST_H
#define STENANT_REQUESTS_REQUEST_H

#include "api/api.h"
#include "session/session.h"

enum request_kind {
    ASKS_QUOTA,
    ASKS_BUDGET,
    ASKS_TIME,
    ASKS_TO_JOIN,
    REQUEST_KINDS,
};

enum request_state {
    REQUEST_OPEN,
    REQUEST_GRANTED,
    REQUEST_DECLINED,
    REQUEST_WITHDRAWN,
    REQUEST_EXPIRED, /* its end came first */
};

struct request {
    json_int_t id;
    enum request_kind kind;
    enum request_state state;
    const char *user, *tenant, *reason;
    const char *subject; /* a quota's resource, or a budget's project; else NULL */
    const char *amount;  /* the new total, as the policy would have it; NULL to join */
    const char *until;   /* likewise; may be NULL to join */
    time_t asked, ends;
    time_t closed;
    const char *closed_by, *answer;
};
typedef LIST_OF(struct request) request_list;

/* book.c */

extern const char *const request_kinds[REQUEST_KINDS];

/* All, by their ids, which count from 1. They are in scratch memory. */
bool requests_read(struct store *store, request_list *list);
/* The event that puts it in its state. */
json_t *request_event(const struct session *session, const struct request *request);

/* wish.c: what a request means in a policy. */

struct wish {
    const struct tenancy_tenant *tenant;
    const struct tenancy_member *member; /* the asker's entry; NULL to join */
    const char *present;                 /* what holds now, in words; NULL to join */
    uint64_t amount;
    json_t *path;  /* of the change that grants it */
    json_t *value; /* likewise */
    /* Besides the platform's, the administrators of this tenant or one above it may grant it. */
    const struct tenancy_tenant *grantor;
};

/* False if the policy has nothing there that it would raise. */
bool wish_find(const struct tenancy_policy *policy, const struct request *request,
               struct wish *wish);
bool may_decide(const struct query *query, const struct wish *wish);
/* "16 GPUs for water until 2027-03-01". */
const char *request_say(const struct tenancy_policy *policy, const struct request *request);

#endif
