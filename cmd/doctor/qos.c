/* The QOS under which the plugin refuses a tenant's jobs, as they would pass its limits. */
#include "doctor/doctor.h"

#include "sync/qos/qos.h"

void check_qos(struct exam *exam)
{
    json_auto_t *findings = qos_survey(exam->policy);

    if (!findings)
        exam_note(exam, FINDING_UNCHECKED, NULL, "%s", failure());
    EACH_ITEM (finding, findings) {
        exam_note(exam, flag_at(finding, "unavoidable") ? FINDING_GAP : FINDING_ADVICE,
                  text_at(finding, "fix"), "%s", text_at(finding, "text"));
    }
}
