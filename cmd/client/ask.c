#include "client/ask.h"

#include "client/cache.h"
#include "client/inside.h"
#include "slurm/cluster.h"
#include "util/child.h"
#include "util/file.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

enum {
    START_SECONDS = 4,
    USUAL_SECONDS = 120,
};

static bool started;

/* In the child. */
static struct {
    struct question question;
    struct parcel parcel;
    FILE *out;
} answering;

/* Each text follows its record, in which the pointer only tells that there is one. */
void answer_with(const void *record)
{
    fwrite(record, answering.question.size, 1, answering.out);
    EACH_OF (text, (const char *const *)record, answering.question.text_count)
        if (*text)
            fwrite(*text, strlen(*text) + 1, 1, answering.out);
    answering.parcel.count++;
}

static void *unpack(const struct question *question, const struct parcel *parcel, const char *bytes)
{
    char *records = NEW_LIST(char, parcel->count * question->size);

    for (size_t i = 0; i < parcel->count; i++) {
        const char **texts = memcpy(records + i * question->size, bytes, question->size);
        bytes += question->size;
        EACH_OF (text, texts, question->text_count)
            if (*text)
                bytes += strlen(*text = bytes) + 1;
    }
    return records;
}

static bool turn_to(const char *cluster)
{
    if (!cluster || same_text(cluster, slurm_conf.cluster_name))
        return true;
    dbd_list *found = slurmdb_get_info_cluster(textf("%s", cluster));
    working_cluster_rec = found ? slurm_list_pop(found) : NULL;
    return working_cluster_rec || fail("slurmdbd knows no controller of it");
}

/* Its answer and Slurm's complaints go to files in memory, so that it never waits for us. */
static _Noreturn void answer(const struct question *question, const char *cluster, int file,
                             int log)
{
    struct parcel *parcel = &answering.parcel;

    dup2(log, STDERR_FILENO);
    dup2(log, STDOUT_FILENO);
    answering = (__typeof__(answering)){.question = *question, .out = must(fdopen(file, "w"))};
    if (!started)
        slurm_init(NULL);
    started = true;
    site_conf = conf_describe(&slurm_conf);
    fseek(answering.out, sizeof(*parcel), SEEK_SET);
    bool good = turn_to(cluster) && (!question->ask || question->ask(question->about));
    if (!good) {
        fseek(answering.out, sizeof(*parcel), SEEK_SET);
        fputs(failure(), answering.out);
    }
    parcel->status = good ? API_OK : failure_status();
    parcel->size = (size_t)ftell(answering.out) - sizeof(*parcel);
    must(fflush(answering.out) == 0 && !ferror(answering.out) ? parcel : NULL);
    _exit(pwrite(file, parcel, sizeof(*parcel), 0) < 0);
}

static void *fail_by_log(int log)
{
    char text[2 * TENANCY_CAUSE_SIZE];
    off_t size = lseek(log, 0, SEEK_END), most = sizeof(text) - 1;
    ssize_t length = pread(log, text, (size_t)most, size > most ? size - most : 0);

    while (length > 0 && text[length - 1] == '\n')
        length--;
    text[length > 0 ? length : 0] = '\0';
    const char *line = strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text;
    const char *fatal = strstr(line, "fatal: ");
    if (fatal && strstr(fatal, "configuration source"))
        return fail("there is no slurm.conf");
    if (fatal)
        return fail("Slurm says: %s", tenancy_say_whole(fatal + strlen("fatal: ")).text);
    return fail("%s", *line ? tenancy_say_whole(line).text : "Slurm's library failed");
}

/* The parcel's bytes. NULL, with failure(), if the child has left none. */
static const char *ask_child(const struct question *question, struct asking how,
                             struct parcel *parcel)
{
    CLOSED int file = memfd_create("answer", MFD_CLOEXEC);
    CLOSED int log = memfd_create("log", MFD_CLOEXEC);
    const char *conf = getenv("SLURM_CONF");
    int seconds = how.seconds ? how.seconds : USUAL_SECONDS;

    /* Slurm waits a minute for a file that SLURM_CONF names, and asks DNS if there is none. */
    if (conf && access(conf, R_OK) != 0)
        return fail("cannot read %s: %s", tenancy_say_whole(conf).text, strerror(errno));
    fflush(NULL); /* or a child that Slurm ends would write our buffers a second time */
    pid_t child = file >= 0 && log >= 0 ? fork() : -1;
    if (child == 0)
        answer(question, how.cluster, file, log);
    if (child < 0)
        return fail("cannot start a process: %s", strerror(errno));
    if (child_wait(child, seconds) < 0) {
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
        return fail("Slurm did not answer within %d seconds", seconds);
    }
    const char *bytes = parcel_read(file, 0, parcel);
    return bytes ? bytes : fail_by_log(log);
}

void *client_ask(struct question question, struct asking how, size_t *count)
{
    struct parcel parcel = {0};
    off_t slot = how.max_age ? cache_take(how.cluster, question.shared_as) : 0;
    const char *bytes = slot ? cache_recall(slot, how.max_age, &parcel) : NULL;

    if (!bytes && !(bytes = ask_child(&question, how, &parcel))) {
        bytes = textf("%s", failure());
        parcel = (struct parcel){.status = API_UNAVAILABLE, .size = strlen(bytes)};
    }
    if (slot)
        cache_return(slot, &parcel, bytes);
    if (count)
        *count = parcel.status == API_OK ? parcel.count : 0;
    if (parcel.status != API_OK)
        return fail_as((enum api_status)parcel.status, "%s", bytes);
    actions_resume();
    return unpack(&question, &parcel, bytes);
}

const char *client_text(struct question question, struct asking how)
{
    const char **text = client_ask(question, how, NULL);

    return text ? *text : NULL;
}

bool client_start(void)
{
    if (!started &&
        client_ask((struct question){0}, (struct asking){.seconds = START_SECONDS}, NULL)) {
        slurm_init(NULL);
        site_conf = conf_describe(&slurm_conf);
        started = true;
    }
    return started;
}

static bool ask_facts(MAYBE_UNUSED const void *nothing)
{
    struct tenancy_cause why;
    json_t *description = tenancy_cluster_describe(&why);

    if (description)
        answer_with(&(const char *){json_text(description, JSON_COMPACT)});
    return description || fail("%s", why.text);
}

SCRATCH_OWNS(scratch_facts, struct tenancy_facts *, tenancy_facts_free)

struct tenancy_facts *facts_from(const json_t *description)
{
    struct tenancy_cause why;
    struct tenancy_facts *facts = scratch_facts(tenancy_facts_from(description, &why));

    return facts ? facts : fail_as(API_BAD_REQUEST, "%s", why.text);
}

struct tenancy_facts *facts_shared(struct asking how)
{
    const char *text =
        client_text((struct question){ONE_TEXT, .ask = ask_facts, .shared_as = "facts"}, how);
    json_auto_t *description = text ? json_loads(text, 0, NULL) : NULL;

    return text ? facts_from(description) : NULL;
}

struct tenancy_facts *facts_read(int seconds)
{
    return facts_shared((struct asking){.seconds = seconds});
}
