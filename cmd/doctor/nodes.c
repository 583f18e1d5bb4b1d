/* Checks of what would let a job onto the wrong node, or a login past a job's volumes. */
#include "doctor/doctor.h"
#include "plan/entries.h"

void check_dynamic(struct exam *exam)
{
    if (gate_is_missing())
        exam_note(exam, exam->policy->nodes ? FINDING_GAP : FINDING_ADVICE,
                  "With stenant-tick.timer on, " GATE_FIX ".",
                  "A dynamic node would take waiting jobs whatever its tags, owner and size.");
}

void check_bare(struct exam *exam)
{
    json_auto_t *file = json_load_file(state_path(TENANCY_BARE_FILE), 0, NULL);

    if (*text_or_empty(file, "nodes"))
        exam_note(exam, FINDING_GAP,
                  "Put 'required spank_tenancy.so' in their plugstack.conf, and restart slurmd.",
                  "Jobs with volumes are kept off %s, where slurmd has not loaded the plugin.",
                  text_or_empty(file, "nodes"));
}

void check_namespace(struct exam *exam)
{
    const char *others = exam->conf->namespaces;

    if (strstr(others, "tenancy"))
        return;
    if (strstr(others, "none"))
        others = "";
    exam_note(exam, FINDING_ADVICE,
              textf("Put %s=%s/tenancy%s%s and "
                    "PrologFlags=Contain in slurm.conf, and restart slurmctld and slurmd.",
                    namespace_key, namespace_type, *others ? "," : "", others),
              "%sa slurmd that lacks the SPANK plugin %s.",
              *others ? "As it is, " : "sbcast and ssh do not reach a job's volumes, and ",
              slurm_release == 2311 ? "would run jobs without them, unnoticed"
                                    : "is noticed only by the next tick");
}
