/* What a verb of stenant declares, and what it is given. */
#ifndef STENANT_API_VERB_H
#define STENANT_API_VERB_H

#include "util/render.h"

enum {
    VERB_MAX_OPTIONS = 20,
    VERB_MAX_FORMS = 10,
};

struct route;
struct session;
struct store;

struct verb_option {
    const char *name;
    const char *argument; /* its name in the help; NULL: it takes none */
    const char *help;
};

struct call {
    const struct verb *verb;
    struct verb_option options[VERB_MAX_OPTIONS]; /* its own, and those of its forms */
    const char *policy_path;           /* --policy, else tenancy.yaml beside slurm.conf */
    const char *installed_policy_path; /* the latter, in any case */
    bool policy_given;
    bool json;
    const char *values[VERB_MAX_OPTIONS]; /* the last of each, */
    json_t *all_values[VERB_MAX_OPTIONS]; /* and an array of all */
    char **operands;                      /* ends with NULL */
    int operand_count;
    char **command_line; /* as main() got it, for a verb that another program does */
};

/* One way to call a verb: a route, whose parameters are the operands and options. */
struct form {
    const char *operands; /* such as "stop JOB": a word in capitals gives that parameter */
    const struct route *route;
    /* Prints all but JSON. Without it, that is a table of the answer's `rows`. */
    void (*print)(const struct call *call, json_t *data);
    const char *rows;
    const struct column *columns;
    enum exit_status (*status)(const struct call *call, const json_t *data); /* may be NULL */
};

struct verb {
    const char *name;
    const char *summary;
    const char *operands; /* for the help, such as "[FILE]"; NULL: it takes none */
    bool prints_data;     /* and so takes --json */
    struct verb_option options[VERB_MAX_OPTIONS]; /* besides --policy, --json and --help */
    struct form forms[VERB_MAX_FORMS];
    enum exit_status (*run)(const struct call *call); /* NULL: the next, or else run_form() */
    /* It gets a zeroed session, which is closed afterwards. */
    enum exit_status (*in_session)(const struct call *call, struct session *session);
};

/* Defines a verb, and makes it known to main(). */
#define VERB(name)                                                                                 \
    static const struct verb name;                                                                 \
    static const struct verb *const name##_entry __attribute__((used, section("verbs"))) =         \
        &(name);                                                                                   \
    static const struct verb name

/* The value of one of the verb's options, "" if it takes none, NULL if it was not given. */
const char *call_option(const struct call *call, const char *name);

/* As trouble(), with the verb's usage line. */
enum exit_status wrong_usage(const struct call *call, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
