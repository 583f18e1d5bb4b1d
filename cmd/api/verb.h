/* What a verb of stenant declares, and what it is given. */
#ifndef STENANT_API_VERB_H
#define STENANT_API_VERB_H

#include "base/arena.h"

enum exit_status {
    EXIT_YES = 0,
    EXIT_NO = 1,      /* a faulty policy, a refused job, a failed test */
    EXIT_TROUBLE = 2, /* wrong usage, or it could not run */
};

enum {
    VERB_MAX_OPTIONS = 16,
};

struct verb_option {
    const char *name;
    const char *argument; /* its name in the help; NULL: it takes none */
    const char *help;
};

struct call {
    const struct verb *verb;
    const char *policy_path;           /* --policy, else tenancy.yaml beside slurm.conf */
    const char *installed_policy_path; /* the latter, in any case */
    bool policy_given;
    bool json;
    const char *values[VERB_MAX_OPTIONS];
    char **operands; /* ends with NULL */
    int operand_count;
    char **command_line; /* as main() got it, for a verb that another program does */
};

struct verb {
    const char *name;
    const char *summary;
    const char *operands; /* for the help, such as "[FILE]"; NULL: it takes none */
    bool prints_data;     /* and so takes --json */
    struct verb_option options[VERB_MAX_OPTIONS]; /* besides --policy, --json and --help */
    enum exit_status (*run)(const struct call *call);
};

/* Makes a verb known to main(). */
#define VERB(name)                                                                                 \
    static const struct verb *const name##_entry __attribute__((used, section("verbs"))) = &(name)

/* The value of one of the verb's options, "" if it takes none, NULL if it was not given. */
const char *call_option(const struct call *call, const char *name);

/* Prints "stenant: MESSAGE" and returns EXIT_TROUBLE. */
enum exit_status trouble(const char *format, ...) PRINTF_LIKE(1, 2);

/* Likewise, with the verb's usage line. */
enum exit_status wrong_usage(const struct call *call, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
