#include "policy/balances.h"

#include "client/conf.h"
#include "util/file.h"
#include "util/tres.h"

enum {
    MOST_BYTES = 64 * 1024 * 1024,
};

SCRATCH_OWNS(scratch_balances, struct tenancy_balances *, tenancy_balances_free)

const struct tenancy_balances *balances_load(void)
{
    const char *path = state_path(TENANCY_BALANCES_FILE);
    struct tenancy_cause why;
    size_t size = 0;
    const char *text = read_text_file(path, MOST_BYTES, &size);

    if (!text)
        return fail("cannot read %s: %s", path, strerror(errno));
    const struct tenancy_balances *balances =
        scratch_balances(tenancy_balances_parse(text, size, &why));
    return balances ? balances : fail("%s", why.text);
}

json_t *hours_json(int64_t seconds)
{
    int64_t hundredths = seconds / (TENANCY_SU_SECONDS / 100);

    return json_real((double)hundredths / 100);
}

const char *key_in(const char *name, enum tenancy_unit unit)
{
    return textf("%s_%s", name, tenancy_units[unit].key);
}

int64_t job_may_cost(const struct job_record *job, enum tenancy_unit unit, time_t now)
{
    int64_t seconds = (int64_t)amount_or(job->limit_minutes, TENANCY_NO_MAX_WALL) * 60;

    if (job->phase != JOB_WAITS)
        seconds -= job->seconds_before + (job->phase == JOB_RUNS ? now - job->resumed : 0);
    return seconds > 0 ? (int64_t)amount_times(tres_amount(job->tres, tenancy_units[unit].tres),
                                               (uint64_t)seconds)
                       : 0;
}

int64_t jobs_committed(const job_list *jobs, const struct tenancy_account *account,
                       enum tenancy_unit unit, const uint32_t *uid)
{
    const struct tenancy_account *high = account->allocation->high;
    uint64_t sum = 0;

    EACH (job, jobs)
        if (job->phase == JOB_WAITS && (!uid || job->uid == *uid) &&
            (same_text(job->account, account->name) ||
             (high && same_text(job->account, high->name))))
            sum = amount_plus(sum,
                              amount_times((uint64_t)job_may_cost(job, unit, 0), job->task_count));
    return (int64_t)sum;
}

int threshold_reached(const struct tenancy_warnings *warnings,
                      const struct tenancy_balance *balance)
{
    int highest = 0;

    EACH_OF (at, warnings->at, warnings->count)
        if (balance->state == TENANCY_ACTIVE && balance->granted > 0 && *at > highest &&
            (double)balance->used * 10000 >= (double)balance->granted * *at)
            highest = *at;
    return highest;
}
