/* stenant jobs: jobs and why they wait; a job's output; stop and start. */
#include "api/form.h"
#include "reports/report.h"

extern const struct route jobs_route, job_route, output_route, stop_route, start_route,
    cancel_route;

static void print_all(const struct call *call, json_t *data)
{
    json_auto_t *one = pack("[O*]", json_object_get(data, "job"));

    print_rows(call, job_columns,
               job_rows(call, json_array_size(one) ? one : json_object_get(data, "jobs")));
    job_print_fit(call, json_array_get(one, 0));
}

/* It may be another user's text, so nothing in it steers the terminal. */
static void print_output(const struct call *call, json_t *data)
{
    const char *text = text_at(data, "text");

    (void)call;
    if (!isatty(STDOUT_FILENO))
        fputs(text, stdout);
    else
        for (text = swapped(text, '\t', ' '); *text; text += *text == '\n') {
            size_t length = strcspn(text, "\r\n");
            render_line("%.*s", (int)length, text);
            text += length + (text[length] == '\r');
        }
}

static void print_done(const struct call *call, json_t *data)
{
    const char *done = text_at(data, "done");

    render_line("Job %s is %s%s.", text_at(data, "job"), done,
                same_text(done, "cancelled") && same_text(call->operands[0], "stop")
                    ? ": Slurm cannot start it again"
                    : "");
}

static enum exit_status run(const struct call *call)
{
    if (call->operand_count == 1 && !is_digit(*call->operands[0]))
        return wrong_usage(call, "give one job's id, perhaps after output, stop, start or cancel");
    return call->operand_count == 2 && wants_csv(call)
               ? wrong_usage(call, "--csv goes with lists of jobs")
               : run_form(call);
}

VERB(jobs_verb) = {
    .name = "jobs",
    .summary = "Lists jobs and why they wait; shows a job's output, stops, starts or cancels it.",
    .operands = "[[output|stop|start|cancel] JOB]",
    .prints_data = true,
    .options = {CSV_OPTION},
    .forms = {{NULL, &jobs_route, print_all},
              {"JOB", &job_route, print_all},
              {"output JOB", &output_route, print_output},
              {"stop JOB", &stop_route, print_done},
              {"start JOB", &start_route, print_done},
              {"cancel JOB", &cancel_route, print_done}},
    .run = run,
};
