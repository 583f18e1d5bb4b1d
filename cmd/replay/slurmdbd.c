/* Past jobs from slurmdbd. It answers all at once, with up to 5 KB a job, so it is asked for one
 * stretch of time after another, each short enough to hold a few thousand. */
#include "client/client.h"
#include "replay/replay.h"
#include "slurm/dbd.h"
#include "slurm/exported.h"

#include <slurm/slurm.h>
#include <slurm/slurmdb.h>

enum {
    SHORTEST_STRETCH = 60,
    FIRST_STRETCH = 600,
    LONGEST_STRETCH = 24 * 3600,
    FEW_JOBS = 2000,
    MANY_JOBS = 10000,
};

struct source {
    struct replay *replay;
    void *connection;
    void *tres; /* Slurm's lists, to name what a job's record has by number */
    void *qos;
    time_t since;
    time_t until;
};

/* "1=4,1001=2" as "cpu=4,gres/gpu=2". */
static const char *name_tres(const struct source *source, const char *list,
                             struct tenancy_arena *arena)
{
    const char *named = NULL;

    for (struct span item; list_take(&list, &item);) {
        char *end = NULL;
        unsigned long id = strtoul(item.text, &end, 10);
        uint64_t count = *end == '=' ? strtoull(end + 1, NULL, 10) : NO_VAL64;

        DBD_EACH (slurmdb_tres_rec_t, tres, source->tres) {
            bool has_name = tres->name && *tres->name;
            if (tres->id == id && count < NO_VAL64)
                named = tenancy_arena_printf(arena, "%s%s%s%s%s=%" PRIu64, named ? named : "",
                                             named ? "," : "", tres->type, has_name ? "/" : "",
                                             has_name ? tres->name : "", count & ~MEM_PER_CPU);
        }
    }
    return named;
}

static bool pass_on(const struct source *source, const slurmdb_job_rec_t *record)
{
    struct tenancy_arena arena = {0};
    struct past_job job = {{
        [PAST_JOB_ID] =
            record->het_job_id && record->het_job_offset != NO_VAL
                ? tenancy_arena_printf(&arena, "%u+%u", record->het_job_id, record->het_job_offset)
                : tenancy_arena_printf(&arena, "%u", record->jobid),
        [PAST_USER] = record->user && *record->user
                          ? record->user
                          : tenancy_arena_printf(&arena, "%u", record->uid),
        [PAST_GROUP] = tenancy_arena_printf(&arena, "%u", record->gid),
        [PAST_ACCOUNT] = record->account,
        [PAST_PARTITION] = record->partition,
        [PAST_TIME_LIMIT] = record->timelimit < NO_VAL
                                ? tenancy_arena_printf(&arena, "%u", record->timelimit)
                                : NULL,
        [PAST_REQ_TRES] = name_tres(source, record->tres_req_str, &arena),
        [PAST_ALLOC_TRES] = name_tres(source, record->tres_alloc_str, &arena),
        [PAST_JOB_NAME] = record->jobname,
        [PAST_COMMENT] = record->derived_es,
        [PAST_ADMIN_COMMENT] = record->admin_comment,
        [PAST_SUBMIT_LINE] = record->submit_line,
        [PAST_WORK_DIR] = record->work_dir,
        [PAST_CONSTRAINTS] = record->constraints,
        [PAST_RESERVATION] = record->resv_name,
        [PAST_WCKEY] = record->wckey,
    }};

    DBD_EACH (slurmdb_qos_rec_t, qos, source->qos) {
        if (qos->id == record->qosid)
            job.fields[PAST_QOS] = qos->name;
    }
    for (size_t i = 0; i < PAST_FIELDS; i++)
        if (job.fields[i] && !*job.fields[i])
            job.fields[i] = NULL;
    bool judged = !arena.failed && replay_job(source->replay, &job);
    tenancy_arena_free(&arena);
    return judged;
}

static int by_job_id(void *a, void *b)
{
    uint32_t first = (*(slurmdb_job_rec_t **)a)->jobid;
    uint32_t second = (*(slurmdb_job_rec_t **)b)->jobid;

    return (first > second) - (first < second);
}

/* A job comes back for each stretch from when it could start until it ended, and counts in the
 * first. Sets `*count` to those that did. */
static enum exit_status read_stretch(const struct source *source, time_t from, time_t to,
                                     size_t *count)
{
    slurmdb_job_cond_t condition = {.flags = JOBCOND_FLAG_NO_TRUNC | JOBCOND_FLAG_NO_STEP,
                                    .db_flags = SLURMDB_JOB_FLAG_NOTSET,
                                    .cluster_list = slurm_list_create(NULL),
                                    .usage_start = from - 1,
                                    .usage_end = to + 1};
    bool judged = true;

    slurm_list_append(condition.cluster_list, slurm_conf.cluster_name);
    void *jobs = slurmdb_jobs_get(source->connection, &condition);
    int error = errno;
    slurm_list_destroy(condition.cluster_list);
    if (!jobs)
        return trouble("slurmdbd gave no jobs: %s", slurm_strerror(error));
    slurm_list_sort(jobs, by_job_id);
    *count = 0;
    DBD_EACH (slurmdb_job_rec_t, record, jobs) {
        time_t first =
            record->eligible && record->eligible < NO_VAL ? record->eligible : record->submit;
        if (judged && first < to && (first >= from || from == source->since)) {
            judged = pass_on(source, record);
            ++*count;
        }
    }
    slurm_list_destroy(jobs);
    return judged ? EXIT_YES : trouble("out of memory");
}

static enum exit_status read_stretches(const struct source *source)
{
    enum exit_status status = EXIT_YES;
    time_t stretch = FIRST_STRETCH;

    for (time_t from = source->since; status == EXIT_YES && from < source->until;) {
        time_t to = from + stretch < source->until ? from + stretch : source->until;
        size_t count = 0;

        status = read_stretch(source, from, to, &count);
        from = to;
        if (count > MANY_JOBS && stretch > SHORTEST_STRETCH)
            stretch /= 2;
        else if (count < FEW_JOBS && stretch * 2 <= LONGEST_STRETCH)
            stretch *= 2;
        replay_progress(source->replay,
                        (double)(from - source->since) / (double)(source->until - source->since));
    }
    return status;
}

enum exit_status replay_slurmdbd(struct replay *replay, time_t since, time_t until)
{
    struct source source = {.replay = replay, .since = since, .until = until};
    struct tenancy_cause why;

    if (!tenancy_client_start(&why))
        return trouble("cannot ask Slurm for past jobs: %s. A file from sacct -P needs no Slurm.",
                       why.text);
    if (!slurm_conf.accounting_storage_type ||
        !strstr(slurm_conf.accounting_storage_type, "slurmdbd"))
        return trouble(
            "this cluster has no slurmdbd, and so no past jobs; give a file from sacct -P");
    errno = 0;
    source.connection = slurmdb_connection_get(NULL);
    if (source.connection && !errno) {
        source.tres =
            slurmdb_tres_get(source.connection, &(slurmdb_tres_cond_t){.with_deleted = 1});
        source.qos = slurmdb_qos_get(source.connection, &(slurmdb_qos_cond_t){0});
    }
    enum exit_status status = source.tres && source.qos
                                  ? read_stretches(&source)
                                  : trouble("cannot reach slurmdbd: %s", slurm_strerror(errno));
    if (getuid() != 0 && getuid() != slurm_conf.slurm_user_id)
        add_note("PrivateData in slurmdbd.conf may hide other users' jobs from you.");
    if (source.tres)
        slurm_list_destroy(source.tres);
    if (source.qos)
        slurm_list_destroy(source.qos);
    if (source.connection)
        slurmdb_connection_close(&source.connection);
    return status;
}
