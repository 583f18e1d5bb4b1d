/* What we applied once, and the policy no longer names. */
#include "client/nodes.h"
#include "client/settings.h"
#include "policy/lookup.h"
#include "sync/plan/plan.h"

static struct step *step_of(const struct plan *plan, const struct association *actual)
{
    return actual ? tenancy_map_find(&plan->by_key, actual->key) : NULL;
}

static bool is_leaving(const struct step *step)
{
    return step && step->leaving;
}

/* Is all that we set there given back, and the association forgotten? A guest was never ours, nor
 * was root or a QOS that we did not make. And to take a tenant out of a policy that only warns is
 * to back out of it. */
static bool is_given_back(const struct plan *plan, const struct record *record)
{
    const struct tenancy_policy *policy = plan->session->policy;

    return record->kind == FOR_GUEST || record->kind == FOR_ROOT_ACCOUNT ||
           (record->kind == FOR_QOS && !record->made) ||
           (policy->warn_only && !record->made && !account_named(policy, record->tenant));
}

static void add_recorded(struct plan *plan)
{
    EACH (record, &plan->session->applied) {
        if (tenancy_map_find(&plan->by_key, record->key) ||
            !plan_covers(plan, record->tenant, text_or(record->user, record->holder)))
            continue;
        struct step *step =
            plan_step(plan, record->cluster, record->account, record->user, record->partition);
        if (step->actual && !is_given_back(plan, record)) {
            step->record = record_copy(*record);
            step->leaving = true;
        }
    }
}

/* An account cannot go without the users whom the site itself added to it. */
static void add_strangers(struct plan *plan)
{
    const struct tree *tree = plan->session->tree;

    EACH_OF (actual, tree->associations, tree->count) {
        if (actual->user && is_leaving(step_of(plan, actual->parent))) {
            struct step *step =
                plan_step(plan, actual->cluster, actual->account, actual->user, actual->partition);
            step->leaving = true;
            if (!step->record.kind)
                step->record = record_copy(step->before);
        }
    }
}

static void refuse_upwards(struct plan *plan, const struct association *from, const char *refusal)
{
    for (struct step *step; is_leaving(step = step_of(plan, from)); from = from->parent)
        if (!step->refusal)
            step->refusal = refusal;
}

static bool moves_away(const struct step *step, const struct association *actual)
{
    const char *wanted = step ? text_at(step->record.settings, "Parent") : NULL;
    const char *last = step ? text_at(step->before.settings, "Parent") : NULL;

    return wanted ? !same_text(wanted, actual->parent->account)
                  : same_text(last, actual->parent->account);
}

/* A group of the account's with no known members, which the user may well be in; or NULL. */
static const char *doubtful_group(const struct plan *plan, const struct step *step)
{
    const struct tenancy_account *account = account_named(plan->session->policy, step->account);
    const json_t *unknown = plan->people->unknown;

    if (!account || !step->user || !json_object_size(unknown) || plan->scope.users ||
        is_leaving(step_of(plan, step->actual->parent)))
        return NULL;
    EACH_OF (member, account->tenant->members, account->tenant->member_count) {
        if (member->is_group && json_object_get(unknown, member->name))
            return member->name;
    }
    for (size_t i = 0; i < account->members.count; i++) {
        const char *name = account->members.items[i];
        if (*name == '@' && json_object_get(unknown, name + 1))
            return name + 1;
    }
    return NULL;
}

/* slurmctld does not start if a partition's QOS is missing. */
static void refuse_qos_in_use(struct plan *plan)
{
    const struct tree *tree = plan->session->tree;
    partition_list partitions = {0};
    bool asked = false, known = false;

    EACH_STEP (step, plan) {
        if (!step->leaving || step->record.kind != FOR_QOS)
            continue;
        known = asked ? known : partitions_read((struct asking){0}, &partitions);
        asked = true;
        if (!known)
            step->refusal = "the partitions cannot be listed";
        EACH (partition, &partitions)
            if (partition->qos && strcasecmp(partition->qos, step->account) == 0)
                step->refusal = textf("partition %s has it", partition->name);
        EACH_OF (actual, tree->associations, step->refusal ? 0 : tree->count) {
            const struct step *own = step_of(plan, actual);
            bool goes =
                own && json_object_get(own->before.settings, SETTING_DEFAULT_QOS) &&
                !same_text(text_at(own->record.settings, SETTING_DEFAULT_QOS), step->account);
            if (!goes && same_text(text_at(actual->settings, SETTING_DEFAULT_QOS), step->account))
                step->refusal = textf("it is a default in account %s", actual->account);
        }
    }
}

static void find_refusals(struct plan *plan)
{
    const struct tree *tree = plan->session->tree;
    json_t *silent = plan_visit_jobs(plan, is_leaving, step_add_job);

    EACH_STEP (step, plan) {
        if (step->leaving && step->jobs)
            step->refusal = "it has jobs";
        else if (step->leaving && json_object_get(silent, step->cluster))
            step->refusal = "its jobs cannot be listed";
        else if (step->leaving && doubtful_group(plan, step))
            step->refusal = textf("group %s shows no members", doubtful_group(plan, step));
    }
    EACH_OF (actual, tree->associations, tree->count) {
        const struct step *step = step_of(plan, actual);
        if (!actual->user && is_leaving(step_of(plan, actual->parent)) && !is_leaving(step) &&
            !moves_away(step, actual))
            refuse_upwards(plan, actual->parent, textf("account %s is below it", actual->account));
    }
    /* An account that has to stay keeps all that is in it. */
    EACH_STEP (step, plan) {
        const struct association *above = step->leaving ? step->actual->parent : NULL;
        for (; !step->refusal && is_leaving(step_of(plan, above)); above = above->parent)
            if (step_of(plan, above)->refusal)
                step->refusal = textf("account %s has to stay", above->account);
    }
}

static void drop_limits(struct step *step)
{
    json_auto_t *settings = json_copy(step->record.settings);

    EACH_PAIR (name, value, settings) {
        if (setting_is_limit(name))
            json_object_del(step->record.settings, name);
    }
    step->record.terms = NULL;
}

/* Until it is pruned, a former member's association takes no new jobs. Else the role `guest`, or
 * a controller without our plugin, would let them in. */
static void shut_out(const struct plan *plan, struct step *step)
{
    const struct tenancy_policy *policy = plan->session->policy;

    /* No tick counts the jobs of a NAME-hi whose project is no longer a coop. */
    if (step->record.kind == FOR_HIGH && !is_leaving(step_of(plan, step->actual->parent)))
        put(step->record.settings, SETTING_BUDGET, json_string("0"));
    if (step->record.kind == FOR_MEMBER && account_named(policy, step->account) &&
        !doubtful_group(plan, step)) {
        put(step->record.settings, "GrpSubmitJobs", json_string("0"));
        put(step->record.settings, "GrpJobs", json_string("0"));
    }
}

/* Slurm will not remove a default account while its user has another. */
static void move_default(struct plan *plan, struct step *gone)
{
    const struct association *first = tree_user(plan->session->tree, gone->cluster, gone->user);
    struct step *best = NULL;

    for (struct step *step = plan->steps; step && !best; step = step->next)
        if (step->member && same_text(step->user, gone->user) &&
            same_text(step->cluster, gone->cluster))
            best = step;
    for (const struct association *own = first; own && !best; own = own->next_of_user) {
        const struct step *step = step_of(plan, own);
        if (!step || step->action != ACTION_REMOVE) {
            best = plan_step(plan, own->cluster, own->account, own->user, own->partition);
            if (!step)
                best->record = record_copy(best->before);
        }
    }
    if (best)
        best->is_default = true;
    gone->stays_default = !best;
}

void plan_leavers(struct plan *plan)
{
    add_recorded(plan);
    add_strangers(plan);
    refuse_qos_in_use(plan);
    find_refusals(plan);
    EACH_STEP (step, plan) {
        if (step->leaving &&
            ((plan->scope.prune && !step->refusal) || step->record.kind == FOR_LICENSE))
            step->action = ACTION_REMOVE;
        else if (step->leaving && step->backs_out)
            drop_limits(step);
        else if (step->leaving)
            shut_out(plan, step);
    }
    EACH_STEP (step, plan)
        if (step->action == ACTION_REMOVE && step->user && step->actual->is_default)
            move_default(plan, step);
}
