/* The licences that keep per_user for those who are in several of a tenant's accounts. */
#include "sync/plan/plan.h"

#include "client/settings.h"
#include "model/licenses.h"
#include "policy/lookup.h"

static void want_licenses(struct plan *plan, const struct step *of_user)
{
    const struct session *session = plan->session;
    const struct tenancy_tenant *tenant = tenant_named(session->policy, of_user->record.tenant);
    struct tenancy_layers layers = layers_of(session->policy, tenant, of_user->member);

    EACH_AMOUNT (amount, &layers, LIMIT_PER_USER) {
        if (!tenancy_spans_accounts(amount))
            continue;
        struct tenancy_words name =
            tenancy_user_license(session->cluster, tenant, of_user->user, &amount->resource);
        struct step *step = plan_step(plan, LICENSE_CLUSTER, textf("%s", name.text), NULL, NULL);
        const char *earlier = text_at(step->record.settings, SETTING_COUNT);

        /* Slurm takes gpus:H100 and gpus:h100 as one. */
        if (earlier && strtoull(earlier, NULL, 10) < amount->value)
            continue;
        step_begin_record(step, FOR_LICENSE, tenant->account.name);
        step->record.holder = of_user->user;
        step->record.resource = textf("%s", tenancy_say_resource(&amount->resource).text);
        put(step->record.settings, SETTING_COUNT, say("%" PRIu64, amount->value));
    }
}

void plan_licenses(struct plan *plan)
{
    struct tenancy_map first = {0};

    EACH_STEP (step, plan) {
        if (!step->role || !same_text(step->cluster, plan->session->cluster) ||
            !tenant_named(plan->session->policy, step->record.tenant)->project_count)
            continue;
        void **slot = slot_in(&first, textf("%s/%s", step->record.tenant, step->user));
        const struct step *earlier = *slot;
        if (!earlier)
            *slot = step;
        else if (!same_text(earlier->account, step->account))
            want_licenses(plan, step);
    }
}
