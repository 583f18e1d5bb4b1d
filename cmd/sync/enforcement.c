#include "sync/enforcement.h"

#include "client/client.h"
#include "client/settings.h"
#include "slurm/dbd.h"
#include "slurm/exported.h"

#include <slurm/slurm.h>

enum {
    ANSWER_SECONDS = 30,
};

/* The words of AccountingStorageEnforce, by their bits, which are in no public header. */
static const char *const words[] = {"associations", "limits", "wckeys", "qos",
                                    "safe",         "nojobs", "nosteps"};
enum {
    ASSOCIATIONS = 1 << 0,
    LIMITS = DBD_ENFORCES_LIMITS,
    SAFE = DBD_ENFORCES_SAFE,
    NO_JOBS = 1 << 5,
};

bool tres_is_tracked(const char *tracked, const char *name)
{
    return list_has_in_any_case(tracked, name) || !strchr(name, '/');
}

static json_t *describe(const slurm_conf_t *conf)
{
    return pack("{si ss? ss?}", "enforce", conf->accounting_storage_enforce, "tres",
                conf->accounting_storage_tres, "priority", conf->priority_type);
}

/* It runs in a process of its own, and so frees nothing. */
static json_t *ask_controller(const void *nothing, struct tenancy_cause *why)
{
    slurm_conf_t *conf = NULL;

    (void)nothing;
    if (slurm_load_ctl_conf(0, &conf) == SLURM_SUCCESS)
        return describe(conf);
    snprintf(why->text, sizeof(why->text), "%s", slurm_strerror(errno));
    return NULL;
}

/* {SETTING: an account that has it}, for the limits that bind jobs here. */
static json_t *applied_limits(const struct session *session)
{
    json_t *limits = json_object();

    EACH_PAIR (key, record, session->applied) {
        if (!same_text(text_at(record, "cluster"), session->cluster))
            continue;
        EACH_PAIR (name, value, json_object_get(record, "settings")) {
            if (json_is_string(value) && setting_is_limit(name) && !json_object_get(limits, name))
                put(limits, name, say("%s", text_at(record, "account")));
        }
    }
    return limits;
}

static void extend(json_t **list, const char *item)
{
    json_t *longer =
        say("%s%s%s", json_string_value(*list), json_string_length(*list) ? "," : "", item);

    json_decref(*list);
    *list = longer;
}

static void check_flags(const json_t *conf, bool has_budget, json_t *gaps)
{
    json_int_t have = number_at(conf, "enforce");
    json_int_t need = has_budget ? (have | ASSOCIATIONS | LIMITS | SAFE) & ~NO_JOBS
                                 : have | ASSOCIATIONS | LIMITS;
    json_auto_t *line = must(json_string(""));

    if (need == have)
        return;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (need >> i & 1)
            extend(&line, words[i]);
    append(gaps, say("the limits are set, but Slurm %s: put AccountingStorageEnforce=%s in "
                     "slurm.conf, and restart slurmctld",
                     !(have & LIMITS) ? "ignores them"
                     : have & NO_JOBS ? "keeps no record of jobs to charge to a balance"
                                      : "would start jobs that a balance cannot cover",
                     json_string_value(line)));
}

static void check_tres(const json_t *conf, json_t *limits, json_t *gaps)
{
    json_auto_t *missing = must(json_string(""));

    EACH_PAIR (name, account, limits) {
        const char *tres = setting_tres(name);
        if (tres && !tres_is_tracked(text_at(conf, "tres"), tres) &&
            !tres_is_tracked(json_string_value(missing), tres))
            extend(&missing, tres);
    }
    if (json_string_length(missing))
        append(gaps, say("the limits are set, but slurmctld does not count %s: add that to "
                         "AccountingStorageTRES in slurm.conf, and restart slurmctld",
                         json_string_value(missing)));
}

json_t *enforcement_gaps(const struct session *session)
{
    json_auto_t *limits = applied_limits(session);
    json_t *gaps = json_array();
    const char *metered = text_at(limits, SETTING_BUDGET);
    struct tenancy_cause why;

    if (!json_object_size(limits))
        return gaps;
    json_auto_t *running = tenancy_client_ask(ask_controller, NULL, ANSWER_SECONDS, &why);
    json_auto_t *conf = running ? json_incref(running) : describe(&slurm_conf);
    check_flags(conf, metered, gaps);
    check_tres(conf, limits, gaps);
    /* No other plugin adds what a job has used to its association's count. */
    if (metered && !same_text(text_at(conf, "priority"), "priority/multifactor"))
        append(gaps, say("the balance of %s is set, but Slurm does not count finished jobs against "
                         "it: put PriorityType=priority/multifactor in slurm.conf, and restart "
                         "slurmctld",
                         metered));
    return gaps;
}
