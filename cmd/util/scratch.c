#include "util/scratch.h"

#include "util/util.h"

static struct tenancy_arena outermost;
struct tenancy_arena *scratch = &outermost;

struct scratch_scope *scratch_enter(struct scratch_scope *scope)
{
    scope->outer = scratch;
    scratch = &scope->arena;
    return scope;
}

void scratch_leave(struct scratch_scope **scope)
{
    tenancy_arena_free(&(*scope)->arena);
    scratch = (*scope)->outer;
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
