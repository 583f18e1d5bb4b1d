/* Every user and group that a policy names, once each. */
#include "load/keys/sections.h"

enum {
    SPARE_ROOM = 64,
    MOST_EXPECTED = 1 << 20, /* aliases can list a few people many times */
};

static bool make_room(struct tenancy_arena *arena, struct people *people, size_t capacity)
{
    const char **names = (const char **)tenancy_arena_alloc(arena, capacity, sizeof(*names));

    if (!names)
        return false;
    for (size_t i = 0; i < people->names->count; i++)
        names[i] = people->names->items[i];
    people->names->items = names;
    people->capacity = capacity;
    return true;
}

void people_start(struct tenancy_reader *reader, const struct tenancy_yaml *tenants)
{
    struct tenancy_policy *policy = reader->policy;
    struct tenancy_mentions *mentions = reader->mentions;
    size_t expected = 0;

    mentions->users =
        (struct people){&policy->user_entries, &policy->users, .others = &policy->user_mentions};
    mentions->groups =
        (struct people){&policy->group_entries, &policy->groups, .others = &policy->group_mentions};
    for (size_t i = 0; tenants && tenants->kind == TENANCY_YAML_MAP && i < tenants->count; i++) {
        const struct tenancy_yaml *members = tenancy_yaml_find(&tenants->pairs[i].value, "members");
        expected += members && members->kind != TENANCY_YAML_TEXT ? members->count : 0;
    }
    expected = amount_min(expected, MOST_EXPECTED);
    tenancy_map_reserve(&policy->user_entries, reader->arena, expected);
    make_room(reader->arena, &mentions->users, expected + SPARE_ROOM);
}

static void add_to_list(struct tenancy_reader *reader, struct people *people, const char *name)
{
    size_t count = people->names->count;

    if (count < people->capacity || make_room(reader->arena, people, 2 * count + SPARE_ROOM))
        people->names->items[people->names->count++] = name;
}

static bool is_good_name(struct tenancy_reader *reader, const struct tenancy_place *place,
                         const char *name, bool is_group)
{
    const char *trouble =
        tenancy_name_trouble(name, is_group ? TENANCY_GROUP_NAME : TENANCY_USER_NAME);

    return !trouble ||
           tenancy_fault(reader, place, "the %s name '%s' %s", is_group ? "group" : "user",
                         tenancy_say_text(name).text, trouble);
}

/* A copy of the text as it is written. */
static const char *mention(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                           bool must_be_group)
{
    const char *text = tenancy_arena_strdup(reader->arena, tenancy_expect_text(reader, node));

    if (!text)
        return NULL;
    bool is_group = must_be_group || *text == '@';
    const char *name = text + (*text == '@');
    struct people *people = is_group ? &reader->mentions->groups : &reader->mentions->users;
    if (!is_good_name(reader, &node->place, name, is_group))
        return NULL;
    void **slot = tenancy_map_find(people->entries, name)
                      ? NULL
                      : tenancy_map_insert(people->others, reader->arena, name);
    if (slot && !*slot && (*slot = tenancy_arena_alloc(reader->arena, 1, sizeof(node->place)))) {
        *(struct tenancy_place *)*slot = node->place;
        add_to_list(reader, people, name);
    }
    return text;
}

const char *mention_group(struct tenancy_reader *reader, const struct tenancy_yaml *node)
{
    const char *text = mention(reader, node, true);
    return text ? text + (*text == '@') : NULL;
}

const char *tenancy_expect_person(struct tenancy_reader *reader, const struct tenancy_yaml *node)
{
    return mention(reader, node, false);
}

bool enter_member(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                  struct tenancy_member *member, const struct tenancy_member **earlier)
{
    member->is_group = *node->text == '@';
    member->name = tenancy_arena_copy(reader->arena, node->text + member->is_group,
                                      node->count - member->is_group);
    if (!member->name || !is_good_name(reader, &node->place, member->name, member->is_group))
        return false;

    struct people *people = member->is_group ? &reader->mentions->groups : &reader->mentions->users;
    void **first = tenancy_map_insert(people->entries, reader->arena, member->name);
    if (first && !*first) {
        *first = member;
        if (!tenancy_map_find(people->others, member->name))
            add_to_list(reader, people, member->name);
        return true;
    }

    void **slot =
        first ? tenancy_map_insert(&people->last_entries, reader->scratch, member->name) : NULL;
    if (!slot)
        return false;
    struct tenancy_member *last = *slot ? *slot : *first;
    if (last->tenant == member->tenant) {
        *earlier = last;
        return false;
    }
    last->next = member;
    *slot = member;
    return true;
}
