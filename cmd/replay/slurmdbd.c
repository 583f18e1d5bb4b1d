/* Past jobs from slurmdbd. It answers all at once, with up to 5 KB a job, so it is asked for one
 * stretch of time after another, each short enough to hold a few thousand. */
#include "client/conf.h"
#include "client/records.h"
#include "replay/replay.h"
#include "util/calendar.h"

enum {
    SHORTEST_STRETCH = 60,
    FIRST_STRETCH = 600,
    LONGEST_STRETCH = 24 * 3600,
    FEW_JOBS = 2000,
    MANY_JOBS = 10000,
};

struct stretch {
    struct replay *replay;
    time_t from, to;
    bool is_first;
    size_t count;
};

/* A job comes back for each stretch from when it could start until it ended, and counts in the
 * first. */
static bool pass_on(const struct recorded_job *record, void *context)
{
    struct stretch *stretch = context;
    time_t first = record->eligible ? record->eligible : record->submitted;
    struct past_job job = {{
        [PAST_JOB_ID] = record->label,
        [PAST_USER] = record->user && *record->user ? record->user : textf("%u", record->uid),
        [PAST_GROUP] = textf("%u", record->gid),
        [PAST_ACCOUNT] = record->account,
        [PAST_PARTITION] = record->partition,
        [PAST_QOS] = record->qos,
        [PAST_TIME_LIMIT] = record->limit_minutes == TENANCY_UNSET
                                ? NULL
                                : textf("%" PRIu64, record->limit_minutes),
        [PAST_REQ_TRES] = record->asked,
        [PAST_ALLOC_TRES] = record->held,
        [PAST_JOB_NAME] = record->name,
        [PAST_COMMENT] = record->comment,
        [PAST_ADMIN_COMMENT] = record->admin_comment,
        [PAST_SUBMIT_LINE] = record->submit_line,
        [PAST_WORK_DIR] = record->workdir,
        [PAST_CONSTRAINTS] = record->constraint,
        [PAST_RESERVATION] = record->reservation,
        [PAST_WCKEY] = record->wckey,
    }};

    EACH_OF (field, job.fields, PAST_FIELDS)
        *field = *field && **field ? *field : NULL;
    if (first < stretch->to && (first >= stretch->from || stretch->is_first)) {
        replay_job(stretch->replay, &job);
        stretch->count++;
    }
    return true;
}

/* Sets `*length` to that of the next. */
static bool read_stretch(struct dbd *dbd, json_t *accounts, struct stretch stretch, time_t *length)
{
    json_auto_t *cluster = pack("{sb}", site_conf.cluster, true);

    if (!recorded_jobs_visit(dbd, &(struct job_search){cluster, accounts, stretch.from - 1,
                                                       stretch.to + 1, .visit = pass_on, &stretch}))
        return false;
    if (stretch.count > MANY_JOBS && *length > SHORTEST_STRETCH)
        *length /= 2;
    else if (stretch.count < FEW_JOBS && *length * 2 <= LONGEST_STRETCH)
        *length *= 2;
    return true;
}

static bool read_stretches(struct replay *replay, struct dbd *dbd, time_t since, time_t until)
{
    for (time_t from = since, length = FIRST_STRETCH; from < until;) {
        time_t to = from + length < until ? from + length : until;
        if (!read_stretch(dbd, NULL, (struct stretch){replay, from, to, from == since, 0}, &length))
            return false;
        from = to;
        replay_progress(replay, (double)(from - since) / (double)(until - since));
    }
    return true;
}

bool replay_latest(struct replay *replay, struct dbd *dbd, json_t *accounts, uint64_t expected,
                   time_t *since, int64_t deadline)
{
    time_t to = time(NULL) + 1, length = expected <= MANY_JOBS ? to - *since : FIRST_STRETCH;

    while (to > *since && clock_milliseconds() < deadline) {
        time_t from = to - length > *since ? to - length : *since;
        if (!read_stretch(dbd, accounts, (struct stretch){replay, from, to, false, 0}, &length))
            return false;
        to = from;
    }
    *since = to;
    return true;
}

enum exit_status replay_slurmdbd(struct replay *replay, time_t since, time_t until)
{
    struct dbd dbd = {0};

    if (!client_start())
        return trouble("cannot ask Slurm for past jobs: %s. A file from sacct -P needs no Slurm.",
                       failure());
    if (!site_conf.has_slurmdbd)
        return trouble(
            "this cluster has no slurmdbd, and so no past jobs; give a file from sacct -P");
    bool good = dbd_open(&dbd) && read_stretches(replay, &dbd, since, until);
    dbd_close(&dbd);
    if (!is_mighty(getuid()))
        add_note("PrivateData in slurmdbd.conf may hide other users' jobs from you.");
    return good ? EXIT_YES : failed();
}
