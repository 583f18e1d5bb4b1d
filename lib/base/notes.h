/* Faults and warnings about a file, each with its place. */
#ifndef TENANCY_BASE_NOTES_H
#define TENANCY_BASE_NOTES_H

#include "base/map.h"

enum {
    TENANCY_MAX_NOTES = 10000, /* of faults, and of warnings; further ones are only counted */
};

/* Where something was written. Line 0: nowhere, so a setting with it is unset. */
struct tenancy_place {
    const char *file;
    uint32_t line;
    uint32_t column;
};

struct tenancy_note {
    bool is_fault;
    struct tenancy_place place; /* line 0: the whole file */
    const char *text;
    const char *line; /* "file:line:column: text", with "warning: " before the text of one */
};

/* A zeroed list is empty. It owns its text. `faults` is right even if memory ran out. */
struct tenancy_notes {
    struct tenancy_note *items;
    size_t count;
    size_t faults;
    size_t warnings;
    bool out_of_memory;

    size_t capacity;
    struct tenancy_map seen;
    struct tenancy_arena arena;
};

/* Pass users' text through tenancy_say_text(). The same note twice is kept once. Returns false, so
 * that a failure is one statement. */
bool tenancy_notes_add(struct tenancy_notes *notes, bool is_fault,
                       const struct tenancy_place *place, const char *format, ...)
    PRINTF_LIKE(4, 5);
#define tenancy_notes_fault(notes, ...) tenancy_notes_add(notes, true, __VA_ARGS__)
#define tenancy_notes_warn(notes, ...) tenancy_notes_add(notes, false, __VA_ARGS__)

/* Faults first; then by file, line and column. The loader leaves them so. */
void tenancy_notes_sort(struct tenancy_notes *notes);
void tenancy_notes_clear(struct tenancy_notes *notes);

#endif
