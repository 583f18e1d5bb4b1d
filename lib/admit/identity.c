/* Which account a job is charged to, and in which role its user acts there. */
#include "admit/admission.h"
#include "base/date.h"
#include "base/list.h"
#include "base/text.h"
#include "model/allocation.h"
#include "model/member.h"
#include "model/overlay.h"

enum {
    MAX_ACCOUNTS_SAID = 64,
};

static struct tenancy_words say_user(const struct tenancy_user *user)
{
    return tenancy_say_text(user->name ? user->name : "this user");
}

static bool is_here(const struct admission *admission, const struct tenancy_account *account)
{
    return !admission->policy->cluster_count || !admission->facts ||
           tenancy_account_on_cluster(admission->policy, account, admission->facts->cluster);
}

/* Of the user's tenants on this cluster. */
static const struct tenancy_member *next_member(const struct admission *admission,
                                                const struct tenancy_tenant *after)
{
    const struct tenancy_member *member = NULL;

    while ((member = tenancy_member_next(admission->policy, admission->job->user, after)) &&
           !is_here(admission, &member->tenant->account))
        after = member->tenant;
    return member;
}

static const struct tenancy_account *default_project(const struct admission *admission,
                                                     const struct tenancy_tenant *tenant)
{
    const struct tenancy_user *user = admission->job->user;
    const struct tenancy_account *chosen = tenancy_account_default(tenant, user);

    for (size_t i = 0; chosen && !is_here(admission, chosen) && i < tenant->project_count; i++)
        if (tenancy_account_open_to(&tenant->projects[i], user))
            chosen = &tenant->projects[i];
    return chosen;
}

/* " With --account, choose a or b.", or "" for someone with none. */
static const char *say_own_accounts(struct admission *admission)
{
    const struct tenancy_user *user = admission->job->user;
    const char *names[MAX_ACCOUNTS_SAID];
    size_t count = 0;

    for (const struct tenancy_member *member = next_member(admission, NULL); member;
         member = next_member(admission, member->tenant)) {
        const struct tenancy_tenant *tenant = member->tenant;
        if (!tenant->project_count && count < COUNT_OF(names))
            names[count++] = tenant->account.name;
        for (size_t i = 0; i < tenant->project_count && count < COUNT_OF(names); i++)
            if (tenancy_account_open_to(&tenant->projects[i], user) &&
                is_here(admission, &tenant->projects[i]))
                names[count++] = tenant->projects[i].name;
    }
    if (!count)
        return "";
    return text_or(tenancy_arena_printf(&admission->verdict->arena, " With --account, choose %s.",
                                        admission_say_names(admission, names, count)),
                   "");
}

/* " The membership ... held until 2027-06-30.", or "". `tenant` may be NULL. */
static const char *say_ended(struct admission *admission, const char *tenant)
{
    const struct tenancy_policy *policy = admission->policy;
    const struct tenancy_ending *ending =
        tenancy_membership_ended(policy, tenant, admission->job->user->name);

    if (!ending)
        return "";
    return text_or(
        tenancy_arena_printf(&admission->verdict->arena, " Their membership in %s held until %s.",
                             ending->tenant,
                             tenancy_say_time(policy->zone, ending->until.time, true).text),
        "");
}

/* Slurm keeps an association for each partition or one for all, and looks at a job's first. */
const char *admission_first_partition(struct admission *admission)
{
    const char *list = admission->job->partition;
    struct span first;

    if (!list_take(&list, &first))
        return admission->facts ? admission->facts->default_partition : NULL;
    return *list ? tenancy_arena_copy(&admission->verdict->arena, first.text, first.length)
                 : first.text;
}

static enum tenancy_association association(struct admission *admission, const char *account)
{
    const struct tenancy_accounting *accounting = admission->job->user->accounting;

    if (!accounting)
        return TENANCY_ASSOCIATION_UNKNOWN;
    return accounting->association(accounting->context, account,
                                   admission_first_partition(admission));
}

static void settle_member(struct admission *admission, const struct tenancy_member *member,
                          const struct tenancy_account *account)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_tenant *tenant = member->tenant;
    const struct tenancy_user *user = admission->job->user;

    verdict->member = member;
    verdict->role = member->role;
    verdict->account = account;
    if (account == &tenant->account && !admission->updating) {
        const struct tenancy_account *chosen = default_project(admission, tenant);
        if (chosen)
            verdict->account = chosen;
        else if (!verdict->exempt)
            tenancy_verdict_refuse(verdict, "projects", &tenant->account.place,
                                   "no project of tenant %s is open to %s.%s", account->name,
                                   say_user(user).text, say_own_accounts(admission));
    } else if (!verdict->exempt && !tenancy_account_open_to(account, user)) {
        tenancy_verdict_refuse(
            verdict, "projects", &account->place, "account %s of tenant %s is not open to %s.%s",
            account->name, tenant->account.name, say_user(user).text, say_own_accounts(admission));
    }
}

static bool settle_in_tenant(struct admission *admission, const struct tenancy_account *account,
                             const struct tenancy_member *member)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_tenant *tenant = account->tenant;
    const struct tenancy_user *user = admission->job->user;

    admission->tenant = tenant;
    verdict->account = account;
    if (account->retired) {
        tenancy_verdict_refuse(verdict, "retired", &account->place, "%s %s is retired.%s",
                               account == &tenant->account ? "tenant" : "project", account->name,
                               say_own_accounts(admission));
        return verdict->warn_only;
    }
    if (!member || member->tenant != tenant)
        member = tenancy_member_find(admission->policy, tenant, user);
    if (member) {
        settle_member(admission, member, account);
    } else if (verdict->exempt) {
        return true;
    } else if (tenant->guest &&
               association(admission, account->name) != TENANCY_ASSOCIATION_MISSING) {
        verdict->role = tenant->guest;
    } else {
        tenancy_verdict_refuse(verdict, "members", &tenant->account.place,
                               "%s is not a member of tenant %s.%s%s", say_user(user).text,
                               tenant->account.name, say_ended(admission, tenant->account.name),
                               say_own_accounts(admission));
        return verdict->warn_only;
    }
    admission->job->account = verdict->account->name;
    return true;
}

/* `name`, the job's account or else the user's default one, is NULL or not the policy's. */
static bool settle_outside(struct admission *admission, const char *name, bool has_tenant)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_user *user = admission->job->user;

    if (verdict->exempt)
        return true;
    /* Unless Slurm knows the account, naming any would free a member from their limits. */
    enum tenancy_association known =
        name ? association(admission, name) : TENANCY_ASSOCIATION_UNKNOWN;
    bool vouched_for = known == TENANCY_ASSOCIATION_EXISTS || (name && !user->accounting);
    if (admission->policy->outsiders_allowed && (!has_tenant || vouched_for)) {
        admission->job->account = name;
        return true;
    }

    if (admission->job->account)
        tenancy_verdict_refuse(verdict, "outsiders", NULL,
                               "account %s is not a tenant or a project of this cluster.%s",
                               tenancy_say_text(name).text, say_own_accounts(admission));
    else if (has_tenant)
        tenancy_verdict_refuse(verdict, "members", NULL, "%s is in several tenants.%s",
                               say_user(user).text, say_own_accounts(admission));
    else
        tenancy_verdict_refuse(verdict, "outsiders", NULL, "%s is not a member of any tenant.%s",
                               say_user(user).text, say_ended(admission, NULL));
    return verdict->warn_only;
}

/* Under `outsiders: allow` a user has jobs of their own, which a tenant's administrator must not be
 * able to draw into the tenant by adding them. */
static bool is_only_invited(const struct admission *admission, const struct tenancy_member *member)
{
    return admission->policy->outsiders_allowed &&
           tenancy_tenant_wrote(admission->policy, &member->place);
}

static const struct tenancy_member *next_home(const struct admission *admission,
                                              const struct tenancy_tenant *after)
{
    const struct tenancy_member *member = NULL;

    while ((member = next_member(admission, after)) && is_only_invited(admission, member))
        after = member->tenant;
    return member;
}

static const char *slurms_default(struct admission *admission)
{
    const struct tenancy_accounting *accounting = admission->job->user->accounting;

    return accounting ? text_in_lower_case(&admission->verdict->arena,
                                           accounting->default_account(accounting->context))
                      : NULL;
}

/* Would the policy let in a job that went to this account unasked? */
static bool is_open_by_default(const struct admission *admission, const char *name)
{
    const struct tenancy_policy *policy = admission->policy;
    const struct tenancy_account *account = tenancy_map_find(&policy->accounts, name);

    if (!account)
        return policy->outsiders_allowed;
    return account->tenant->guest ||
           tenancy_member_find(policy, account->tenant, admission->job->user);
}

static bool settle(struct admission *admission)
{
    const struct tenancy_policy *policy = admission->policy;
    struct tenancy_request *job = admission->job;
    const struct tenancy_member *member = next_home(admission, NULL);

    /* All that the job will need of them is fetched at once, and not one after the other. */
    if (member) {
        __builtin_prefetch(member->role);
        for (size_t at = 0; at < sizeof(*member->tenant); at += 64)
            __builtin_prefetch((const char *)member->tenant + at);
    }
    if (job->account && !*job->account)
        job->account = NULL;
    const char *name = text_in_lower_case(&admission->verdict->arena, job->account);
    bool has_one_home =
        !name && member &&
        (!(member->next || job->user->group_count) || !next_home(admission, member->tenant));
    if (!name && (!has_one_home || policy->keeps_default_account))
        name = slurms_default(admission);
    if (has_one_home && !(name && is_open_by_default(admission, name)))
        return settle_in_tenant(admission, &member->tenant->account, member);

    const struct tenancy_account *account = name ? tenancy_map_find(&policy->accounts, name) : NULL;
    if (!account)
        return settle_outside(admission, name, member);

    /* Slurm's default account picks the tenant, and the policy picks the project in it. */
    if (!job->account && tenancy_member_find(policy, account->tenant, job->user))
        account = &account->tenant->account;
    return settle_in_tenant(admission, account, member);
}

bool identity_settle(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;

    admission->account_as_given = admission->job->account;
    bool settled = settle(admission);
    tenancy_layers_of_user(&admission->layers, admission->policy, admission->tenant, verdict->role,
                           verdict->member);
    return settled;
}

void identity_check_association(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_account *account = verdict->account;
    const struct tenancy_user *user = admission->job->user;

    if (!verdict->member || association(admission, account->name) != TENANCY_ASSOCIATION_MISSING)
        return;
    if (!verdict->exempt && strpbrk(text_or(user->name, ""), "ABCDEFGHIJKLMNOPQRSTUVWXYZ") &&
        !slurms_default(admission))
        tenancy_verdict_refuse(
            verdict, "apply", &verdict->member->place,
            "the policy lets %s use account %s, but Slurm does not know that user. A name with "
            "capitals needs Parameters=PreserveCaseUser in slurmdbd.conf, and then 'stenant "
            "apply'.",
            say_user(user).text, account->name);
    else if (!verdict->exempt && verdict->member->is_group)
        tenancy_verdict_refuse(verdict, "apply", &verdict->member->place, TENANCY_NEWCOMER,
                               say_user(user).text, verdict->member->name, account->name);
    else if (!verdict->exempt)
        tenancy_verdict_refuse(
            verdict, "apply", &verdict->member->place,
            "the policy lets %s use account %s, but that is not applied yet: an administrator "
            "must run 'stenant apply'.",
            say_user(user).text, account->name);
    /* Slurm would refuse our account, and a job that we only warn about is to run as before. */
    admission->job->account = admission->account_as_given;
}
