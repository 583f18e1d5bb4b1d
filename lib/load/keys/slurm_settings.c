/* A key `slurm`: settings of an association or a QOS that the policy has no word of its own for. */
#include "load/keys/sections.h"

#include "base/quantity.h"
#include "base/text.h"
#include "model/slurm_settings.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MILLION = 1000000,
};

static const struct tenancy_type form_types[AS_PREEMPT_MODE + 1];

static bool read_factor(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                        enum tenancy_setting_form form, const char **value)
{
    const char *text = tenancy_expect_text(reader, node);
    char *end = NULL;
    double factor = text ? strtod(text, &end) : 0;

    if (!text)
        return false;
    if (end == text || *end || !(factor >= 0 && factor < MILLION))
        return tenancy_fault(reader, &node->place,
                             "%s: '%s' is not a factor from 0 to a million, such as 0.5",
                             reader->key, tenancy_say_text(text).text);
    /* slurmdbd keeps six decimal places. */
    uint64_t millionths = (uint64_t)(factor * MILLION + 0.5);
    if (form != AS_FACTOR_OR_ONE || millionths != MILLION)
        *value = tenancy_arena_printf(reader->arena, "%g", (double)millionths / MILLION);
    return true;
}

static bool read_flags(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                       enum tenancy_setting_form form, const char **value)
{
    const struct tenancy_yaml *items = NULL;
    size_t count = tenancy_expect_list(reader, node, &items);
    uint32_t bits = 0;

    EACH_OF (item, items, count)
        if ((bits |= tenancy_flags_read(form, tenancy_expect_text(reader, item))) == UINT32_MAX)
            return tenancy_fault(reader, &item->place, "%s takes any of %s, not '%s'", reader->key,
                                 text_or(tenancy_flags_say(form, bits, reader->scratch), ""),
                                 tenancy_say_text(item->text).text);
    *value = tenancy_flags_say(form, bits, reader->arena);
    return true;
}

static bool read_number(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                        enum tenancy_setting_form form, const char **value)
{
    const char *tres = strchr(reader->key, ':');
    struct tenancy_number number = {0};

    if (form == AS_SHARES && node->kind == TENANCY_YAML_TEXT &&
        strcasecmp(node->text, "parent") == 0)
        return (*value = "parent");
    if (!read_quantity(reader, node,
                       form == AS_WALL_MINUTES                            ? tenancy_parse_minutes
                       : form == AS_SECONDS || form == AS_SECONDS_OR_ZERO ? tenancy_parse_seconds
                       : tres && strcasecmp(tres, ":mem") == 0            ? tenancy_parse_mib
                                                               : tenancy_parse_gres_count,
                       &number))
        return false;
    if (number.value == TENANCY_UNLIMITED ||
        (!number.value && (form == AS_NUMBER_OR_ZERO || form == AS_SECONDS_OR_ZERO)))
        return true;
    *value = tenancy_arena_printf(reader->arena, "%" PRIu64, number.value);
    return number.value < (tres ? TENANCY_HUGE : INT32_MAX) ||
           tenancy_fault(reader, &node->place, "%s: '%s' is too large",
                         tenancy_say_text(reader->key).text, tenancy_say_text(node->text).text);
}

bool read_slurm_setting(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                        const char *name, enum tenancy_setting_form form,
                        const struct tenancy_slurm_setting **list)
{
    struct tenancy_slurm_setting *setting = tenancy_arena_alloc(reader->arena, 1, sizeof(*setting));
    char *copy = tenancy_arena_strdup(reader->arena, name);

    if (!setting || !copy)
        return false;
    const char *tres = text_lower(strchr(copy, ':'));
    if (tres && (!tres[1] || tres[strspn(tres, "abcdefghijklmnopqrstuvwxyz0123456789/:._+-@")]))
        return tenancy_fault(reader, &node->place,
                             "'%s' must end in a resource, as in GrpTRES:cpu or GrpTRES:gres/gpu",
                             tenancy_say_text(name).text);
    for (const struct tenancy_slurm_setting *other = *list; other; other = other->next)
        if (strcmp(other->name, copy) == 0)
            return tenancy_fault(reader, &node->place, "%s is given twice", copy);
    *setting = (struct tenancy_slurm_setting){copy, .next = *list};
    *list = setting;
    return (form >= AS_QOS_FLAGS ? read_flags
            : form >= AS_FACTOR  ? read_factor
                                 : read_number)(reader, node, form, &setting->value);
}

/* A type's position is its form. */
static TENANCY_READS(read_setting)
{
    return read_slurm_setting(reader, node, reader->key,
                              (enum tenancy_setting_form)(type - form_types), field);
}

#define SCALAR(form) [form] = {TENANCY_SCALAR, .read = read_setting}
#define LIST(form) [form] = {TENANCY_LIST, .read = read_setting, .item = &tenancy_text_type}
static const struct tenancy_type form_types[] = {
    SCALAR(AS_NUMBER),       SCALAR(AS_NUMBER_OR_ZERO), SCALAR(AS_SHARES),
    SCALAR(AS_WALL_MINUTES), SCALAR(AS_SECONDS),        SCALAR(AS_SECONDS_OR_ZERO),
    SCALAR(AS_TRES),         SCALAR(AS_FACTOR),         SCALAR(AS_FACTOR_OR_ONE),
    LIST(AS_QOS_FLAGS),      LIST(AS_PREEMPT_MODE),
};

static TENANCY_READS(read_all)
{
    return (node->count <= TENANCY_MAX_AMOUNTS ||
            tenancy_fault(reader, &node->place, "more than the limit of %d settings",
                          TENANCY_MAX_AMOUNTS)) &&
           tenancy_read_keys(reader, node, type, field);
}

#define KEY(name, form, member)                                                                    \
    {name, &form_types[form], WHOLE_STRUCT, .is_prefix = (form) == AS_TRES},
static const struct tenancy_key association_keys[] = {ASSOCIATION_SETTINGS(KEY){0}};
static const struct tenancy_key qos_keys[] = {QOS_SETTINGS(KEY){0}};

const struct tenancy_type association_settings_type = {
    TENANCY_RECORD, read_all, .keys = association_keys, .name = "association_settings"};
const struct tenancy_type qos_settings_type = {TENANCY_RECORD, read_all, .keys = qos_keys};
