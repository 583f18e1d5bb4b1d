#include "reports/waiting.h"

#include "meter/category.h"
#include "model/allocation.h"
#include "model/limits.h"
#include "model/member.h"
#include "names/directory.h"
#include "session/hold.h"

/* By the beginning of Slurm's name for it. */
static const struct {
    const char *reason, *words;
} plain_reasons[] = {
    {"None", "the scheduler has not looked at it yet"},
    {"Resources", "it is next, once enough is free on the nodes"},
    {"Priority", "jobs of higher priority come first"},
    {"DependencyNeverSatisfied", "it depends on a job that has failed, and will never start"},
    {"Dependency", "it depends on another job"},
    {"BeginTime", "its time to begin has not come"},
    {"JobHeldUser", "it is held, until its owner starts it"},
    {"JobHeldAdmin", "an administrator holds it"},
    {"JobArrayTaskLimit", "as many of its array's tasks run as it allows at once"},
    {"ReqNodeNotAvail", "the nodes that it needs are down or reserved"},
    {"Reservation", "it needs a reservation that is not available yet"},
    {"Partition", "its partition is closed, or does not allow what it asks for"},
    {"Licenses", "it needs a licence that is in use"},
    {"InvalidAccount", "its owner may no longer use its account"},
    {"QOS", "a limit of its QOS holds it, which is not set in the policy"},
    {"Assoc", "a limit in Slurm's accounting holds it, which is not set in the policy"},
};

/* Which kind of resource each of Slurm's reasons is about. */
static const struct {
    const char *reason;
    enum tenancy_resource_kind kind;
} quota_reasons[] = {
    {"AssocGrpCpuLimit", TENANCY_CPUS},          {"AssocGrpMemLimit", TENANCY_MEMORY_MIB},
    {"AssocGrpNodeLimit", TENANCY_NODES},        {"AssocGrpGRES", TENANCY_GRES},
    {"AssocGrpJobsLimit", TENANCY_RUNNING_JOBS}, {"AssocMaxJobsLimit", TENANCY_RUNNING_JOBS},
};

/* What runs under a quota: a tenant's as a whole, a project's, or a user's in one account. */
static json_t *in_use(struct waiting *waiting, const json_t *job, const char *account,
                      const char *user)
{
    const char *key = textf("%s/%s/%s", text_at(job, "cluster"), account, user);
    return object_in(waiting->in_use, key);
}

static void sum_running(struct waiting *waiting)
{
    waiting->in_use = json_object();
    EACH_ITEM (job, waiting->jobs) {
        const char *account = text_at(job, "account");
        const struct tenancy_tenant *tenant = report_tenant_of(waiting->report, account);
        if (!tenant || !number_at(job, "started") || number_at(job, "ended"))
            continue;
        json_t *sums[] = {in_use(waiting, job, account, text_at(job, "user")),
                          in_use(waiting, job, tenant->account.name, ""),
                          in_use(waiting, job, report_project_of(waiting->report, account), "")};
        for (size_t i = 0; i < (sums[1] == sums[2] ? 2 : 3); i++) {
            resources_add(sums[i], json_object_get(job, "resources"));
            count_up(sums[i], "running_jobs", 1);
        }
    }
}

/* NULL if the job fits. */
static json_t *say_if_over(const json_t *job, const struct tenancy_amount *limit,
                           const json_t *held, const char *who, const char *whom)
{
    const struct tenancy_resource *resource = &limit->resource;
    struct tenancy_words key = category_of(resource);
    uint64_t used = (uint64_t)number_at(held, key.text);
    uint64_t asked = resource->kind == TENANCY_RUNNING_JOBS
                         ? 1
                         : (uint64_t)number_at(json_object_get(job, "resources"), key.text);
    if (!asked || amount_plus(used, asked) <= limit->value)
        return NULL;
    if (resource->kind == TENANCY_RUNNING_JOBS)
        return say("%s allows %s%s at one time", who, whom,
                   tenancy_say_amount(resource, limit->value).text);
    return say("%s allows %s%s at one time; with %s in use, there is no room for this job's %s",
               who, whom, tenancy_say_amount(resource, limit->value).text,
               tenancy_say_amount(resource, used).text, tenancy_say_amount(resource, asked).text);
}

static const struct tenancy_member *
member_of(struct waiting *waiting, const struct tenancy_tenant *tenant, const json_t *job)
{
    const struct tenancy_policy *policy = waiting->report->policy;
    const char *key = textf("%s/%lld", tenant->account.name, number_at(job, "uid"));
    const json_t *index = json_object_get(waiting->users, key);

    if (!index) {
        struct tenancy_user user;
        const struct tenancy_member *member =
            tenancy_user_lookup(NULL, (uint32_t)number_at(job, "uid"), &policy->groups, scratch,
                                &user) == TENANCY_FOUND
                ? tenancy_member_find(policy, tenant, &user)
                : NULL;
        index = put(waiting->users, key, json_integer(member ? member - tenant->members : -1));
    }
    return json_integer_value(index) < 0 ? NULL : &tenant->members[json_integer_value(index)];
}

static json_t *over_own_limit(struct waiting *waiting, const json_t *job,
                              const struct tenancy_tenant *tenant, enum tenancy_resource_kind kind)
{
    const struct tenancy_member *member = member_of(waiting, tenant, job);
    const json_t *held = in_use(waiting, job, text_at(job, "account"), text_at(job, "user"));
    struct tenancy_cursor cursor = {0};
    struct tenancy_layers layers;
    json_t *why = NULL;

    tenancy_layers_of_user(&layers, waiting->report->policy, tenant,
                           member ? member->role : tenant->guest, member);
    for (const struct tenancy_amount *limit;
         !why && (limit = tenancy_layers_next(&layers, LIMIT_PER_USER, &cursor));)
        if (limit->resource.kind == kind)
            why = say_if_over(job, limit, held, tenancy_say_level(&layers, cursor.level).text,
                              "each user ");
    return why;
}

static json_t *over_quota(struct waiting *waiting, const json_t *job,
                          const struct tenancy_account *account, enum tenancy_resource_kind kind)
{
    const char *who =
        textf("the quota of %s %s", account == &account->tenant->account ? "tenant" : "project",
              account->name);
    const json_t *held = in_use(waiting, job, account->name, "");
    json_t *why = NULL;

    for (size_t i = 0; !why && i < account->quota.count; i++)
        if (account->quota.items[i].resource.kind == kind)
            why = say_if_over(job, &account->quota.items[i], held, who, "");
    return why;
}

static json_t *by_policy(struct waiting *waiting, const json_t *job, const char *reason)
{
    const char *name = text_at(job, "account");
    const struct tenancy_tenant *tenant = report_tenant_of(waiting->report, name);
    const struct tenancy_account *project =
        tenant ? tenancy_map_find(&waiting->report->policy->accounts,
                                  report_project_of(waiting->report, name))
               : NULL;

    if (project && same_text(reason, "AssocGrpBillingMinutes") && tenancy_account_metered(project))
        return say("the allocation of project %s has too few SU left for its time limit", name);
    for (size_t i = 0; tenant && i < COUNT_OF(quota_reasons); i++) {
        if (!same_text(reason, quota_reasons[i].reason))
            continue;
        if (!waiting->in_use) {
            sum_running(waiting);
            waiting->users = json_object();
        }
        json_t *why = over_own_limit(waiting, job, tenant, quota_reasons[i].kind);
        if (!why && project)
            why = over_quota(waiting, job, project, quota_reasons[i].kind);
        why = why ? why : over_quota(waiting, job, &tenant->account, quota_reasons[i].kind);
        return why ? why
                   : say("Slurm last found it over a quota (%s), but the policy has room for it "
                         "now",
                         reason);
    }
    return NULL;
}

json_t *waiting_why(struct waiting *waiting, const json_t *job)
{
    const char *reason = text_at(job, "reason") ? text_at(job, "reason") : "None";
    json_t *why = hold_reason(text_at(job, "comment"));

    why = why ? why : by_policy(waiting, job, reason);
    for (size_t i = 0; !why && i < COUNT_OF(plain_reasons); i++)
        if (strncmp(reason, plain_reasons[i].reason, strlen(plain_reasons[i].reason)) == 0)
            why = say("%s", plain_reasons[i].words);
    return why ? why : say("Slurm says: %s", reason);
}

void waiting_clear(struct waiting *waiting)
{
    json_decref(waiting->in_use);
    json_decref(waiting->users);
}
