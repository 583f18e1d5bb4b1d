/* What a project's allocation allows: its cluster, partitions and QOS. */
#include "model/allocation.h"
#include "admit/admission.h"
#include "base/list.h"
#include "model/verdict.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_QOS = 64,
};

static void check_listed(struct tenancy_verdict *verdict, const struct tenancy_names *allowed,
                         int (*compare)(const char *, const char *), const char *what,
                         const char *name)
{
    char list[256] = "none";
    size_t length = 0;

    if (!allowed || !name)
        return;
    for (size_t i = 0; i < allowed->count; i++)
        if (compare(allowed->items[i], name) == 0)
            return;
    for (size_t i = 0; i < allowed->count && length < sizeof(list); i++)
        length += (size_t)snprintf(list + length, sizeof(list) - length, "%s%s", i ? ", " : "",
                                   allowed->items[i]);
    tenancy_verdict_refuse(verdict, "allocation_types", &allowed->place,
                           "%s %s is not open to account %s (%s%s), which may use: %s.", what,
                           tenancy_say_text(name).text, verdict->account->name,
                           tenancy_allocation_kinds[verdict->account->allocation->kind],
                           tenancy_account_is_high(verdict->account) ? ", high priority" : "",
                           list);
}

/* Also for an outsider, on a cluster that has an owner. `cluster` may be NULL. */
static void check_cluster(struct tenancy_verdict *verdict, const struct tenancy_policy *policy,
                          const char *cluster)
{
    const struct tenancy_account *account = verdict->account;

    if (tenancy_account_on_cluster(policy, account, cluster))
        return;
    if (!account) {
        tenancy_verdict_refuse(verdict, "clusters", &tenancy_cluster_find(policy, cluster)->place,
                               "cluster %s is for one tenant alone.", cluster);
        return;
    }
    const char *other = NULL;
    for (size_t i = 0; i < policy->cluster_count && !other; i++)
        if (tenancy_account_on_cluster(policy, account, policy->clusters[i].name))
            other = policy->clusters[i].name;
    tenancy_verdict_refuse(verdict, "clusters", &account->place,
                           "account %s is not on cluster %s%s%s.", account->name, cluster,
                           other ? "; use cluster " : "", other ? other : "");
}

void allocation_check(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_facts *facts = admission->facts;

    if (admission->policy->cluster_count)
        check_cluster(verdict, admission->policy, facts ? facts->cluster : NULL);
    if (!verdict->account || !verdict->account->allocation)
        return;

    if (admission->job->reservation && !admission->job->partition &&
        tenancy_allocation_partitions(verdict->account))
        tenancy_verdict_refuse(verdict, "partitions", NULL,
                               "with --reservation, give --partition too.");
    else
        EACH_OF (venue, admission->venues, admission->venue_count)
            check_listed(verdict, tenancy_allocation_partitions(verdict->account), strcmp,
                         "partition", venue->name);

    const char *list = tenancy_allocation_qos(verdict->account) ? access_qos(admission) : NULL;
    struct span qos;
    for (size_t i = 0; list_take(&list, &qos); i++) {
        if (i == MAX_QOS) {
            tenancy_verdict_refuse(verdict, "qos", NULL, "a job can name at most %d QOS.", MAX_QOS);
            break;
        }
        check_listed(verdict, tenancy_allocation_qos(verdict->account), strcasecmp, "QOS",
                     tenancy_arena_copy(&verdict->arena, qos.text, qos.length));
    }
    if (tenancy_account_metered(verdict->account))
        budget_check(admission);
}
