/* per_user over all of a tenant's accounts. Slurm's limits on associations hold in each alone. */
#include "admit/route.h"

#include "admit/regime.h"
#include "admit/size/worst.h"
#include "base/text.h"
#include "model/allocation.h"
#include "model/licenses.h"

#include <inttypes.h>

static bool is_outside_quota(const struct admission *admission)
{
    bool all = admission->regime_count;

    EACH_OF (regime, admission->regimes, admission->regime_count)
        all &= regime->outside_quota;
    return all;
}

static uint64_t most_held(struct gauge *gauge, const struct tenancy_resource *resource)
{
    uint64_t most = 0;

    EACH_OF (fit, gauge->trial.fits, gauge->trial.count)
        most = amount_max(most,
                          worst_case(&fit->pool, &fit->demand, resource, gauge_nodes(gauge, fit)));
    return most;
}

/* As Slurm counts the jobs of --array=1-9:2,12%4. */
static uint64_t count_tasks(const char *array)
{
    uint64_t count = 0, first = 0, last = 0, step = 0;

    for (const char *at = array ? array + strspn(array, "[") : ""; text_take_number(&at, &first);
         at += *at == ',') {
        last = first, step = 1;
        if (*at == '-' && at++)
            text_take_number(&at, &last);
        if (*at == ':' && at++)
            text_take_number(&at, &step);
        count = amount_plus(count, last >= first && step ? (last - first) / step + 1 : 0);
    }
    return amount_max(count, 1);
}

static void check_queued(struct admission *admission, const struct tenancy_amount *limit,
                         enum tenancy_level level)
{
    const struct tenancy_accounting *accounting = admission->job->user->accounting;
    const struct tenancy_tenant *tenant = admission->tenant;
    const char *own = admission->verdict->account->name;
    uint64_t here = accounting->queued(accounting->context, own);
    uint64_t all = accounting->queued(accounting->context, tenant->account.name);

    EACH_OF (project, tenant->projects, tenant->project_count) {
        all += accounting->queued(accounting->context, project->name);
        if (project->allocation && project->allocation->high)
            all += accounting->queued(accounting->context, project->allocation->high->name);
    }
    /* Slurm itself sees to one account. */
    if (all > here && amount_plus(all, count_tasks(admission->job->array)) > limit->value)
        tenancy_verdict_refuse(admission->verdict, "per_user", &limit->place,
                               "you have %s in the accounts of tenant %s; %s allows %" PRIu64
                               " per user at one time.",
                               tenancy_say_count(all, "queued job").text, tenant->account.name,
                               tenancy_say_level(&admission->layers, level).text, limit->value);
}

const char *per_user_licenses(struct admission *admission)
{
    const struct tenancy_user *user = admission->job->user;
    const struct tenancy_accounting *accounting = user->accounting;
    struct tenancy_arena *arena = &admission->verdict->arena;
    struct tenancy_cursor cursor = {0};
    struct gauge gauge;
    const char *licenses = NULL;
    bool is_gauged = false;

    if (!admission->tenant || !admission->tenant->project_count || !user->name || !accounting ||
        !accounting->licenses || is_outside_quota(admission))
        return NULL;
    for (const struct tenancy_amount *limit;
         (limit = tenancy_layers_next(&admission->layers, LIMIT_PER_USER, &cursor));) {
        if (limit->resource.kind == TENANCY_QUEUED_JOBS && !admission->updating)
            check_queued(admission, limit, cursor.level);
        if (!tenancy_spans_accounts(limit))
            continue;
        struct tenancy_words name = tenancy_user_license(
            admission->facts->cluster, admission->tenant, user->name, &limit->resource);
        uint64_t total = accounting->licenses(accounting->context, name.text);
        if (!total)
            continue;
        if (!is_gauged && !(is_gauged = gauge_init(&gauge, admission)))
            return NULL;
        uint64_t need = amount_min(most_held(&gauge, &limit->resource), total);
        if (need)
            licenses = list_join(arena, licenses,
                                 tenancy_arena_printf(arena, "%s:%" PRIu64, name.text, need));
    }
    return licenses;
}
