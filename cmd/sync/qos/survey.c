/* Tries each QOS that an account's jobs can come under against its limits. */
#include "base/why.h"
#include "client/client.h"
#include "client/standing.h"
#include "policy/walk.h"
#include "slurm/dbd.h"
#include "sync/qos/clash.h"
#include "sync/qos/qos.h"

enum {
    ANSWER_SECONDS = 120,
};

struct survey {
    struct view view;
    json_t *findings; /* by their fix */
    json_t *tried;
};

struct trial {
    struct clash *clash;
    const struct tenancy_tenant *tenant;
};

static bool meets_per_user(const struct tenancy_amount *amount, const void *context)
{
    const struct trial *trial = context;

    return clash_with_per_user(trial->clash, trial->tenant, amount);
}

static void add_finding(struct survey *survey, const struct clash *clash, const char *jobs,
                        bool unavoidable)
{
    json_auto_t *fix = say("sacctmgr modify qos %s set %s=%s", clash->qos, clash->setting,
                           strcmp(clash->setting, "UsageFactor") == 0 ? "1" : "-1");
    const json_t *earlier = json_object_get(survey->findings, json_string_value(fix));

    if (earlier && (!unavoidable || flag_at(earlier, "unavoidable")))
        return;
    put(survey->findings, json_string_value(fix),
        pack("{so sO sb}", "text",
             say("QOS %s sets %s, which would let %s pass %s, so they are refused. To let them "
                 "pass, give that QOS 'outside_quota: true' under the policy's 'qos'.",
                 clash->qos, clash->setting, jobs, clash->limit),
             "fix", fix, "unavoidable", unavoidable));
}

/* `jobs` says which jobs come under the QOS. */
static void try_qos(struct survey *survey, const struct tenancy_account *account, const char *qos,
                    const char *partition_qos, const char *jobs, bool unavoidable)
{
    const char *key = textf("%s\n%s\n%s", account->name, qos ? qos : partition_qos, jobs);
    struct clash clash;

    if (json_object_get(survey->tried, key))
        return;
    put(survey->tried, key, json_true());
    if (clash_start(&clash, &survey->view, qos, partition_qos, NULL) &&
        (clash_with_account(&clash, account) ||
         any_per_user_of(survey->view.policy, account->tenant, meets_per_user,
                         &(struct trial){&clash, account->tenant})))
        add_finding(survey, &clash, jobs, unavoidable);
}

static bool lists_qos(const struct tenancy_limits *limits, const void *name)
{
    return tenancy_names_have(tenancy_limits_names(limits, LIMIT_QOS), name);
}

static bool policy_opens(const struct tenancy_policy *policy, const struct tenancy_tenant *tenant,
                         const char *qos)
{
    struct tenancy_layers layers;

    tenancy_layers_of_user(&layers, policy, tenant, NULL, NULL);
    const struct tenancy_names *general = tenancy_layers_names(&layers, LIMIT_QOS, NULL);
    return !general || tenancy_names_have(general, qos) || any_limits_of(tenant, lists_qos, qos);
}

static bool slurm_opens(const slurmdb_assoc_rec_t *association, const slurmdb_qos_rec_t *qos)
{
    bool found = false;

    DBD_EACH (char, id, association->qos_list) {
        found |= strtoul(id, NULL, 10) == qos->id;
    }
    return found;
}

static bool has_partition(const struct tenancy_tenant *tenant, const char *partition)
{
    for (size_t i = 0; i < tenant->partition_count; i++)
        if (strcmp(tenant->partitions[i].partition, partition) == 0)
            return true;
    return !tenant->partitions_place.line;
}

static void try_association(struct survey *survey, const slurmdb_assoc_rec_t *association,
                            const struct tenancy_account *account)
{
    const struct view *view = &survey->view;
    const char *usual = tenancy_default_qos(view->info, association);

    DBD_EACH (slurmdb_qos_rec_t, qos, view->info->qos_list) {
        bool is_usual = strcmp(qos->name, usual) == 0;
        if ((is_usual || slurm_opens(association, qos)) &&
            policy_opens(view->policy, account->tenant, qos->name))
            try_qos(survey, account, qos->name, NULL,
                    is_usual ? "jobs that have it by default" : "jobs that ask for it", is_usual);
    }
    for (uint32_t i = 0; i < view->partitions->record_count; i++) {
        const partition_info_t *partition = &view->partitions->partition_array[i];
        if (!partition->qos_char || !has_partition(account->tenant, partition->name))
            continue;
        const char *jobs = textf("jobs in partition %s", partition->name);
        try_qos(survey, account, NULL, partition->qos_char, jobs, true);
    }
}

static json_t *ask(const void *question, struct tenancy_cause *why)
{
    const struct tenancy_policy *policy = question;
    struct survey survey = {.findings = json_object(), .tried = json_object()};
    assoc_mgr_info_request_msg_t request = {.flags = ASSOC_MGR_INFO_FLAG_ASSOC};
    assoc_mgr_info_msg_t *all = NULL;
    json_t *findings = json_array();

    if (!view_load(&survey.view, policy))
        return because(why, "%s", slurm_strerror(errno));
    if (!view_has_loose_qos(&survey.view))
        return findings;
    if (slurm_load_assoc_mgr_info(&request, &all) != SLURM_SUCCESS || !all)
        return because(why, "%s", slurm_strerror(errno));
    DBD_EACH (slurmdb_assoc_rec_t, association, all->assoc_list) {
        const struct tenancy_account *account =
            association->user ? tenancy_map_find(&policy->accounts, association->acct) : NULL;
        if (account)
            try_association(&survey, association, account);
    }
    EACH_PAIR (fix, finding, survey.findings) {
        append(findings, finding);
    }
    return findings;
}

json_t *qos_survey(const struct tenancy_policy *policy)
{
    struct tenancy_cause why;
    json_t *findings = tenancy_client_ask(ask, policy, ANSWER_SECONDS, &why);

    if (!findings)
        fail("cannot read the QOS from slurmctld: %s", why.text);
    return findings;
}

bool qos_report(struct session *session)
{
    json_auto_t *findings = session->policy->warn_only ? json_array() : qos_survey(session->policy);
    const json_t *worst = NULL;

    if (!findings)
        add_note("%s", failure());
    EACH_ITEM (finding, findings) {
        if (!worst && flag_at(finding, "unavoidable"))
            worst = finding;
        else
            add_note("%s Or: %s", text_at(finding, "text"), text_at(finding, "fix"));
    }
    return !worst || fail("%s Or: %s", text_at(worst, "text"), text_at(worst, "fix"));
}
