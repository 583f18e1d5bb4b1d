#include "serve/service.h"

#include "samples/keep.h"
#include "util/calendar.h"

enum {
    LEAST_PAUSE_SECONDS = 10,
    RETRY_SECONDS = 3,
    FAILURES_TO_LOG = 100,
};

/* It does not queue for the books, since a tick may have them for long. */
static bool keep(const struct tenancy_policy *policy, const struct readings *readings)
{
    IN_ZONE(policy->timezone);
    job_list jobs;

    if (!jobs_read((struct asking){0}, JOBS_NAMED, &jobs))
        return false;
    use_list uses = readings_sum(readings, &jobs);
    struct store *store = uses.count ? store_open(state_location(), STORE_WRITE_NOW) : NULL;
    bool good = !uses.count || (store && uses_keep(store, policy, readings, &uses));
    store_close(store);
    return good;
}

static void run(struct task *task)
{
    const struct keeper *keeper = (struct keeper *)task;
    bool good = keep(keeper->service->policy, keeper->readings);
    json_auto_t *nothing = json_object();

    if (!good && keeper->failures == FAILURES_TO_LOG)
        trouble("what is measured is not kept: %s", failure());
    task_answer(good ? API_OK : API_UNAVAILABLE, nothing);
}

static void finish(struct task *task, enum api_status status, int file)
{
    struct keeper *keeper = (struct keeper *)task;

    if (file >= 0)
        close(file);
    keeper->running = false;
    keeper->failures = status == API_OK ? 0 : keeper->failures + 1;
    if (keeper->failures) {
        keeper->due = samples_clock() + RETRY_SECONDS;
        return;
    }
    readings_free(keeper->readings);
    keeper->readings = NULL;
}

void keeper_turn(struct keeper *keeper, const struct service *service, bool is_last)
{
    uint32_t now = samples_clock();

    if (keeper->running || (now < keeper->due && !is_last) ||
        !(keeper->readings || (keeper->readings = samples_hand_over(service->samples))))
        return;
    keeper->service = service;
    keeper->due = now + (uint32_t)amount_max(2 * (uint64_t)samples_interval(service->samples),
                                             LEAST_PAUSE_SECONDS);
    keeper->task = (struct task){.is_own = true, .run = run, .finish = finish};
    keeper->running = workers_submit(&keeper->task) == API_OK;
}
