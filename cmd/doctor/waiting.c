/* Changes that were accepted, and that Slurm has yet to show. It needs no slurmdbd. */
#include "doctor/doctor.h"

#include "session/accepted.h"

void check_waiting(struct exam *exam)
{
    struct session session = {0};
    json_auto_t *waiting =
        session_open(&session, NULL, NULL) ? accepted_waiting(session.store, NULL) : NULL;

    if (!waiting)
        exam_note(exam, FINDING_UNCHECKED, "Run this as root on the controller.",
                  "Cannot tell whether a change is waiting: %s.", failure());
    EACH_ITEM (change, waiting) {
        const char *cause = text_at(change, "cause");
        exam_note(exam, FINDING_GAP,
                  cause ? "Mend that; the next 'stenant tick' then finishes it."
                        : "Run 'stenant tick'.",
                  "A change is waiting to reach Slurm: %s%s%s.", text_at(change, "summary"),
                  cause ? "; " : "", cause ? cause : "");
    }
    session_close(&session, EXIT_YES);
}
