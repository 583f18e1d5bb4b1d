#include "client/conf.h"

#include "client/ask.h"
#include "client/inside.h"
#include "util/file.h"

const unsigned slurm_release = SLURM_RELEASE;
const char namespace_key[] = SLURM_NAMESPACE_KEY, namespace_type[] = SLURM_NAMESPACE_TYPE;
struct site_conf site_conf;

/* An item of slurmdb_config_get(), which is in no public header. */
struct setting {
    char *name;
    char *value;
};

static const struct {
    const char *word;
    unsigned bit;
} private_data[] = {
    {"accounts", PRIVATE_DATA_ACCOUNTS},
    {"jobs", PRIVATE_DATA_JOBS},
    {"reservations", PRIVATE_DATA_RESERVATIONS},
    {"usage", PRIVATE_DATA_USAGE},
    {"users", PRIVATE_DATA_USERS},
};

struct site_conf conf_describe(const slurm_conf_t *conf)
{
    struct site_conf site = {
        .cluster = conf->cluster_name,
        .path = conf->slurm_conf,
        .plugin_dir = conf->plugindir,
        .plugstack = conf->plugstack,
        .state_dir = conf->state_save_location,
        .spool_dir = conf->slurmd_spooldir,
        .job_submit = conf->job_submit_plugins,
        .namespaces = SLURM_NAMESPACE_PLUGINS(conf),
        .priority = conf->priority_type,
        .proctrack = conf->proctrack_type,
        .tres = conf->accounting_storage_tres,
        .auth_type = conf->authtype,
        .auth_info = conf->authinfo,
        .preempt_type = conf->preempt_type,
        .licenses = conf->licenses,
        .gangs = conf->preempt_mode & PREEMPT_MODE_GANG,
        .sends_user_signal = strcasestr(text_or(PREEMPT_PARAMETERS(conf), ""), "send_user_signal"),
        .slurm_uid = conf->slurm_user_id,
        .started = conf->boot_time,
        .enforce = conf->accounting_storage_enforce,
        .has_slurmdbd =
            conf->accounting_storage_type && strstr(conf->accounting_storage_type, "slurmdbd"),
        .has_burst_buffers = conf->bb_type && *conf->bb_type,
        .prolog_alloc = conf->prolog_flags & PROLOG_FLAG_ALLOC,
#ifdef PROLOG_FLAG_RUN_IN_JOB
        .prolog_in_job = conf->prolog_flags & PROLOG_FLAG_RUN_IN_JOB,
#endif
        .has_dynamic_nodes = conf->max_node_cnt && conf->max_node_cnt != NO_VAL,
        .enforces_part_limits = conf->enforce_part_limits != PARTITION_ENFORCE_NONE,
        .checks_prefer =
            !conf->sched_params || !strcasestr(conf->sched_params, "ignore_prefer_validation"),
    };
    char *end = site.hidden;

    EACH_OF (text, (const char **)&site, offsetof(struct site_conf, slurm_uid) / sizeof(char *))
        *text = *text ? *text : "";
    EACH_OF (row, private_data, COUNT_OF(private_data))
        if (conf->private_data & row->bit)
            end = stpcpy(stpcpy(end, *site.hidden ? "," : ""), row->word);
    return site;
}

static bool ask_running(MAYBE_UNUSED const void *nothing)
{
    slurm_conf_t *conf = NULL;

    if (slurm_load_ctl_conf(0, &conf) != SLURM_SUCCESS)
        return slurm_failed();
    struct site_conf running = conf_describe(conf);
    answer_with(&running);
    return true;
}

const struct site_conf *conf_running(int seconds)
{
    return client_ask((struct question){RECORDS(struct site_conf, slurm_uid), .ask = ask_running},
                      (struct asking){.seconds = seconds}, NULL);
}

static bool ask_dbd(MAYBE_UNUSED const void *nothing)
{
    struct dbd_conf conf = {0};

    errno = 0;
    void *connection = slurmdb_connection_get(NULL);
    void *all_qos =
        connection && !errno ? slurmdb_qos_get(connection, &(slurmdb_qos_cond_t){0}) : NULL;
    if (!all_qos)
        return slurm_failed();
    DBD_EACH (slurmdb_qos_rec_t, qos, all_qos) {
        conf.qos = joined(conf.qos, ",", qos->name);
        conf.qos_count++;
    }
#if SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(26, 5, 0)
    void *settings = slurmdb_config_get(connection);
    if (!settings)
        return slurm_failed();
    conf.hidden = "";
    DBD_EACH (struct setting, setting, settings) {
        if (same_text(setting->name, "PrivateData") && setting->value)
            conf.hidden = setting->value;
    }
#endif
    answer_with(&conf);
    slurmdb_connection_close(&connection);
    return true;
}

const struct dbd_conf *dbd_conf_read(int seconds)
{
    return client_ask((struct question){RECORDS(struct dbd_conf, qos_count), .ask = ask_dbd},
                      (struct asking){.seconds = seconds}, NULL);
}

bool controller_at(size_t index, const char **host, const char **address)
{
    if (index >= slurm_conf.control_cnt)
        return false;
    *host = slurm_conf.control_machine[index];
    *address = slurm_conf.control_addr[index];
    return true;
}

const char *node_of_this_host(void)
{
    const char *host = host_name();
    const char *name = slurm_conf_get_nodename(host);
    name = name ? name : slurm_conf_get_aliased_nodename();
    name = name ? name : slurm_conf_get_nodename("localhost");
    return name ? name : host;
}

bool is_mighty(uid_t uid)
{
    return uid == 0 || uid == site_conf.slurm_uid;
}

uint32_t library_version(void)
{
    return (uint32_t)slurm_api_version();
}
