#include "serve/workers.h"

#include "samples/samples.h"
#include "util/child.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

enum {
    MAX_RUNNING = 16,
    MAX_RUNNING_PER_USER = 4,
    MAX_TASKS = 512,
    MAX_TASKS_PER_USER = 64,
};

static struct task *tasks; /* oldest first */
static bool closed;
static int answer_file = -1; /* in the service it only holds the number free */

bool workers_start(int last_shared)
{
    answer_file = fcntl(last_shared, F_DUPFD_CLOEXEC, last_shared + 1);
    return answer_file >= 0;
}

/* The status goes in last, so that it stands only before a whole answer. */
static void close_answer(enum api_status status, bool is_whole)
{
    int mark = (int)status;

    if (!is_whole || pwrite(answer_file, &mark, sizeof(mark), 0) != sizeof(mark))
        trouble("there is no memory for an answer");
}

static bool begin_answer(void)
{
    return ftruncate(answer_file, TASK_ANSWER_OFFSET) == 0 &&
           lseek(answer_file, TASK_ANSWER_OFFSET, SEEK_SET) >= 0;
}

void task_answer(enum api_status status, const json_t *data)
{
    close_answer(status, begin_answer() &&
                             dprintf(answer_file, "%s\n", json_text(data, JSON_COMPACT)) >= 0);
}

FILE *task_open_answer(void)
{
    int file = begin_answer() ? fcntl(answer_file, F_DUPFD_CLOEXEC, 0) : -1;

    return file < 0 ? NULL : fdopen(file, "w");
}

void task_answer_written(FILE *out)
{
    bool failed = ferror(out);

    close_answer(API_OK, fclose(out) == 0 && !failed);
}

static _Noreturn void work(struct task *task)
{
    sigset_t none;

    setpgid(0, 0);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    alarm(WORK_SECONDS + 5); /* in case the service dies */
    if (dup3(task->file, answer_file, O_CLOEXEC) < 0)
        _exit(1);
    child_close_from(answer_file + 1);
    task->run(task);
    fflush(NULL);
    _exit(0);
}

static bool start(struct task *task)
{
    task->file = memfd_create("answer", MFD_CLOEXEC);
    fflush(NULL);
    task->pid = task->file < 0 ? -1 : fork();
    if (task->pid == 0)
        work(task);
    if (task->pid > 0)
        setpgid(task->pid, task->pid);
    return task->pid > 0;
}

struct load {
    size_t all, own;
};

static struct load count(uid_t uid, bool only_running)
{
    struct load load = {0};

    for (const struct task *task = tasks; task; task = task->next)
        if (!task->is_own && (task->pid || !only_running)) {
            load.all++;
            load.own += task->uid == uid;
        }
    return load;
}

enum api_status workers_submit(struct task *task)
{
    struct load load = task->is_own ? (struct load){0} : count(task->uid, false);
    struct task **end = &tasks;

    if (load.own >= MAX_TASKS_PER_USER)
        return API_TOO_MANY;
    if (closed || load.all >= MAX_TASKS)
        return API_UNAVAILABLE;
    while (*end)
        end = &(*end)->next;
    task->next = NULL;
    task->pid = 0;
    task->file = -1;
    task->deadline = samples_clock() + WORK_SECONDS;
    *end = task;
    return API_OK;
}

static void finish(struct task **link, enum api_status otherwise)
{
    struct task *task = *link;
    int status = 0;

    *link = task->next;
    if (task->file >= 0 && pread(task->file, &status, sizeof(status), 0) == sizeof(status) &&
        status) {
        task->finish(task, (enum api_status)status, task->file);
        return;
    }
    if (task->file >= 0)
        close(task->file);
    task->finish(task, otherwise, -1);
}

/* A child that hangs in the kernel may outlive its task; it is reaped here all the same. */
static void reap(void)
{
    int how = 0;

    for (pid_t pid; (pid = waitpid(-1, &how, WNOHANG)) > 0;) {
        struct task **link = &tasks;
        while (*link && (*link)->pid != pid)
            link = &(*link)->next;
        if (*link && WIFSIGNALED(how))
            trouble("a worker died: %s", strsignal(WTERMSIG(how)));
        if (*link)
            finish(link, API_FAILED);
    }
}

static bool has_turn(const struct task *task)
{
    struct load load = count(task->uid, true);

    return task->is_own || (load.all < MAX_RUNNING && load.own < MAX_RUNNING_PER_USER);
}

void workers_turn(void (*before_start)(void *context), void *context)
{
    uint32_t now = samples_clock();

    reap();
    for (struct task **link = &tasks; *link;) {
        struct task *task = *link;
        if (now >= task->deadline || (closed && !task->pid)) {
            if (task->pid)
                kill(-task->pid, SIGKILL);
            finish(link, closed ? API_UNAVAILABLE : API_TIMED_OUT);
            continue;
        }
        if (!task->pid && has_turn(task)) {
            if (before_start)
                before_start(context);
            before_start = NULL;
            if (!start(task)) {
                finish(link, API_UNAVAILABLE);
                continue;
            }
        }
        link = &task->next;
    }
}

void workers_wind_down(uint32_t seconds)
{
    closed = true;
    for (struct task *task = tasks; task; task = task->next)
        task->deadline = (uint32_t)amount_min(task->deadline, samples_clock() + seconds);
}

bool workers_busy(void)
{
    return tasks != NULL;
}
