/* A job tried against its ceilings in each of its venues, as it is or narrowed in some way. */
#ifndef TENANCY_ADMIT_TRIAL_H
#define TENANCY_ADMIT_TRIAL_H

#include "admit/ceiling.h"
#include "admit/size/worst.h"

struct fit {
    const struct venue *venue;
    struct demand demand;
    struct pool pool;
    uint64_t fewest_nodes; /* TENANCY_UNLIMITED: it cannot run here */
};

struct trial {
    const struct ceiling *ceilings;
    struct tenancy_asks asks;
    struct fit *fits; /* one for each venue */
    size_t count;
    uint64_t max_nodes; /* TENANCY_UNLIMITED: not narrowed */
};

/* False: out of memory. */
bool trial_init(struct trial *trial, struct admission *admission, const struct ceiling *ceilings,
                const struct tenancy_asks *asks, const struct marks *marks);

/* Works out each `fewest_nodes`, and returns the least of them. */
uint64_t trial_find_fewest_nodes(struct trial *trial);

static inline bool ceiling_holds_in(const struct ceiling *ceiling, const struct fit *fit)
{
    return !ceiling->venue || ceiling->venue == fit->venue;
}

/* After trial_find_fewest_nodes(). Where it cannot run, the fewest that it asks for. */
static inline uint64_t fit_fewest_nodes(const struct fit *fit)
{
    return fit->fewest_nodes == TENANCY_UNLIMITED ? fit->demand.min_nodes : fit->fewest_nodes;
}

/* The most nodes that it could get in one venue. */
uint64_t trial_nodes(const struct trial *trial, const struct fit *fit);

/* Could the job go over this ceiling on that many nodes? */
bool fit_exceeds(struct fit *fit, const struct ceiling *ceiling, uint64_t nodes);

/* Could the job get GPUs of this quota's type without Slurm counting them? It counts a type only
 * where a job names it. */
bool fit_evades(struct fit *fit, const struct ceiling *ceiling);

/* Is it under every ceiling on that many nodes? */
bool fit_passes(struct fit *fit, const struct ceiling *ceilings, uint64_t nodes);
bool trial_passes(struct trial *trial);

/* narrow.c: ways to keep a job under its ceilings that still give it all it asked for. */

/* Looks for one, starting from the job as it is in `trial`. If there is one, `trial` becomes the
 * narrowed job; so does the admission's job, except in warn mode. */
bool narrow(struct admission *admission, struct trial *trial, const struct marks *marks);

/* For a job that is waiting: the nodes on which it would be over a ceiling, as a host list. NULL if
 * there are none, or if it fits on no others. */
const char *narrow_waiting(struct admission *admission, const struct tenancy_asks *asks);

#endif
