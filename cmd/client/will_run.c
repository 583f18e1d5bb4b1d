#include "client/will_run.h"

#include "model/question.h"
#include "util/child.h"

#include <pwd.h>
#include <slurm/slurm.h>
#include <slurm/slurm_errno.h>

enum {
    PATIENCE_SECONDS = 10,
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

static const char **command_for(enum tenancy_kind kind, const char *const *options)
{
    size_t count = 0;

    while (options[count])
        count++;
    const char **words = NEW_LIST(const char *, count + 3);
    words[0] = kind == TENANCY_BATCH ? SLURM_BIN_DIR "/sbatch" : SLURM_BIN_DIR "/srun";
    words[1] = "--test-only";
    memcpy(words + 2, options, count * sizeof(*words));
    words[count + 2] = kind == TENANCY_BATCH ? NULL : TENANCY_QUESTION_COMMAND;
    return words;
}

struct asker {
    uid_t uid;
    const char *const *variables;
};

/* Of our own environment, only what says where the cluster is, and in which zone --begin is meant.
 */
static bool become_asker(const void *context)
{
    static const char *const kept[] = {"SLURM_CONF", "SLURM_CONF_SERVER", "TZ"};
    const struct asker *asker = context;
    const struct passwd *user = child_become(asker->uid) ? getpwuid(asker->uid) : NULL;
    const char *values[COUNT_OF(kept)];

    if (!user)
        return false;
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
    for (const char *const *variable = asker->variables; *variable; variable++)
        putenv((char *)*variable);
    return true;
}

static bool take_prefix(char **text, const char *prefix)
{
    bool has = starts_with(*text, prefix);

    *text += has ? strlen(prefix) : 0;
    return has;
}

static const char *word_after(const char *line, const char *label)
{
    const char *word = strstr(line, label);

    if (!word)
        return NULL;
    word += strlen(label);
    return must(tenancy_arena_copy(scratch, word, strcspn(word, " ")));
}

/* "Job 7 to start at 1767225600 using 2 processors on nodes n1 in partition cpu" */
static bool take_estimate(struct will_run *test, char *line)
{
    const char *start = take_prefix(&line, "Job ") ? word_after(line, " to start at ") : NULL;

    if (!start)
        return false;
    test->start = (time_t)strtoll(start, NULL, 10);
    test->nodes = word_after(line, " on nodes ");
    test->partition = word_after(line, " in partition ");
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

static void read_answer(struct will_run *test, char *text, int status)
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
        if (status || !take_estimate(test, line))
            add_line(test, line);
    }
    if (status && !test->line_count)
        add_line(test, "Slurm's command fails, and does not say why");
}

void will_run_test(struct will_run *test, const struct tenancy_request *request,
                   const struct tenancy_spelling *spelling)
{
    struct program command = {.words = command_for(request->kind, spelling->options),
                              .input = TENANCY_QUESTION_SCRIPT,
                              .seconds = PATIENCE_SECONDS,
                              .errors_are_output = true,
                              .prepare = become_asker,
                              .context = &(struct asker){request->user->uid, spelling->variables}};
    char *text = NULL;
    int status = program_run(&command, &text);

    *test = (struct will_run){0};
    if (status < 0)
        add_line(test, textf("%s", failure()));
    else
        read_answer(test, text, status);
    /* Only a test passes with -N0, unless the job is for a burst buffer. */
    bool has_buffer = false;
    for (const char *const *option = spelling->options; *option; option++)
        has_buffer |= starts_with(*option, "--bb");
    if (test->outcome == WILL_RUN_STARTS && same_text(test->nodes, "") && !has_buffer) {
        *test = (struct will_run){.outcome = WILL_RUN_REFUSED};
        add_line(test, slurm_strerror(ESLURM_INVALID_NODE_COUNT));
    }
}
