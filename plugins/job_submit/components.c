#include "hooks.h"

/* All in the thread's own storage: no call tells that a component is the last, so nothing could be
 * freed, and the next one may see another snapshot. */
struct memo {
    uint32_t next_offset; /* 0: none */
    enum tenancy_kind kind;
    struct tenancy_amounts held;
    uint64_t room[TENANCY_MAX_HELD * (sizeof(struct tenancy_amount) + 48) / sizeof(uint64_t)];
};

/* Two, since what a component holds points into the memo of the one before. */
static _Thread_local struct memo memos[2];

const struct tenancy_amounts *components_recall(uint32_t offset, enum tenancy_kind *kind)
{
    const struct memo *memo = &memos[(offset - 1) % 2];

    if (memo->next_offset != offset)
        return NULL;
    *kind = memo->kind;
    return &memo->held;
}

void components_remember(uint32_t offset, enum tenancy_kind kind,
                         const struct tenancy_amounts *held)
{
    struct memo *memo = &memos[offset % 2];
    struct tenancy_arena arena;

    memos[0].next_offset = memos[1].next_offset = 0;
    if (!held)
        return;
    tenancy_arena_init(&arena, memo->room, sizeof(memo->room));
    struct tenancy_amount *items = tenancy_arena_alloc(&arena, held->count, sizeof(*items));
    for (size_t i = 0; items && i < held->count; i++) {
        items[i] = held->items[i];
        items[i].resource.gres = tenancy_arena_strdup(&arena, items[i].resource.gres);
        items[i].resource.type = tenancy_arena_strdup(&arena, items[i].resource.type);
    }
    if (!arena.blocks && !arena.failed) {
        memo->next_offset = offset + 1;
        memo->kind = kind;
        memo->held = (struct tenancy_amounts){items, held->count};
    }
    tenancy_arena_free(&arena);
}
