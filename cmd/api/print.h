/* What the reports' verbs share. */
#ifndef STENANT_API_PRINT_H
#define STENANT_API_PRINT_H

#include "reports/routes.h"
#include "util/failure.h"
#include "util/render.h"
#include "util/values.h"

/* clang-format off */
#define CSV_OPTION {"csv", NULL, "print CSV, for a spreadsheet"}
/* clang-format on */

struct printing {
    const struct route *route;
    const char *operand; /* the parameter that the verb's last operand gives; may be NULL */
    /* Prints all but JSON. */
    enum exit_status (*print)(const struct call *call, json_t *data);
    const char *own_options; /* those that are no parameter, with commas between; may be NULL */
};

/* Calls the route with the verb's options as its parameters, and prints the answer and its notes.
 */
enum exit_status print_report(const struct call *call, struct printing printing);

bool wants_csv(const struct call *call);

/* As CSV, else as a table without the columns that have no heading. */
enum exit_status print_rows(const struct call *call, const struct column *columns,
                            const json_t *rows);

/* A further table below the first, unless it is empty. CSV has room for only one. */
enum exit_status print_more(const struct call *call, const struct column *columns,
                            const json_t *rows);

/* For the jobs verb, and a node's jobs. */
enum exit_status print_jobs(const struct call *call, json_t *jobs);

#endif
