#include "client/conf.h"

#include "base/why.h"
#include "slurm/dbd.h"
#include "slurm/exported.h"

#include <slurm/slurm.h>
#include <slurm/slurmdb.h>

/* These run in a process that ends with its answer, so Slurm's replies are not freed. */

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

static json_t *describe(const slurm_conf_t *conf)
{
    const char *storage = conf->accounting_storage_type;
    unsigned enforce = conf->accounting_storage_enforce;
    bool in_job = false;
#ifdef PROLOG_FLAG_RUN_IN_JOB
    in_job = conf->prolog_flags & PROLOG_FLAG_RUN_IN_JOB;
#endif

    json_t *hidden = json_array();
    for (size_t i = 0; i < COUNT_OF(private_data); i++)
        if (conf->private_data & private_data[i].bit)
            append(hidden, json_string(private_data[i].word));

    /* clang-format off */
    return pack("{ss? ss? ss? ss? ss? ss? ss? ss? ss? sI sI sb sb sb sb sb sb so}",
        "cluster", conf->cluster_name,
        "conf", conf->slurm_conf,
        "job_submit", conf->job_submit_plugins,
        "namespace", SLURM_NAMESPACE_PLUGINS(conf),
        "plugin_dir", conf->plugindir,
        "plugstack", conf->plugstack,
        "priority", conf->priority_type,
        "state_dir", conf->state_save_location,
        "tres", conf->accounting_storage_tres,
        "slurm_uid", (json_int_t)conf->slurm_user_id,
        "started", (json_int_t)conf->boot_time,
        "slurmdbd", storage && strstr(storage, "slurmdbd"),
        "enforce_associations", (enforce & DBD_ENFORCES_ASSOCIATIONS) != 0,
        "enforce_limits", (enforce & DBD_ENFORCES_LIMITS) != 0,
        "enforce_qos", (enforce & DBD_ENFORCES_QOS) != 0,
        "prolog_alloc", (conf->prolog_flags & PROLOG_FLAG_ALLOC) != 0,
        "prolog_in_job", in_job,
        "private", hidden);
    /* clang-format on */
}

json_t *tenancy_settings_written(const void *nothing, struct tenancy_cause *why)
{
    (void)nothing;
    (void)why;
    return describe(&slurm_conf);
}

json_t *tenancy_settings_running(const void *nothing, struct tenancy_cause *why)
{
    slurm_conf_t *conf = NULL;
    partition_info_msg_t *partitions = NULL;

    (void)nothing;
    if (slurm_load_ctl_conf(0, &conf) || slurm_load_partitions(0, &partitions, SHOW_ALL))
        return because(why, "%s", slurm_strerror(errno));

    json_t *settings = describe(conf);
    json_t *names = json_object();
    for (uint32_t i = 0; i < partitions->record_count; i++) {
        const partition_info_t *partition = &partitions->partition_array[i];
        put(names, partition->name, pack("s?", partition->qos_char));
    }
    return json_object_set_new(settings, "partitions", names) == 0 ? settings : NULL;
}

static json_t *hidden_by_slurmdbd(void *connection)
{
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(26, 5, 0)
    (void)connection;
    return json_null();
#else
    void *settings = slurmdb_config_get(connection);
    if (!settings)
        return NULL;

    json_t *hidden = json_array();
    DBD_EACH (struct setting, setting, settings) {
        if (strcmp(setting->name, "PrivateData") != 0 || !setting->value)
            continue;
        for (size_t i = 0; i < COUNT_OF(private_data); i++)
            if (strstr(setting->value, private_data[i].word))
                append(hidden, json_string(private_data[i].word));
    }
    return hidden;
#endif
}

json_t *tenancy_settings_accounting(const void *nothing, struct tenancy_cause *why)
{
    (void)nothing;
    errno = 0;
    void *connection = slurmdb_connection_get(NULL);
    if (!connection || errno)
        return because(why, "%s", slurm_strerror(errno));

    json_t *hidden = hidden_by_slurmdbd(connection);
    void *all_qos = slurmdb_qos_get(connection, &(slurmdb_qos_cond_t){0});
    if (!hidden || !all_qos)
        return because(why, "%s", slurm_strerror(errno));

    json_t *by_name = json_object();
    DBD_EACH (slurmdb_qos_rec_t, qos, all_qos) {
        put(by_name, qos->name, json_true());
    }
    json_t *answer = pack("{so so}", "private", hidden, "qos", by_name);
    slurmdb_connection_close(&connection);
    return answer;
}
