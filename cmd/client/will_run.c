#include "client/will_run.h"

#include "model/question.h"
#include "util/child.h"
#include "util/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pwd.h>
#include <signal.h>
#include <slurm/slurm_errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 10,
    MOST_BYTES = 64 * 1024,
    CANNOT_START = 127,
};

/* The commands print an error's text, and not its number. Any other is a refusal. */
static const struct {
    int code;
    enum will_run_outcome outcome;
} errors[] = {
    {ESLURM_REQUESTED_NODE_CONFIG_UNAVAILABLE, WILL_RUN_NO_NODES},
    {ESLURM_ACCESS_DENIED, WILL_RUN_DENIED},
    {ESLURM_NODES_BUSY, WILL_RUN_NOT_NOW},
    {ESLURM_NODE_NOT_AVAIL, WILL_RUN_NOT_NOW},
    {ESLURM_RESERVATION_BUSY, WILL_RUN_NOT_NOW},
    {EAGAIN, WILL_RUN_NO_ANSWER},
    {ESLURM_IN_STANDBY_MODE, WILL_RUN_NO_ANSWER},
    {SLURM_PROTOCOL_AUTHENTICATION_ERROR, WILL_RUN_NO_ANSWER},
    {SLURM_PROTOCOL_SOCKET_IMPL_TIMEOUT, WILL_RUN_NO_ANSWER},
    {SLURM_PROTOCOL_SOCKET_ZERO_BYTES_SENT, WILL_RUN_NO_ANSWER},
    {SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR, WILL_RUN_NO_ANSWER},
    {SLURMCTLD_COMMUNICATIONS_SEND_ERROR, WILL_RUN_NO_ANSWER},
    {SLURMCTLD_COMMUNICATIONS_RECEIVE_ERROR, WILL_RUN_NO_ANSWER},
    {SLURMCTLD_COMMUNICATIONS_SHUTDOWN_ERROR, WILL_RUN_NO_ANSWER},
};

static const char **command_for(enum tenancy_kind kind, const char *const *options,
                                struct tenancy_arena *arena)
{
    size_t count = 0;

    while (options[count])
        count++;
    const char **words = must(tenancy_arena_alloc(arena, count + 4, sizeof(*words)));
    words[0] = kind == TENANCY_BATCH ? SLURM_BIN_DIR "/sbatch" : SLURM_BIN_DIR "/srun";
    words[1] = "--test-only";
    memcpy(words + 2, options, count * sizeof(*words));
    words[count + 2] = kind == TENANCY_BATCH ? NULL : TENANCY_QUESTION_COMMAND;
    return words;
}

/* Of our own, only what says where the cluster is, and in which zone --begin is meant. */
static void set_environment(const struct passwd *user, const char *const *variables)
{
    static const char *const kept[] = {"SLURM_CONF", "SLURM_CONF_SERVER", "TZ"};
    const char *values[COUNT_OF(kept)];

    for (size_t i = 0; i < COUNT_OF(kept); i++)
        values[i] = getenv(kept[i]);
    environ = NULL;
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (values[i])
            setenv(kept[i], values[i], 1);
    setenv("HOME", user->pw_dir, 1);
    setenv("USER", user->pw_name, 1);
    setenv("PATH", SLURM_BIN_DIR ":/usr/bin:/bin", 1);
    setenv("SLURM_TIME_FORMAT", "%s", 1);
    for (; *variables; variables++)
        putenv((char *)*variables);
}

static _Noreturn void execute(const char **words, const char *const *variables, uid_t uid, int out)
{
    int script = memfd_create("script", 0);
    const struct passwd *user = NULL;

    if (script >= 0 && dprintf(script, TENANCY_QUESTION_SCRIPT) > 0 &&
        lseek(script, 0, SEEK_SET) == 0 && dup2(script, STDIN_FILENO) >= 0 &&
        dup2(out, STDOUT_FILENO) >= 0 && dup2(out, STDERR_FILENO) >= 0 && setsid() >= 0 &&
        chdir("/") == 0 && child_become(uid) && (user = getpwuid(uid))) {
        set_environment(user, variables);
        child_close_from(STDERR_FILENO + 1);
        alarm(2 * PATIENCE_SECONDS); /* in case we die first */
        execv(words[0], (char *const *)words);
    }
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", words[0], strerror(errno));
    _exit(CANNOT_START);
}

/* False if the command falls silent without ending, or says too much. */
static bool collect(int in, char *text)
{
    struct pollfd readable = {.fd = in, .events = POLLIN};
    time_t end = time(NULL) + PATIENCE_SECONDS;

    for (size_t size = 0; size < MOST_BYTES && time(NULL) <= end;) {
        if (poll(&readable, 1, 1000) <= 0)
            continue;
        ssize_t got = read(in, text + size, MOST_BYTES - size);
        if (got <= 0)
            return got == 0;
        size += (size_t)got;
    }
    return false;
}

static bool take_prefix(char **text, const char *prefix)
{
    bool has = strncmp(*text, prefix, strlen(prefix)) == 0;

    *text += has ? strlen(prefix) : 0;
    return has;
}

static const char *word_after(const char *line, const char *label, struct tenancy_arena *arena)
{
    const char *word = strstr(line, label);

    if (!word)
        return NULL;
    word += strlen(label);
    return must(tenancy_arena_copy(arena, word, strcspn(word, " ")));
}

/* "Job 7 to start at 1767225600 using 2 processors on nodes n1 in partition cpu" */
static bool take_estimate(struct will_run *test, char *line, struct tenancy_arena *arena)
{
    const char *start =
        take_prefix(&line, "Job ") ? word_after(line, " to start at ", arena) : NULL;

    if (!start)
        return false;
    test->start = (time_t)strtoll(start, NULL, 10);
    test->nodes = word_after(line, " on nodes ", arena);
    test->partition = word_after(line, " in partition ", arena);
    return true;
}

static enum will_run_outcome outcome_of(const char *error, bool is_alone)
{
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (strcmp(error, slurm_strerror(errors[i].code)) == 0)
            return errors[i].outcome != WILL_RUN_DENIED || is_alone ? errors[i].outcome
                                                                    : WILL_RUN_REFUSED;
    return WILL_RUN_REFUSED;
}

/* The last line holds the error, so it displaces the one before where there is no room. */
static void add_line(struct will_run *test, const char *line)
{
    test->line_count -= test->line_count == WILL_RUN_MOST_LINES;
    test->lines[test->line_count++] = line;
}

static void read_answer(struct will_run *test, char *text, int status, struct tenancy_arena *arena)
{
    if (status == CANNOT_START)
        test->outcome = WILL_RUN_NO_ANSWER;
    else
        test->outcome = status ? WILL_RUN_REFUSED : WILL_RUN_STARTS;
    for (char *rest = NULL, *line = strtok_r(text, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        if (status && take_prefix(&line, "allocation failure: "))
            test->outcome = outcome_of(line, !test->line_count);
        else if (take_prefix(&line, "sbatch: ") || take_prefix(&line, "srun: "))
            take_prefix(&line, "error: ");
        if (status || !take_estimate(test, line, arena))
            add_line(test, line);
    }
    if (status && !test->line_count)
        add_line(test, "Slurm's command fails, and does not say why");
}

void will_run_test(struct will_run *test, const struct tenancy_request *request,
                   const struct tenancy_spelling *spelling, struct tenancy_arena *arena)
{
    const char **words = command_for(request->kind, spelling->options, arena);
    char *text = must(tenancy_arena_alloc(arena, MOST_BYTES + 1, 1));
    int ends[2] = {-1, -1};
    int status = 0;

    *test = (struct will_run){0};
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0)
        execute(words, spelling->variables, request->user->uid, ends[1]);
    if (child < 0)
        add_line(test,
                 must(tenancy_arena_printf(arena, "cannot start a process: %s", strerror(errno))));
    if (ends[0] < 0)
        return;
    close(ends[1]);
    bool whole = child > 0 && collect(ends[0], text);
    close(ends[0]);
    if (child < 0)
        return;
    if (!whole)
        kill(child, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (whole && WIFEXITED(status))
        read_answer(test, text, WEXITSTATUS(status), arena);
    else
        add_line(test, must(tenancy_arena_printf(arena, "%s gave none within %d seconds", words[0],
                                                 PATIENCE_SECONDS)));
}
