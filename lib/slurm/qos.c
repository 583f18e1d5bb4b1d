#include "slurm/qos.h"

#include "base/list.h"
#include "base/text.h"

#include <stdlib.h>

/* Ids that are the same in every Slurm. */
enum {
    BILLING = 5,
    FIRST_OF_SITE = 1001,
};

/* Of the first that has one, among those with ids from the one to the other. */
static uint64_t limit_among(const char *list, uint32_t first, uint32_t last)
{
    for (struct span item; list_take(&list, &item);) {
        char *end = NULL;
        unsigned long id = strtoul(item.text, &end, 10);
        /* Slurm writes a cleared limit as -1, signed or not. */
        uint64_t limit = *end == '=' ? strtoull(end + 1, NULL, 10) : NO_VAL64;
        if (id >= first && id <= last && limit < NO_VAL64)
            return limit;
    }
    return TENANCY_UNLIMITED;
}

uint64_t tenancy_tres_limit(const char *list, uint32_t id)
{
    return limit_among(list, id, id);
}

struct tenancy_slurm_qos tenancy_qos_describe(const slurmdb_qos_rec_t *record, const char *name)
{
    const struct {
        bool is_set;
        enum tenancy_qos_setting setting;
    } settings[] = {
        {record->grp_jobs < NO_VAL, TENANCY_QOS_GROUP_JOBS},
        {record->grp_submit_jobs < NO_VAL, TENANCY_QOS_GROUP_SUBMIT_JOBS},
        {record->max_jobs_pu < NO_VAL || record->max_jobs_pa < NO_VAL, TENANCY_QOS_MAX_JOBS},
        {record->max_submit_jobs_pu < NO_VAL || record->max_submit_jobs_pa < NO_VAL,
         TENANCY_QOS_MAX_SUBMIT_JOBS},
        {tenancy_tres_limit(record->grp_tres_mins, BILLING) != TENANCY_UNLIMITED,
         TENANCY_QOS_BILLING_MINUTES},
        {limit_among(record->grp_tres_mins, FIRST_OF_SITE, UINT32_MAX) != TENANCY_UNLIMITED,
         TENANCY_QOS_GRES_MINUTES},
        {(record->flags & QOS_FLAG_DENY_LIMIT) != 0, TENANCY_QOS_DENY},
        {(record->flags & QOS_FLAG_OVER_PART_QOS) != 0, TENANCY_QOS_OVER_PARTITION},
        {(record->flags & QOS_FLAG_USAGE_FACTOR_SAFE) != 0, TENANCY_QOS_USAGE_FACTOR_SAFE},
    };
    struct tenancy_slurm_qos qos = {
        .name = name,
        .limit_factor = record->limit_factor < (double)NO_VAL ? record->limit_factor : 0,
        .usage_factor = record->usage_factor >= 0 && record->usage_factor < (double)NO_VAL
                            ? record->usage_factor
                            : 1,
    };

    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (settings[i].is_set)
            qos.settings |= settings[i].setting;
    return qos;
}

const char *tenancy_qos_group_tres(const slurmdb_qos_rec_t *record, char *const *names,
                                   uint32_t count, struct tenancy_arena *arena)
{
    const char *list = NULL;

    for (uint32_t i = 0; record->grp_tres_ctld && names && i < count; i++)
        if (record->grp_tres_ctld[i] != INFINITE64 && names[i])
            list =
                tenancy_arena_printf(arena, "%s%s%s", list ? list : "", list ? "," : "", names[i]);
    return list;
}
