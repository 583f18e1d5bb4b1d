#include "base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALLEST_BLOCK = 4096,
    LARGEST_BLOCK = 512 * 1024,
    ALIGNMENT = sizeof(uint64_t),
};

/* ASan sees an overrun only at the end of a block, so the fuzzers give each piece its own. */
#ifdef TENANCY_FUZZING
static const bool pieces_apart = true;
#else
static const bool pieces_apart = false;
#endif

struct tenancy_arena_block {
    struct tenancy_arena_block *previous;
    uint64_t data[];
};

void tenancy_arena_init(struct tenancy_arena *arena, void *buffer, size_t size)
{
    *arena = (struct tenancy_arena){.next = buffer, .left = pieces_apart ? 0 : size};
}

void tenancy_arena_free(struct tenancy_arena *arena)
{
    struct tenancy_arena_block *block = arena->blocks;

    if (arena->allowance)
        arena->allowance->left += arena->bytes;
    /* Cleared first: the arena may itself live in one of its blocks. */
    *arena = (struct tenancy_arena){0};
    while (block) {
        struct tenancy_arena_block *previous = block->previous;
        free(block);
        block = previous;
    }
}

static void *fail(struct tenancy_arena *arena)
{
    arena->failed = true;
    return NULL;
}

bool tenancy_arena_charge(struct tenancy_arena *arena, size_t size)
{
    struct tenancy_allowance *allowance = arena->allowance;

    if (!allowance)
        return true;
    allowance->exceeded |= size > allowance->left;
    if (allowance->exceeded)
        return fail(arena) != NULL;
    allowance->left -= size;
    return true;
}

/* One call is much quicker than a fault for each page. Kernels before 5.14 refuse it. */
static void fault_in(void *block, size_t size)
{
#ifdef MADV_POPULATE_WRITE
    size_t offset = (uintptr_t)block % (size_t)getpagesize();
    madvise((char *)block - offset, size + offset, MADV_POPULATE_WRITE);
#else
    (void)block;
    (void)size;
#endif
}

static void *take_from_new_block(struct tenancy_arena *arena, size_t size)
{
    size_t room = arena->bytes < SMALLEST_BLOCK ? SMALLEST_BLOCK : arena->bytes;
    if (room > LARGEST_BLOCK)
        room = LARGEST_BLOCK;
    /* A large piece gets a block to itself, and the current block stays in use. */
    bool alone = pieces_apart || size > room / 4;
    if (alone)
        room = size;

    struct tenancy_arena_block *block = NULL;
    if (room > SIZE_MAX - sizeof(*block) || !tenancy_arena_charge(arena, room) ||
        !(block = malloc(sizeof(*block) + room)))
        return fail(arena);
    if (room >= LARGEST_BLOCK / 4)
        fault_in(block, room);
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->bytes += room;
    if (!alone) {
        arena->next = (char *)block->data + size;
        arena->left = room - size;
    }
    return block->data;
}

static void *take(struct tenancy_arena *arena, size_t size, size_t alignment)
{
    size_t padding = -(uintptr_t)arena->next & (alignment - 1);

    if (!arena->next || padding > arena->left || size > arena->left - padding)
        return take_from_new_block(arena, size);
    char *piece = arena->next + padding;
    arena->next = piece + size;
    arena->left -= padding + size;
    return piece;
}

void *tenancy_arena_alloc(struct tenancy_arena *arena, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total))
        return fail(arena);
    void *piece = take(arena, total, ALIGNMENT);
    return piece ? memset(piece, 0, total) : NULL;
}

char *tenancy_arena_copy(struct tenancy_arena *arena, const char *text, size_t length)
{
    char *copy = length < SIZE_MAX ? take(arena, length + 1, 1) : fail(arena);
    if (!copy)
        return NULL;
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *tenancy_arena_strdup(struct tenancy_arena *arena, const char *text)
{
    return text ? tenancy_arena_copy(arena, text, strlen(text)) : NULL;
}

char *tenancy_arena_vprintf(struct tenancy_arena *arena, const char *format, va_list arguments)
{
    va_list again;

    /* Most texts fit where they will stay, and are formatted once. */
    va_copy(again, arguments);
    int length = vsnprintf(arena->next, arena->left, format, again);
    va_end(again);
    if (length < 0)
        return fail(arena);

    size_t size = (size_t)length + 1;
    bool written = size <= arena->left;
    char *text = take(arena, size, 1);
    if (text && !written)
        vsnprintf(text, size, format, arguments);
    return text;
}

char *tenancy_arena_printf(struct tenancy_arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = tenancy_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}
