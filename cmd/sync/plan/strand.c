#include "sync/plan/plan.h"

#include "client/settings.h"
#include "sync/pool/pool.h"
#include "util/tres.h"

json_t *plan_visit_jobs(struct plan *plan, bool (*of_interest)(const struct step *step),
                        void (*visit)(struct step *step, const struct job_record *job))
{
    struct tree *tree = plan->session->tree;
    json_auto_t *clusters = json_object();
    json_t *silent = NEW_OBJECT;

    EACH_STEP (step, plan)
        if (of_interest(step))
            put(clusters, is_cluster(step->cluster) ? step->cluster : plan->session->cluster,
                json_true());
    EACH_PAIR (cluster, mark, clusters) {
        struct tenancy_map by_id = {0};
        job_list jobs = {0};
        /* slurmdbd itself refuses to remove what has jobs on a cluster that is shut down. */
        if ((same_text(cluster, plan->session->cluster) || flag_at(tree->clusters, cluster)) &&
            !jobs_read((struct asking){.cluster = cluster}, JOBS_PLAIN, &jobs)) {
            add_note("cannot list the jobs of cluster %s: %s", cluster, failure());
            put(silent, cluster, json_true());
        }
        EACH_OF (entry, tree->associations, jobs.count ? tree->count : 0)
            if (same_text(entry->cluster, cluster))
                *slot_in(&by_id, textf("%u", entry->id)) = entry;
        EACH (job, &jobs) {
            const char *names = job->phase == JOB_IS_OVER ? NULL : job->qos;
            if (names && job->share && !job->borrows)
                names = joined(names, ",", share_qos(job->share));
            for (struct span name; list_take(&names, &name);) {
                struct step *step = tenancy_map_find(
                    &plan->by_key, association_key(QOS_CLUSTER, span_text(name), NULL, NULL));
                if (step && of_interest(step))
                    visit(step, job);
            }
        }
        EACH (job, &jobs)
            for (const struct association *at =
                     tenancy_map_find(&by_id, textf("%u", job->association));
                 at && job->phase != JOB_IS_OVER; at = at->parent) {
                struct step *step = tenancy_map_find(&plan->by_key, at->key);
                if (step && of_interest(step))
                    visit(step, job);
            }
    }
    return silent;
}

void step_add_job(struct step *step, const struct job_record *job)
{
    if (!step->jobs)
        step->jobs = NEW_ARRAY;
    append(step->jobs, json_integer(job->id));
}

/* How much of what a setting limits the job needs; 0 if the setting is no limit on starting. */
static json_int_t need_of(const struct job_record *job, const char *name)
{
    if (list_has("GrpJobs,MaxJobs,MaxJobsPU,MaxJobsPA", span_of(name)))
        return 1;
    if (same_text(name, "MaxWall"))
        return job ? (json_int_t)amount_or(job->limit_minutes, 0) : 1;
    if (!list_has("GrpTRES,MaxTRES,MaxTRESPU,MaxTRESPA", (struct span){name, strcspn(name, ":")}))
        return 0;
    return job ? (json_int_t)tres_amount(job->tres, setting_tres(name)) : 0;
}

static bool sets_limit(const struct step *step)
{
    EACH_PAIR (name, value, step->set) {
        if (step->action == ACTION_CHANGE && !step->leaving && json_is_string(value) &&
            (need_of(NULL, name) || setting_tres(name)))
            return true;
    }
    return false;
}

static void add_if_over(struct step *step, const struct job_record *job)
{
    bool over = false;

    EACH_PAIR (name, value, step->set) {
        /* An association's limits per job are only ever raised. */
        over |= json_is_string(value) &&
                (step->record.kind == FOR_QOS || !setting_is_per_job(name)) &&
                need_of(job, name) > strtoll(json_string_value(value), NULL, 10);
    }
    if (over && job->phase == JOB_WAITS)
        step_add_job(step, job);
}

void plan_strandings(struct plan *plan)
{
    plan_visit_jobs(plan, sets_limit, add_if_over);
}
