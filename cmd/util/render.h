/* Verbs gather their data as JSON values; this prints it as JSON, a table or CSV. */
#ifndef STENANT_UTIL_RENDER_H
#define STENANT_UTIL_RENDER_H

#include "util/util.h"

enum column_kind {
    COLUMN_TEXT,   /* an array is joined with commas, an object as KEY=VALUE, a boolean is yes/no */
    COLUMN_NUMBER, /* aligned to the right */
    COLUMN_DECIMAL, /* likewise; in CSV to a millionth, and text such as "-12.30" is a number */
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

/* These print to standard output, whose errors main() reports. `rows` is an array of objects. */
void render_json(const json_t *data);
/* Without the columns that have no heading. */
void render_table(const struct column *columns, const json_t *rows);
/* Headed by the keys, with plain numbers. A spreadsheet takes no cell for a formula. */
void render_csv(const struct column *columns, const json_t *rows);

/* Prints one line, in which no character can steer a terminal or begin another line. */
void render_line(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
