#include "admit/admit.h"

#include "admit/admission.h"
#include "admit/regime.h"
#include "admit/route.h"
#include "model/member.h"

enum {
    MAX_NAMES_SAID = 12,
};

void admission_init(struct admission *admission, const struct tenancy_policy *policy,
                    const struct tenancy_facts *facts, const struct tenancy_request *request,
                    struct tenancy_verdict *verdict)
{
    *admission = (struct admission){
        .policy = policy, .facts = facts, .verdict = verdict, .job = &verdict->job};
    verdict->job = *request;
    verdict->admitted = true;
    verdict->warn_only = policy->warn_only;
    verdict->exempt = tenancy_user_listed(request->user, &policy->exempt);
    verdict->priority = 1;
}

void admission_finish(struct admission *admission)
{
    /* A step that lacked memory may have skipped a check. */
    if (admission->verdict->arena.failed)
        tenancy_verdict_refuse_always(admission->verdict, "memory", NULL,
                                      "there was no memory to judge this job; try again.");
}

const char *admission_say_names(struct admission *admission, const char *const *names, size_t count)
{
    struct tenancy_arena *arena = &admission->verdict->arena;
    const char *text = count ? names[0] : "none";

    for (size_t i = 1; text && i < count; i++) {
        if (i == MAX_NAMES_SAID && i + 1 < count) {
            text = tenancy_arena_printf(arena, "%s or %zu others", text, count - i);
            break;
        }
        text = tenancy_arena_printf(arena, "%s%s%s", text, i + 1 < count ? ", " : " or ", names[i]);
    }
    return text ? text : "";
}

void admission_check_limits(struct admission *admission)
{
    const struct tenancy_tenant *tenant = admission->tenant;
    const struct tenancy_tenant *suspended = tenant ? tenant->suspended_by : NULL;

    if (suspended)
        tenancy_verdict_refuse(admission->verdict, "suspended", &suspended->account.place,
                               "tenant %s is suspended, %s no new jobs.", suspended->account.name,
                               suspended == tenant ? "and takes" : "so those below it take");
    access_find_venues(admission, true);
    access_check_kind(admission);
    access_check_qos(admission);
    spec_check(admission);
    nodes_check(admission);
    size_check(admission);
    runtime_check(admission);
    allocation_check(admission);
}

void tenancy_admit(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                   const struct tenancy_request *request, const struct tenancy_amounts *earlier,
                   struct tenancy_verdict *verdict)
{
    struct admission admission;

    admission_init(&admission, policy, facts, request, verdict);
    admission.earlier = earlier;
    if (!verdict->exempt)
        route_take_back(facts, admission.job, &verdict->arena);
    spec_fill_in(&admission);
    rules_of_site(&admission);
    if (identity_settle(&admission)) {
        rules_of_tenant(&admission);
        if (verdict->exempt) {
            tenancy_verdict_detail(verdict, "exempt", &policy->exempt.place,
                                   "the user is exempt from rules and limits.");
            nodes_check(&admission);
        } else if (!terms_admit(&admission)) {
            regimes_choose_partitions(&admission);
            admission_check_limits(&admission);
        }
        identity_check_association(&admission);
        priority_settle(&admission);
        tenancy_volumes_resolve(facts, verdict);
        if (verdict->plan && facts)
            nodes_check_bare(&admission);
        if (!verdict->exempt)
            route_job(&admission);
    }
    admission_finish(&admission);
}
