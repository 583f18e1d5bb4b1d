/* The answer to a request. */
#ifndef TENANCY_MODEL_VERDICT_H
#define TENANCY_MODEL_VERDICT_H

#include "model/request.h"

enum {
    TENANCY_MAX_HELD = 48,
};

enum tenancy_tone {
    TENANCY_REFUSAL,
    TENANCY_WARNING, /* shown to the user of an admitted job too */
    TENANCY_DETAIL,  /* only with `trace`: each limit that held, each change, each doubt */
};

struct tenancy_message {
    enum tenancy_tone tone;
    const char *rule; /* the policy's key, such as per_job or max_time, or a site rule's name */
    const char *text; /* one line */
    struct tenancy_place place;
    struct tenancy_message *next;
};

/* See admit/route.h. */
struct tenancy_route {
    const char *partitions, *licenses;   /* for Slurm, in place of the job's own; NULL: those */
    const struct tenancy_tenant *holder; /* of its share; NULL: the common one */
    bool is_guaranteed, borrows;         /* it may run within that, and past it */
    bool is_lenient;                     /* an administrator moves it, so it is not refused */
};

/* It points into the policy, the facts and the request, and into itself: do not copy it. */
struct tenancy_verdict {
    bool admitted;
    bool trace;
    bool warn_only; /* refusals become warnings */
    bool exempt;

    /* Who the job runs as. All NULL for an outsider; `member` is NULL for a guest, and for a
     * stranger whom warn mode lets in, who has no `role` either. */
    const struct tenancy_account *account;
    const struct tenancy_member *member;
    const struct tenancy_role *role;

    struct tenancy_request job; /* the request as Slurm is to get it, but for the next */
    struct tenancy_route route;
    const struct tenancy_spec *spec;
    uint64_t priority;               /* 1 to 9 */
    uint64_t site_factor;            /* what that adds to Slurm's priority */
    const struct tenancy_plan *plan; /* the job's volumes; NULL: none */
    const char *tags;                /* what was taken out of its constraint; NULL: nothing */
    const char *kept_off; /* the closed nodes that were added to its `exclude`; NULL: none */

    /* Of a heterogeneous job: the most that this component and the earlier ones could hold. */
    struct tenancy_amounts held;

    struct tenancy_message *messages;
    struct tenancy_message **last;
    struct tenancy_arena arena;
    uint64_t buffer[512];
};

void tenancy_verdict_init(struct tenancy_verdict *verdict, bool trace);
void tenancy_verdict_clear(struct tenancy_verdict *verdict);

/* Cold, so that the compiler keeps it off the way of a job that passes. `place` may be NULL. Pass
 * users' text through tenancy_say_text(). */
__attribute__((cold)) void tenancy_verdict_say(struct tenancy_verdict *verdict,
                                               enum tenancy_tone tone, const char *rule,
                                               const struct tenancy_place *place,
                                               const char *format, ...) PRINTF_LIKE(5, 6);

#define tenancy_verdict_refuse(verdict, ...)                                                       \
    tenancy_verdict_say(verdict, (verdict)->warn_only ? TENANCY_WARNING : TENANCY_REFUSAL,         \
                        __VA_ARGS__)
#define tenancy_verdict_refuse_always(verdict, ...)                                                \
    tenancy_verdict_say(verdict, TENANCY_REFUSAL, __VA_ARGS__)
#define tenancy_verdict_warn(verdict, ...)                                                         \
    tenancy_verdict_say(verdict, TENANCY_WARNING, __VA_ARGS__)
/* Test `trace` first where the arguments cost time. */
#define tenancy_verdict_detail(verdict, ...)                                                       \
    tenancy_verdict_say(verdict, TENANCY_DETAIL, __VA_ARGS__)

#endif
