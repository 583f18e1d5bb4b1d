/* Memory that nobody frees piece by piece. It lasts to the end of the process, or of the innermost
 * SCRATCH_SCOPE, which a long loop opens for each turn. Running out ends the process. */
#ifndef STENANT_UTIL_SCRATCH_H
#define STENANT_UTIL_SCRATCH_H

#include "base/list.h"
#include "base/map.h"

#include <stdio.h>

extern struct tenancy_arena *scratch;

struct scratch_scope {
    struct tenancy_arena arena, *outer;
};
struct scratch_scope *scratch_enter(struct scratch_scope *scope);
void scratch_leave(struct scratch_scope **scope);
#define SCRATCH_SCOPE                                                                              \
    MAYBE_UNUSED __attribute__((cleanup(scratch_leave))) struct scratch_scope *scope_ =            \
        scratch_enter(&(struct scratch_scope){0})

/* So many zeroed items, and one more, so that a list may be empty or end with NULL. */
#define NEW_LIST(type, count)                                                                      \
    ((type *)must(tenancy_arena_alloc(scratch, (count) + 1, sizeof(type))))
#define NEW(type) NEW_LIST(type, 0)

/* Where the value of `name` stands in a map: see tenancy_map_insert(). The name is copied. */
void **slot_in(struct tenancy_map *map, const char *name);

char *textf(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
/* In a function that takes a format and its arguments, the text that they make. */
#define TEXT_OF_ARGUMENTS(format)                                                                  \
    ({                                                                                             \
        va_list arguments_;                                                                        \
        va_start(arguments_, format);                                                              \
        char *text_ = must(tenancy_arena_vprintf(scratch, format, arguments_));                    \
        va_end(arguments_);                                                                        \
        text_;                                                                                     \
    })

const char *lower_case(const char *text);
/* A copy, with one character in place of another. */
const char *swapped(const char *text, char from, char to);
/* For a short list, which may be NULL or empty. */
const char *joined(const char *list, const char *separator, const char *more);

/* For long text, or bytes. After writing_end(), `size` is their number. */
struct writing {
    FILE *out;
    char *text;
    size_t size;
};
FILE *writing_begin(struct writing *writing);
char *writing_end(struct writing *writing);

const char *span_text(struct span span);

#endif
