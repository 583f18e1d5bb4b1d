/* From an sbatch command line to the requests that slurmctld would see, and on to their verdicts.
 */
#ifndef TENANCY_OPTIONS_SUBMISSION_H
#define TENANCY_OPTIONS_SUBMISSION_H

#include "model/verdict.h"

enum {
    TENANCY_MAX_COMPONENTS = 128,               /* of a heterogeneous job, as in Slurm */
    TENANCY_MAX_SCRIPT_BYTES = 4 * 1024 * 1024, /* Slurm's default max_script_size */
    TENANCY_NOBODY = 65534,                     /* the uid and gid of a user who is only a name */
};

struct tenancy_command {
    /* Options, with ":" between components, then perhaps a script and its arguments; ends with
     * NULL. A first word sbatch, srun or salloc says whose they are; without it they are sbatch's.
     */
    const char *const *words;
    const char *script;             /* its text, for the #SBATCH lines; NULL: none */
    const char *const *environment; /* NAME=VALUE, for SBATCH_*; ends with NULL. NULL: none */
    const char *workdir;            /* may be NULL, like the next */
    const char *submit_host;
    const struct tenancy_user *user;
    unsigned release; /* of Slurm's commands, as 2205 for 22.05; 0: the newest */
};

/* A zeroed one is empty. It points into the command, and after judging into policy and facts. */
struct tenancy_submission {
    struct tenancy_arena arena;
    struct tenancy_request *requests;                  /* one for each component */
    const struct given *given[TENANCY_MAX_COMPONENTS]; /* its options */
    size_t count;
    bool script_has_buffer;           /* a burst buffer's directive */
    struct tenancy_verdict *verdicts; /* up to the first refusal, where Slurm stops */
    size_t judged;
    bool admitted;
};

/* The word that names sbatch's script, or NULL. */
const char *tenancy_command_script(const char *const *words);

/* How many bytes come before a script's first command, and so may hold #SBATCH lines. */
size_t tenancy_script_head(const char *script);

/* Splits a line into words as a shell would, but expands nothing. NULL for an open quote, or when
 * memory runs out. */
const char **tenancy_command_split(const char *line, struct tenancy_arena *arena);

/* Returns NULL, or why sbatch itself would not take the command. */
const char *tenancy_submission_read(struct tenancy_submission *submission,
                                    const struct tenancy_command *command);

/* False: out of memory. */
bool tenancy_submission_judge(struct tenancy_submission *submission,
                              const struct tenancy_policy *policy,
                              const struct tenancy_facts *facts, bool trace);

void tenancy_submission_clear(struct tenancy_submission *submission);

/* As sbatch reads them, which is stricter than a policy does. False if it would not. */
bool tenancy_option_minutes(const char *text, uint64_t *minutes);
bool option_mib(const char *text, uint64_t *mib);

/* respell.c: one component's options, spelled out so that Slurm's own command reads just what we
 * have read. */

/* They name no program to run and no file to read, so they may be used with another's rights. */
struct tenancy_spelling {
    const char **options;   /* each --NAME or --NAME=VALUE; ends with NULL */
    const char **variables; /* each SBATCH_NAME=VALUE; ends with NULL */
    bool held;
    bool dependent;
    bool hides_buffer; /* the script or --bbf asks for a burst buffer, which these do not tell */
    /* An option that bears on Slurm's answer, and that cannot be handed on; NULL: none. */
    const char *withheld;
};

/* False: out of memory. */
bool tenancy_submission_respell(struct tenancy_submission *submission, size_t component,
                                struct tenancy_spelling *spelling);

#endif
