/* Judges past jobs by two policies, and keeps only counts: by rule, by tenant and by user. */
#ifndef STENANT_REPLAY_REPLAY_H
#define STENANT_REPLAY_REPLAY_H

#include "names/entries.h"
#include "replay/past.h"

enum side {
    CANDIDATE,
    IN_FORCE,
    SIDES,
};

enum fate {
    REFUSED,
    CHANGED,
    WARNED,
    FATES,
};

struct tally {
    const char *name;
    const char *example; /* the first job that the candidate hits */
    uint64_t jobs;
    uint64_t counts[SIDES][FATES];
    uint64_t newly_refused;
    uint64_t newly_admitted;
    uint64_t last_job[SIDES][FATES]; /* so that a job counts once for a rule */
};

struct replay {
    struct scope *memory;                  /* of all that outlasts one job */
    struct tenancy_policy policies[SIDES]; /* views of the two, with warn mode off */
    size_t sides;
    struct tenancy_names groups; /* of both */
    struct tenancy_directory *directory;
    struct tenancy_map people; /* name to struct person */

    struct tally total;
    struct tenancy_map rules; /* each name to struct tally */
    struct tenancy_map changes;
    struct tenancy_map tenants;
    struct tenancy_map users;
    struct tenancy_map skipped;
    const char *newly_refused_example;
    uint64_t unjudged;
    uint64_t kinds_unknown;
    uint64_t accounts_assumed;

    /* What the components so far of a heterogeneous job hold. */
    struct components {
        struct tenancy_arena arena;
        struct tenancy_amounts held;
        uint64_t next;
    } components[SIDES];

    bool shows_progress;
    time_t shown;
};

/* `in_force` may be NULL. Both must outlast the replay. */
void replay_open(struct replay *replay, const struct tenancy_policy *candidate,
                 const struct tenancy_policy *in_force);
/* Ends the progress line, and describes the result. */
json_t *replay_report(struct replay *replay);
void replay_close(struct replay *replay);

/* The job's user. Returns NULL, or why they are not known. */
const char *replay_user(struct replay *replay, const struct past_job *job,
                        struct tenancy_user *user);

/* The entry of that name in one of its maps, which begins with the name. A new one is zeroed
 * otherwise. */
void *replay_entry(struct replay *replay, struct tenancy_map *map, const char *name, size_t size);

#endif
