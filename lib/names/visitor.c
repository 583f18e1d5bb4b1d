#include "names/visitor.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define HEADING "slurm-tenancy visitors 1\n"

void visitor_clear(struct visitor *visitor)
{
    for (size_t i = 0; visitor->groups && i < visitor->group_count; i++)
        free(visitor->groups[i]);
    free((void *)visitor->groups);
    free(visitor->gids);
    free(visitor->name);
    *visitor = (struct visitor){.uid = visitor->uid};
}

/* With room for its groups. */
static bool begin(struct visitor *visitor, const char *name, size_t count, bool with_names)
{
    visitor->name = strdup(name);
    visitor->group_count = count;
    visitor->gids = calloc(count + 1, sizeof(gid_t));
    visitor->groups = with_names ? calloc(count + 1, sizeof(char *)) : NULL;
    return visitor->name && visitor->gids && (visitor->groups || !with_names);
}

bool visitor_copy(struct visitor *copy, const struct visitor *visitor)
{
    *copy = (struct visitor){.uid = visitor->uid, .gid = visitor->gid};
    bool whole = begin(copy, visitor->name, visitor->group_count, visitor->groups);

    for (size_t i = 0; whole && i < visitor->group_count; i++) {
        copy->gids[i] = visitor->gids[i];
        if (visitor->groups)
            whole = (copy->groups[i] = strdup(visitor->groups[i] ? visitor->groups[i] : ""));
    }
    if (!whole)
        visitor_clear(copy);
    return whole;
}

static bool same_name(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

bool visitor_equal(const struct visitor *a, const struct visitor *b)
{
    bool equal = a->uid == b->uid && a->gid == b->gid && same_name(a->name, b->name) &&
                 a->group_count == b->group_count && !a->groups == !b->groups;

    for (size_t i = 0; equal && i < a->group_count; i++)
        equal = a->gids[i] == b->gids[i] && (!a->groups || same_name(a->groups[i], b->groups[i]));
    return equal;
}

void visitors_write_heading(FILE *out)
{
    fputs(HEADING, out);
}

/* A name that is not UTF-8 is in no policy, and is written as an empty one. NULL: out of memory. */
static json_t *name_of(const char *name)
{
    errno = 0;
    json_t *text = json_string(name);
    return text || errno == ENOMEM ? text : json_string("");
}

/* [UID, GID, NAME, [GID...]], and perhaps [GROUP...] after that. */
bool visitor_write(const struct visitor *visitor, FILE *out)
{
    json_auto_t *line = json_pack("[I I o []]", (json_int_t)visitor->uid, (json_int_t)visitor->gid,
                                  name_of(visitor->name));
    bool whole = line && (!visitor->groups || json_array_append_new(line, json_array()) == 0);

    for (size_t i = 0; whole && i < visitor->group_count; i++)
        whole = !json_array_append_new(json_array_get(line, 3), json_integer(visitor->gids[i])) &&
                !(visitor->groups &&
                  json_array_append_new(json_array_get(line, 4), name_of(visitor->groups[i])));
    return whole && json_dumpf(line, out, JSON_COMPACT) == 0 && fputc('\n', out) != EOF;
}

static bool parse(const char *text, struct visitor *visitor)
{
    json_auto_t *line = json_loads(text, 0, NULL);
    const json_t *gids = json_array_get(line, 3), *groups = json_array_get(line, 4);
    json_int_t uid = 0, gid = 0;
    const char *name = NULL;

    if (json_unpack(line, "[I I s []]", &uid, &gid, &name) != 0 || !*name)
        return false;
    *visitor = (struct visitor){.uid = (uint32_t)uid, .gid = (uint32_t)gid};
    bool whole = begin(visitor, name, json_array_size(gids), groups);
    for (size_t i = 0; whole && i < visitor->group_count; i++) {
        const char *group = json_string_value(json_array_get(groups, i));
        visitor->gids[i] = (gid_t)json_integer_value(json_array_get(gids, i));
        whole = json_is_integer(json_array_get(gids, i)) &&
                (!groups || (group && (visitor->groups[i] = strdup(group))));
    }
    if (!whole)
        visitor_clear(visitor);
    return whole;
}

void visitors_read(FILE *in, void (*take)(struct visitor *visitor, void *context), void *context)
{
    struct visitor visitor;
    char *line = NULL;
    size_t room = 0;

    if (getline(&line, &room, in) > 0 && strcmp(line, HEADING) == 0)
        while (getline(&line, &room, in) > 0)
            if (parse(line, &visitor))
                take(&visitor, context);
    free(line);
}
