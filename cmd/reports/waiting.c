#include "reports/report.h"

#include "meter/category.h"
#include "model/allocation.h"
#include "model/licenses.h"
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

/* What runs under a quota: a tenant's with all below it, a project's, or a user's in a tenant.
 */
static json_t *in_use(struct waiting *waiting, const struct job_record *job, const char *account,
                      const char *user)
{
    const char *key = textf("%s/%s/%s", job->cluster, account, user);
    return object_in(waiting->in_use, key);
}

static void sum_running(struct waiting *waiting)
{
    waiting->in_use = NEW_OBJECT;
    EACH (job, &waiting->jobs) {
        const char *account = job->account;
        const struct tenancy_tenant *tenant = report_tenant_of(waiting->report, account);
        if (!tenant || !job->started || job->ended)
            continue;
        json_auto_t *held = resources_from_tres(job->tres, false);
        const char *project = report_project_of(waiting->report, account);
        count_up(held, "running_jobs", 1);
        resources_add(in_use(waiting, job, tenant->account.name, job->user), held);
        if (!same_text(project, tenant->account.name))
            resources_add(in_use(waiting, job, project, ""), held);
        EACH_LEVEL (level, tenant)
            resources_add(in_use(waiting, job, level->account.name, ""), held);
    }
}

/* NULL if the job fits. */
static const char *say_if_over(const struct job_record *job, const struct tenancy_amount *limit,
                               const json_t *held, const char *who, const char *whom)
{
    const struct tenancy_resource *resource = &limit->resource;
    struct tenancy_words key = category_of(resource);
    json_auto_t *asks = resources_from_tres(job->tres, false);
    uint64_t used = (uint64_t)number_at(held, key.text);
    uint64_t asked =
        resource->kind == TENANCY_RUNNING_JOBS ? 1 : (uint64_t)number_at(asks, key.text);
    if (!asked || amount_plus(used, asked) <= limit->value)
        return NULL;
    if (resource->kind == TENANCY_RUNNING_JOBS)
        return textf("%s allows %s%s at one time", who, whom,
                     tenancy_say_amount(resource, limit->value).text);
    return textf("%s allows %s%s at one time; with %s in use, there is no room for this job's %s",
                 who, whom, tenancy_say_amount(resource, limit->value).text,
                 tenancy_say_amount(resource, used).text, tenancy_say_amount(resource, asked).text);
}

/* With TENANCY_MEMBERS for `kind`, any that a licence keeps. */
static const char *over_own_limit(struct waiting *waiting, const struct job_record *job,
                                  const struct tenancy_tenant *tenant,
                                  enum tenancy_resource_kind kind)
{
    const struct known_user *known = user_of_job(&waiting->users, job);
    const struct tenancy_member *member =
        known->found ? tenancy_member_find(waiting->report->policy, tenant, &known->user) : NULL;
    const json_t *held = in_use(waiting, job, tenant->account.name, job->user);
    struct tenancy_layers layers = layers_of(waiting->report->policy, tenant, member);
    const char *why = NULL;

    EACH_AMOUNT (limit, &layers, LIMIT_PER_USER)
        if (!why && (kind == TENANCY_MEMBERS ? tenancy_spans_accounts(limit)
                                             : limit->resource.kind == kind))
            why = say_if_over(job, limit, held, tenancy_say_level(&layers, cursor.level).text,
                              "each user ");
    return why;
}

static const char *over_quota(struct waiting *waiting, const struct job_record *job,
                              const struct tenancy_account *account,
                              enum tenancy_resource_kind kind)
{
    const char *who =
        textf("the quota of %s %s", account == &account->tenant->account ? "tenant" : "project",
              account->name);
    const json_t *held = in_use(waiting, job, account->name, "");
    const char *why = NULL;

    for (size_t i = 0; !why && i < account->quota.count; i++)
        if (account->quota.items[i].resource.kind == kind)
            why = say_if_over(job, &account->quota.items[i], held, who, "");
    return why;
}

static const char *by_policy(struct waiting *waiting, const struct job_record *job,
                             const char *reason)
{
    const char *name = job->account;
    const struct tenancy_tenant *tenant = report_tenant_of(waiting->report, name);
    const struct tenancy_account *project =
        tenant ? account_named(waiting->report->policy, report_project_of(waiting->report, name))
               : NULL;

    for (enum tenancy_unit unit = 0; project && unit < TENANCY_UNITS; unit++)
        if (tenancy_account_spends(project, unit) &&
            list_has(unit == TENANCY_SU ? "AssocGrpBillingMinutes,AssocGrpBillingRunMinutes"
                                        : "AssocGrpGRESMinutes,AssocGrpGRESRunMinutes",
                     span_of(text_or(reason, ""))))
            return textf("the allocation of project %s%s has too few %s left for its time limit",
                         name, project->allocation->per_member.key ? ", or its user's share," : "",
                         tenancy_units[unit].word);
    if (tenant && same_text(reason, "Licenses") &&
        strstr(text_or(job->licenses, ""), TENANCY_USER_LICENSE)) {
        if (!waiting->in_use)
            sum_running(waiting);
        return over_own_limit(waiting, job, tenant, TENANCY_MEMBERS);
    }
    for (size_t i = 0; tenant && i < COUNT_OF(quota_reasons); i++) {
        if (!same_text(reason, quota_reasons[i].reason))
            continue;
        if (!waiting->in_use)
            sum_running(waiting);
        const char *why = over_own_limit(waiting, job, tenant, quota_reasons[i].kind);
        if (!why && project)
            why = over_quota(waiting, job, project, quota_reasons[i].kind);
        EACH_LEVEL (level, tenant)
            why = why ? why : over_quota(waiting, job, &level->account, quota_reasons[i].kind);
        return why ? why
                   : textf("Slurm last found it over a quota (%s), but the policy has room for it "
                           "now",
                           reason);
    }
    return NULL;
}

const char *waiting_why(struct waiting *waiting, const struct job_record *job)
{
    const char *reason = job->reason ? job->reason : "None";
    const char *why = hold_reason(job->comment);

    why = why ? why : by_policy(waiting, job, reason);
    why = why ? why : waiting_for_share(waiting, job, reason);
    for (size_t i = 0; !why && i < COUNT_OF(plain_reasons); i++)
        if (starts_with(reason, plain_reasons[i].reason))
            why = plain_reasons[i].words;
    return why ? why : textf("Slurm says: %s", reason);
}
