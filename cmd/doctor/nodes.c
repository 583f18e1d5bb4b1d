/* Checks of what would let a job onto the wrong node, or a login past a job's volumes. */
#include "client/client.h"
#include "client/gate.h"
#include "client/state.h"
#include "doctor/doctor.h"
#include "plan/entries.h"
#include "slurm/exported.h"

void check_dynamic(struct exam *exam)
{
    struct tenancy_cause why;

    if (tenancy_client_start(&why) && gate_is_missing())
        exam_note(exam, exam->policy->nodes ? FINDING_GAP : FINDING_ADVICE,
                  "With stenant-tick.timer on, " GATE_FIX ".",
                  "A dynamic node would take waiting jobs whatever its tags, owner and size.");
}

void check_bare(struct exam *exam)
{
    struct tenancy_cause why;
    json_auto_t *file = tenancy_client_start(&why)
                            ? json_load_file(state_path(TENANCY_BARE_FILE).text, 0, NULL)
                            : NULL;

    if (*text_of(file, "nodes"))
        exam_note(exam, FINDING_GAP,
                  "Put 'required spank_tenancy.so' in their plugstack.conf, and restart slurmd.",
                  "Jobs with volumes are kept off %s, where slurmd has not loaded the plugin.",
                  text_of(file, "nodes"));
}

void check_namespace(struct exam *exam)
{
    const char *others = exam_setting(exam, "namespace");

    if (strstr(others, "tenancy"))
        return;
    if (strstr(others, "none"))
        others = "";
    exam_note(exam, FINDING_ADVICE,
              textf("Put " SLURM_NAMESPACE_KEY "=" SLURM_NAMESPACE_TYPE "/tenancy%s%s and "
                    "PrologFlags=Contain in slurm.conf, and restart slurmctld and slurmd.",
                    *others ? "," : "", others),
              "%sa slurmd that lacks the SPANK plugin %s.",
              *others ? "As it is, " : "sbcast and ssh do not reach a job's volumes, and ",
              SLURM_RELEASE == 2311 ? "would run jobs without them, unnoticed"
                                    : "is noticed only by the next tick");
}
