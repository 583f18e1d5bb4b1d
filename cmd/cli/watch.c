/* stenant watch: sends the use of a node's jobs to the service. */
#include "watch/watch.h"
#include "api/remote.h"
#include "api/routes.h"
#include "base/quantity.h"
#include "client/ask.h"
#include "client/conf.h"

#include <signal.h>

extern const struct route samples_route;

enum {
    FIRST_SECONDS = 1,
    RETRY_SECONDS = 5, /* until the service has named an interval */
    MAX_SECONDS = 600,
    SEND_SECONDS = 10,
};

struct watch {
    struct sampler sampler;
    unsigned interval; /* 0: not known yet */
    bool interval_fixed;
    bool told_of_proc;
    char said[TENANCY_CAUSE_SIZE];
};

/* A line for each change, and none for each sample. */
static void tell(struct watch *watch, const char *format, ...) PRINTF_LIKE(2, 3);
static void tell(struct watch *watch, const char *format, ...)
{
    const char *line = TEXT_OF_ARGUMENTS(format);

    if (strcmp(line, watch->said) != 0)
        trouble("%s", line);
    snprintf(watch->said, sizeof(watch->said), "%s", line);
}

/* Whoever has Slurm use cgroups expects their figures. */
static void tell_of_proc(struct watch *watch)
{
    const struct jobs *jobs = &watch->sampler.last;

    for (size_t i = 0; i < jobs->count && watch->sampler.is_confined && !watch->told_of_proc; i++) {
        if (jobs->items[i].source != FROM_PROC || !jobs->items[i].cpu_microseconds)
            continue;
        trouble("job %u has no cgroup below %s that counts both CPU time and memory, so /proc is "
                "read in its place; with cgroup v1, set JobAcctGatherType=jobacct_gather/cgroup",
                jobs->items[i].id, watch->sampler.cgroup_root);
        watch->told_of_proc = true;
    }
}

static void send_report(struct watch *watch, json_t *report)
{
    const char *node = watch->sampler.steps.node;
    struct query query = {.route = &samples_route,
                          .parameters = pack("{so so sO}", "node", render_text(node), "cluster",
                                             render_text(site_conf.cluster), "report", report)};
    bool reached = false;
    json_auto_t *answer = service_ask(&query, SEND_SECONDS, &reached);
    json_int_t interval = number_at(answer, "interval");

    if (interval > 0 && !watch->interval_fixed)
        watch->interval = (unsigned)amount_min((uint64_t)interval, MAX_SECONDS);
    if (answer)
        tell(watch, "sending the samples of node %s every %s", node,
             tenancy_say_count(watch->interval, "second").text);
    else
        tell(watch, "%s", failure());
    json_decref(query.parameters);
    tell_of_proc(watch);
}

static enum exit_status blind(struct watch *watch)
{
    const struct steps *steps = &watch->sampler.steps;

    tell(watch, "cannot watch %s, the SlurmdSpoolDir of node %s: %s",
         tenancy_say_whole(steps->directory).text, steps->node, strerror(errno));
    return EXIT_TROUBLE;
}

static enum exit_status print_one(struct watch *watch)
{
    json_auto_t *report = sampler_look(&watch->sampler);

    while (!report && !errno) {
        sampler_wait(&watch->sampler, watch->interval ? watch->interval : FIRST_SECONDS);
        report = sampler_look(&watch->sampler);
    }
    if (!report)
        return blind(watch);
    tell_of_proc(watch);
    render_json(report);
    return EXIT_YES;
}

static _Noreturn void keep_sending(struct watch *watch)
{
    signal(SIGPIPE, SIG_IGN);
    for (;;) {
        SCRATCH_SCOPE;
        json_auto_t *report = sampler_look(&watch->sampler);
        bool starting = !report && !errno;
        if (report)
            send_report(watch, report);
        else if (!starting)
            blind(watch);
        unsigned seconds = watch->interval ? watch->interval : RETRY_SECONDS;
        sampler_wait(&watch->sampler, starting ? FIRST_SECONDS : seconds);
    }
}

static bool is_node_name(const char *name)
{
    return strcmp(tenancy_say_text(name).text, name) == 0 && !strpbrk(name, "/ ,[]{}*?\\");
}

static enum exit_status run(const struct call *call)
{
    const char *interval = call_option(call, "interval");
    const char *cgroups = call_option(call, "cgroup-root");
    const char *node = getenv("SLURMD_NODENAME");
    bool once = call_option(call, "once") || call->json;

    uint64_t seconds = 0;

    if (interval && (tenancy_parse_count(interval, &seconds) || !seconds || seconds > MAX_SECONDS))
        return wrong_usage(call, "--interval is a number of seconds from 1 to %d", MAX_SECONDS);
    if (node && !is_node_name(node))
        return trouble("SLURMD_NODENAME is not the name of one node");
    if (geteuid() != 0)
        return trouble("only root can see every job, and only root's samples count");
    if (!client_start())
        return failed();
    if (!node || !*node)
        node = node_of_this_host();

    struct watch watch = {.interval = (unsigned)seconds, .interval_fixed = interval != NULL};
    if (!sampler_open(&watch.sampler, node, site_conf.spool_dir, site_conf.proctrack,
                      cgroups ? cgroups : "/sys/fs/cgroup"))
        return trouble("cannot use inotify: %s", strerror(errno));
    if (!once)
        keep_sending(&watch);
    enum exit_status status = print_one(&watch);
    sampler_close(&watch.sampler);
    return status;
}

VERB(watch_verb) = {
    .name = "watch",
    .summary = "Sends the CPU, memory and GPU use of this node's jobs to the service.",
    .prints_data = true,
    .options = {{"interval", "SECONDS", "between samples, in place of what the service asks for"},
                {"cgroup-root", "DIR", "where cgroups are mounted, in place of /sys/fs/cgroup"},
                {"once", NULL, "print one sample as JSON, and send nothing"}},
    .run = run,
};
