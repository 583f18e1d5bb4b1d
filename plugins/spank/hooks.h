/* The work behind the hooks of the SPANK plugin. */
#ifndef TENANCY_SPANK_HOOKS_H
#define TENANCY_SPANK_HOOKS_H

#include <slurm/spank.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* options.c: --spec, --tenant-priority and --volume, in sbatch, salloc and srun. */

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

/* helper.c: the hooks of slurmd and of a job's prolog and epilog. They leave the work to
 * tenancy-node, so that steps and clients need not load what it needs, and its crash is not
 * Slurm's. */

void helper_start(void);

/* Fails, and so drains the node, only if the node itself is broken. */
int helper_prolog(spank_t spank, int argc, char **argv);

void helper_epilog(spank_t spank);

/* Mounts the job's volumes in the caller's namespace, unless that was done. */
bool helper_attach(uint32_t job_id);

/* step.c: the hooks of slurmstepd. A failure in any but the last would drain the node, so they
 * remember what went wrong, and the last tells the user. */

/* Before the step opens its output and changes directory. */
void step_join(spank_t spank);

/* In each task, as root, once it is in any namespace that Slurm made for the job. */
void step_attach(void);

/* In each task, as the user. Fails the task unless it has its volumes. */
int step_check(spank_t spank);

/* container.c: where Slurm makes a job's namespaces, sbcast and pam_slurm_adopt enter those,
 * perhaps before any task has. */

/* In the extern step: mounts the job's volumes there. A failure goes to the job's state. */
void container_attach(uint32_t job_id);

/* variables.c: the environment variables that a job's volumes set.
 *
 * A volume's value replaces one that the job was submitted with, but not one that the job's script
 * has set since; and it does not pass to another job. A step learns which is which from notes in
 * the environment that it is handed. Those are the user's word, and bear on that environment alone.
 */

/* In a client that asks for a new job. */
bool variables_begin_job(void);

/* In every step, of a job with no volumes too: takes back what volumes set in the place that the
 * step comes from, which may be another job, component or node, and sets `entries`. They are
 * NAME=VALUE, each ended by a NUL, and are cut up; NULL for a job with no volumes. */
bool variables_settle(spank_t spank, char *entries, size_t length);

#endif
