/* A job that was submitted before a guarantee was given, moved or taken away. */
#include "sync/steward/steward.h"

#include "admit/admit.h"
#include "books/events.h"
#include "client/actions.h"
#include "client/settings.h"
#include "model/licenses.h"
#include "sync/nodes/queue.h"
#include "util/tres.h"

/* Slurm's list of jobs does not tell all that a job asked for, so only what is certain counts. */
static bool licenses_differ(const struct steward *steward, const struct job_record *job,
                            const char *wanted)
{
    const struct tenancy_lending *lending = steward->policy->lending;
    const char *list = job->licenses;

    for (struct tenancy_license one; tenancy_license_take(&list, &one);)
        if (one.of_share && !tenancy_license_count(wanted, one.name))
            return true;
    EACH_OF (guaranteed, lending ? lending->resources : NULL, lending->resource_count) {
        struct span name = span_of(guaranteed->license);
        uint64_t asked = tres_amount(job->tres, tenancy_say_tres(&guaranteed->resource).text);
        if (tenancy_license_count(job->licenses, name) <
            amount_min(tenancy_license_count(wanted, name), amount_max(asked, 1)))
            return true;
    }
    return false;
}

static bool is_outdated(struct steward *steward, struct queue *queue, const struct job_record *job)
{
    struct tenancy_request request;
    struct tenancy_verdict verdict;

    if (!queue_request(queue, job, &request))
        return false;
    request.reservation = job->reservation;
    request.requeue = job->requeues ? TENANCY_YES : TENANCY_NO;
    request.borrow = job->borrows ? "yes" : job->share ? "no" : NULL;
    tenancy_verdict_init(&verdict, false);
    tenancy_reroute(steward->policy, steward->facts, &request, &verdict);
    bool is = verdict.admitted && verdict.route.partitions &&
              (!same_text(sorted_list(verdict.route.partitions), sorted_list(job->routed)) ||
               licenses_differ(steward, job, verdict.route.licenses));
    tenancy_verdict_clear(&verdict);
    return is;
}

/* The plugin, which has the job's whole record, routes one that is moved to where it is. */
void renew_routes(struct steward *steward)
{
    struct queue queue = {steward->policy, steward->facts, .users.policy = steward->policy};
    json_t *moved = NEW_ARRAY;

    EACH (job, &steward->jobs) {
        if (job->phase != JOB_WAITS || !is_outdated(steward, &queue, job) ||
            !steward_did(steward, job, job_set_partition(job, job->partition)))
            continue;
        append(moved, json_integer(job->id));
    }
    if (json_array_size(moved))
        event_show(steward->changes,
                   event_new("job.share", (struct event_subject){.cluster = site_conf.cluster},
                             render_text(say_jobs("renew the share of the waiting jobs ", moved)),
                             pack("{sO}", "jobs", moved)),
                   "done");
}
