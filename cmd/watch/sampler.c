#include "watch/watch.h"

#include "util/calendar.h"

enum {
    GPU_POLL_SECONDS = 3,
    GPU_RETRY_MILLISECONDS = 5 * 60 * 1000, /* the driver may be loaded after we start */
};

bool sampler_open(struct sampler *sampler, const char *node, const char *spool,
                  const char *proctrack, const char *cgroup_root)
{
    /* Starting from the clock, a restart cannot seem to go on where its predecessor stopped. */
    *sampler = (struct sampler){.cgroup_root = cgroup_root,
                                .is_confined = proctrack && strstr(proctrack, "cgroup"),
                                .sequence = time(NULL) * 1000};
    return steps_open(&sampler->steps, node, spool);
}

void sampler_close(struct sampler *sampler)
{
    gpus_close(sampler->gpus);
    close(sampler->steps.events);
    free(sampler->processes.items);
    free(sampler->last.items);
}

void sampler_wait(struct sampler *sampler, unsigned seconds)
{
    for (; sampler->gpus && seconds > GPU_POLL_SECONDS; seconds -= GPU_POLL_SECONDS) {
        sleep(GPU_POLL_SECONDS);
        gpus_poll(sampler->gpus);
    }
    sleep(seconds);
}

static uint64_t rate_of(uint64_t microseconds, uint64_t span)
{
    return microseconds == TENANCY_UNSET ? microseconds
                                         : amount_boxes(microseconds, amount_max(span, 1));
}

static uint64_t millicpus(const struct job *job, const struct job *before, uint64_t span)
{
    static const struct job unborn = {.source = FROM_PROC};

    if (!before || (!before->source && !before->has_step))
        before = &unborn;
    /* In /proc, a step that ends takes its count with it. */
    if (!job->source || job->source != before->source ||
        job->cpu_microseconds < before->cpu_microseconds ||
        (job->source == FROM_PROC && (job->step_ended || job->time_lost)))
        return TENANCY_UNSET;
    return rate_of(job->cpu_microseconds - before->cpu_microseconds, span);
}

static json_t *describe(const struct job *job, const struct job *before, uint64_t span)
{
    static const char *const sources[] = {[FROM_CGROUP] = "cgroup", [FROM_PROC] = "proc"};
    bool has_gpus = job->gpu_percent != TENANCY_UNSET;

    /* clang-format off */
    return pack("{sI so ss? sb so so so so so so}",
        "id", (json_int_t)job->id,
        "uid", render_amount(job->uid ? job->uid : TENANCY_UNSET),
        "source", sources[job->source],
        "step_ended", job->step_ended,
        "millicpus", render_amount(millicpus(job, before, span)),
        "memory_mib", render_amount(job->source ? amount_boxes(job->memory_kib, 1024) : TENANCY_UNSET),
        "gpu_percent", render_amount(job->gpu_percent),
        "gpus_percent", render_amount(has_gpus ? job->gpus_percent : TENANCY_UNSET),
        "gpus_used", render_amount(has_gpus ? job->gpus_used : TENANCY_UNSET),
        "gpu_memory_mib", render_amount(job->gpu_memory_mib));
    /* clang-format on */
}

static json_t *describe_strays(const struct strays *strays, uint64_t span)
{
    json_t *users = json_array();

    EACH_OF (user, strays->users, strays->count)
        append(users, pack("{sI so so}", "uid", (json_int_t)user->uid, "millicpus",
                           render_amount(rate_of(user->cpu_microseconds, span)), "memory_mib",
                           render_amount(amount_boxes(user->memory_kib, 1024))));
    return pack("{so so}", "orphans_millicpus",
                render_amount(rate_of(strays->orphans_microseconds, span)), "users", users);
}

/* Processes may outlive their step, even one that no look has seen. */
static bool needs_proc(const struct sampler *sampler, const struct jobs *jobs)
{
    if (!sampler->is_confined)
        return true;
    EACH (job, jobs)
        if (!job->source && job->has_step)
            return true;
    for (size_t i = 0; i < sampler->last.count; i++)
        if (sampler->last.items[i].source == FROM_PROC)
            return true;
    return false;
}

static void measure_processes(struct sampler *sampler, struct jobs *jobs, json_t *report,
                              uint64_t span)
{
    struct processes before = sampler->processes;
    struct strays strays = {0};

    sampler->processes = (struct processes){0};
    if (needs_proc(sampler, jobs)) {
        sampler->processes = processes_measure(&before, &sampler->steps, jobs);
        strays = strays_between(&before, &sampler->processes);
    }
    put(report, "strays", describe_strays(&strays, span));
    free(strays.users);
    free(before.items);
}

static void measure_gpus(struct sampler *sampler, struct jobs *jobs, json_t *report, uint64_t now)
{
    if (!sampler->gpus && now >= sampler->gpus_retry_at) {
        sampler->gpus = gpus_open();
        sampler->gpus_retry_at = now + GPU_RETRY_MILLISECONDS;
    }
    if (sampler->gpus && !gpus_measure(sampler->gpus, &sampler->processes, jobs, report)) {
        gpus_close(sampler->gpus);
        sampler->gpus = NULL;
    }
}

json_t *sampler_look(struct sampler *sampler)
{
    SCRATCH_SCOPE;
    struct jobs jobs = {0};
    bool whole = steps_list(&sampler->steps, &jobs);
    int error = errno;
    uint64_t now = (uint64_t)clock_milliseconds();
    uint64_t span = now - sampler->looked_at;
    json_t *report = pack("{si sI sI s[] s[]}", "version", 1, "sequence", ++sampler->sequence,
                          "milliseconds", (json_int_t)span, "jobs", "gpus");

    cgroup_measure(sampler->cgroup_root, sampler->steps.node, &jobs);
    measure_processes(sampler, &jobs, report, span);
    measure_gpus(sampler, &jobs, report, now);
    EACH (job, &jobs) {
        append(array_in(report, "jobs"), describe(job, jobs_find(&sampler->last, job->id), span));
    }
    free(sampler->last.items);
    sampler->last = jobs;
    sampler->looked_at = now;
    if (whole)
        return report;
    json_decref(report);
    errno = error;
    return NULL;
}
