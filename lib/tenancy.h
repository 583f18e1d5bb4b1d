/* libtenancy: load a policy, and ask what it says to a job. See libtenancy(3). */
#ifndef TENANCY_H
#define TENANCY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tenancy tenancy_t;
typedef struct tenancy_answer tenancy_answer_t;

enum tenancy_result {
    TENANCY_RESULT_INVALID = 0, /* no verdict: the policy has faults, or sbatch would not run */
    TENANCY_RESULT_REFUSED = 1,
    TENANCY_RESULT_ADMITTED = 2
};

/* Reads a policy, with the tenancy.d beside it. A faulty or unreadable one gives a handle too, with
 * faults. NULL: out of memory. Many threads may use one handle at once. */
tenancy_t *tenancy_open(const char *path);
/* "file:line:column: message" for each index from 0, then NULL. A good policy has none. */
const char *tenancy_open_fault(const tenancy_t *tenancy, size_t index);
void tenancy_close(tenancy_t *tenancy);

/* Judges the job that `user`, who is in `groups`, would submit with sbatch's `options`. Both lists
 * end with NULL, or are NULL if empty. It asks neither Slurm nor the name service. The answer needs
 * none of the arguments afterwards. NULL: out of memory. */
tenancy_answer_t *tenancy_judge(const tenancy_t *tenancy, const char *user,
                                const char *const *groups, const char *const *options);
enum tenancy_result tenancy_answer_result(const tenancy_answer_t *answer);
/* Each reason or warning for an index from 0, then NULL. */
const char *tenancy_answer_message(const tenancy_answer_t *answer, size_t index);
/* The account that an admitted job is charged to; NULL if that is left to Slurm. */
const char *tenancy_answer_account(const tenancy_answer_t *answer);
void tenancy_answer_free(tenancy_answer_t *answer);

#ifdef __cplusplus
}
#endif

#endif
