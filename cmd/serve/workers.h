/* Work in child processes. Each sees the service's memory as it was, needs no lock, and can neither
 * stall nor crash the service. */
#ifndef STENANT_SERVE_WORKERS_H
#define STENANT_SERVE_WORKERS_H

#include "util/util.h"

enum {
    WORK_SECONDS = 120, /* from the moment that a task is submitted */
};

struct task {
    uid_t uid;
    bool is_own; /* the service's, which never waits for its turn */
    /* In the child. It calls task_answer() once, and may go on after that. */
    void (*run)(struct task *task);
    /* In the service, once, when the child is gone. `file` is the callee's to close, and holds the
     * answer from TASK_ANSWER_OFFSET on; it is -1 if there is no answer. */
    void (*finish)(struct task *task, enum api_status status, int file);

    struct task *next;
    pid_t pid;
    int file;
    uint32_t deadline;
};

#define TASK_ANSWER_OFFSET sizeof(int)

void task_answer(enum api_status status, const json_t *data);

/* For an answer of other bytes: write them to this, and close it with task_answer_written(). A
 * task_answer() after a plain fclose() takes their place. NULL: out of memory. */
FILE *task_open_answer(void);
void task_answer_written(FILE *out);

/* Children keep the descriptors up to `last_shared`, and no other. */
bool workers_start(int last_shared);

/* API_OK, or why it is not taken: API_TOO_MANY or API_UNAVAILABLE. */
enum api_status workers_submit(struct task *task);

/* Finishes tasks that are over or overdue, and starts waiting ones after calling `before_start`. */
void workers_turn(void (*before_start)(void *context), void *context);

/* Takes no more, fails those that wait, and leaves the others some seconds. */
void workers_wind_down(uint32_t seconds);
bool workers_busy(void);

#endif
