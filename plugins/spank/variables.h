/* The environment variables that a job's volumes set.
 *
 * A volume's value replaces one that the job was submitted with, but not one that the job's script
 * has set since; and it does not pass to another job. A step learns which is which from notes in
 * the environment that it is handed. Those are the user's word, and bear on that environment alone.
 */
#ifndef SPANK_VARIABLES_H
#define SPANK_VARIABLES_H

#include <slurm/spank.h>
#include <stdbool.h>
#include <stddef.h>

/* In a client that asks for a new job. */
bool variables_begin_job(void);

/* In every step, of a job with no volumes too: takes back what volumes set in the place that the
 * step comes from, which may be another job, component or node, and sets `entries`. They are
 * NAME=VALUE, each ended by a NUL, and are cut up; NULL for a job with no volumes. */
bool variables_settle(spank_t spank, char *entries, size_t length);

#endif
