#include "slurm/daemon/daemon.h"

#include "slurm/daemon/assoc_mgr.h"
#include "slurm/exported.h"
#include "slurm/qos.h"

#include <math.h>
#include <string.h>

struct counter counter_start(const struct tenancy_counter *found, time_t when)
{
    return (struct counter){found, found->minutes, when - (time_t)slurm_conf.priority_calc_period,
                            0};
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
    const struct tenancy_counter *of = counter->of;
    struct locks locks = {.assoc = lock, .tres = READ_LOCK};
    slurmdb_assoc_rec_t wanted = {.id = of->association,
                                  .uid = NO_VAL,
                                  .acct = (char *)of->account,
                                  .cluster = (char *)cluster};
    slurmdb_assoc_rec_t *found = NULL;
    uint32_t at = 0;
    bool right = true;

    assoc_mgr_lock(&locks);
    while (at < g_tres_count &&
           strcmp(assoc_mgr_tres_name_array[at], tenancy_units[of->unit].tres) != 0)
        at++;
    if (at < g_tres_count)
        assoc_mgr_fill_in_assoc(acct_db_conn, &wanted, 0, &found, true);
    if (found && !found->user == !of->association && found->grp_tres_mins_ctld && found->usage &&
        found->usage->usage_tres_raw && found->usage->tres_cnt > at) {
        uint64_t stored = tenancy_tres_limit(found->grp_tres_mins, assoc_mgr_tres_array[at]->id);

        take_note(counter, (uint64_t)(found->usage->usage_tres_raw[at] / 60));
        uint64_t limit = counter->fallen < (double)stored ? stored - (uint64_t)counter->fallen : 0;
        right = stored == TENANCY_UNLIMITED || found->grp_tres_mins_ctld[at] == limit;
        if (!right && lock == WRITE_LOCK)
            found->grp_tres_mins_ctld[at] = limit;
    }
    assoc_mgr_unlock(&locks);
    return right;
}

void counter_follow(struct counter *counter, const char *cluster)
{
    if (!look(counter, cluster, READ_LOCK))
        look(counter, cluster, WRITE_LOCK);
}
