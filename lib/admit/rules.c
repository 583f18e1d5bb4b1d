/* Runs the site's and the tenant's rules, and answers what they ask of admission. */
#include "admit/rules/rules.h"

#include "admit/admission.h"
#include "admit/size/pool.h"

/* What only rules look at, of the fields that an update can change. */
static const size_t ruled_texts[] = {
    offsetof(struct tenancy_request, name),        offsetof(struct tenancy_request, comment),
    offsetof(struct tenancy_request, workdir),     offsetof(struct tenancy_request, output),
    offsetof(struct tenancy_request, mail_user),   offsetof(struct tenancy_request, wckey),
    offsetof(struct tenancy_request, reservation), offsetof(struct tenancy_request, licenses),
};

static void find_account(const struct tenancy_rule_run *run)
{
    struct tenancy_verdict verdict;
    struct admission rehearsal;

    rehearse(run->context, &rehearsal, &verdict);
    run->verdict->account = verdict.account;
    run->verdict->member = verdict.member;
    run->verdict->role = verdict.role;
    end_rehearsal(run->context, &verdict);
}

/* By Slurm's own limits and the partition's nodes. */
static bool fits(struct admission *admission, const struct tenancy_partition *partition)
{
    struct tenancy_arena *arena = &admission->verdict->arena;
    const struct tenancy_request *job = admission->job;
    struct tenancy_asks asks;
    struct demand demand;
    struct marks marks;
    struct pool pool;

    if (amount_or(job->min_minutes, amount_or(job->minutes, 0)) > partition->max_minutes)
        return false;
    if (demand_asks(&asks, job, arena))
        return false;
    demand_init(&demand, job, &asks, admission->facts, partition);
    marks_init(&marks, admission->facts, job, arena);
    pool_init(&pool, &demand, &marks, arena);
    if (demand.node_range && job->max_nodes < partition->min_nodes)
        return false;
    if (demand.memory == MEMORY_PER_NODE && !partition->max_memory.per_cpu &&
        partition->max_memory.mib && demand.mib > partition->max_memory.mib)
        return false;
    if (partition->hidden_nodes)
        return true;
    uint64_t nodes = pool.count ? pool_fewest_nodes(&pool, &demand) : TENANCY_UNLIMITED;
    return nodes != TENANCY_UNLIMITED && nodes <= partition->max_nodes;
}

static bool may_run_in(const struct tenancy_rule_run *run, const char *partition)
{
    struct tenancy_verdict verdict;
    struct admission rehearsal;

    rehearse_in(run->context, partition, &rehearsal, &verdict);
    bool may = verdict.admitted && rehearsal.venue_count &&
               (!rehearsal.venues[0].partition || fits(&rehearsal, rehearsal.venues[0].partition));
    end_rehearsal(run->context, &verdict);
    return may;
}

static struct tenancy_rule_run run_for(struct admission *admission)
{
    return (struct tenancy_rule_run){admission->policy, admission->facts, admission->verdict,
                                     .may_run_in = may_run_in, .context = admission};
}

void rules_of_site(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    struct tenancy_rule_run run = run_for(admission);

    if (verdict->exempt || !admission->policy->rules)
        return;
    run.asked = &admission->before_rules;
    run.find_account = find_account;
    tenancy_rules_apply(admission->policy->rules, &run);
    verdict->account = NULL;
    verdict->member = NULL;
    verdict->role = NULL;
}

/* Those of its departments from the top down, and then its own. `tenant` may be NULL. */
static void run_down_to(const struct tenancy_tenant *tenant,
                        void (*use)(const struct tenancy_rules *, const struct tenancy_rule_run *),
                        const struct tenancy_rule_run *run)
{
    if (!tenant)
        return;
    run_down_to(tenant->department, use, run);
    use(tenant->rules, run);
}

void rules_of_tenant(struct admission *admission)
{
    struct tenancy_rule_run run = run_for(admission);
    const char *settled = admission->job->account;

    if (admission->verdict->exempt || !admission->policy->has_rules)
        return;
    run.asked = &admission->before_rules;
    /* They too see whether the user named an account. */
    admission->job->account = admission->account_as_given;
    run_down_to(admission->tenant, tenancy_rules_apply, &run);
    tenancy_rules_confirm(admission->policy->rules, &run);
    run_down_to(admission->tenant, tenancy_rules_confirm, &run);
    admission->job->account = settled;
}

static const char *text_in(const struct tenancy_request *request, size_t offset)
{
    return *(const char *const *)((const char *)request + offset);
}

bool rules_see_change(const struct tenancy_policy *policy, const struct tenancy_request *change)
{
    if (!policy || !policy->has_rules)
        return false;
    for (size_t i = 0; i < COUNT_OF(ruled_texts); i++)
        if (text_in(change, ruled_texts[i]))
            return true;
    return change->sharing != TENANCY_SHARING_UNSET || change->requeue;
}

/* Leaves in `verdict` what `set` and `add` would make of a job. */
static void rewrite(const struct admission *real, const struct tenancy_request *job,
                    struct tenancy_authors *authors, struct tenancy_verdict *verdict)
{
    struct admission rehearsal;

    tenancy_verdict_init(verdict, false);
    admission_init(&rehearsal, real->policy, real->facts, job, verdict);
    rehearsal.updating = true;
    verdict->warn_only = false;

    struct tenancy_rule_run run = run_for(&rehearsal);
    run.authors = authors;
    run.find_account = find_account;
    tenancy_rules_apply(real->policy->rules, &run);
    find_account(&run);
    if (verdict->account)
        run_down_to(verdict->account->tenant, tenancy_rules_apply, &run);
    nodes_resolve_tags(&rehearsal);
}

static void keep_changes(const struct tenancy_rule_run *run)
{
    struct tenancy_authors authors = {0};
    struct tenancy_verdict was;
    struct tenancy_verdict is;

    rewrite(run->context, run->before, &authors, &was);
    rewrite(run->context, &run->verdict->job, &authors, &is);
    /* Such as a comment of which a rule can make no name, and so would leave its field free. */
    for (const struct tenancy_message *said = is.messages; was.admitted && said; said = said->next)
        if (said->tone == TENANCY_REFUSAL)
            tenancy_verdict_refuse(run->verdict, said->rule, &said->place, "%s", said->text);
    tenancy_rules_keep(run, &was.job, &is.job, &authors);
    end_rehearsal(run->context, &was);
    end_rehearsal(run->context, &is);
}

static void refuse_by_rules(const struct tenancy_rule_run *run)
{
    tenancy_rules_apply(run->policy->rules, run);
    if (run->verdict->account)
        run_down_to(run->verdict->account->tenant, tenancy_rules_apply, run);
    if (run->verdict->admitted)
        keep_changes(run);
}

static void change_ruled_fields(struct tenancy_request *job, const struct tenancy_request *change)
{
    for (size_t i = 0; i < COUNT_OF(ruled_texts); i++) {
        const char *text = text_in(change, ruled_texts[i]);
        if (text)
            *(const char **)((char *)job + ruled_texts[i]) = *text ? text : NULL;
    }
    if (change->sharing != TENANCY_SHARING_UNSET)
        job->sharing = change->sharing;
    if (change->requeue)
        job->requeue = change->requeue;
}

void rules_check_update(struct admission *admission, const struct tenancy_request *before,
                        const struct tenancy_request *change)
{
    struct tenancy_rule_run run = run_for(admission);
    struct tenancy_request *job = admission->job;

    if (admission->verdict->exempt || !admission->policy->has_rules)
        return;
    run.before = before;
    find_account(&run);
    refuse_by_rules(&run);
    if (!rules_see_change(admission->policy, change))
        return;

    /* Slurm may apply these fields without the others, or with them. */
    struct tenancy_request changed = *job;
    *job = *before;
    change_ruled_fields(job, change);
    refuse_by_rules(&run);
    *job = changed;
    change_ruled_fields(job, change);
    refuse_by_rules(&run);
}
