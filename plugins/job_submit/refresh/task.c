#include "state.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

enum {
    STACK_BYTES = 2 * 1024 * 1024, /* for name service modules */
};

int64_t now_ms(void)
{
    struct timespec now = {0};

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool thread_start(const char *name, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_t thread;
    sigset_t all;
    sigset_t before;

    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (started) {
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    return started;
}

static void *run_task(void *argument)
{
    struct task *task = argument;

    task->run(task->argument);
    atomic_store(&task->done, true);
    return NULL;
}

bool task_start(struct task *task, const char *name, void (*run)(void *), void *argument)
{
    task->run = run;
    task->argument = argument;
    atomic_store(&task->done, false);
    task->busy = thread_start(name, run_task, task);
    return task->busy;
}

bool task_collect(struct task *task)
{
    if (!task->busy || !atomic_load(&task->done))
        return false;
    task->busy = false;
    return true;
}
