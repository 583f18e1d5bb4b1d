/* A file of assertions about a policy, for `stenant test`. */
#ifndef STENANT_JUDGE_CASES_H
#define STENANT_JUDGE_CASES_H

#include "policy/job_fields.h"

enum expectation {
    EXPECT_ADMITTED, /* and not warned */
    EXPECT_WARNED,
    EXPECT_REFUSED,
};
extern const char *const expectations[];

/* What `gets` may name besides a field of the job. */
enum outcome_key {
    GETS_TENANT,
    GETS_ROLE,
    GETS_SPEC,
    GETS_PRIORITY,
    GETS_VOLUMES,
    GETS_FIELD,
};

struct wanted {
    const char *name;
    enum outcome_key key;
    const struct job_field *field;
    const char *value; /* in the words of job_say() */
};

struct test_case {
    struct tenancy_place place;
    const char *name; /* NULL: left out */
    const char *user;
    struct tenancy_names groups;
    const char *default_account;
    const char *default_qos;
    const char *at; /* NULL: left out */
    const char *host;
    const char *workdir;
    const char *script;
    const char **words; /* sbatch, srun or salloc, then the options */
    const char *line;   /* those words, to show */
    enum expectation expect;
    struct tenancy_names says;
    struct tenancy_names rules;
    struct wanted *gets;
    size_t gets_count;
};

struct test_cases {
    struct test_case *items;
    size_t count;
};

/* Every fault goes to `notes`; with any, the cases are not to be run. False: unreadable, with
 * errno. They are in scratch memory. */
bool test_cases_read(struct test_cases *cases, const char *path, struct tenancy_notes *notes);

#endif
