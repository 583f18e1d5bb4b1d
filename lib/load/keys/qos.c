/* The `qos`: each of the policy's QOS, and what holds for jobs under it. */
#include "load/keys/resources.h"

#include <inttypes.h>

struct qos_read {
    struct limits_read limits;
    struct tenancy_qos qos;
};

static TENANCY_READS(read_priority)
{
    return read_slurm_setting(reader, node, "Priority", AS_NUMBER_OR_ZERO, field);
}

static TENANCY_READS(read_usage_factor)
{
    return read_slurm_setting(reader, node, "UsageFactor", AS_FACTOR_OR_ONE, field);
}

static const struct tenancy_type priority_type = {TENANCY_SCALAR, .read = read_priority};
static const struct tenancy_type usage_factor_type = {TENANCY_SCALAR, .read = read_usage_factor};

#define QOS(field) FIELD(struct qos_read, field)

static const struct tenancy_key qos_keys[] = {
    {"max_time", &time_type, QOS(limits.of[LIMIT_MAX_TIME]),
     "The longest time limit, in place of the member's, the role's and the tenant's."},
    {"per_job", &per_job_type, QOS(limits.of[LIMIT_PER_JOB]),
     "The most that one job may hold, likewise."},
    {"per_user", &per_user_type, QOS(qos.per_user),
     "The most that one user may hold under it at a time, in all accounts."},
    {"priority", &priority_type, QOS(qos.slurm),
     "Its priority, which counts by PriorityWeightQOS."},
    {"usage_factor", &usage_factor_type, QOS(qos.slurm),
     "What its jobs' use is multiplied by in fair share; 1 if left out."},
    {"preemptible", &tenancy_flag_type, QOS(qos.preemptible), "Its jobs give way to others."},
    {"preempts", &tenancy_account_names_type, QOS(qos.preempts),
     "The QOS whose jobs give way to its own; the preemptible ones if left out."},
    {"outside_quota", &tenancy_flag_type, QOS(qos.outside_quota),
     "Its jobs may pass quotas and per_user limits."},
    {"slurm", &qos_settings_type, QOS(qos.slurm), "Further settings, by sacctmgr's names."},
    {0},
};

static TENANCY_READS(read_all)
{
    struct tenancy_policy *policy = field;
    size_t count = tenancy_expect_map(reader, node);
    bool good = true;

    policy->qos = tenancy_arena_alloc(reader->arena, count, sizeof(*policy->qos));
    for (size_t i = 0; policy->qos && i < count; i++) {
        const struct tenancy_yaml_pair *pair = &node->pairs[i];
        struct tenancy_qos *qos = &policy->qos[policy->qos_count];
        struct qos_read read = {.qos.place = pair->key.place};

        read.qos.name = tenancy_expect_name(reader, &pair->key, TENANCY_QOS_NAME, "QOS");
        reader->key = pair->key.text;
        good &= tenancy_read(reader, &pair->value, type->item, &read) &&
                keep_limits(reader, &pair->value, &read.limits, &read.qos.limits);
        *qos = read.qos;
        const struct tenancy_qos *first =
            tenancy_map_claim(&policy->qos_by_name, reader->arena, qos->name, qos);
        if (first)
            tenancy_fault(reader, &qos->place,
                          "QOS '%s' is given twice, as Slurm ignores case; first at %s:%" PRIu32,
                          qos->name, first->place.file, first->place.line);
        else if (qos->name)
            policy->qos_count++;
    }
    return good && policy->qos_count == count;
}

static const struct tenancy_type entry_type = {TENANCY_RECORD, .keys = qos_keys};
const struct tenancy_type qos_type = {TENANCY_TABLE, .read = read_all, .item = &entry_type};
