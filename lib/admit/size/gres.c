#include "admit/size/gres.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

/* 2, 1k, 1kb, 1kib: Slurm's "kb" is 1000. */
static bool read_count(struct span text, uint64_t *count)
{
    static const char units[] = "kmgtp";
    size_t i = 0;

    for (*count = 0; i < text.length && is_digit(text.text[i]); i++)
        *count = amount_plus(amount_times(*count, 10), (uint64_t)(text.text[i] - '0'));
    if (i == 0 || i == text.length)
        return i > 0;

    const char *unit = strchr(units, tolower((unsigned char)text.text[i++]));
    size_t left = text.length - i;
    bool decimal = left == 1 && strncasecmp(text.text + i, "b", 1) == 0;
    if (!unit || !(left == 0 || decimal || (left == 2 && !strncasecmp(text.text + i, "ib", 2))))
        return false;
    for (const char *step = units; step <= unit; step++)
        *count = amount_times(*count, decimal ? 1000 : 1024);
    return true;
}

static bool is_name(struct span text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!is_letter(text.text[i]) && !is_digit(text.text[i]) &&
            (i == 0 || !strchr("._-+/@", text.text[i])))
            return false;
    return text.length > 0;
}

/* Cuts `text` at its last colon or equals sign, and gives what followed. */
static bool cut_last(struct span *text, struct span *last)
{
    for (size_t i = text->length; i-- > 0;)
        if (text->text[i] == ':' || text->text[i] == '=') {
            *last = (struct span){text->text + i + 1, text->length - i - 1};
            text->length = i;
            return true;
        }
    return false;
}

bool tenancy_gres_item_read(struct span text, struct tenancy_gres_item *item)
{
    *item = (struct tenancy_gres_item){.type = {"", 0}, .count = 1};

    /* Slurm looks for "gres" anywhere in an item, and takes what follows. */
    const char *mark = text.text, *end = text.text + text.length;
    while (end - mark >= 4 && memcmp(mark, "gres", 4) != 0)
        mark++;
    if (end - mark >= 4) {
        const char *name = mark + 4;
        item->prefix = *name == ':' || *name == '/' ? *name++ : '?';
        text = (struct span){name, text.length - (size_t)(name - text.text)};
    }

    struct span rest = text;
    struct span last;
    uint64_t count = 0;
    if (cut_last(&rest, &last) && read_count(last, &count)) {
        item->count = count;
        text = rest;
    }
    if (cut_last(&text, &item->type) && (item->type.text[-1] == '=' || !is_name(item->type)))
        return false;
    item->name = text;
    return is_name(text);
}

bool tenancy_gres_item_is_gres(const struct tenancy_gres_item *item)
{
    return item->prefix ||
           !(span_is(item->name, "cpu") || memchr(item->name.text, '/', item->name.length));
}

const char *tenancy_gres_prefix(const char *name, const char *type)
{
    return strstr(name, "gres") || (type && strstr(type, "gres")) ? "gres/" : "";
}

struct tenancy_ask *tenancy_asks_add(struct tenancy_asks *asks, struct span name, struct span type,
                                     struct tenancy_arena *arena)
{
    EACH (ask, asks) {
        if (span_is(name, ask->name) && span_is(type, ask->type ? ask->type : ""))
            return ask;
    }
    if (asks->count == TENANCY_MAX_GRES)
        return NULL;

    /* One at a time: most jobs have one, and it should fit the verdict's own buffer. */
    struct tenancy_ask *items = tenancy_arena_alloc(arena, asks->count + 1, sizeof(*items));
    if (!items)
        return NULL;
    for (size_t i = 0; i < asks->count; i++)
        items[i] = asks->items[i];
    struct tenancy_ask *ask = &items[asks->count];
    ask->name = tenancy_arena_copy(arena, name.text, name.length);
    ask->type = type.length ? tenancy_arena_copy(arena, type.text, type.length) : NULL;
    if (arena->failed)
        return NULL;
    asks->items = items;
    asks->count++;
    return ask;
}

static bool note_item(struct tenancy_asks *asks, enum tenancy_gres_scope scope, struct span text,
                      struct tenancy_arena *arena)
{
    struct tenancy_gres_item item;

    if (!tenancy_gres_item_read(text, &item))
        return false;
    if (!tenancy_gres_item_is_gres(&item)) {
        if (scope == TENANCY_PER_TASK && span_is(item.name, "cpu"))
            asks->cpus_per_task = amount_max(asks->cpus_per_task, item.count);
        return true;
    }
    /* Slurm passes over a zero, so gpu:8,gpu:0 is 8. */
    if (item.count == 0)
        return true;

    struct tenancy_ask *ask = tenancy_asks_add(asks, item.name, item.type, arena);
    if (!ask)
        return false;
    /* The last wins, but Slurm skips an item with another release's prefix. */
    if (!ask->per[scope] || ask->prefixes[scope] == item.prefix) {
        ask->per[scope] = item.count;
        ask->prefixes[scope] = item.prefix;
    } else {
        ask->per[scope] = amount_max(ask->per[scope], item.count);
        ask->prefixes[scope] = '*';
    }
    return true;
}

const char *tenancy_asks_read(struct tenancy_asks *asks, const struct tenancy_request *request,
                              struct tenancy_arena *arena)
{
    *asks = (struct tenancy_asks){0};
    for (enum tenancy_gres_scope scope = 0; scope < TENANCY_SCOPES; scope++) {
        struct span text;
        for (const char *list = request->gres[scope]; list_take(&list, &text);)
            if (!note_item(asks, scope, text, arena)) {
                const char *copy = tenancy_arena_copy(arena, text.text, text.length);
                return copy ? copy : "";
            }
    }
    return NULL;
}

const char *gres_without(const char *list, const char *name, struct tenancy_arena *arena)
{
    char *kept = list ? tenancy_arena_alloc(arena, strlen(list) + 1, 1) : NULL;
    char *end = kept;
    bool dropped = false;
    struct tenancy_gres_item item;
    struct span text;

    for (const char *rest = list; kept && list_take(&rest, &text);)
        if (tenancy_gres_item_read(text, &item) && span_is(item.name, name))
            dropped = true;
        else
            end = mempcpy(stpcpy(end, end > kept ? "," : ""), text.text, text.length);
    return !dropped ? list : end > kept ? kept : NULL;
}

void tenancy_ask_write(const struct tenancy_ask *ask, struct tenancy_request *request,
                       struct tenancy_arena *arena)
{
    for (enum tenancy_gres_scope scope = 0; scope < TENANCY_SCOPES; scope++) {
        if (!ask->per[scope])
            continue;
        const char *others = text_or(gres_without(request->gres[scope], ask->name, arena), "");
        request->gres[scope] =
            tenancy_arena_printf(arena, "%s%s%s%s%s%s:%" PRIu64, others, *others ? "," : "",
                                 tenancy_gres_prefix(ask->name, ask->type), ask->name,
                                 ask->type ? ":" : "", ask->type ? ask->type : "", ask->per[scope]);
    }
}
