#include "load/keys/resources.h"

#include "base/quantity.h"
#include "base/text.h"
#include "model/resources.h"

#include <inttypes.h>
#include <string.h>

bool reserve_amounts(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                     struct tenancy_amounts *amounts)
{
    size_t count = node->kind == TENANCY_YAML_MAP ? node->count : 0;

    if (count > TENANCY_MAX_AMOUNTS)
        return tenancy_fault(reader, &node->place, "more than the limit of %d resources",
                             TENANCY_MAX_AMOUNTS);
    amounts->count = 0;
    amounts->items = tenancy_arena_alloc(reader->arena, count, sizeof(*amounts->items));
    return amounts->items != NULL;
}

bool check_writable(struct tenancy_reader *reader, const struct tenancy_place *place,
                    const struct tenancy_resource *resource)
{
    if (strstr(resource->gres, "gres") || (resource->type && strstr(resource->type, "gres")))
        return tenancy_fault(reader, place,
                             "a resource with 'gres' inside its name or type can have a limit "
                             "without a type, but no more: Slurm takes those letters for a prefix");
    if (strcmp(resource->gres, "cpu") == 0)
        return tenancy_fault(reader, place, "CPUs are no GRES; write cpus");
    return true;
}

/* gpus, gpus:TYPE, gres/NAME or gres/NAME:TYPE. */
static bool name_gres(struct tenancy_reader *reader, const struct tenancy_place *place,
                      struct tenancy_resource *resource)
{
    const char *key = reader->key;
    const char *colon = strchr(key, ':');
    const char *name = key + strlen("gres/");

    resource->gres = "gpu";
    if (starts_with(key, "gres/"))
        resource->gres = tenancy_arena_copy(reader->arena, name, strcspn(name, ":"));
    resource->type = colon ? tenancy_arena_strdup(reader->arena, colon + 1) : NULL;
    if (!resource->gres || (colon && !resource->type))
        return false;

    const char *trouble = tenancy_name_trouble(resource->gres, TENANCY_PLAIN_NAME);
    if (trouble)
        return tenancy_fault(reader, place, "%s: the resource's name %s",
                             tenancy_say_text(key).text, trouble);
    /* MIG profiles such as 1g.10gb+me have a plus. */
    char *plain = colon ? tenancy_arena_strdup(reader->scratch, colon + 1) : NULL;
    for (char *plus = plain; plus && (plus = strchr(plus, '+'));)
        *plus = '_';
    trouble = plain ? tenancy_name_trouble(plain, TENANCY_PLAIN_NAME) : NULL;
    if (trouble)
        return tenancy_fault(reader, place, "%s: the type %s", tenancy_say_text(key).text, trouble);
    return !colon || check_writable(reader, place, resource);
}

static TENANCY_READS(read_amount)
{
    struct tenancy_amounts *amounts = field;
    struct tenancy_resource resource = {.kind = (enum tenancy_resource_kind)(type - amount_types)};
    const char *(*parse)(const char *, uint64_t *) = tenancy_parse_count;
    struct tenancy_number number = {0};

    if (resource.kind == TENANCY_GRES && !name_gres(reader, &node->place, &resource))
        return false;
    if (resource.kind == TENANCY_MEMORY_MIB)
        parse = tenancy_parse_mib;
    /* `gpus: 16G` is a slip, though Slurm would count it. */
    if (resource.gres && strcmp(resource.gres, "gpu") != 0)
        parse = tenancy_parse_gres_count;
    if (!read_quantity(reader, node, parse, &number))
        return false;
    if (parse == tenancy_parse_count && number.value > INT32_MAX &&
        number.value != TENANCY_UNLIMITED)
        return tenancy_fault(reader, &node->place, "%s: '%s' is too large",
                             tenancy_say_text(reader->key).text, tenancy_say_text(node->text).text);
    EACH (amount, amounts)
        if (tenancy_resource_equal(&amount->resource, &resource))
            return tenancy_fault(reader, &node->place,
                                 "duplicate resource '%s'; line %" PRIu32
                                 " gives it by another name",
                                 reader->key, amount->place.line);
    amounts->items[amounts->count++] =
        (struct tenancy_amount){resource, number.value, number.place};
    return true;
}

/* A type's position is the kind of its resource. */
const struct tenancy_type amount_types[] = {
    [TENANCY_CPUS] = {TENANCY_SCALAR, .read = read_amount},
    [TENANCY_MEMORY_MIB] = {TENANCY_SCALAR, .read = read_amount},
    [TENANCY_NODES] = {TENANCY_SCALAR, .read = read_amount},
    [TENANCY_GRES] = {TENANCY_SCALAR, .read = read_amount},
    [TENANCY_RUNNING_JOBS] = {TENANCY_SCALAR, .read = read_amount},
    [TENANCY_QUEUED_JOBS] = {TENANCY_SCALAR, .read = read_amount},
    [TENANCY_MEMBERS] = {TENANCY_SCALAR, .read = read_amount},
};

static TENANCY_READS(read_amounts)
{
    return reserve_amounts(reader, node, field) && tenancy_read_keys(reader, node, type, field);
}

/* clang-format off */
#define JOB_COUNT_KEYS \
    {"running_jobs", &amount_types[TENANCY_RUNNING_JOBS], WHOLE_STRUCT, "Jobs that run."}, \
    {"queued_jobs", &amount_types[TENANCY_QUEUED_JOBS], WHOLE_STRUCT, "Jobs that wait or run."}
/* clang-format on */

static const struct tenancy_key per_job_keys[] = {RESOURCE_KEYS(WHOLE_STRUCT), {0}};
static const struct tenancy_key per_user_keys[] = {
    RESOURCE_KEYS(WHOLE_STRUCT), JOB_COUNT_KEYS, {0}};
static const struct tenancy_key quota_keys[] = {
    RESOURCE_KEYS(WHOLE_STRUCT),
    JOB_COUNT_KEYS,
    {"members", &amount_types[TENANCY_MEMBERS], WHOLE_STRUCT, "Members."},
    {0},
};

const struct tenancy_type per_job_type = {TENANCY_RECORD, .read = read_amounts,
                                          .keys = per_job_keys};
const struct tenancy_type per_user_type = {TENANCY_RECORD, .read = read_amounts,
                                           .keys = per_user_keys};
const struct tenancy_type quota_type = {TENANCY_RECORD, .read = read_amounts, .keys = quota_keys,
                                        .name = "quota"};
