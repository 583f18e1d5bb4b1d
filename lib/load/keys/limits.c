/* A `limits` block. */
#include "load/keys/resources.h"

static TENANCY_READS(read_time)
{
    struct tenancy_number *time = field;

    (void)type;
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

    (void)type;
    if (spec)
        *(const char **)field = spec->name;
    else if (name)
        tenancy_fault_unknown(reader, &node->place, "spec", name, policy->specs, policy->spec_count,
                              sizeof(*policy->specs));
    return spec != NULL;
}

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

#define LIMIT(field) FIELD(struct tenancy_limits, field)

static const struct tenancy_key limit_keys[] = {
    {"per_job", &per_job_type, LIMIT(per_job), "The most that one job may hold."},
    {"per_user", &per_user_type, LIMIT(per_user),
     "The most that one user may hold at a time, in each of the tenant's accounts."},
    {"max_time", &time_type, LIMIT(max_minutes), "The longest time limit, such as 12h or 2d."},
    {"default_time", &time_type, LIMIT(default_minutes),
     "The time limit of a job that gives none."},
    {"max_priority", &priority_type, LIMIT(max_priority), "The highest --tenant-priority, 1 to 9."},
    {"default_priority", &priority_type, LIMIT(default_priority),
     "The priority of a job that gives none."},
    {"kinds", &kinds_type, LIMIT(kinds), "The kinds of job that are allowed."},
    {"qos", &tenancy_account_names_type, LIMIT(qos), "The QOS that jobs may use."},
    {"specs", &spec_names_type, LIMIT(specs), "The specs that jobs may use."},
    {"require_spec", &tenancy_switch_type, LIMIT(require_spec), "Every job must name a spec."},
    {"recycle", &recycle_type, LIMIT(recycle),
     "Any one entry ends a running job, once all its conditions hold."},
    {"recycle_notice", &recycle_notice_type, LIMIT(recycle_notice_seconds),
     "How long before that its user is told."},
    {0},
};

static bool exceeds(const struct tenancy_number *usual, const struct tenancy_number *most)
{
    return usual->place.line && most->place.line && most->value && usual->value > most->value;
}

static TENANCY_READS(read_limits)
{
    const struct tenancy_limits *limits = field;
    bool good = tenancy_read_keys(reader, node, type, field);

    if (exceeds(&limits->default_minutes, &limits->max_minutes))
        tenancy_notes_warn(reader->notes, &limits->default_minutes.place,
                           "default_time is over the max_time beside it");
    if (exceeds(&limits->default_priority, &limits->max_priority))
        tenancy_notes_warn(reader->notes, &limits->default_priority.place,
                           "default_priority is over the max_priority beside it");
    return good;
}

const struct tenancy_type limits_type = {TENANCY_RECORD, .read = read_limits, .keys = limit_keys,
                                         .name = "limits"};
