/* stenant jobs: jobs and why they wait; a job's output; stop and start. */
#include "api/print.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

static enum exit_status print_all(const struct call *call, json_t *data)
{
    return print_jobs(call, json_object_get(data, "jobs"));
}

static enum exit_status print_one(const struct call *call, json_t *data)
{
    json_auto_t *jobs = pack("[O]", json_object_get(data, "job"));
    return print_jobs(call, jobs);
}

/* It may be another user's text, so nothing in it steers the terminal. */
static enum exit_status print_output(const struct call *call, json_t *data)
{
    const char *text = text_at(data, "text");

    (void)call;
    if (!isatty(STDOUT_FILENO))
        return fputs(text, stdout) < 0 ? EXIT_TROUBLE : EXIT_YES;
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        json_auto_t *line = must(json_stringn(text, length));
        for (char *tab = (char *)json_string_value(line); (tab = strchr(tab, '\t'));)
            *tab = ' ';
        render_line("%s", json_string_value(line));
        text += length + (text[length] == '\r');
        text += *text == '\n';
    }
    return EXIT_YES;
}

static enum exit_status print_done(const struct call *call, json_t *data)
{
    const char *done = text_at(data, "done");

    (void)call;
    render_line("Job %s is %s%s.", text_at(data, "job"), done,
                same_text(done, "cancelled") ? ": Slurm cannot start it again" : "");
    return EXIT_YES;
}

static enum exit_status run(const struct call *call)
{
    static const struct {
        const char *name;
        struct printing printing;
    } actions[] = {
        {"output", {&output_route, "job", print_output, NULL}},
        {"stop", {&stop_route, "job", print_done, NULL}},
        {"start", {&start_route, "job", print_done, NULL}},
    };

    if (call->operand_count == 0)
        return print_report(call, (struct printing){&jobs_route, NULL, print_all, NULL});
    if (call->operand_count == 1 && isdigit((unsigned char)*call->operands[0]))
        return print_report(call, (struct printing){&job_route, "job", print_one, NULL});
    for (size_t i = 0; call->operand_count == 2 && i < COUNT_OF(actions); i++)
        if (same_text(call->operands[0], actions[i].name))
            return wants_csv(call) ? wrong_usage(call, "--csv goes with lists of jobs")
                                   : print_report(call, actions[i].printing);
    return wrong_usage(call, "give one job's id, perhaps after output, stop or start");
}

static const struct verb jobs_verb = {
    .name = "jobs",
    .summary = "Lists jobs and why they wait; shows a job's output, stops it or starts it again.",
    .operands = "[[output|stop|start] JOB]",
    .prints_data = true,
    .options = {{"tenant", "NAME", "only this tenant's"},
                {"project", "NAME", "only this project's"},
                {"user", "NAME", "only this user's"},
                {"cluster", "NAME", "only this cluster's"},
                {"partition", "NAME", "only this partition's"},
                {"node", "NAME", "only those on this node"},
                {"state", "STATE", "only those in this state, such as pending"},
                {"past", NULL, "also those that ended in the last 7 days"},
                {"limit", "N", "at most so many; 1000 if left out"},
                {"lines", "N", "with output: how many; 100 if left out"},
                {"reason", "TEXT", "with stop and start: for the audit trail"},
                CSV_OPTION},
    .run = run,
};
VERB(jobs_verb);
