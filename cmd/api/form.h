/* Verbs that are made of routes: see struct form. */
#ifndef STENANT_API_FORM_H
#define STENANT_API_FORM_H

#include "api/api.h"

/* clang-format off */
#define CSV_OPTION {"csv", NULL, "print CSV, for a spreadsheet"}
/* clang-format on */

/* Fills in call->options. */
void list_options(struct call *call);
/* Adds the options that were given to the parameters of a route. */
enum exit_status read_options(const struct call *call, const struct route *route,
                              json_t *parameters);
/* Calls the route that the operands ask for, and prints the answer and its notes. */
enum exit_status run_form(const struct call *call);
enum exit_status print_answer(const struct call *call, const struct form *form, json_t *data);

bool wants_csv(const struct call *call);
/* As CSV, else as a table. */
void print_rows(const struct call *call, const struct column *columns, const json_t *rows);
/* A further table below the first, unless it is empty. CSV has room for only one. */
void print_more(const struct call *call, const struct column *columns, const json_t *rows);
/* Prints an answer's notes as part of the text, and takes them out of it. */
void print_remarks(json_t *data);

/* Prints a plan's changes and the notes, as text or JSON; "No changes." for none unless `quiet`. */
void changes_print(const struct call *call, json_t *changes, bool quiet);

#endif
