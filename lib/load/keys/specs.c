/* The `specs`: named shapes of job. */
#include "load/keys/resources.h"

#include <inttypes.h>

static const struct tenancy_key spec_keys[] = {
    {"description", &tenancy_prose_type, FIELD(struct tenancy_spec, description),
     "Shown by stenant specs."},
    RESOURCE_KEYS(FIELD(struct tenancy_spec, resources)),
    {"kinds", &kinds_type, FIELD(struct tenancy_spec, kinds), "The kinds of job that may use it."},
    {"enabled", &tenancy_flag_type, FIELD(struct tenancy_spec, enabled),
     "With false, no new job may use it."},
    {0},
};

static TENANCY_READS(read_spec)
{
    struct tenancy_spec *spec = field;
    bool good = reserve_amounts(reader, node, &spec->resources) &&
                tenancy_read_keys(reader, node, type, spec);

    EACH (amount, &spec->resources) {
        enum tenancy_resource_kind kind = amount->resource.kind;

        if (kind == TENANCY_GRES)
            good &= check_writable(reader, &amount->place, &amount->resource);
        if (amount->value == TENANCY_UNLIMITED)
            good = tenancy_fault(reader, &amount->place,
                                 "a spec gives amounts; none can be unlimited");
        else if (amount->value == 0 && kind != TENANCY_GRES)
            good =
                tenancy_fault(reader, &amount->place, "a spec cannot give 0 of this; leave it out");
        else if (kind == TENANCY_CPUS && amount->value > UINT16_MAX - 2)
            good = tenancy_fault(reader, &amount->place,
                                 "cpus: %" PRIu64 " is too large for one node", amount->value);
    }
    return good;
}

static TENANCY_READS(read_specs)
{
    struct tenancy_policy *policy = field;
    size_t count = tenancy_expect_map(reader, node);
    bool good = true;

    policy->specs = tenancy_arena_alloc(reader->arena, count, sizeof(*policy->specs));
    if (!policy->specs || !tenancy_map_reserve(&policy->specs_by_name, reader->arena, count))
        return false;
    EACH_OF (pair, node->pairs, count) {
        struct tenancy_spec *spec = &policy->specs[policy->spec_count];

        *spec = (struct tenancy_spec){.enabled = true, .place = pair->key.place};
        spec->name = tenancy_expect_name(reader, &pair->key, TENANCY_PLAIN_NAME, "spec");
        reader->key = pair->key.text;
        good &= tenancy_read(reader, &pair->value, type->item, spec);
        if (tenancy_map_put(&policy->specs_by_name, reader->arena, spec->name, spec))
            policy->spec_count++;
    }
    return good && policy->spec_count == count;
}

static const struct tenancy_type spec_type = {TENANCY_RECORD, .read = read_spec, .keys = spec_keys};
const struct tenancy_type specs_type = {TENANCY_TABLE, .read = read_specs, .item = &spec_type};
