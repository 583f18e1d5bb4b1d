/* The users whom a policy names, by themselves or through a group. The books keep each group's
 * members as last applied, and these stand in where the name service fails. */
#ifndef STENANT_SYNC_PLAN_PEOPLE_H
#define STENANT_SYNC_PLAN_PEOPLE_H

#include "model/facts.h"
#include "session/session.h"

struct plan_scope;

struct person {
    struct tenancy_user user;
    const char *slurm_name;
    bool exists; /* says the name service, now */
};

struct people {
    struct tenancy_arena arena;
    struct person *items;
    size_t count;
    json_t *covered; /* the scope's users, by their names in Slurm */
    json_t *changed; /* for a scope of groups_only */
    json_t *unknown; /* groups of which no member is known, now or from before */
    json_t *memo;    /* for the books, once applied; NULL: nothing new */
};

/* For a scope of groups_only, it fills in scope->users. NULL comes with failure(). */
struct people *people_resolve(struct session *session, struct plan_scope *scope);
bool people_remember(const struct people *people, struct store *store);
void people_free(struct people *people);

#endif
