/* Memory that nobody frees piece by piece. It lasts to the end of the process, or of the innermost
 * SCRATCH_SCOPE, which a long loop opens for each turn. Running out ends the process. */
#ifndef STENANT_UTIL_SCRATCH_H
#define STENANT_UTIL_SCRATCH_H

#include "base/list.h"
#include "base/map.h"

#include <stdio.h>

extern struct tenancy_arena *scratch;

struct scope {
    struct tenancy_arena arena;
    struct owned *owned;
    size_t holders;
};
extern struct scope *present_scope;
struct scope *scope_enter(struct scope *scope);
void scope_leave(struct scope *const *outer);
/* `scratch` is that scope's to the end of this block. With no other holder, it ends there. */
#define IN_SCOPE(inner)                                                                            \
    MAYBE_UNUSED __attribute__((cleanup(scope_leave))) struct scope *outer_ = scope_enter(inner)
#define SCRATCH_SCOPE IN_SCOPE(&(struct scope){0})

/* For what outlasts the block that makes it. It ends with scope_drop(), which takes NULL too. */
struct scope *scope_new(void);
void scope_drop(struct scope *scope);
/* Makes it last at least as long as the present one. */
void scope_keep(struct scope *scope);

/* Hands a thing to the present scope, which releases it as it ends. Returns it; it may be NULL. */
void *scratch_own(void *thing, void (*release)(void *));
/* Defines `name` as scratch_own() for one type. */
#define SCRATCH_OWNS(name, pointer, release)                                                       \
    static inline void name##_release(void *thing)                                                 \
    {                                                                                              \
        release(thing);                                                                            \
    }                                                                                              \
    static inline pointer name(pointer thing)                                                      \
    {                                                                                              \
        return scratch_own(thing, name##_release);                                                 \
    }

/* So many zeroed items, and one more, so that a list may be empty or end with NULL. */
#define NEW_LIST(type, count)                                                                      \
    ((type *)must(tenancy_arena_alloc(scratch, (count) + 1, sizeof(type))))
#define NEW(type) NEW_LIST(type, 0)

#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }

/* Appends to anything with `items` and a `count`, which began empty and grows only so. */
#define PUSH(list, ...)                                                                            \
    ((list)->items = list_grow((list)->items, (list)->count, sizeof(*(list)->items)),              \
     (list)->items[(list)->count++] = (__VA_ARGS__))
void *list_grow(void *items, size_t count, size_t size);

/* The names in a host list. It has none if it is NULL, or malformed. */
typedef LIST_OF(const char *) host_list;
host_list hosts_in(const char *list);

/* Where the value of `name` stands in a map: see tenancy_map_insert(). The name is copied. */
void **slot_in(struct tenancy_map *map, const char *name);
/* For a name that lasts as long as the map. Returns the value. */
void *map_set(struct tenancy_map *map, const char *name, void *value);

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
