/* --spec, --tenant-priority and --volume, in sbatch, salloc and srun. */
#ifndef SPANK_OPTIONS_H
#define SPANK_OPTIONS_H

#include <slurm/spank.h>
#include <stdbool.h>

int options_register(spank_t spank);

/* In a client: is it an srun in a job that has started? */
bool options_are_for_step(void);

/* In a client, before options are read: drops those of the job that it runs in. */
void options_forget_inherited(void);

/* In a client, after each component's options: hands them to the controller. */
int options_send(spank_t spank);

/* In slurmstepd, once: did the user ask for a volume? It is their word, so it may only fail a step.
 */
bool options_asked_for_volume(spank_t spank);

#endif
