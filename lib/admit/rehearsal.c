#include "admit/admission.h"

void rehearse(const struct admission *real, struct admission *rehearsal,
              struct tenancy_verdict *verdict)
{
    tenancy_verdict_init(verdict, false);
    admission_init(rehearsal, real->policy, real->facts, real->job, verdict);
    rehearsal->updating = real->updating;
    rehearsal->earlier = real->earlier;
    verdict->spec = real->verdict->spec;
    identity_settle(rehearsal);
}

void rehearse_in(const struct admission *real, const char *partition, struct admission *rehearsal,
                 struct tenancy_verdict *verdict)
{
    rehearse(real, rehearsal, verdict);
    verdict->warn_only = false;
    verdict->job.partition = partition;
    admission_check_limits(rehearsal);
    identity_check_association(rehearsal);
}

void end_rehearsal(const struct admission *real, struct tenancy_verdict *verdict)
{
    real->verdict->arena.failed |= verdict->arena.failed;
    tenancy_verdict_clear(verdict);
}
