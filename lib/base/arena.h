/* Memory that is handed out piece by piece and freed in one call. */
#ifndef TENANCY_BASE_ARENA_H
#define TENANCY_BASE_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* Loops over so many items, which may be NULL for none; or over anything with `items` and a
 * `count`. */
#define EACH_OF(item, items, count)                                                                \
    for (__typeof__(*(items)) *(item) = (items); (item) && (item) < (items) + (count); (item)++)
#define EACH(item, list) EACH_OF (item, (list)->items, (list)->count)
#define MAYBE_UNUSED __attribute__((unused))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* What several arenas may still take between them. */
struct tenancy_allowance {
    size_t left;
    bool exceeded;
};

/* A zeroed arena is empty and ready. Each function returns NULL when memory runs out. */
struct tenancy_arena {
    struct tenancy_arena_block *blocks;
    char *next;
    size_t left;
    size_t bytes; /* taken from malloc so far */
    bool failed;  /* some allocation has failed: what was built may have holes */
    struct tenancy_allowance *allowance; /* NULL: no bound */
};

/* Starts an arena in the caller's buffer, so that small uses never call malloc. */
void tenancy_arena_init(struct tenancy_arena *arena, void *buffer, size_t size);
void tenancy_arena_free(struct tenancy_arena *arena);

/* Takes from the arena's allowance, for memory that lies elsewhere. False: it has not that much. */
bool tenancy_arena_charge(struct tenancy_arena *arena, size_t size);

/* `count` zeroed items, aligned for any pointer or integer. */
void *tenancy_arena_alloc(struct tenancy_arena *arena, size_t count, size_t size);
char *tenancy_arena_copy(struct tenancy_arena *arena, const char *text, size_t length);
/* NULL gives NULL. */
char *tenancy_arena_strdup(struct tenancy_arena *arena, const char *text);
char *tenancy_arena_printf(struct tenancy_arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *tenancy_arena_vprintf(struct tenancy_arena *arena, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);

#endif
