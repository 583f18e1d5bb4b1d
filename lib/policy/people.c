/* Every user and group that a policy names, once each. */
#include "policy/sections.h"

#include <string.h>

static struct person *mention(struct tenancy_reader *reader, const struct tenancy_place *place,
                              const char *name, bool is_group)
{
    struct people *people = is_group ? &reader->mentions->groups : &reader->mentions->users;
    const char *trouble =
        tenancy_name_trouble(name, is_group ? TENANCY_GROUP_NAME : TENANCY_USER_NAME);

    if (trouble) {
        tenancy_fault(reader, place, "the %s name '%s' %s", is_group ? "group" : "user",
                      tenancy_say_text(name).text, trouble);
        return NULL;
    }
    void **slot = tenancy_map_insert(&people->by_name, reader->scratch, name);
    if (!slot || *slot)
        return slot ? *slot : NULL;

    struct person *person = tenancy_arena_alloc(reader->scratch, 1, sizeof(*person));
    const char *written = is_group ? tenancy_arena_printf(reader->arena, "@%s", name)
                                   : tenancy_arena_strdup(reader->arena, name);
    if (!person || !written)
        return NULL;
    *person = (struct person){.written = written, .place = *place};
    *(people->last ? &people->last->next : &people->first) = person;
    people->last = person;
    *slot = person;
    return person;
}

struct person *mention_person(struct tenancy_reader *reader, const struct tenancy_yaml *node)
{
    const char *text = tenancy_expect_text(reader, node);
    return text ? mention(reader, &node->place, text + (*text == '@'), *text == '@') : NULL;
}

const char *mention_group(struct tenancy_reader *reader, const struct tenancy_yaml *node)
{
    const char *text = tenancy_expect_text(reader, node);
    struct person *group = text ? mention(reader, &node->place, text + (*text == '@'), true) : NULL;

    return group ? group->written + 1 : NULL;
}

const char *tenancy_expect_person(struct tenancy_reader *reader, const struct tenancy_yaml *node)
{
    const struct person *person = mention_person(reader, node);
    return person ? person->written : NULL;
}

static const struct tenancy_place *list_people(struct tenancy_arena *arena,
                                               const struct people *people,
                                               struct tenancy_names *names,
                                               struct tenancy_map *entries)
{
    size_t count = people->by_name.count;
    struct tenancy_place *places = tenancy_arena_alloc(arena, count, sizeof(*places));

    names->items = (const char **)tenancy_arena_alloc(arena, count, sizeof(*names->items));
    if (!places || !names->items || !tenancy_map_reserve(entries, arena, people->entered))
        return NULL;
    for (const struct person *person = people->first; person; person = person->next) {
        const char *name = person->written + (*person->written == '@');
        void **slot = person->first_entry ? tenancy_map_insert(entries, arena, name) : NULL;
        if (slot)
            *slot = person->first_entry;
        places[names->count] = person->place;
        names->items[names->count++] = name;
    }
    return places;
}

void index_people(struct tenancy_reader *reader)
{
    struct tenancy_policy *policy = reader->policy;

    policy->user_places =
        list_people(reader->arena, &reader->mentions->users, &policy->users, &policy->user_entries);
    policy->group_places = list_people(reader->arena, &reader->mentions->groups, &policy->groups,
                                       &policy->group_entries);
}
