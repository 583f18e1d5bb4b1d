/* Turns two looks at a node into a report of what its jobs used in between. */
#ifndef STENANT_WATCH_SAMPLER_H
#define STENANT_WATCH_SAMPLER_H

#include "watch/processes.h"

struct sampler {
    const char *cgroup_root;
    bool is_confined; /* no process outlives its step */
    struct steps steps;
    struct processes processes;
    struct gpus *gpus;
    uint64_t gpus_retry_at;
    struct jobs last;
    uint64_t looked_at; /* in milliseconds, as gpus_retry_at */
    json_int_t sequence;
};

/* `spool` and `proctrack` are SlurmdSpoolDir and ProctrackType. False, with errno. */
bool sampler_open(struct sampler *sampler, const char *node, const char *spool,
                  const char *proctrack, const char *cgroup_root);
void sampler_close(struct sampler *sampler);

/* Sleeps, and polls the GPUs meanwhile. */
void sampler_wait(struct sampler *sampler, unsigned seconds);

/* NULL if the time since the last look was not wholly seen, as at the first. errno is then 0, or
 * says what is wrong with the spool directory. */
json_t *sampler_look(struct sampler *sampler);

#endif
