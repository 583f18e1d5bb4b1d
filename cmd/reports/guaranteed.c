/* Guarantees as reports show them, and why a job waits that has a share. */
#include "reports/report.h"

#include "meter/category.h"
#include "model/licenses.h"

const struct shares *report_shares(struct report *report, const job_list *jobs)
{
    if (report->shares_tried || !tenancy_lending_on(report->policy, report->cluster))
        return report->shares;
    report->shares_tried = true;
    const struct tenancy_facts *facts = facts_shared(report_asking(report, report->cluster));
    if (!facts)
        add_note("how the guarantees are used is not known: %s", failure());
    else if ((report->shares = shares_sum(report->policy, facts, jobs)))
        shares_note_shortfall(report->shares, report_asking(report, report->cluster));
    return report->shares;
}

/* {NODE: the GPUs of jobs that cannot be preempted}. Slurm's list has only a job's total. */
static json_t *count_kept(const struct waiting *waiting, const char *tres)
{
    json_t *kept = NEW_OBJECT;

    EACH (job, &waiting->jobs) {
        uint64_t gpus = job->phase == JOB_RUNS && !job->borrows ? tres_amount(job->tres, tres) : 0;
        host_list hosts = hosts_in(gpus ? job->nodes : NULL);
        EACH (host, &hosts)
            count_up(kept, *host, (json_int_t)amount_boxes(gpus, hosts.count));
    }
    return kept;
}

static const char *if_scattered(struct waiting *waiting, const struct shares *shares,
                                const struct job_record *job)
{
    const struct tenancy_facts *facts = shares->facts;
    uint64_t gpus = tres_amount(job->tres, "gres/gpu"), nodes = amount_or(job->min_nodes, 1);
    uint64_t each = amount_boxes(gpus, nodes), enough = 0, most = 0;

    if (each < 2 || (job->max_nodes != nodes && !job->gres[TENANCY_PER_NODE]))
        return NULL;
    if (!waiting->kept)
        waiting->kept = count_kept(waiting, "gres/gpu");
    for (size_t i = 0; i < facts->node_count; i++) {
        const struct tenancy_node *node = &facts->nodes[i];
        uint64_t all = facts->pool.has[i] ? shape_gres(node->shape, "gpu", NULL) : 0;
        uint64_t open = all - amount_min(all, (uint64_t)number_at(waiting->kept, node->name));
        enough += open >= each;
        most = amount_max(most, open < each ? open : 0);
    }
    return enough >= nodes
               ? NULL
               : textf("it is within its share, but the GPUs that are free or borrowed lie "
                       "scattered: it needs %" PRIu64 " on %s, and %s at most %" PRIu64,
                       each, nodes == 1 ? "one node" : textf("each of %" PRIu64 " nodes", nodes),
                       enough ? "the other nodes have" : "each node has", most);
}

const char *waiting_for_share(struct waiting *waiting, const struct job_record *job,
                              const char *reason)
{
    const struct shares *shares =
        (job->share || job->borrows) && same_text(job->cluster, waiting->report->cluster)
            ? report_shares(waiting->report, &waiting->jobs)
            : NULL;

    if (!shares)
        return NULL;
    if (same_text(reason, "BeginTime") && job->borrows && job->restarts)
        return "it was requeued, as a job that borrows is when a guaranteed one needs its place, "
               "and may start again two minutes after that";
    if (!starts_with(reason, "QOSGrpLicense") &&
        !list_has("None,Resources,Priority,PartitionDown,ReqNodeNotAvail", span_of(reason)))
        return NULL;

    const struct tenancy_tenant *holder = share_holder_of(shares, job);
    size_t index = share_lacks(shares, job);
    if (index == shares->lending->resource_count)
        return job->share ? if_scattered(waiting, shares, job)
                          : "it runs only on what it borrows, and too little is idle";
    const struct share_use *use = &share_of(shares, holder)[index];
    return textf(
        "%s has %s with %" PRIu64 " in use, so there is no room for this job's %" PRIu64 "%s",
        tenancy_say_share(holder).text,
        tenancy_say_amount(&shares->lending->resources[index].resource, use->guaranteed).text,
        use->used, share_need(shares, job, index),
        job->borrows ? ", and too little is idle to borrow" : ", and it does not borrow");
}

json_t *report_share_rows(struct report *report, const job_list *jobs)
{
    const struct shares *shares = passes(query_text(report->query, "cluster"), report->cluster)
                                      ? report_shares(report, jobs)
                                      : NULL;
    json_t *rows = json_array();

    if (!shares)
        return rows;
    EACH_TENANT (tenant, report->policy)
        if (tenant->guarantee && query_sight(report->query, tenant) != SEES_NOTHING)
            share_describe(rows, shares, tenant);
    share_describe(rows, shares, NULL);
    return rows;
}
