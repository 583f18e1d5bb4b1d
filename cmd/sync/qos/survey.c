/* Tries each QOS that an account's jobs can come under against its limits. */
#include "policy/lookup.h"
#include "sync/qos/clash.h"
#include "sync/qos/qos.h"

struct search {
    struct view view;
    finding_list found;
    struct tenancy_map tried;
};

static void add_finding(struct search *survey, const struct clash *clash, const char *jobs,
                        bool unavoidable)
{
    const char *fix = textf("sacctmgr modify qos %s set %s=%s", clash->qos, clash->setting,
                            same_text(clash->setting, "UsageFactor") ? "1" : "-1");
    struct qos_finding finding = {
        textf("QOS %s sets %s, which would let %s pass %s, so they are refused. To let them pass, "
              "give that QOS 'outside_quota: true' under the policy's 'qos'.",
              clash->qos, clash->setting, jobs, clash->limit),
        fix, unavoidable};

    EACH (known, &survey->found)
        if (same_text(known->fix, fix)) {
            *known = unavoidable && !known->unavoidable ? finding : *known;
            return;
        }
    PUSH(&survey->found, finding);
}

/* `jobs` says which jobs come under the QOS. */
static void try_qos(struct search *survey, const struct tenancy_account *account, const char *qos,
                    const char *partition_qos, const char *jobs, bool unavoidable)
{
    char key[1024];
    struct clash clash;

    snprintf(key, sizeof(key), "%s\n%s\n%s", account->name, qos ? qos : partition_qos, jobs);
    if (tenancy_map_find(&survey->tried, key))
        return;
    *slot_in(&survey->tried, key) = survey;
    if (!clash_start(&clash, &survey->view, qos, partition_qos, NULL))
        return;
    struct tenancy_amounts per_user = amounts_in(survey->view.policy, account->tenant, 0);
    bool clashes = clash_with_account(&clash, account);
    EACH (amount, &per_user)
        clashes = clashes || clash_with_per_user(&clash, account->tenant, amount);
    if (clashes)
        add_finding(survey, &clash, jobs, unavoidable);
}

static bool policy_opens(const struct tenancy_policy *policy, const struct tenancy_tenant *tenant,
                         const char *qos)
{
    SCRATCH_SCOPE;
    limits_list blocks = limits_in(policy, tenant);
    struct tenancy_layers layers;

    EACH (limits, &blocks)
        if (tenancy_names_have(tenancy_limits_names(limits, LIMIT_QOS), qos))
            return true;
    tenancy_layers_of_user(&layers, policy, tenant, NULL, NULL);
    const struct tenancy_names *general = tenancy_layers_names(&layers, LIMIT_QOS, NULL);
    return !general || tenancy_names_have(general, qos);
}

static bool has_partition(const struct tenancy_tenant *tenant, const char *partition)
{
    for (size_t i = 0; i < tenant->partition_count; i++)
        if (strcmp(tenant->partitions[i].partition, partition) == 0)
            return true;
    return !tenant->partitions_place.line;
}

static void try_association(struct search *survey, const struct live_association *association,
                            const struct tenancy_account *account)
{
    EACH (qos, &survey->view.qos) {
        const char *name = qos->rules.name;
        bool is_usual = same_text(name, association->default_qos);
        if ((is_usual || list_has(association->qos, span_of(name))) &&
            policy_opens(survey->view.policy, account->tenant, name))
            try_qos(survey, account, name, NULL,
                    is_usual ? "jobs that have it by default" : "jobs that ask for it", is_usual);
    }
    EACH (partition, &survey->view.partitions)
        if (partition->qos && has_partition(account->tenant, partition->name))
            try_qos(survey, account, NULL, partition->qos,
                    textf("jobs in partition %s", partition->name), true);
}

bool qos_survey(const struct tenancy_policy *policy, finding_list *findings)
{
    struct search survey = {0};
    live_association_list all = {0};

    if (!view_load(&survey.view, policy) ||
        (survey.view.has_loose_qos &&
         !live_associations_read((struct asking){0}, NULL, NULL, &all)))
        return fail("cannot read the QOS from slurmctld: %s", failure());
    EACH (association, &all)
        if (association->user && account_named(policy, association->account))
            try_association(&survey, association, account_named(policy, association->account));
    *findings = survey.found;
    return true;
}

bool qos_report(struct session *session)
{
    finding_list findings = {0};
    const struct qos_finding *worst = NULL;

    if (!session->policy->warn_only && !qos_survey(session->policy, &findings))
        add_note("%s", failure());
    EACH (finding, &findings)
        if (!worst && finding->unavoidable)
            worst = finding;
        else
            add_note("%s Or: %s", finding->text, finding->fix);
    return !worst || fail("%s Or: %s", worst->text, worst->fix);
}
