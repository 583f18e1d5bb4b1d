#include "admit/route.h"

#include "admit/size/worst.h"
#include "base/text.h"
#include "model/licenses.h"

static const char *site_partitions(const struct tenancy_facts *facts, const char *list,
                                   struct tenancy_arena *arena)
{
    const char *names = NULL;
    struct span item;

    for (size_t count = 0; list_take(&list, &item); count++) {
        char *name = tenancy_arena_copy(arena, item.text, item.length);
        char *mark = name ? strrchr(name, '@') : NULL;

        if (mark && !tenancy_partition_find(facts, name)) {
            *mark = '\0';
            *mark = tenancy_partition_find(facts, name) ? '\0' : '@';
        }
        if (name && !list_has(names, span_of(name)))
            names = list_join(arena, names, name);
        if (count > 2 * TENANCY_MAX_VENUES)
            return list_join(arena, names, list);
    }
    return names;
}

void route_take_back(const struct tenancy_facts *facts, struct tenancy_request *job,
                     struct tenancy_arena *arena)
{
    if (job->partition && strchr(job->partition, '@'))
        job->partition = site_partitions(facts, job->partition, arena);
    if (job->licenses)
        job->licenses = tenancy_licenses_sift(arena, job->licenses, TENANCY_OF_SITE);
}

bool gauge_init(struct gauge *gauge, struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const char *unreadable = demand_asks(&gauge->asks, admission->job, &verdict->arena);

    gauge->admission = admission;
    if (unreadable) {
        size_refuse_unreadable(admission, unreadable);
        return false;
    }
    marks_init(&gauge->marks, admission->facts, admission->job, &verdict->arena);
    return trial_init(&gauge->trial, admission, NULL, &gauge->asks, &gauge->marks);
}

uint64_t gauge_nodes(const struct gauge *gauge, const struct fit *fit)
{
    uint64_t nodes = fit->venue->partition ? fit->venue->partition->hidden_nodes : TENANCY_HUGE;

    EACH_OF (stock, fit->pool.stocks, fit->pool.count)
        nodes += stock->nodes;
    return amount_max(amount_min(nodes, trial_nodes(&gauge->trial, fit)), fit->demand.min_nodes);
}

void gauge_pin_nodes(struct gauge *gauge)
{
    struct admission *admission = gauge->admission;
    struct trial *trial = &gauge->trial;
    uint64_t least = TENANCY_UNLIMITED, enough = 0, most = 0;

    if (admission->updating || !trial->count || trial->fits->demand.node_range ||
        trial->fits->demand.takes_most || trial_find_fewest_nodes(trial) == TENANCY_UNLIMITED)
        return;
    EACH_OF (fit, trial->fits, trial->count) {
        least = amount_min(least, fit->demand.min_nodes);
        enough = amount_max(enough, fit_fewest_nodes(fit));
        most = amount_max(most, gauge_nodes(gauge, fit));
    }
    if (enough >= most)
        return;
    admission->job->min_nodes = least;
    admission->job->max_nodes = trial->max_nodes = enough;
    admission->job->use_min_nodes = true;
    tenancy_verdict_detail(admission->verdict, "narrowed", NULL,
                           "to be counted as no more than it needs, the job gets at most %s.",
                           tenancy_say_count(enough, "node").text);
}

void route_check_task_licenses(const struct tenancy_request *job, struct tenancy_verdict *verdict)
{
    const char *list = job->gres[TENANCY_PER_TASK];

    for (const char *at = list; at && (at = strstr(at, "tenancy")); at++)
        if (at > list && strchr("/:", at[-1]) &&
            (starts_with(at, TENANCY_SHARE_LICENSE) || starts_with(at, TENANCY_USER_LICENSE))) {
            tenancy_verdict_refuse_always(
                verdict, "licenses", NULL,
                "licences that begin with 'tenancy' are given by the policy; "
                "leave them out.");
            return;
        }
}

static const char *find_licenses(struct admission *admission)
{
    route_check_task_licenses(admission->job, admission->verdict);
    if (!admission->facts || !admission->verdict->admitted || admission->verdict->warn_only)
        return NULL;
    const char *of_share = admission->facts->pool.nodes ? lending_route(admission) : NULL;
    if (admission->unpaid)
        budget_check_route(admission);
    const char *ours =
        list_join(&admission->verdict->arena, of_share, per_user_licenses(admission));
    /* Slurm takes "a|b" from 25.05, but not beside another licence. */
    if (ours && !admission->verdict->route.is_lenient &&
        strchr(text_or(admission->job->licenses, ""), '|'))
        tenancy_verdict_refuse(admission->verdict, "licenses", NULL,
                               "a job that counts against a guarantee or per_user cannot leave the "
                               "choice of a licence to Slurm; name one, with no '|'.");
    return ours;
}

void route_job(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const char *ours = find_licenses(admission);

    if (ours)
        verdict->route.licenses = list_join(&verdict->arena, admission->job->licenses, ours);
}

static void refuse_recount(struct admission *admission)
{
    tenancy_verdict_refuse(admission->verdict, "lending", NULL,
                           "this would change how the job counts against a guarantee, which is "
                           "settled when it is submitted; submit it anew.");
}

/* Slurm takes an update's licences last, and keeps the rest if a field before them fails. So a job
 * gets no more of a share than it has the licences for. A tick mends those of its user. */
static const char *raised(struct admission *admission, const char *needed, const char *carried)
{
    struct tenancy_arena *arena = &admission->verdict->arena;
    const char *all = NULL;
    struct tenancy_license one;

    for (const char *list = needed; tenancy_license_take(&list, &one);) {
        if (one.count <= tenancy_license_count(carried, one.name))
            continue;
        if (one.of_share)
            refuse_recount(admission);
        all = list_join(arena, all, tenancy_arena_copy(arena, one.whole.text, one.whole.length));
    }
    if (!all)
        return carried;
    for (const char *list = carried; tenancy_license_take(&list, &one);)
        if (!tenancy_license_count(all, one.name))
            all =
                list_join(arena, all, tenancy_arena_copy(arena, one.whole.text, one.whole.length));
    return all;
}

void route_update(struct admission *admission, const struct tenancy_request *routed, bool moves,
                  bool by_administrator)
{
    struct tenancy_verdict *verdict = admission->verdict;
    struct tenancy_route *route = &verdict->route;
    const char *carried = tenancy_licenses_sift(&verdict->arena, routed->licenses, TENANCY_OURS);

    route->is_lenient = by_administrator;
    const char *ours = find_licenses(admission);
    if (!by_administrator)
        ours = raised(admission, ours, carried);

    const char *list = moves || !route->partitions ? NULL : routed->partition;
    for (struct span name; list_take(&list, &name);)
        if (!list_has(route->partitions, name))
            refuse_recount(admission);
    route->partitions = moves ? text_or(route->partitions, admission->job->partition) : NULL;
    if (ours != carried)
        route->licenses = text_or(list_join(&verdict->arena, admission->job->licenses, ours), "");
}
