#include "util/scratch.h"

#include "base/hostlist.h"
#include "util/util.h"

struct owned {
    void *thing;
    void (*release)(void *);
    struct owned *earlier;
};

static struct scope outermost = {.holders = 1};
struct scope *present_scope = &outermost;
struct tenancy_arena *scratch = &outermost.arena;

static void let_go(void *held)
{
    struct scope *scope = held;

    if (--scope->holders)
        return;
    for (const struct owned *owned = scope->owned; owned; owned = owned->earlier)
        owned->release(owned->thing);
    struct tenancy_arena arena = scope->arena; /* in which the scope itself may lie */
    tenancy_arena_free(&arena);
}

struct scope *scope_enter(struct scope *scope)
{
    struct scope *outer = present_scope;

    scope->holders++;
    present_scope = scope;
    scratch = &scope->arena;
    return outer;
}

void scope_leave(struct scope *const *outer)
{
    let_go(present_scope);
    present_scope = *outer;
    scratch = &present_scope->arena;
}

struct scope *scope_new(void)
{
    struct tenancy_arena arena = {0};
    struct scope *scope = must(tenancy_arena_alloc(&arena, 1, sizeof(*scope)));

    *scope = (struct scope){arena, .holders = 1};
    return scope;
}

void scope_drop(struct scope *scope)
{
    if (scope)
        let_go(scope);
}

void scope_keep(struct scope *scope)
{
    if (scratch_own(scope, let_go))
        scope->holders++;
}

void *scratch_own(void *thing, void (*release)(void *))
{
    if (thing) {
        struct owned *owned = must(tenancy_arena_alloc(scratch, 1, sizeof(*owned)));
        *owned = (struct owned){thing, release, present_scope->owned};
        present_scope->owned = owned;
    }
    return thing;
}

/* The room doubles whenever the count is a power of two. */
void *list_grow(void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *more = must(tenancy_arena_alloc(scratch, count ? 2 * count : 1, size));
    return count ? memcpy(more, items, count * size) : more;
}

static bool add_host(const char *name, void *hosts)
{
    return PUSH((host_list *)hosts, textf("%s", name));
}

host_list hosts_in(const char *list)
{
    host_list hosts = {0};

    return list && tenancy_hostlist_each(list, add_host, &hosts) ? hosts : (host_list){0};
}

void *map_set(struct tenancy_map *map, const char *name, void *value)
{
    return must(tenancy_map_put(map, scratch, name, value));
}

void **slot_in(struct tenancy_map *map, const char *name)
{
    return must(
        tenancy_map_insert(map, scratch, tenancy_map_find(map, name) ? name : textf("%s", name)));
}

char *textf(const char *format, ...)
{
    return TEXT_OF_ARGUMENTS(format);
}

const char *lower_case(const char *text)
{
    return must((char *)text_in_lower_case(scratch, text));
}

const char *swapped(const char *text, char from, char to)
{
    char *copy = textf("%s", text);

    for (char *at = copy; (at = strchr(at, from)); at++)
        *at = to;
    return copy;
}

const char *joined(const char *list, const char *separator, const char *more)
{
    return list && *list ? textf("%s%s%s", list, separator, more) : textf("%s", more);
}

FILE *writing_begin(struct writing *writing)
{
    return writing->out = must(open_memstream(&writing->text, &writing->size));
}

char *writing_end(struct writing *writing)
{
    bool whole = !ferror(writing->out);

    whole &= fclose(writing->out) == 0;
    char *text = must(whole ? tenancy_arena_copy(scratch, writing->text, writing->size) : NULL);
    free(writing->text);
    return text;
}

const char *span_text(struct span span)
{
    return must(tenancy_arena_copy(scratch, span.text, span.length));
}
