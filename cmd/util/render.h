/* Verbs gather their data as JSON values; this prints it as JSON, a table or CSV. */
#ifndef STENANT_UTIL_RENDER_H
#define STENANT_UTIL_RENDER_H

#include "api/verb.h"

#include <jansson.h>
#include <stdint.h>

enum column_kind {
    COLUMN_TEXT,   /* an array is joined with commas, an object as KEY=VALUE, a boolean is yes/no */
    COLUMN_NUMBER, /* aligned to the right */
    COLUMN_MINUTES, /* "1 day 12 hours" */
    COLUMN_MIB,     /* "16G" */
    COLUMN_TIME,    /* seconds since the epoch, as local time */
};

/* A list of columns ends with a zeroed one. A null or missing value shows as "-". */
struct column {
    const char *heading;
    const char *key; /* in each row's object */
    enum column_kind kind;
};

/* Any bytes as a JSON string: what is not UTF-8 becomes U+FFFD. NULL gives null. json_string() and
 * json_pack()'s "s" fail on such text, so use this, with "o", for all that a user can write. */
json_t *render_text(const char *text);
/* TENANCY_UNSET gives null, TENANCY_UNLIMITED "unlimited". */
json_t *render_amount(uint64_t amount);

/* These print to standard output and keep no reference. They return EXIT_YES or, after a message,
 * EXIT_TROUBLE; NULL for the data means that memory ran out. `rows` is an array of objects. */
enum exit_status render_json(const json_t *data);
enum exit_status render_table(const struct column *columns, const json_t *rows);
/* Headed by the keys, with plain numbers. A spreadsheet takes no cell for a formula. */
enum exit_status render_csv(const struct column *columns, const json_t *rows);

/* All of `data` with --json, else its array `key` as a table. Releases `data`. */
enum exit_status render(const struct call *call, json_t *data, const char *key,
                        const struct column *columns);

/* Prints one line, in which no character can steer a terminal or begin another line. */
void render_line(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
