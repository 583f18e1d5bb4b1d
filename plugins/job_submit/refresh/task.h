/* Threads, for work that may never return. */
#ifndef TENANCY_REFRESH_TASK_H
#define TENANCY_REFRESH_TASK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Milliseconds on a clock that never steps. */
int64_t now_ms(void);

/* A detached thread that takes none of slurmctld's signals. */
bool thread_start(const char *name, void *(*run)(void *), void *argument);

/* One piece of work at a time, for the refresh thread. A zeroed task is idle. */
struct task {
    void (*run)(void *);
    void *argument;
    bool busy;
    atomic_bool done;
};

/* What `argument` points to is the task's until task_collect() says, once, that it has ended. */
bool task_start(struct task *task, const char *name, void (*run)(void *), void *argument);
bool task_collect(struct task *task);

#endif
