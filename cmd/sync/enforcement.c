#include "client/settings.h"
#include "sync/sync.h"

enum {
    ANSWER_SECONDS = 30,
};

/* The words of AccountingStorageEnforce, by their bits. */
static const char *const words[] = {"associations", "limits", "wckeys", "qos",
                                    "safe",         "nojobs", "nosteps"};

bool tres_is_tracked(const char *tracked, const char *name)
{
    return list_has_in_any_case(tracked, name) || !strchr(name, '/');
}

/* {SETTING: an account that has it}, for the limits that bind jobs here. */
static json_t *applied_limits(const struct session *session)
{
    json_t *limits = json_object();

    EACH (record, &session->applied) {
        if (is_cluster(record->cluster) && !same_text(record->cluster, session->cluster))
            continue;
        EACH_PAIR (name, value, record->settings) {
            /* A budget that is written under `slurm` is the site's own affair. */
            bool is_balance = record->terms || record->kind == FOR_HIGH;
            if (json_is_string(value) && setting_is_limit(name) && !json_object_get(limits, name) &&
                (is_balance || !setting_is_budget(name)))
                put(limits, name, say("%s", record->account));
        }
    }
    return limits;
}

const char *enforcement_needed(unsigned have, bool has_budget)
{
    unsigned need = have | ENFORCES_ASSOCIATIONS | ENFORCES_LIMITS;
    const char *line = "";

    need = has_budget ? (need | ENFORCES_SAFE) & ~ENFORCES_NO_JOBS : need;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        line = need >> i & 1 ? joined(line, ",", words[i]) : line;
    return need == have ? NULL : line;
}

static void check_flags(unsigned have, bool has_budget, json_t *gaps)
{
    const char *line = enforcement_needed(have, has_budget);

    if (line)
        append(gaps,
               say("the limits are set, but Slurm %s: put AccountingStorageEnforce=%s in "
                   "slurm.conf, and restart slurmctld",
                   !(have & ENFORCES_LIMITS) ? "ignores them"
                   : have & ENFORCES_NO_JOBS ? "keeps no record of jobs to charge to a balance"
                                             : "would start jobs that a balance cannot cover",
                   line));
}

static void check_tres(const char *tracked, json_t *limits, json_t *gaps)
{
    const char *missing = "";

    EACH_PAIR (name, account, limits) {
        const char *tres = setting_tres(name);
        if (tres && !tres_is_tracked(tracked, tres) && !tres_is_tracked(missing, tres))
            missing = joined(missing, ",", tres);
    }
    if (*missing)
        append(gaps, say("the limits are set, but slurmctld does not count %s: add that to "
                         "AccountingStorageTRES in slurm.conf, and restart slurmctld",
                         missing));
}

json_t *enforcement_gaps(const struct session *session)
{
    json_auto_t *limits = applied_limits(session);
    json_t *gaps = json_array();
    const char *metered = text_or(text_at(limits, budget_settings[TENANCY_SU].whole),
                                  text_at(limits, budget_settings[TENANCY_GPU_HOURS].whole));

    const char *unlent = setup_gap(session);
    if (unlent)
        append(gaps, render_text(unlent));
    if (!json_object_size(limits))
        return gaps;
    const struct site_conf *conf = conf_running(ANSWER_SECONDS);
    conf = conf ? conf : &site_conf;
    check_flags(conf->enforce, metered, gaps);
    check_tres(conf->tres, limits, gaps);
    /* No other plugin adds what a job has used to its association's count. */
    if (metered && !same_text(conf->priority, "priority/multifactor"))
        append(gaps, say("the balance of %s is set, but Slurm does not count finished jobs against "
                         "it: put PriorityType=priority/multifactor in slurm.conf, and restart "
                         "slurmctld",
                         metered));
    return gaps;
}
