#include "client/records.h"

#include "client/inside.h"
#include "util/tres.h"

enum {
    RECONNECT_SECONDS = 25, /* slurmctld tries every ten */
    POLLS_PER_SECOND = 10,
};

/* "1=4,1001=2" as "cpu=4,gres/gpu=2": ids mean nothing without their slurmdbd. */
static const char *name_tres(dbd_list *known, const char *list)
{
    const char *named = "";

    for (struct span item; list_take(&list, &item);) {
        char *end = NULL;
        unsigned long id = strtoul(item.text, &end, 10);
        uint64_t count = *end == '=' ? strtoull(end + 1, NULL, 10) : NO_VAL64;
        DBD_EACH (slurmdb_tres_rec_t, tres, known) {
            bool has_name = tres->name && *tres->name;
            if (tres->id == id && count < NO_VAL64)
                named =
                    textf("%s%s%s%s%s=%" PRIu64, named, *named ? "," : "", tres->type,
                          has_name ? "/" : "", has_name ? tres->name : "", count & ~MEM_PER_CPU);
        }
    }
    return named;
}

/* Slurm 22.05 records all of a job's partitions if it is requeued before slurmdbd hears of its
 * start. */
static void keep_partition_used(struct recorded_job *job)
{
    const char *list = job->partition;
    struct span first;

    if (job->started && list_take(&list, &first))
        job->partition = span_text(first);
}

/* It gets the site's name for its partition, and what it has borrowed as further resources. */
static void take_back_share(struct recorded_job *job)
{
    if (!job->partition || !strstr(job->asked, "license/" TENANCY_SHARE_LICENSE))
        return;
    if (job->started && strstr(job->partition, "@" TENANCY_BORROW))
        job->held = textf("%s,borrowed/cpus=%" PRIu64 ",borrowed/gpus=%" PRIu64, job->held,
                          tres_amount(job->held, "cpu"), tres_amount(job->held, "gres/gpu"));
    job->partition = site_partitions(job->partition);
}

static bool visit_job(const struct dbd *dbd, const struct job_search *search,
                      const slurmdb_job_rec_t *record)
{
    SCRATCH_SCOPE;
    struct recorded_job job = {
        .cluster = record->cluster,
        .user = record->user,
        .account = record->account,
        .partition = record->partition,
        .name = record->jobname,
        .state = slurm_job_state_string(record->state),
        .nodes = record->nodes,
        .asked = name_tres(dbd->tres, record->tres_req_str),
        .held = name_tres(dbd->tres, record->tres_alloc_str),
        .comment = record->derived_es,
        .admin_comment = record->admin_comment,
        .submit_line = record->submit_line,
        .workdir = record->work_dir,
        .constraint = record->constraints,
        .reservation = record->resv_name,
        .wckey = record->wckey,
        .id = record->jobid,
        .uid = record->uid,
        .gid = record->gid,
        .label = record->het_job_id && record->het_job_offset != NO_VAL
                     ? textf("%u+%u", record->het_job_id, record->het_job_offset)
                     : textf("%u", record->jobid),
        .task = record->array_job_id && record->array_task_id < NO_VAL
                    ? textf("%u_%u", record->array_job_id, record->array_task_id)
                    : NULL,
        .status = record->exitcode,
        .submitted = record->submit,
        .eligible = record->eligible < NO_VAL ? record->eligible : 0,
        .started = time_if_set(record->start),
        .ended = record->end,
        .suspended_seconds = record->suspended,
        .limit_minutes = record->timelimit < NO_VAL ? record->timelimit : TENANCY_UNSET,
    };

    /* 22.05 has a job that was cancelled while it waited start as it ends. */
    if (job.started == job.ended && !*job.held)
        job.started = 0;
    DBD_EACH (slurmdb_qos_rec_t, qos, (dbd_list *)dbd->qos) {
        job.qos = qos->id == record->qosid ? qos->name : job.qos;
    }
    keep_partition_used(&job);
    take_back_share(&job);
    return search->visit(&job, search->context);
}

static int by_job_id(void *a, void *b)
{
    uint32_t first = (*(slurmdb_job_rec_t **)a)->jobid;
    uint32_t second = (*(slurmdb_job_rec_t **)b)->jobid;

    return (first > second) - (first < second);
}

bool recorded_jobs_visit(struct dbd *dbd, const struct job_search *search)
{
    DBD_LIST *accounts = list_of_keys(search->accounts);
    DBD_LIST *clusters = list_of_keys(search->clusters);
    DBD_LIST *states = list_of_keys(
        search->cancelled ? scratch_json(pack("{sb}", textf("%d", JOB_CANCELLED), true)) : NULL);
    DBD_LIST *ids = search->job_id ? slurm_list_create(NULL) : NULL;
    slurm_selected_step_t id = {
        .array_task_id = NO_VAL,
        .het_job_offset = NO_VAL,
        .step_id = {.job_id = search->job_id, .step_id = NO_VAL, .step_het_comp = NO_VAL}};
    slurmdb_job_cond_t which = {
        .step_list = ids,
        .state_list = states,
        .acct_list = accounts,
        .cluster_list = clusters,
        .db_flags = SLURMDB_JOB_FLAG_NOTSET,
        .flags = JOBCOND_FLAG_NO_STEP | JOBCOND_FLAG_NO_TRUNC |
                 (search->every_run ? JOBCOND_FLAG_DUP : 0),
        .usage_start = search->start,
        .usage_end = search->end,
    };
    bool good = true;

    if (ids)
        slurm_list_append(ids, &id);
    errno = 0;
    if (!dbd->tres)
        dbd->tres = slurmdb_tres_get(dbd->connection, &(slurmdb_tres_cond_t){.with_deleted = 1});
    if (dbd->tres && !dbd->qos)
        dbd->qos = slurmdb_qos_get(dbd->connection, &(slurmdb_qos_cond_t){0});
    DBD_LIST *jobs = dbd->qos ? slurmdb_jobs_get(dbd->connection, &which) : NULL;
    if (!jobs)
        return dbd_failed("read jobs from slurmdbd");
    slurm_list_sort(jobs, by_job_id);
    DBD_EACH (slurmdb_job_rec_t, job, jobs) {
        good = good && visit_job(dbd, search, job);
    }
    return good;
}

bool coordinators_read(struct dbd *dbd, coordinator_list *list)
{
    DBD_LIST *users = slurmdb_users_get(
        dbd->connection, &(slurmdb_user_cond_t){.with_coords = 1, .without_defaults = 1});
    *list = (coordinator_list){0};
    DBD_EACH (slurmdb_user_rec_t, user, users) {
        DBD_EACH (slurmdb_coord_rec_t, post, user->coord_accts) {
            if (post->direct)
                PUSH(list, (struct coordinator){textf("%s", user->name), textf("%s", post->name)});
        }
    }
    return users || dbd_failed("read Slurm's coordinators");
}

/* Has slurmdbd had a registration from each controller since it started, or time enough for that?
 */
static bool are_registered(struct dbd *dbd, const struct tree *tree)
{
    slurmdb_stats_rec_t *statistics = NULL;
    size_t expected = 0, registered = 0;

    if (slurmdb_get_stats(dbd->connection, &statistics) != SLURM_SUCCESS || !statistics)
        return true;
    EACH_PAIR (cluster, was_up, tree->clusters) {
        expected += json_is_true(was_up) || same_text(cluster, site_conf.cluster);
    }
    DBD_EACH (slurmdb_rpc_obj_t, calls, statistics->rpc_list) {
        registered += calls->id == DBD_REGISTERS_CONTROLLER ? calls->cnt : 0;
    }
    bool is_settled = time(NULL) > statistics->time_start + RECONNECT_SECONDS;
    slurmdb_destroy_stats_rec(statistics);
    return registered >= expected || is_settled;
}

static bool ping(MAYBE_UNUSED const void *nothing)
{
    return slurm_ping(0) == SLURM_SUCCESS || slurm_failed();
}

void controllers_await(struct dbd *dbd, const struct tree *tree)
{
    /* One that is down reads everything when it starts. */
    if (slurm_release < 2302 || are_registered(dbd, tree) ||
        !client_ask((struct question){.ask = ping}, (struct asking){.seconds = 1}, NULL))
        return;
    for (int i = 0; i < POLLS_PER_SECOND * RECONNECT_SECONDS && !are_registered(dbd, tree); i++)
        usleep(1000 * 1000 / POLLS_PER_SECOND);
}
