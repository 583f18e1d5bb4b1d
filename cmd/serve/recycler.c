#include "serve/service.h"

#include "util/file.h"

static void run(struct task *task)
{
    const struct recycler *recycler = (struct recycler *)task;

    sweep(recycler->service, recycler->notices);
}

static void finish(struct task *task, enum api_status status, int file)
{
    struct recycler *recycler = (struct recycler *)task;
    CLOSED int own = file;
    json_auto_t *answer =
        lseek(own, TASK_ANSWER_OFFSET, SEEK_SET) < 0 ? NULL : json_loadfd(own, 0, NULL);
    json_t *notices = json_object_get(answer, "notices");
    json_t *why = json_object_get(answer, "trouble");

    recycler->running = false;
    if (status == API_TIMED_OUT)
        trouble("a round of recycling did not finish in %d seconds", WORK_SECONDS);
    if (why && !json_equal(why, recycler->trouble))
        trouble("recycling waits: %s", json_string_value(why));
    if (notices && recycler->trouble)
        trouble("recycling goes on");
    json_decref(recycler->trouble);
    recycler->trouble = json_incref(why);
    if (notices) {
        json_decref(recycler->notices);
        recycler->notices = json_incref(notices);
    }
}

/* A policy that has lost its entries still gets the round that withdraws their notices. */
void recycler_turn(struct recycler *recycler, const struct service *service)
{
    uint32_t now = samples_clock();

    if (recycler->running || now - recycler->started < service->pace.interval ||
        (!service->pace.recycles && !json_object_size(recycler->notices)))
        return;
    recycler->service = service;
    recycler->started = now;
    recycler->task = (struct task){.is_own = true, .run = run, .finish = finish};
    recycler->running = workers_submit(&recycler->task) == API_OK;
}
