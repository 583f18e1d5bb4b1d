/* NVIDIA's GPUs, through their management library, which is loaded if the node has it. */
#ifndef STENANT_WATCH_GPUS_H
#define STENANT_WATCH_GPUS_H

#include "watch/processes.h"

/* NULL: there is no such library, or no driver or GPU behind it. */
struct gpus *gpus_open(void);
void gpus_close(struct gpus *gpus);

/* The driver tells only of the last second or so: call this several times between reports. */
void gpus_poll(struct gpus *gpus);

/* Gives each job the mean use, since the last call, of the busiest GPU that it has a process on,
 * and sets `driver`, `gpus` and `stray_gpu_percent` in the report. False if the driver is gone. */
bool gpus_measure(struct gpus *gpus, const struct processes *processes, struct jobs *jobs,
                  json_t *report);

#endif
