/* The table of checks, and their findings. */
#include "client/ask.h"
#include "doctor/doctor.h"
#include "load/load.h"

enum {
    PATIENCE_SECONDS = 10,
};

/* What a check cannot do without. An earlier check has reported whatever is missing. */
enum need {
    POLICY = 1 << 0,
    CONF = 1 << 1,
    CONTROLLER = 1 << 2,
    SLURMDBD = 1 << 3,
    VOLUMES = 1 << 4,
};

static void check_controller(struct exam *exam)
{
    if (!client_start()) {
        exam_note(exam, FINDING_UNCHECKED, "Run this on the controller, or set SLURM_CONF.",
                  "Cannot read Slurm's configuration: %s.", failure());
        return;
    }
    exam->running = conf_running(PATIENCE_SECONDS);
    exam->conf = exam->running ? exam->running : &site_conf;
    if (!exam->running)
        exam_note(exam, FINDING_GAP, "Start slurmctld. If it ends at once, its log says why.",
                  "Cannot reach slurmctld: %s.", failure());
}

static const struct check {
    const char *name;
    unsigned needs;
    void (*run)(struct exam *exam);
    const char *all_well;
} checks[] = {
    {"policy", 0, check_policy, "The policy has no faults."},
    {"permissions", 0, check_permissions, "Users cannot change the policy."},
    {"controller", 0, check_controller, "slurmctld answers."},
    {"plugins", CONF, check_plugin_files, "The plugins are built for this Slurm."},
    {"job_submit", CONF, check_job_submit, "JobSubmitPlugins ends with tenancy."},
    {"in_force", POLICY | CONTROLLER, check_in_force, "This policy is the one in force."},
    {"spank", POLICY | CONF, check_spank, "plugstack.conf has spank_tenancy.so."},
    {"prolog", VOLUMES | CONF, check_prolog, "PrologFlags has Alloc."},
    {"key", VOLUMES | CONF, check_key, "The key for volumes is sound on this host."},
    {"namespace", VOLUMES | CONF, check_namespace, "sbcast and ssh reach a job's volumes."},
    {"bare", VOLUMES | CONF, check_bare, "No node has been found without the SPANK plugin."},
    {"dynamic", POLICY | CONF, check_dynamic, "No new node takes jobs before it is looked at."},
    {"priority", POLICY | CONF, check_priority, "Slurm honours the policy's priorities."},
    {"slurmdbd", POLICY | CONF, check_slurmdbd, "slurmdbd answers."},
    {"enforce", POLICY | SLURMDBD, check_enforce, "Slurm enforces associations and their limits."},
    {"waiting", CONF, check_waiting, "No change is waiting to reach Slurm."},
    {"applied", POLICY | CONTROLLER | SLURMDBD, check_accounts,
     "Slurm's accounts match the policy."},
    {"qos", POLICY | CONTROLLER | SLURMDBD, check_qos, "No QOS takes the place of a quota."},
    {"names", POLICY | CONTROLLER, check_names, "The cluster has all that the policy names."},
    {"privacy", POLICY | CONF, check_privacy, "Slurm hides tenants from each other."},
};

static unsigned available(const struct exam *exam)
{
    return (exam->policy ? POLICY : 0) | (exam->conf ? CONF : 0) |
           (exam->running ? CONTROLLER : 0) | (exam->accounting ? SLURMDBD : 0) |
           (exam->policy && exam->policy->templates ? VOLUMES : 0);
}

void examine(struct exam *exam, const char *policy_path)
{
    *exam = (struct exam){.policy_path = policy_path, .findings = NEW_ARRAY};
    EACH_OF (check, checks, COUNT_OF(checks)) {
        if (check->needs & ~available(exam))
            continue;
        size_t before = json_array_size(exam->findings);
        exam->check = check->name;
        check->run(exam);
        if (json_array_size(exam->findings) == before)
            exam_note(exam, FINDING_OK, NULL, "%s", check->all_well);
    }
}

void exam_note(struct exam *exam, enum finding finding, const char *fix, const char *format, ...)
{
    static const char *const results[] = {"ok", "advice", "unchecked", "gap"};
    append(exam->findings,
           pack("{ss ss so so}", "check", exam->check, "result", results[finding], "text",
                render_text(TEXT_OF_ARGUMENTS(format)), "fix", render_text(fix)));
    if (finding > exam->worst)
        exam->worst = finding;
}
