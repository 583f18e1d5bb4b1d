#include "serve/service.h"

#include "sync/steward/steward.h"
#include "util/calendar.h"
#include "util/file.h"

enum {
    LEAST_PAUSE_MS = 1000,
    MOST_PAUSE_MS = 30 * 1000,
    PAUSE_FOR_EACH_MS = 5, /* that a turn took: a long queue is listed less often */
};

static void run(struct task *task)
{
    json_t *changes = NEW_ARRAY;
    bool good = steward_turn(((struct lender *)task)->service->policy, changes);
    json_auto_t *answer = good ? json_object() : pack("{so}", "trouble", say("%s", failure()));

    EACH_ITEM (change, changes)
        trouble("%s", text_at(change, "summary"));
    task_answer(API_OK, answer);
}

static void finish(struct task *task, MAYBE_UNUSED enum api_status status, int file)
{
    struct lender *lender = (struct lender *)task;
    CLOSED int own = file;
    json_auto_t *answer =
        lseek(own, TASK_ANSWER_OFFSET, SEEK_SET) < 0 ? NULL : json_loadfd(own, 0, NULL);
    json_t *why = json_object_get(answer, "trouble");
    int64_t now = clock_milliseconds();
    int64_t pause = why ? 0 : (now - lender->started_ms) * PAUSE_FOR_EACH_MS;

    pause = pause < MOST_PAUSE_MS ? pause : MOST_PAUSE_MS;

    lender->due_ms = now + (pause > LEAST_PAUSE_MS ? pause : LEAST_PAUSE_MS);
    lender->started_ms = 0;
    if (why && !json_equal(why, lender->trouble))
        trouble("cannot look after the guarantees: %s", json_string_value(why));
    json_decref(lender->trouble);
    lender->trouble = json_incref(why);
}

void lender_turn(struct lender *lender, const struct service *service)
{
    int64_t now = clock_milliseconds();

    if (lender->started_ms || now < lender->due_ms ||
        !tenancy_lending_on(service->policy, site_conf.cluster))
        return;
    lender->service = service;
    lender->task = (struct task){.is_own = true, .run = run, .finish = finish};
    lender->started_ms = workers_submit(&lender->task) == API_OK ? now : 0;
}
