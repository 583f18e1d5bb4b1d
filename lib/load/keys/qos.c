/* The `qos`: what holds for jobs under each of Slurm's QOS. */
#include "load/keys/resources.h"

#include <inttypes.h>

struct qos_read {
    struct limits_read limits;
    bool outside_quota;
};

#define QOS(field) FIELD(struct qos_read, field)

static const struct tenancy_key qos_keys[] = {
    {"max_time", &time_type, QOS(limits.of[LIMIT_MAX_TIME]),
     "The longest time limit, in place of the member's, the role's and the tenant's."},
    {"per_job", &per_job_type, QOS(limits.of[LIMIT_PER_JOB]),
     "The most that one job may hold, likewise."},
    {"outside_quota", &tenancy_flag_type, QOS(outside_quota),
     "Its jobs may pass the quotas and budgets that its settings in Slurm loosen."},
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

        *qos = (struct tenancy_qos){.place = pair->key.place};
        qos->name = tenancy_expect_name(reader, &pair->key, TENANCY_QOS_NAME, "QOS");
        reader->key = pair->key.text;
        struct qos_read read = {0};
        good &= tenancy_read(reader, &pair->value, type->item, &read) &&
                keep_limits(reader, &pair->value, &read.limits, &qos->limits);
        qos->outside_quota = read.outside_quota;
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
