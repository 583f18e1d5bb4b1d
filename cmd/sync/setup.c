/* What slurm.conf lacks for a policy. */
#include "sync/sync.h"

#include "model/licenses.h"
#include "model/volume.h"
#include "policy/lookup.h"
#include "sync/pool/pool.h"

enum {
    LICENSES = 100000000, /* more than any share, so that only its QOS limits them */
};

struct setup {
    conf_lines lines;
    const char *text;
};

/* As it is written; "" if it is not. */
static const char *written(const struct setup *setup, const char *key)
{
    const char *value = "";

    EACH (line, &setup->lines)
        if (!conf_line_value(line, "PartitionName") && !conf_line_value(line, "NodeName"))
            value = text_or(conf_line_value(line, key), value);
    return *value == '"' ? textf("%.*s", (int)strlen(value) - 2, value + 1) : value;
}

static void set(struct setup *setup, const char *key, const char *value)
{
    if (strcasecmp(written(setup, key), value) != 0)
        setup->text = textf("%s%s=%s\n", setup->text, key, value);
}

static void add(struct setup *setup, const char *key, const char *more)
{
    const char *all = written(setup, key);

    for (struct span item; list_take(&more, &item);)
        if (!list_has_in_any_case(all, span_text(item)))
            all = joined(all, ",", span_text(item));
    set(setup, key, all);
}

static void add_accounting(struct setup *setup, const struct tenancy_policy *policy,
                           const struct tenancy_lending *lending)
{
    json_auto_t *needed = accounting_needed_tres(policy);
    bool metered = any_metered(policy, site_conf.cluster);
    const char *tres = NULL;

    if (!site_conf.has_slurmdbd || policy->warn_only)
        return;
    const char *enforce = enforcement_needed(site_conf.enforce, metered);
    if (enforce && (lending || metered || amounts_in(policy, NULL, OF_QUOTAS).count))
        set(setup, "AccountingStorageEnforce", enforce);
    if (metered && !same_text(site_conf.priority, "priority/multifactor"))
        set(setup, "PriorityType", "priority/multifactor");
    EACH_ITEM (name, needed)
        if (!tres_is_tracked(site_conf.tres, json_string_value(name)))
            tres = joined(tres, ",", json_string_value(name));
    EACH_OF (guaranteed, lending ? lending->resources : NULL, lending->resource_count)
        tres = joined(tres, ",", textf("license/%s", guaranteed->license));
    add(setup, "AccountingStorageTRES", tres);
}

static bool preempts(const struct site_conf *conf)
{
    return *conf->preempt_type && !strstr(conf->preempt_type, "none");
}

static void add_lending(struct setup *setup, const struct tenancy_lending *lending)
{
    const char *licenses = NULL;

    EACH_OF (guaranteed, lending->resources, lending->resource_count)
        if (!tenancy_license_count(site_conf.licenses, span_of(guaranteed->license)))
            licenses = joined(licenses, ",", textf("%s:%d", guaranteed->license, LICENSES));
    add(setup, "Licenses", licenses);
    if (lending->notice_seconds.value && slurm_release < 2302)
        add(setup, "SlurmctldParameters", "preempt_send_user_signal");
    else if (lending->notice_seconds.value)
        add(setup, "PreemptParameters", "send_user_signal");
    if (preempts(&site_conf))
        return;
    set(setup, "PreemptType", "preempt/partition_prio");
    set(setup, "PreemptMode", "REQUEUE");
}

static bool has_preemptible_qos(const struct tenancy_policy *policy)
{
    EACH_OF (qos, policy->qos, policy->qos_count)
        if (qos->preemptible || qos->preempts.count)
            return !policy->warn_only;
    return false;
}

const char *setup_lacks(const struct tenancy_policy *policy)
{
    const struct tenancy_lending *lending = tenancy_lending_on(policy, site_conf.cluster);
    struct setup setup = {conf_lines_read(), ""};

    if (!strstr(site_conf.job_submit, "tenancy"))
        add(&setup, "JobSubmitPlugins", "tenancy");
    if (policy->templates && policy->templates->count && !site_conf.prolog_alloc)
        add(&setup, "PrologFlags", "Alloc");
    add_accounting(&setup, policy, lending);
    if (lending) {
        add_lending(&setup, lending);
    } else if (has_preemptible_qos(policy) && !preempts(&site_conf)) {
        set(&setup, "PreemptType", "preempt/qos");
        set(&setup, "PreemptMode", "REQUEUE");
    }
    const char *text =
        *setup.text
            ? textf("# In slurm.conf, in place of any line with the same key:\n%s", setup.text)
            : "";
    if (lending && !preempts(&site_conf))
        text = textf("%s# Before the first PartitionName line, so that only borrowers are "
                     "preempted:\nPartitionName=DEFAULT PreemptMode=OFF\n",
                     text);
    return text;
}

static const char *lending_lacks(const struct layout *layout, const struct session *session)
{
    if (!preempts(layout->conf))
        return "Slurm preempts no job";
    EACH_OF (guaranteed, layout->lending->resources, layout->lending->resource_count) {
        const char *tres = textf("license/%s", guaranteed->license);
        if (!list_has(layout->facts->licenses, span_of(guaranteed->license)) ||
            !tres_is_tracked(layout->conf->tres, tres) ||
            (session->tree && !json_object_get(session->tree->tres_ids, tres)))
            return textf("Slurm does not count the licence %s", guaranteed->license);
    }
    if (layout->lending->notice_seconds.value && !layout->conf->sends_user_signal)
        return "Slurm would not send a preempted job the signal that it asks for";
    return partitions_differ(layout);
}

const char *setup_gap(const struct session *session)
{
    struct layout layout;

    if (!session->policy || !tenancy_lending_on(session->policy, session->cluster))
        return NULL;
    if (!layout_read(&layout, session->policy))
        return textf("%s", failure());
    const char *what = lending_lacks(&layout, session);
    return what ? textf("the guarantees do not hold as written, since %s: put what 'stenant "
                        "slurm-conf' prints in slurm.conf, restart slurmctld, and apply again",
                        what)
                : NULL;
}
