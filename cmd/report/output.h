/* A batch job's output file. */
#ifndef STENANT_REPORT_OUTPUT_H
#define STENANT_REPORT_OUTPUT_H

#include <jansson.h>
#include <slurm/slurm.h>
#include <stdbool.h>

enum {
    OUTPUT_MOST_BYTES = 1024 * 1024,
};

/* Where it is, by sbatch's rules for --output. Slurm's own function leaves out %N and widths. */
json_t *output_path(const slurm_job_info_t *job, const char *user);

/* {"text", "bytes": the file's size, "cut": whether more comes before}, read with this process's
 * rights. With `only_own`, it must be a file of its user's that has no other name: someone else who
 * can write to its directory could else have any file of theirs read. NULL comes with failure(). */
json_t *output_tail(const char *path, json_int_t lines, bool only_own);

#endif
