#include "sync/steward/steward.h"

#include "client/actions.h"
#include "client/settings.h"
#include "model/licenses.h"

static bool is_outside_quota(const struct tenancy_policy *policy, const struct job_record *job)
{
    const struct tenancy_qos *qos =
        job->qos ? tenancy_map_find(&policy->qos_by_name, job->qos) : NULL;

    return qos && qos->outside_quota;
}

static const char *wanted_by(struct steward *steward, const struct records *applied,
                             const struct job_record *job, const struct tenancy_tenant *tenant,
                             const struct tenancy_user *user)
{
    struct tenancy_layers layers =
        layers_of(steward->policy, tenant, tenancy_member_find(steward->policy, tenant, user));
    const char *wanted = NULL;

    EACH_AMOUNT (limit, &layers, LIMIT_PER_USER) {
        struct tenancy_words name =
            tenancy_user_license(site_conf.cluster, tenant, user->name, &limit->resource);
        struct record record =
            record_find(applied, association_key(LICENSE_CLUSTER, name.text, NULL, NULL));
        uint64_t count = job_holds(job, &limit->resource);

        if (job->phase == JOB_WAITS)
            count = amount_max(count, tenancy_license_count(job->licenses, span_of(name.text)));
        count =
            amount_min(count, strtoull(text_or_empty(record.settings, SETTING_COUNT), NULL, 10));
        if (count)
            wanted = joined(wanted, ",", textf("%s:%" PRIu64, name.text, count));
    }
    return wanted;
}

static void renew(struct steward *steward, const struct records *applied,
                  const struct job_record *job)
{
    const struct tenancy_account *account = account_named(steward->policy, job->account);
    const char *carried = tenancy_licenses_sift(scratch, job->licenses, TENANCY_OF_USER);
    const char *others =
        tenancy_licenses_sift(scratch, job->licenses, TENANCY_OF_SITE | TENANCY_OF_SHARE);
    const char *wanted = NULL;

    if (account && account->tenant->project_count && !is_outside_quota(steward->policy, job)) {
        const struct known_user *known = user_of_job(&steward->users, job);
        if (!known->found)
            return;
        wanted = wanted_by(steward, applied, job, account->tenant, &known->user);
    }
    if (!same_text(sorted_list(carried), sorted_list(wanted)))
        steward_did(steward, job,
                    job_set_licenses(job, text_or(list_join(scratch, others, wanted), "")));
}

void renew_licenses(struct steward *steward, const struct records *applied)
{
    EACH (job, &steward->jobs)
        if (job->phase == JOB_WAITS || job->phase == JOB_RUNS)
            renew(steward, applied, job);
}
