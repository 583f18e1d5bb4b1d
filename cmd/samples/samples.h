/* What the nodes' `stenant watch` have sent of late, in the service's memory. */
#ifndef STENANT_SAMPLES_SAMPLES_H
#define STENANT_SAMPLES_SAMPLES_H

#include "recycle/judge.h"
#include "util/util.h"

struct samples;

/* Both give a new object from the latest samples, or NULL if there is no fresh one or `samples` is
 * NULL. What was not measured is null. `millicpus` is thousandths of a CPU, over the last interval.
 *
 * A node: {"age": SECONDS, "millicpus", "memory_mib" (both of all its jobs), "driver": "550.54",
 *          "gpus": [{"model", "percent", "memory_mib", "memory_total_mib"}]} */
json_t *samples_of_node(const struct samples *samples, const char *name);

/* A job on its nodes (a host list): {"nodes": HOW MANY HAVE FRESH SAMPLES, "millicpus",
 * "memory_mib", "gpu_percent" (of its busiest GPU), "gpu_memory_mib"}. */
json_t *samples_of_job(const struct samples *samples, uint32_t job, const char *nodes);

/* The rest is for the service itself. */

/* Once: they are never freed. */
struct samples *samples_new(void);

/* How often nodes are asked to report, and how far back a job's use must be known, in seconds. */
void samples_set_pace(struct samples *samples, uint32_t interval, uint32_t memory);
/* That interval, or a longer one if there are too many nodes for it. */
uint32_t samples_interval(const struct samples *samples);

/* Seconds that never jump, and are never 0: the time of all that is kept here. */
uint32_t samples_clock(void);

/* Takes a node's report. NULL, or what is wrong with it. */
const char *samples_take(struct samples *samples, const char *name, const json_t *report,
                         uint32_t now);

/* The reports since the last call, for the caller to keep and free: see keep.h. NULL: none. */
struct readings *samples_hand_over(struct samples *samples);

/* All of `use` but what is allocated; it is zeroed if the node has no fresh sample. */
void samples_use(const struct samples *samples, const char *name, uint32_t job, uint32_t owner,
                 uint32_t now, struct tenancy_use *use);

#endif
