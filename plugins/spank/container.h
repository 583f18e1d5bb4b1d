/* Where Slurm makes a job's namespaces, sbcast and pam_slurm_adopt enter those, perhaps before any
 * task has. */
#ifndef SPANK_CONTAINER_H
#define SPANK_CONTAINER_H

#include <stdint.h>

/* In the extern step: mounts the job's volumes there. A failure goes to the job's state. */
void container_attach(uint32_t job_id);

#endif
