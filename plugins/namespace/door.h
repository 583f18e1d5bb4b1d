/* The way into a job's volumes for what is no step of it: a file that sbcast sends, and a login
 * that pam_slurm_adopt takes in. Where Slurm makes the job's namespace, it leads there by itself.
 */
#ifndef NAMESPACE_DOOR_H
#define NAMESPACE_DOOR_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* In slurmd, as it starts. It ends slurmd if that has not loaded the SPANK plugin. */
void door_start(void);

/* In a child of slurmd that is about to open a file as `uid`. False if the job lacks its volumes.
 */
bool door_enter(uint32_t job_id, uid_t uid);

/* In the job's extern step: its mount namespace, which stays open; or -1. */
int door_namespace(uint32_t job_id);

#endif
