/* How much a project may spend, and what happens as it does. */
#include "load/keys/sections.h"

#include "base/quantity.h"
#include "base/text.h"
#include "model/allocation.h"

static const struct tenancy_type hours_type = {TENANCY_SCALAR, tenancy_read_bounded,
                                               .most = TENANCY_MAX_SU};

static enum tenancy_unit unit_of(const char *key)
{
    return starts_with(key, tenancy_units[TENANCY_SU].key) ? TENANCY_SU : TENANCY_GPU_HOURS;
}

static TENANCY_READS(read_hours)
{
    struct tenancy_hours *hours = field;

    if (hours->key)
        return tenancy_fault(reader, &node->place, "give either %s or %s, and not both", hours->key,
                             reader->key);
    hours->unit = unit_of(reader->key);
    hours->key = tenancy_arena_strdup(reader->arena, reader->key);
    bool good = tenancy_read(reader, node, &hours_type, &hours->number);
    hours->number.place = node->place; /* a faulty amount is not also a missing one */
    return good;
}

static TENANCY_READS(read_amount)
{
    struct tenancy_allocation *allocation = allocation_of(reader, field);
    const char *ending = reader->key + strlen(tenancy_units[unit_of(reader->key)].key);
    enum tenancy_allocation_kind kind = 0;

    while (!same_text(tenancy_allocation_rules[kind].key_ending, ending))
        kind++;
    return allocation && read_hours(reader, node, type, &allocation->amounts[kind]);
}
const struct tenancy_type budget_amount_type = {TENANCY_SCALAR, read_amount,
                                                .most = TENANCY_MAX_SU};

static const struct tenancy_type share_type = {TENANCY_SCALAR, read_hours, .most = TENANCY_MAX_SU};
static const struct tenancy_key per_member_keys[] = {
    {"su", &share_type, WHOLE_STRUCT, "Service units."},
    {"gpu_hours", &share_type, WHOLE_STRUCT, "GPU hours."},
    {0},
};

static TENANCY_READS(read_per_member)
{
    struct tenancy_allocation *allocation = allocation_of(reader, field);

    return allocation && tenancy_read_keys(reader, node, type, &allocation->per_member) &&
           (allocation->per_member.number.place.line ||
            tenancy_fault(reader, &node->place, "per_member needs su or gpu_hours"));
}
const struct tenancy_type per_member_type = {TENANCY_RECORD, read_per_member,
                                             .keys = per_member_keys};

static TENANCY_READS(read_carry_over)
{
    struct tenancy_allocation *allocation = allocation_of(reader, field);

    return allocation && read_quantity(reader, node, parse_percent, &allocation->carry_over);
}
const struct tenancy_type carry_over_type = {TENANCY_SCALAR, .read = read_carry_over};

static TENANCY_READS(read_warnings)
{
    struct tenancy_allocation *allocation = allocation_of(reader, field);
    const struct tenancy_yaml *items = NULL;
    size_t count = tenancy_expect_list(reader, node, &items);

    if (!allocation)
        return false;
    if (count > TENANCY_MAX_WARNINGS)
        return tenancy_fault(reader, &node->place, "warn_at takes at most %d thresholds",
                             TENANCY_MAX_WARNINGS);
    struct tenancy_warnings *warnings = &allocation->warn_at;
    warnings->place = node->place;
    EACH_OF (item, items, count) {
        struct tenancy_number share = {0};
        if (!read_quantity(reader, item, parse_percent, &share))
            continue;
        if (share.value)
            warnings->at[warnings->count++] = (uint16_t)share.value;
        else
            tenancy_fault(reader, &item->place, "warn_at takes thresholds above 0%%");
    }
    return warnings->count == count;
}
const struct tenancy_type warn_at_type = {TENANCY_LIST, read_warnings, .item = &tenancy_text_type};

static TENANCY_READS(read_when_spent)
{
    struct tenancy_allocation *allocation = allocation_of(reader, field);
    int choice = 0;

    if (!allocation || !tenancy_read_choice(reader, node, type, &choice))
        return false;
    allocation->borrows_when_spent = (struct tenancy_number){(uint64_t)choice, node->place};
    return true;
}
static const char *const outcomes[] = {"stop", "borrow", NULL};
const struct tenancy_type when_spent_type = {TENANCY_SCALAR, read_when_spent, .choices = outcomes};
