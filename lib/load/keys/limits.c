/* A `limits` block. */
#include "load/keys/resources.h"

#include "model/resources.h"

static TENANCY_READS(read_time)
{
    struct tenancy_number *time = field;

    if (!tenancy_read(reader, node, &tenancy_minutes_type, time))
        return false;
    /* To sbatch, 0 is no limit at all. */
    if (time->value == 0)
        return tenancy_fault(reader, &node->place, "%s cannot be 0; for no limit write unlimited",
                             reader->key);
    return true;
}

static TENANCY_READS(read_kinds)
{
    const struct tenancy_yaml *items = NULL;
    size_t count = tenancy_expect_list(reader, node, &items);
    struct tenancy_number *kinds = field;
    bool good = true;

    *kinds = (struct tenancy_number){.place = node->place};
    for (size_t i = 0; i < count; i++) {
        int choice = 0;
        good &= tenancy_read(reader, &items[i], type->item, &choice);
        kinds->value |= choice ? TENANCY_INTERACTIVE : TENANCY_BATCH;
    }
    return good;
}

static TENANCY_READS(read_spec_name)
{
    const struct tenancy_policy *policy = reader->policy;
    const char *name = tenancy_expect_text(reader, node);
    const struct tenancy_spec *spec = name ? tenancy_map_find(&policy->specs_by_name, name) : NULL;

    if (spec)
        *(const char **)field = spec->name;
    else if (name)
        tenancy_fault_unknown(reader, &node->place, "spec", name, policy->specs, policy->spec_count,
                              sizeof(*policy->specs));
    return spec != NULL;
}

static TENANCY_READS(read_one_qos)
{
    return tenancy_expect_text(reader, node) &&
           tenancy_read(reader, node, &tenancy_account_names_type, field);
}

static const struct tenancy_type one_qos_type = {TENANCY_SCALAR, .read = read_one_qos};
static const char *const kind_names[] = {"batch", "interactive", NULL};
static const struct tenancy_type kind_type = {TENANCY_SCALAR, .read = tenancy_read_choice,
                                              .choices = kind_names};
const struct tenancy_type kinds_type = {TENANCY_LIST, .read = read_kinds, .item = &kind_type};
const struct tenancy_type time_type = {TENANCY_SCALAR, .read = read_time};
static const struct tenancy_type priority_type = {TENANCY_SCALAR, .read = tenancy_read_bounded,
                                                  .least = 1, .most = 9};
static const struct tenancy_type spec_name_type = {TENANCY_SCALAR, .read = read_spec_name};
static const struct tenancy_type spec_names_type = {TENANCY_LIST, .read = tenancy_read_strings,
                                                    .item = &spec_name_type};

#define TYPE_OF_FORM_JOB_AMOUNTS per_job_type
#define TYPE_OF_FORM_USER_AMOUNTS per_user_type
#define TYPE_OF_FORM_MINUTES time_type
#define TYPE_OF_FORM_SECONDS recycle_notice_type
#define TYPE_OF_FORM_PRIORITY priority_type
#define TYPE_OF_FORM_SWITCH tenancy_switch_type
#define TYPE_OF_FORM_CHOICE tenancy_switch_type
#define TYPE_OF_FORM_KINDS kinds_type
#define TYPE_OF_FORM_QOS tenancy_account_names_type
#define TYPE_OF_FORM_ONE_QOS one_qos_type
#define TYPE_OF_FORM_SPECS spec_names_type
#define TYPE_OF_FORM_RECYCLING recycle_type

#define KEY(id, key, form, judged, title, description)                                             \
    {key, &TYPE_OF_##form, FIELD(struct limits_read, of[LIMIT_##id]), description},
static const struct tenancy_key limit_keys[] = {LIMIT_KEYS(KEY){0}};

bool keep_limits(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                 const struct limits_read *read, struct tenancy_limits *limits)
{
    for (size_t i = 0; node->kind == TENANCY_YAML_MAP && i < node->count; i++) {
        enum tenancy_limit id = tenancy_limit_named(node->pairs[i].key.text);
        struct tenancy_setting *kept =
            id < TENANCY_LIMITS ? tenancy_arena_alloc(reader->arena, 1, sizeof(*kept)) : NULL;
        if (!kept)
            continue;
        *kept = read->of[id];
        kept->id = id;
        kept->next = limits->first;
        limits->first = kept;
    }
    return !reader->arena->failed;
}

static void warn_if_over(struct tenancy_reader *reader, const struct limits_read *read,
                         enum tenancy_limit preset, enum tenancy_limit cap)
{
    const struct tenancy_number *usual = &read->of[preset].number, *most = &read->of[cap].number;

    if (usual->place.line && most->place.line && most->value && usual->value > most->value)
        tenancy_notes_warn(reader->notes, &usual->place, "%s is over the %s beside it",
                           tenancy_limit_keys[preset].name, tenancy_limit_keys[cap].name);
}

static TENANCY_READS(read_limits)
{
    struct limits_read read = {0};
    bool good = tenancy_read_keys(reader, node, type, &read);

    warn_if_over(reader, &read, LIMIT_DEFAULT_TIME, LIMIT_MAX_TIME);
    warn_if_over(reader, &read, LIMIT_DEFAULT_PRIORITY, LIMIT_MAX_PRIORITY);
    const struct tenancy_names *usual = &read.of[LIMIT_DEFAULT_QOS].names,
                               *open = &read.of[LIMIT_QOS].names;
    if (usual->count && open->place.line && !tenancy_names_have(open, *usual->items))
        tenancy_notes_warn(reader->notes, &usual->place,
                           "default_qos is not among the qos beside it");
    return keep_limits(reader, node, &read, field) && good;
}

const struct tenancy_type limits_type = {TENANCY_RECORD, .read = read_limits, .keys = limit_keys,
                                         .name = "limits"};
