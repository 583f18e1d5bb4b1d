#include "failing.h"

#include <check.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The loader calls malloc() before ASan has its shadow memory. */
#define EARLY __attribute__((no_sanitize("address", "undefined", "thread")))

enum {
    /* Other projects' libraries allocate thousands of times from a few places. */
    MOST_TRIES_IN_A_LIBRARY = 24,
};

static struct {
    bool armed;
    bool stays; /* all later ones fail too */
    size_t count;
    size_t first_to_fail;
    const void *places[1 << 16]; /* the caller of each, in the run with enough memory */
} state;

extern const char program_start[] __asm__("__executable_start");
extern const char program_end[] __asm__("etext");

EARLY static bool fails(const void *place)
{
    if (!state.armed)
        return false;
    size_t number = state.count++;
    if (state.first_to_fail == SIZE_MAX && number < COUNT_OF(state.places))
        state.places[number] = place;
    if (number < state.first_to_fail || (number > state.first_to_fail && !state.stays))
        return false;
    errno = ENOMEM;
    return true;
}

#define HERE __builtin_return_address(0)

/* The real one is a sanitizer's if there is one, so that it still finds leaks. */
#define REPLACE(name, parameters, arguments)                                                       \
    void *sanitizers_##name parameters __asm__("__interceptor_" #name) __attribute__((weak));      \
    void *libcs_##name parameters __asm__("__libc_" #name);                                        \
    EARLY void *name parameters                                                                    \
    {                                                                                              \
        if (fails(HERE))                                                                           \
            return NULL;                                                                           \
        return sanitizers_##name ? sanitizers_##name arguments : libcs_##name arguments;           \
    }

REPLACE(malloc, (size_t size), (size))
REPLACE(calloc, (size_t nmemb, size_t size), (nmemb, size))
REPLACE(realloc, (void *ptr, size_t size), (ptr, size))

/* The linker sends the calls here; see local.mk. */
#define WRAP(type, name, parameters, arguments, allocates)                                         \
    type real_##name parameters __asm__("__real_tenancy_" #name);                                  \
    type wrap_##name parameters __asm__("__wrap_tenancy_" #name);                                  \
    type wrap_##name parameters                                                                    \
    {                                                                                              \
        if (!(allocates) || !fails(HERE))                                                          \
            return real_##name arguments;                                                          \
        arena->failed = true;                                                                      \
        return 0;                                                                                  \
    }

#define ARENA struct tenancy_arena *arena
WRAP(void *, arena_alloc, (ARENA, size_t count, size_t size), (arena, count, size), true)
WRAP(char *, arena_copy, (ARENA, const char *text, size_t length), (arena, text, length), true)
WRAP(char *, arena_strdup, (ARENA, const char *text), (arena, text), text)
WRAP(char *, arena_vprintf, (ARENA, const char *format, va_list rest), (arena, format, rest), true)
WRAP(void *, map_insert, (struct tenancy_map * map, ARENA, const char *key), (map, arena, key),
     true)
WRAP(bool, map_reserve, (struct tenancy_map * map, ARENA, size_t count), (map, arena, count), true)

char *wrap_arena_printf(ARENA, const char *format, ...) __asm__("__wrap_tenancy_arena_printf");
char *wrap_arena_printf(ARENA, const char *format, ...)
{
    va_list rest;

    if (fails(HERE)) {
        arena->failed = true;
        return NULL;
    }
    va_start(rest, format);
    char *text = real_arena_vprintf(arena, format, rest);
    va_end(rest);
    return text;
}

static bool run(attempt_fn *attempt, const void *input, size_t first_to_fail, bool stays,
                struct record *result)
{
    record_clear(result);
    state.count = 0;
    state.first_to_fail = first_to_fail;
    state.stays = stays;
    state.armed = true;
    bool answered = attempt(input, result);
    state.armed = false;
    return answered;
}

void stop_failing(void)
{
    state.armed = false;
}

bool is_about_memory(const char *why)
{
    return strcasestr(why, "memory");
}

static bool is_ours(const void *place)
{
    return (uintptr_t)place >= (uintptr_t)program_start &&
           (uintptr_t)place < (uintptr_t)program_end;
}

/* Of a library's, an even spread from each place. */
static bool is_worth_trying(size_t number, size_t count)
{
    size_t before = 0, all = 0;

    if (is_ours(state.places[number]))
        return true;
    for (size_t i = 0; i < count; i++) {
        all += state.places[i] == state.places[number];
        before += state.places[i] == state.places[number] && i < number;
    }
    return before % (all / MOST_TRIES_IN_A_LIBRARY + 1) == 0;
}

/* For the script `places`. */
static void list_places(size_t count)
{
    const char *path = getenv("TENANCY_FAILED_PLACES");
    FILE *out = path ? fopen(path, "ae") : NULL;

    for (size_t i = 0; out && i < count; i++)
        if (is_ours(state.places[i]))
            fprintf(out, "%tx\n", (const char *)state.places[i] - program_start);
    if (out)
        fclose(out);
}

const char *fail_everywhere(attempt_fn *attempt, const void *input)
{
    static struct record right, result;
    size_t given_up = 0;

    /* Libraries set themselves up in the first run. */
    ck_assert(run(attempt, input, SIZE_MAX, false, &right));
    ck_assert(run(attempt, input, SIZE_MAX, false, &right));
    size_t count = state.count;
    ck_assert(count <= COUNT_OF(state.places) && right.length + 1 < sizeof(right.text));
    for (size_t number = 0; number < count; number++)
        for (int stays = 0; stays < 2 && is_worth_trying(number, count); stays++) {
            if (!run(attempt, input, number, stays, &result)) {
                given_up++;
            } else if (strcmp(result.text, right.text) != 0) {
                fprintf(stderr, "right:\n%s\nwrong:\n%s\n", right.text, result.text);
                ck_abort_msg("a wrong answer when allocation %zu fails, at 0x%tx", number,
                             (const char *)state.places[number] - program_start);
            }
        }
    ck_assert_uint_gt(given_up, 0);
    list_places(count);
    return right.text;
}
