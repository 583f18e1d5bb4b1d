/* The accounts and associations that a policy wants. */
#include "client/settings.h"
#include "policy/lookup.h"
#include "session/terms.h"
#include "sync/plan/plan.h"
#include "util/calendar.h"

#include <pwd.h>

static enum record_kind kind_of(const struct tenancy_account *account)
{
    if (account == &account->tenant->account)
        return FOR_TENANT;
    return tenancy_account_is_high(account) ? FOR_HIGH : FOR_PROJECT;
}

/* NAME-hi sits below NAME, so that Slurm counts its jobs against the whole balance and quota. */
static const char *parent_of(const struct tenancy_account *account)
{
    if (account == &account->tenant->account)
        return account->tenant->parent;
    return tenancy_account_is_high(account) ? account->allocation->project->name
                                            : account->tenant->account.name;
}

/* A balance is opened by the tick of its own cluster. Until then its account is shut. */
static void want_balance(const struct session *session, struct step *step, enum tenancy_unit unit)
{
    bool local = same_text(step->cluster, session->cluster);
    bool enforced = !session->policy->warn_only;

    step->budget = &budget_settings[unit];
    EACH_PAIR (name, last, step->before.settings) {
        if (enforced && local && step->actual && step_follows_balance(step, name))
            put(step->record.settings, name, json_incref(last));
    }
    if (enforced && !step->actual)
        put(local ? step->record.settings : step->set, step->budget->whole, json_string("0"));
}

static void want_budget(struct plan *plan, struct step *step, const struct tenancy_account *account)
{
    const struct session *session = plan->session;
    bool local = same_text(step->cluster, session->cluster);

    want_balance(session, step, tenancy_account_unit(account));
    if (tenancy_account_is_high(account))
        return;
    struct terms earlier = terms_read(step->before.terms);
    if (local)
        step->record.terms = scratch_json(terms_of(session->policy, account, &earlier));
    else if (!step->actual)
        add_note("the balance of %s opens with an apply on cluster %s", account->name,
                 step->cluster);
}

/* On a cluster that a metered project has left, nothing more may be spent. */
static void want_shut(struct plan *plan, const char *cluster, const struct tenancy_account *account)
{
    if (!tenancy_account_metered(account) ||
        !tree_account(plan->session->tree, cluster, account->name))
        return;
    struct step *step = plan_step(plan, cluster, account->name, NULL, NULL);
    step_begin_record(step, kind_of(account), account->tenant->account.name);
    json_object_update(step->record.settings, step->before.settings);
    step->budget = &budget_settings[tenancy_account_unit(account)];
    put(step->record.settings, step->budget->whole, json_string("0"));
    step->leaving = true;
}

static void want_account(struct plan *plan, const char *cluster,
                         const struct tenancy_account *account)
{
    const struct tenancy_policy *policy = plan->session->policy;
    const struct tenancy_tenant *tenant = account->tenant;

    if (!tenancy_account_on_cluster(policy, account, cluster)) {
        want_shut(plan, cluster, account);
        return;
    }
    struct step *step = plan_step(plan, cluster, account->name, NULL, NULL);
    step_begin_record(step, kind_of(account), tenant->account.name);
    json_t *settings = step->record.settings;
    if (parent_of(account))
        put(settings, "Parent", json_string(parent_of(account)));
    if (tenancy_account_metered(account))
        want_budget(plan, step, account);
    if (tenancy_account_is_high(account))
        return;

    json_t *budget = scratch_json(json_copy(settings));
    written_settings(settings, account->slurm, !policy->warn_only);
    json_object_update(settings, budget);
    if (account->title)
        put(settings, "Description", say("%s", account->title));
    if (account->fairshare.place.line)
        put(settings, "Fairshare", say("%" PRIu64, account->fairshare.value));
    if (policy->warn_only)
        return;
    quota_settings(settings, &account->quota);
    if (account->retired || (account == &tenant->account && tenant->suspended))
        put(settings, "GrpSubmitJobs", json_string("0"));
}

/* A parent that exists is the site's own. One that does not is made, below root. */
static void want_parent(struct plan *plan, const char *cluster, const char *name)
{
    struct step *step = plan_step(plan, cluster, name, NULL, NULL);

    if (!step->record.kind && (!step->actual || step->before.kind))
        step_begin_record(step, FOR_PARENT, NULL);
}

static void want_accounts(struct plan *plan, const char *cluster)
{
    const struct tenancy_policy *policy = plan->session->policy;

    if (policy->slurm && !policy->warn_only) {
        struct step *step = plan_step(plan, cluster, "root", NULL, NULL);
        step_begin_record(step, FOR_ROOT_ACCOUNT, NULL);
        written_settings(step->record.settings, policy->slurm, true);
    }

    EACH_TENANT (tenant, policy) {
        if (tenant->parent && strcmp(tenant->parent, "root") != 0 &&
            tenancy_account_on_cluster(policy, &tenant->account, cluster))
            want_parent(plan, cluster, tenant->parent);
        want_account(plan, cluster, &tenant->account);
        EACH_PROJECT (project, tenant) {
            want_account(plan, cluster, project);
            if (project->allocation && project->allocation->high)
                want_account(plan, cluster, project->allocation->high);
        }
    }
}

static void want_user(struct plan *plan, struct step *step, const struct tenancy_user *user,
                      const struct tenancy_tenant *tenant, const struct tenancy_member *member)
{
    const struct tenancy_policy *policy = plan->session->policy;
    const struct tenancy_allocation *allocation = account_named(policy, step->account)->allocation;
    struct tenancy_layers layers;

    step_begin_record(step, member ? FOR_MEMBER : FOR_GUEST, tenant->account.name);
    step->member = member;
    written_settings(step->record.settings, member_settings(policy, member), !policy->warn_only);
    if (allocation && allocation->per_member.key)
        want_balance(plan->session, step, allocation->per_member.unit);
    if (policy->warn_only || tenancy_user_listed(user, &policy->exempt))
        return;
    step->role = member ? member->role : tenant->guest;
    tenancy_layers_of_user(&layers, policy, tenant, step->role, member);
    per_user_settings(step->record.settings, &layers);
}

/* slurmctld looks a user up by the name that slurmdbd has, and its database has no room for two
 * that differ only in case. */
static bool case_allows(struct plan *plan, const char *cluster, const struct person *person)
{
    const char *name = person->user.name, *lower = lower_case(name);
    struct session *session = plan->session;

    if (same_text(name, lower))
        return true;
    if (!session->tree->keeps_user_case && !getpwnam(lower)) {
        add_note("user %s is not added until slurmdbd.conf has "
                 "Parameters=PreserveCaseUser",
                 name);
        return false;
    }
    if (session->tree->keeps_user_case && tree_user(session->tree, cluster, lower)) {
        add_note("user %s is not added while Slurm has them as %s: sacctmgr modify "
                 "user %s set NewName=%s",
                 name, lower, lower, name);
        return false;
    }
    return true;
}

/* Returns the step if it adds an association. Someone whom the site has let into an account for
 * certain partitions only is not given the others. */
static struct step *want_member_in(struct plan *plan, const char *cluster,
                                   const struct tenancy_account *account,
                                   const struct person *person, const struct tenancy_member *member)
{
    struct session *session = plan->session;
    bool present = false;

    if (!account || !tenancy_account_open_to(account, &person->user) ||
        !tenancy_account_on_cluster(session->policy, account, cluster))
        return NULL;
    for (const struct association *own = tree_user(session->tree, cluster, person->slurm_name); own;
         own = own->next_of_user) {
        if (strcmp(own->account, account->name) != 0)
            continue;
        want_user(plan, plan_step(plan, cluster, account->name, person->slurm_name, own->partition),
                  &person->user, member->tenant, member);
        present = true;
    }
    if (present)
        return NULL;
    /* slurmctld would not know its uid until the next reconfigure, or for an hour. */
    if (!person->exists) {
        add_note("the name service does not know user %s; a tick adds them once it does",
                 person->user.name);
        return NULL;
    }
    if (plan->scope.users && !json_object_get(plan->scope.coming, account->name) &&
        !account_is_applied(session, cluster, account->name)) {
        add_note("account %s is not applied yet, so %s is not added to it", account->name,
                 person->user.name);
        return NULL;
    }
    if (!case_allows(plan, cluster, person))
        return NULL;
    struct step *step = plan_step(plan, cluster, account->name, person->slurm_name, NULL);
    want_user(plan, step, &person->user, member->tenant, member);
    return step;
}

static void want_person(struct plan *plan, const char *cluster, const struct person *person)
{
    const struct tenancy_policy *policy = plan->session->policy;
    struct step *home = NULL;

    EACH_MEMBERSHIP (member, policy, &person->user) {
        const struct tenancy_tenant *tenant = member->tenant;
        if (!plan_covers(plan, tenant->account.name, person->slurm_name))
            continue;
        struct step *step = want_member_in(
            plan, cluster, tenancy_account_default(tenant, &person->user), person, member);
        home = home ? home : step;
        EACH_PROJECT (project, tenant) {
            step = want_member_in(plan, cluster, project, person, member);
            home = home ? home : step;
            if (project->allocation)
                want_member_in(plan, cluster, project->allocation->high, person, member);
        }
    }
    if (home && !tree_user(plan->session->tree, cluster, person->slurm_name))
        home->is_default = true;
}

/* Those whom the site has let into a tenant that has the role `guest`. */
static void want_guests(struct plan *plan)
{
    const struct session *session = plan->session;
    struct tenancy_map people = {0};

    EACH (person, plan->people)
        map_set(&people, person->slurm_name, person);
    EACH_OF (actual, session->tree->associations, session->tree->count) {
        const struct tenancy_account *account = account_named(session->policy, actual->account);

        if (!actual->user || !account || !account->tenant->guest ||
            tenancy_map_find(&plan->by_key, actual->key) ||
            record_find(&session->applied, actual->key).kind == FOR_MEMBER ||
            !tenancy_map_find(&plan->by_key, actual->parent ? actual->parent->key : ""))
            continue;
        const struct person *known = tenancy_map_find(&people, actual->user);
        struct tenancy_user user = {.name = actual->user};
        want_user(
            plan,
            plan_step(plan, actual->cluster, actual->account, actual->user, actual->partition),
            known ? &known->user : &user, account->tenant, NULL);
    }
}

static void note_crowding(struct plan *plan)
{
    static const struct tenancy_resource members = {.kind = TENANCY_MEMBERS};
    const struct tenancy_policy *policy = plan->session->policy;
    size_t *counts = NEW_LIST(size_t, policy->tenant_count);
    const struct person **counted = NEW_LIST(const struct person *, policy->tenant_count);

    EACH (person, plan->people) {
        EACH_MEMBERSHIP (member, policy, &person->user)
            EACH_LEVEL (tenant, member->tenant) {
                size_t at = (size_t)(tenant - policy->tenants);
                counts[at] += counted[at] != person;
                counted[at] = person;
            }
    }
    for (size_t i = 0; i < policy->tenant_count; i++) {
        const struct tenancy_account *account = &policy->tenants[i].account;
        const struct tenancy_amount *quota = tenancy_amounts_find(&account->quota, &members);
        if (quota && counts[i] > quota->value)
            add_note("tenant %s has %s, over its quota of %" PRIu64, account->name,
                     tenancy_say_count(counts[i], "member").text, quota->value);
    }
}

bool plan_check_tres(const struct plan *plan)
{
    json_auto_t *missing = json_object();
    const char *list = "";

    EACH_STEP (step, plan) {
        EACH_PAIR (name, value, step->record.settings) {
            const char *tres = setting_tres(name);
            if (!tres || !json_is_string(value) || json_object_get(missing, tres) ||
                json_object_get(plan->session->tree->tres_ids, tres))
                continue;
            list =
                json_string_value(put(missing, tres, say("%s%s%s", list, *list ? "," : "", tres)));
        }
    }
    return !*list || fail("the policy limits %s, which Slurm does not track: add it to "
                          "AccountingStorageTRES in slurm.conf and restart slurmctld",
                          list);
}

static bool want_cluster(struct plan *plan, const char *cluster)
{
    if (!json_object_get(plan->session->tree->clusters, cluster))
        return fail("slurmdbd does not know cluster %s: start its slurmctld, or run 'sacctmgr add "
                    "cluster %s'",
                    cluster, cluster);
    if (!plan->scope.users)
        want_accounts(plan, cluster);
    EACH (person, plan->people)
        want_person(plan, cluster, person);
    return true;
}

/* A balance's limits come only with the round that opens it. */
static bool check_units(const struct session *session)
{
    const char *tres = tenancy_units[TENANCY_GPU_HOURS].tres;

    return json_object_get(session->tree->tres_ids, tres) ||
           !any_spends(session->policy, TENANCY_GPU_HOURS) ||
           fail("the policy has budgets in GPU hours, and Slurm does not track %s: add it to "
                "AccountingStorageTRES in slurm.conf and restart slurmctld",
                tres);
}

bool plan_wants(struct plan *plan)
{
    const struct session *session = plan->session;
    const struct tenancy_policy *policy = session->policy;

    if (policy->cluster_count && !tenancy_cluster_find(policy, session->cluster))
        return fail("this is cluster %s, which is not among the policy's clusters",
                    session->cluster);
    if (!timezone_exists(policy->timezone) || !check_units(session))
        return false;
    if (!policy->cluster_count && !want_cluster(plan, session->cluster))
        return false;
    EACH_OF (cluster, policy->clusters, policy->cluster_count)
        if (!want_cluster(plan, cluster->name))
            return false;
    if (!plan->scope.users) {
        want_guests(plan);
        note_crowding(plan);
    }
    return true;
}
