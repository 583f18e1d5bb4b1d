#include "sync/steward/steward.h"

#include "client/actions.h"
#include "policy/balances.h"

bool steward_did(struct steward *steward, const struct job_record *job, bool done)
{
    if (!done)
        steward->trouble = textf("job %s: %s", job->label, failure());
    return done;
}

/* Our partitions open and close with the site's. Nobody begins to borrow while a quota is being
 * reclaimed, or small jobs would fill it as fast as it is emptied. */
static bool follow_partitions(bool is_reclaiming)
{
    struct tenancy_map by_name = {0};
    partition_list partitions;

    if (!partitions_read((struct asking){0}, &partitions))
        return false;
    EACH (partition, &partitions)
        map_set(&by_name, partition->name, partition);
    EACH (ours, &partitions) {
        const char *share = ours->is_ours ? strrchr(ours->name, '@') : NULL;
        const struct partition_record *own =
            share ? tenancy_map_find(&by_name, textf("%.*s", (int)(share - ours->name), ours->name))
                  : NULL;
        if (!own)
            continue;
        bool starts = own->starts_jobs && !(is_reclaiming && same_text(share + 1, TENANCY_BORROW));
        if ((ours->takes_jobs != own->takes_jobs || ours->starts_jobs != starts) &&
            !partition_open(ours->name, own->takes_jobs, starts))
            return fail("partition %s: %s", ours->name, failure());
    }
    return true;
}

static bool begin(struct steward *steward, const struct tenancy_policy *policy, json_t *changes,
                  int max_age)
{
    *steward = (struct steward){policy, facts_shared((struct asking){.max_age = max_age}),
                                .users.policy = policy, .changes = changes};
    return steward->facts && jobs_read((struct asking){0}, JOBS_PLAIN, &steward->jobs);
}

static bool finish(struct steward *steward)
{
    struct shares *shares = shares_sum(steward->policy, steward->facts, &steward->jobs);

    if (shares)
        reclaim_quotas(steward, shares);
    bool is_reclaiming = false;
    EACH (job, &steward->jobs)
        is_reclaiming |= is_reclaimed(job);
    bool good = !steward->facts->share_partitions.count || follow_partitions(is_reclaiming);
    victims_follow(steward);
    return good && (!steward->trouble || fail("%s", steward->trouble));
}

bool steward_turn(const struct tenancy_policy *policy, json_t *changes)
{
    SCRATCH_SCOPE;
    struct steward steward;

    return begin(&steward, policy, changes, 10) && finish(&steward);
}

/* {"any": true} while jobs may have licences of ours, so that other sites are spared all this. */
static const char memo_name[] = "licensed jobs";

bool steward_round(struct session *session, json_t *changes)
{
    SCRATCH_SCOPE;
    json_auto_t *memo = store_recall(session->store, memo_name);
    struct steward steward;
    bool any = false;

    EACH (record, &session->applied)
        any |= record->kind == FOR_LICENSE ||
               (record->kind == FOR_QOS && tenancy_qos_is_share(session->cluster, record->account));
    if (!memo || !session->policy || (!any && !flag_at(memo, "any")))
        return memo;
    bool is_news = any != flag_at(memo, "any");
    put(memo, "any", json_boolean(any));
    if ((any && is_news && !store_remember(session->store, memo_name, memo)) ||
        !begin(&steward, session->policy, changes, 0))
        return fail("cannot look after guarantees and per_user: %s", failure());
    renew_licenses(&steward, &session->applied);
    if (steward.facts->share_partitions.count) {
        steward.facts->balances = balances_load();
        renew_routes(&steward);
        if (session->tree)
            victims_release(&steward, &session->dbd);
    }
    return finish(&steward) && (any || store_remember(session->store, memo_name, memo));
}
