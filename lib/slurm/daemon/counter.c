#include "slurm/daemon/daemon.h"

#include "slurm/daemon/assoc_mgr.h"
#include "slurm/exported.h"
#include "slurm/qos.h"

#include <math.h>
#include <string.h>

enum {
    BILLING = 4, /* its place among the TRES of every Slurm */
};

struct counter counter_start(const char *account, uint64_t minutes, time_t when)
{
    return (struct counter){account, minutes, when - (time_t)slurm_conf.priority_calc_period, 0};
}

/* Slurm adds new use in the step in which it decays the old, so decay may not show as a fall. */
static void take_note(struct counter *counter, uint64_t minutes)
{
    time_t now = time(NULL);
    double half_life = slurm_conf.priority_decay_hl;

    if (minutes == counter->last)
        return;
    double share = half_life > 0 && now > counter->since
                       ? M_LN2 * (double)(now - counter->since) / half_life
                       : 0;
    double decayed = (double)counter->last * (share < 1 ? share : 1);
    double seen = (double)counter->last - (double)minutes;
    counter->fallen += seen > decayed ? seen : decayed;
    counter->last = minutes;
    counter->since = now;
}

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
        uint64_t stored = tenancy_billing_limit(found->grp_tres_mins);

        take_note(counter, (uint64_t)(found->usage->usage_tres_raw[BILLING] / 60));
        uint64_t limit = counter->fallen < (double)stored ? stored - (uint64_t)counter->fallen : 0;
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
