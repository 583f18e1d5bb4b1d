/* `recycle` and `recycle_notice`, in a `limits` block. */
#include "base/quantity.h"
#include "load/keys/sections.h"
#include "recycle/judge.h"

_Static_assert(COUNT_OF(((struct tenancy_recycle_entry *)0)->below) == TENANCY_MEASURES,
               "a threshold for each measure");

static TENANCY_READS(read_bound)
{
    struct tenancy_number *number = field;

    if (!read_quantity(reader, node, type->parse, number))
        return false;
    if (number->value == TENANCY_UNLIMITED)
        return tenancy_fault(
            reader, &node->place,
            "%s: '%s' would never be reached; to recycle nothing, write recycle: []", reader->key,
            tenancy_say_text(node->text).text);
    if (type->parse == parse_percent && number->value == 0)
        return tenancy_fault(reader, &node->place,
                             "%s cannot be 0%%, since no use is below that; try 1%%", reader->key);
    return number->value >= type->least ||
           tenancy_fault(reader, &node->place, "%s cannot be 0", reader->key);
}

static const struct tenancy_type span_type = {TENANCY_SCALAR, .read = read_bound,
                                              .parse = tenancy_parse_seconds, .least = 1};
static const struct tenancy_type share_type = {TENANCY_SCALAR, .read = read_bound,
                                               .parse = parse_percent};
const struct tenancy_type recycle_notice_type = {TENANCY_SCALAR, .read = read_bound,
                                                 .parse = tenancy_parse_seconds};

#define ENTRY(field) FIELD(struct tenancy_recycle_entry, field)

static const struct tenancy_key entry_keys[] = {
    {"running_for", &span_type, ENTRY(running_seconds), "The job has run for this long."},
    {"idle_for", &span_type, ENTRY(idle_seconds),
     "Its use has stayed under the thresholds for this long, on all its nodes."},
    {"cpu_below", &share_type, ENTRY(below[TENANCY_CPU_USE]), "A percentage of its CPUs."},
    {"memory_below", &share_type, ENTRY(below[TENANCY_MEMORY_USE]), "A percentage of its memory."},
    {"gpu_below", &share_type, ENTRY(below[TENANCY_GPU_USE]),
     "A percentage, for its busiest GPU. The entry then skips jobs with no GPU."},
    {"kinds", &kinds_type, ENTRY(kinds), "The kinds of job; interactive if left out."},
    {0},
};

static TENANCY_READS(read_entry)
{
    struct tenancy_recycle_entry *entry = field;
    bool has_threshold = false;

    entry->place = node->place;
    if (!tenancy_read_keys(reader, node, type, entry))
        return false;
    for (size_t i = 0; i < TENANCY_MEASURES; i++)
        has_threshold |= entry->below[i].place.line != 0;
    if (has_threshold && !entry->idle_seconds.place.line)
        return tenancy_fault(reader, &node->place,
                             "a threshold needs idle_for: how long use must stay below it");
    if (!has_threshold && entry->idle_seconds.place.line)
        return tenancy_fault(reader, &node->place,
                             "idle_for needs cpu_below, memory_below or gpu_below, such as "
                             "cpu_below: 5%%");
    if (!has_threshold && !entry->running_seconds.place.line)
        return tenancy_fault(reader, &node->place,
                             "an entry of recycle needs running_for or idle_for");
    if (!entry->kinds.place.line)
        entry->kinds.value = TENANCY_INTERACTIVE;
    return true;
}

static const struct tenancy_type entry_type = {TENANCY_RECORD, .read = read_entry,
                                               .keys = entry_keys};

static TENANCY_READS(read_entries)
{
    const struct tenancy_yaml *items = node;
    size_t count = node->kind == TENANCY_YAML_MAP ? 1 : tenancy_expect_list(reader, node, &items);
    struct tenancy_recycling *recycling = tenancy_arena_alloc(
        reader->arena, 1, sizeof(*recycling) + count * sizeof(*recycling->entries));
    bool good = true;

    if (!recycling)
        return false;
    recycling->count = count;
    for (size_t i = 0; i < count; i++)
        good &= tenancy_read(reader, &items[i], type->item, &recycling->entries[i]);
    recycling->next = reader->policy->recyclings;
    reader->policy->recyclings = recycling;
    *(const struct tenancy_recycling **)field = recycling;
    return good;
}

const struct tenancy_type recycle_type = {TENANCY_LIST, .read = read_entries, .item = &entry_type};
