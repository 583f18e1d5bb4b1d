/* sacct quotes nothing, so a row may have more cells than columns. The surplus belongs to free
 * text, and what the other columns must look like tells to which. */
#ifndef STENANT_REPLAY_ALIGN_H
#define STENANT_REPLAY_ALIGN_H

#include "util/util.h"

enum column_nature {
    PLAIN,
    JOB_ID,
    DURATION,
    TRES,      /* holds commas */
    FREE_TEXT, /* may hold the separator, and line breaks */
    COMMAND,   /* free text that begins with one of Slurm's commands */
};

static inline bool is_free_text(enum column_nature nature)
{
    return nature == FREE_TEXT || nature == COMMAND;
}

struct row {
    const enum column_nature *natures;
    size_t column_count;
    char *const *cells;
    size_t cell_count; /* at least column_count */
};

/* Sets `starts[N]` to the first cell of column N, up to and including N = column_count; to SIZE_MAX
 * where the row can be read in several ways, or in none. */
void row_align(const struct row *row, size_t *starts);

/* The length of the job id that `text` begins with, or 0. */
size_t job_id_length(const char *text);

#endif
