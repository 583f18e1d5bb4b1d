#include "model/fields.h"

#include "base/quantity.h"

#include <strings.h>

enum {
    MOST_PRIORITY = 9,
    MOST_COUNT = UINT16_MAX - 2, /* Slurm has 16 bits for some */
};

#define ROW(id, key, kind, get, offset, ...) {key, kind, offset},
const struct field all_fields[] = {JOB_FIELDS(ROW, ROW, ROW)};

enum field_id field_of_key(const char *key)
{
    for (enum field_id id = 0; id < JOB_FIELD_COUNT; id++) {
        const char *name = all_fields[id].name;
        if (strncmp(key, name, strlen(name) + !field_takes_argument(&all_fields[id])) == 0)
            return id;
    }
    return JOB_FIELD_COUNT;
}

const char *field_parse(const struct field *field, const char *text, uint64_t *number)
{
    bool flag = false;
    const char *complaint = NULL;

    switch (field->kind) {
    case FIELD_FLAG:
        complaint = tenancy_parse_flag(text, &flag);
        *number = flag;
        return complaint;
    case FIELD_MINUTES:
        return tenancy_parse_minutes(text, number);
    case FIELD_MIB:
        return tenancy_parse_mib(strcasecmp(text, "all") == 0 ? "unlimited" : text, number);
    default:
        return (field == &all_fields[JOB_GRES] ? tenancy_parse_gres_count
                                               : tenancy_parse_count)(text, number);
    }
}

const char *field_parse_setting(const struct field *field, const char *text, uint64_t *number)
{
    enum field_id id = (enum field_id)(field - all_fields);
    const char *complaint = field_parse(field, text, number);

    if (complaint || field->kind == FIELD_FLAG)
        return complaint;
    if (id == JOB_PRIORITY && (*number == 0 || *number > MOST_PRIORITY))
        return "is not from 1 to 9";
    if (field->kind == FIELD_COUNT && *number > MOST_COUNT)
        return "is too large";
    if (*number == 0 && id != JOB_GPUS && id != JOB_GPUS_PER_NODE)
        return "is too small; write unset to clear the field";
    return NULL;
}

uint64_t field_reach(enum field_id id)
{
    const uint64_t sizes = FIELD_BIT(JOB_MEMORY_PER_GPU + 1) - FIELD_BIT(JOB_NODES);

    if (id == JOB_ACCOUNT)
        return FIELD_BIT(id) | FIELD_BIT(JOB_TENANT) | FIELD_BIT(JOB_ROLE) |
               FIELD_BIT(JOB_DEFAULT_QOS);
    if (id == JOB_RESERVATION || id == JOB_PARTITION)
        return FIELD_BIT(id) | FIELD_BIT(JOB_PARTITION) | FIELD_BIT(JOB_DEFAULT_QOS);
    if (id == JOB_CONSTRAINT)
        return FIELD_BIT(id) | FIELD_BIT(JOB_TYPED_CONSTRAINT);
    if (id == JOB_KIND)
        return FIELD_BIT(id) | FIELD_BIT(JOB_REQUEUE);
    if (id == JOB_LICENSES)
        return FIELD_BIT(id) | FIELD_BIT(JOB_LICENSE);
    return FIELD_BIT(id) & sizes ? sizes | FIELD_BIT(JOB_LICENSE) : FIELD_BIT(id);
}
