#include "slurm/counter.h"

#include "slurm/assoc_mgr.h"
#include "slurm/qos.h"

#include <string.h>

enum {
    BILLING = 4, /* its place among the TRES of every Slurm */
};

/* Returns whether the limit in force is right. Only with WRITE_LOCK is it put right. */
static bool look(struct counter *counter, const char *cluster, int lock)
{
    struct locks locks = {.assoc = lock, .tres = READ_LOCK};
    slurmdb_assoc_rec_t wanted = {
        .uid = NO_VAL, .acct = (char *)counter->account, .cluster = (char *)cluster};
    slurmdb_assoc_rec_t *found = NULL;
    bool right = true;

    assoc_mgr_lock(&locks);
    if (g_tres_count > BILLING && strcmp(assoc_mgr_tres_name_array[BILLING], "billing") == 0)
        assoc_mgr_fill_in_assoc(acct_db_conn, &wanted, 0, &found, true);
    if (found && !found->user && found->grp_tres_mins_ctld && found->usage &&
        found->usage->usage_tres_raw && found->usage->tres_cnt > BILLING) {
        uint64_t now = (uint64_t)(found->usage->usage_tres_raw[BILLING] / 60);
        uint64_t stored = tenancy_billing_limit(found->grp_tres_mins);

        counter->fallen =
            amount_plus(counter->fallen, counter->last - amount_min(counter->last, now));
        counter->last = now;
        uint64_t limit = stored - amount_min(stored, counter->fallen);
        right = stored == TENANCY_UNLIMITED || found->grp_tres_mins_ctld[BILLING] == limit;
        if (!right && lock == WRITE_LOCK)
            found->grp_tres_mins_ctld[BILLING] = limit;
    }
    assoc_mgr_unlock(&locks);
    return right;
}

void counter_follow(struct counter *counter, const char *cluster)
{
    if (!look(counter, cluster, READ_LOCK))
        look(counter, cluster, WRITE_LOCK);
}
