#include "samples/keep.h"

#include "samples/reading.h"
#include "samples/strays.h"

enum {
    QUIET_MILLICPUS = 50,
    /* Later ones are dropped, so that memory stays bounded while the books cannot be written. */
    MOST_MILLISECONDS = 10 * 60 * 1000,
};

int64_t readings_clock(void)
{
    struct timespec now = {0};

    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Is nobody at work outside of a job? That could be the owner of one that has no process. */
static bool is_quiet(const json_t *strays)
{
    uint32_t millicpus = reading(strays, "orphans_millicpus");

    EACH_ITEM (user, json_object_get(strays, "users"))
        millicpus = reading_plus(millicpus, reading(user, "millicpus"));
    return millicpus < QUIET_MILLICPUS;
}

/* What may have been missed is not idle. */
static struct job_reading read_job(const json_t *job, const json_t *strays, bool gpus_are_known)
{
    struct job_reading read = {reading(job, "id"), .gpus = reading(job, "gpus_used")};

    for (size_t i = 0; i < TENANCY_HOST_MEASURES; i++)
        read.use[i] = strays_with(strays, job, i);
    read.use[TENANCY_GPU_USE] =
        gpus_are_known ? reading(job, "gpus_percent") : TENANCY_NOT_MEASURED;
    return read;
}

void readings_add(struct readings **readings, const char *node, const json_t *report, int64_t now)
{
    if (!*readings) {
        *readings = must(calloc(1, sizeof(**readings)));
        **readings = (struct readings){scope_new(), .since = now};
    }
    if (now - (*readings)->since > MOST_MILLISECONDS)
        return;
    IN_SCOPE((*readings)->memory);
    const json_t *strays = json_object_get(report, "strays"),
                 *jobs = json_object_get(report, "jobs");
    bool gpus_are_known = reading(report, "stray_gpu_percent") == 0;
    uint32_t of_host = is_quiet(strays) ? 0 : TENANCY_NOT_MEASURED;
    struct reading **latest = (struct reading **)slot_in(&(*readings)->nodes, node);
    struct reading *added = NEW(struct reading);

    *added = (struct reading){now - reading(report, "milliseconds"),
                              now,
                              {of_host, of_host, gpus_are_known ? 0 : TENANCY_NOT_MEASURED},
                              .jobs.items = NEW_LIST(struct job_reading, json_array_size(jobs)),
                              .next = *latest};
    EACH_ITEM (job, jobs)
        added->jobs.items[added->jobs.count++] = read_job(job, strays, gpus_are_known);
    *latest = added;
}

void readings_free(struct readings *readings)
{
    scope_drop(readings ? readings->memory : NULL);
    free(readings);
}
