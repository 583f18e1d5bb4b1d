/* A line of site/jobs, then after a form feed a script. Quoted words split as they were; a trace
 * changes no verdict; and nothing that is admitted says that it is over its limits. */
#include "../fuzz.h"

#include "admit/size/gres.h"

static void check_quoting(const char *line, struct tenancy_arena *arena)
{
    const char **words = tenancy_command_split(line, arena);
    char *quoted = tenancy_arena_alloc(arena, 5 * strlen(line) + 4, 1);
    char *end = quoted;

    for (size_t i = 0; words && words[i]; i++) {
        *end++ = '\'';
        for (const char *at = words[i]; *at; at++)
            end = *at == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, at, 1);
        end = stpcpy(end, "' ");
    }
    const char **again = tenancy_command_split(quoted, arena);
    for (size_t i = 0; words && (words[i] || again[i]); i++) {
        MUST(words[i] && again[i]);
        MUST_EQUAL(words[i], again[i]);
    }
}

/* Bob's limits, from site/: all components together. */
static void check_limits(const struct job *job, struct tenancy_arena *arena)
{
    uint64_t gpus = 0, nodes = 0;

    for (size_t i = 0; i < job->submission.judged; i++) {
        const struct tenancy_verdict *verdict = &job->submission.verdicts[i];
        const struct tenancy_request *request = &verdict->job;
        uint64_t own_nodes = amount_max(amount_or(request->min_nodes, 1), 1);
        struct tenancy_asks asks;

        MUST_EQUAL(verdict->account->tenant->account.name, "water");
        MUST(request->minutes <= UINT64_C(36) * 60 && verdict->priority <= 8);
        MUST(!tenancy_asks_read(&asks, request, arena));
        for (size_t j = 0; j < asks.count; j++)
            if (strcmp(asks.items[j].name, "gpu") == 0)
                gpus += amount_max(asks.items[j].per[TENANCY_PER_JOB],
                                   amount_times(asks.items[j].per[TENANCY_PER_NODE], own_nodes));
        nodes += own_nodes;
        MUST(gpus <= 3 && nodes <= 2);
    }
}

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    const struct tenancy_facts *facts = size % 4 ? site()->facts : NULL;
    const char *line = strsep(&text, "\f");
    struct job job, traced;

    check_quoting(line, arena);
    job_judge(&job, site()->policy, facts, line, text, false);
    job_judge(&traced, site()->policy, facts, line, text, true);
    check_job(&job);
    check_job(&traced);
    MUST(job.admitted == traced.admitted);
    if (job.admitted && strcmp(job.user.name, "bob") == 0)
        check_limits(&job, arena);
    job_clear(&job);
    job_clear(&traced);
}
