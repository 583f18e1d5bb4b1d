#include "doctor/doctor.h"
#include "api/verb.h"

static void print_findings(const struct exam *exam)
{
    size_t gaps = 0;

    EACH_ITEM (finding, exam->findings) {
        bool is_gap = strcmp(text_or_empty(finding, "result"), "gap") == 0;

        gaps += is_gap;
        render_line("%-9s %-12s %s", is_gap ? "GAP" : text_or_empty(finding, "result"),
                    text_or_empty(finding, "check"), text_or_empty(finding, "text"));
        if (*text_or_empty(finding, "fix"))
            render_line("%-22s Fix: %s", "", text_or_empty(finding, "fix"));
    }
    if (gaps)
        render_line("%s.", tenancy_say_count(gaps, "gap").text);
    else
        render_line("No gaps%s.", exam->worst == FINDING_UNCHECKED ? " in what was checked" : "");
}

static enum exit_status run(const struct call *call)
{
    struct exam exam;

    examine(&exam, call->policy_path);
    json_auto_t *data =
        pack("{sb sO}", "healthy", exam.worst < FINDING_UNCHECKED, "checks", exam.findings);
    if (call->json)
        render_json(data);
    else
        print_findings(&exam);
    return exam.worst == FINDING_GAP         ? EXIT_NO
           : exam.worst == FINDING_UNCHECKED ? EXIT_TROUBLE
                                             : EXIT_YES;
}

VERB(doctor_verb) = {
    .name = "doctor",
    .summary = "Check that Slurm is set up so that the policy really holds.",
    .prints_data = true,
    .run = run,
};
