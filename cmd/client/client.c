#include "client/client.h"

#include "base/why.h"
#include "slurm/cluster.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <slurm/slurm.h>
#include <sys/mman.h>
#include <sys/wait.h>

enum {
    PATIENCE_SECONDS = 4,
};

static bool started;

/* A child's answer and its complaints go to files in memory, so that it never waits for us. The
 * pipe only tells when it has ended. */
struct channels {
    int answer;
    int log;
    int alive[2];
};

/* Slurm waits a minute for a file that SLURM_CONF names, and asks DNS if there is none. */
static bool has_configuration(struct tenancy_cause *why)
{
    const char *path = getenv("SLURM_CONF");

    if (!path || access(path, R_OK) == 0)
        return true;
    because(why, "cannot read %s: %s", tenancy_say_whole(path).text, strerror(errno));
    return false;
}

/* For the child: an answer with a part left out would pass for a whole one. */
static void *allocate_or_end(size_t size)
{
    void *piece = malloc(size);

    if (!piece) {
        fputs("\nout of memory\n", stderr);
        _exit(1);
    }
    return piece;
}

static _Noreturn void answer(const struct channels *channels,
                             json_t *(*ask)(const void *, struct tenancy_cause *),
                             const void *question)
{
    struct tenancy_cause why = {"out of memory"};

    dup2(channels->log, STDERR_FILENO);
    dup2(channels->log, STDOUT_FILENO);
    json_set_alloc_funcs(allocate_or_end, free);
    if (!started)
        slurm_init(NULL);
    started = true;
    json_t *data = ask(question, &why);
    char *text = json_dumps(data, JSON_COMPACT | JSON_ENCODE_ANY);
    bool sent = text && dprintf(channels->answer, "%s", text) >= 0;
    if (!sent)
        dprintf(channels->log, "\n%s\n", tenancy_say_whole(why.text).text);
    _exit(!sent);
}

static void explain_by_log(int log, struct tenancy_cause *why)
{
    char text[2 * TENANCY_CAUSE_SIZE];
    off_t size = lseek(log, 0, SEEK_END);
    off_t most = sizeof(text) - 1;
    ssize_t length = pread(log, text, (size_t)most, size > most ? size - most : 0);

    while (length > 0 && text[length - 1] == '\n')
        length--;
    text[length > 0 ? length : 0] = '\0';
    const char *line = strrchr(text, '\n');
    line = line ? line + 1 : text;
    const char *fatal = strstr(line, "fatal: ");
    if (fatal && strstr(fatal, "configuration source"))
        because(why, "there is no slurm.conf");
    else if (fatal)
        because(why, "Slurm says: %s", tenancy_say_whole(fatal + strlen("fatal: ")).text);
    else
        because(why, "%s", *line ? tenancy_say_whole(line).text : "Slurm's library failed");
}

static json_t *await(pid_t child, const struct channels *channels, int seconds,
                     struct tenancy_cause *why)
{
    struct pollfd end = {.fd = channels->alive[0], .events = POLLIN};
    bool ended = TEMP_FAILURE_RETRY(poll(&end, 1, seconds * 1000)) > 0;

    if (!ended)
        kill(child, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    if (!ended)
        return because(why, "Slurm did not answer within %d seconds", seconds);
    int copy = dup(channels->answer);
    FILE *in = copy < 0 ? NULL : fdopen(copy, "r");
    if (!in) {
        because(why, "cannot read Slurm's answer: %s", strerror(errno));
        if (copy >= 0)
            close(copy);
        return NULL;
    }
    json_t *data = fseek(in, 0, SEEK_SET) == 0 ? json_loadf(in, JSON_DECODE_ANY, NULL) : NULL;
    fclose(in);
    if (!data)
        explain_by_log(channels->log, why);
    return data;
}

json_t *tenancy_client_ask(json_t *(*ask)(const void *question, struct tenancy_cause *why),
                           const void *question, int seconds, struct tenancy_cause *why)
{
    if (!has_configuration(why))
        return NULL;
    struct channels channels = {
        memfd_create("answer", MFD_CLOEXEC), memfd_create("log", MFD_CLOEXEC), {-1, -1}};
    json_t *data = NULL;
    pid_t child = -1;

    fflush(NULL); /* or a child that Slurm ends would write our buffers a second time */
    if (channels.answer >= 0 && channels.log >= 0 && pipe2(channels.alive, O_CLOEXEC) == 0)
        child = fork();
    if (child == 0)
        answer(&channels, ask, question);
    if (child < 0)
        because(why, "cannot start a process: %s", strerror(errno));
    if (channels.alive[1] >= 0)
        close(channels.alive[1]);
    if (child > 0)
        data = await(child, &channels, seconds, why);
    const int rest[] = {channels.answer, channels.log, channels.alive[0]};
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        if (rest[i] >= 0)
            close(rest[i]);
    return data;
}

static json_t *ask_nothing(const void *question, struct tenancy_cause *why)
{
    (void)question;
    (void)why;
    return json_true();
}

bool tenancy_client_start(struct tenancy_cause *why)
{
    if (!started && tenancy_client_ask(ask_nothing, NULL, PATIENCE_SECONDS, why)) {
        slurm_init(NULL);
        started = true;
    }
    return started;
}

static json_t *ask_cluster(const void *question, struct tenancy_cause *why)
{
    (void)question;
    return tenancy_cluster_describe(why);
}

json_t *tenancy_client_describe(struct tenancy_cause *why)
{
    return tenancy_client_ask(ask_cluster, NULL, PATIENCE_SECONDS, why);
}

struct tenancy_facts *tenancy_client_facts(struct tenancy_cause *why)
{
    json_t *description = tenancy_client_describe(why);
    struct tenancy_facts *facts = description ? tenancy_facts_from(description, why) : NULL;

    json_decref(description);
    return facts;
}
