#include "doctor/doctor.h"
#include "api/verb.h"
#include "util/render.h"

#include <string.h>

static void print_findings(const struct exam *exam)
{
    size_t gaps = 0;

    for (size_t i = 0; i < json_array_size(exam->findings); i++) {
        const json_t *finding = json_array_get(exam->findings, i);
        bool is_gap = strcmp(text_of(finding, "result"), "gap") == 0;

        gaps += is_gap;
        render_line("%-9s %-12s %s", is_gap ? "GAP" : text_of(finding, "result"),
                    text_of(finding, "check"), text_of(finding, "text"));
        if (*text_of(finding, "fix"))
            render_line("%-22s Fix: %s", "", text_of(finding, "fix"));
    }
    if (gaps)
        render_line("%s.", tenancy_say_count(gaps, "gap").text);
    else
        render_line("No gaps%s.", exam->worst == FINDING_UNCHECKED ? " in what was checked" : "");
}

static enum exit_status run(const struct call *call)
{
    struct exam exam;
    enum exit_status status = EXIT_YES;

    examine(&exam, call->policy_path);
    if (exam.arena.failed) {
        status = trouble("out of memory");
    } else if (call->json) {
        json_t *data = json_pack("{sb sO}", "healthy", exam.worst < FINDING_UNCHECKED, "checks",
                                 exam.findings);
        status = render_json(data);
        json_decref(data);
    } else {
        print_findings(&exam);
    }
    if (status == EXIT_YES && exam.worst >= FINDING_UNCHECKED)
        status = exam.worst == FINDING_GAP ? EXIT_NO : EXIT_TROUBLE;
    exam_clear(&exam);
    return status;
}

static const struct verb verb = {
    .name = "doctor",
    .summary = "Check that Slurm is set up so that the policy really holds.",
    .prints_data = true,
    .run = run,
};
VERB(verb);
