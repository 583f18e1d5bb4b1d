#include "client/standing.h"

#include "base/why.h"
#include "client/client.h"
#include "model/policy.h"
#include "slurm/dbd.h"
#include "slurm/qos.h"

enum {
    PATIENCE_SECONDS = 5,
};

static json_t *wall_minutes(uint32_t limit)
{
    return limit == INFINITE || limit == NO_VAL ? json_null() : json_integer(limit);
}

static json_t *describe_association(const assoc_mgr_info_msg_t *info,
                                    const slurmdb_assoc_rec_t *association)
{
    const slurmdb_assoc_usage_t *usage = association->usage;
    json_t *used = json_object();

    for (uint32_t i = 0; usage && usage->grp_used_tres && i < info->tres_cnt && i < usage->tres_cnt;
         i++)
        put(used, info->tres_names[i], json_integer((json_int_t)usage->grp_used_tres[i]));
    if (usage) {
        put(used, "running_jobs", json_integer(usage->used_jobs));
        put(used, "queued_jobs", json_integer(usage->used_submit_jobs));
    }
    return pack("{ss? ss? sb ss? so so}", "account", association->acct, "partition",
                association->partition, "own", association->user != NULL, "qos",
                tenancy_default_qos(info, association), "max_minutes",
                wall_minutes(association->max_wall_pj), "used", used);
}

static json_t *describe_qos(const assoc_mgr_info_msg_t *info, const slurmdb_qos_rec_t *record)
{
    struct tenancy_slurm_qos qos = tenancy_qos_describe(record, record->name);
    json_t *data = pack("{si ss? sf sf}", "settings", (int)qos.settings, "group_tres",
                        tenancy_qos_group_tres(record, info->tres_names, info->tres_cnt, scratch),
                        "limit_factor", qos.limit_factor, "usage_factor", qos.usage_factor);

    return data;
}

static json_t *describe(const assoc_mgr_info_msg_t *info, const slurm_conf_t *conf)
{
    json_t *associations = json_array();
    json_t *walls = json_object();
    json_t *all_qos = json_object();
    const char *default_account = NULL;

    DBD_EACH (slurmdb_assoc_rec_t, association, info->assoc_list) {
        append(associations, describe_association(info, association));
    }
    DBD_EACH (slurmdb_qos_rec_t, qos, info->qos_list) {
        put(walls, qos->name, wall_minutes(qos->max_wall_pj));
        if (conf->accounting_storage_enforce & DBD_ENFORCES_LIMITS)
            put(all_qos, qos->name, describe_qos(info, qos));
    }
    DBD_EACH (slurmdb_user_rec_t, user, info->user_list) {
        default_account = user->default_acct && *user->default_acct ? user->default_acct : NULL;
    }
    return pack("{sb ss? so so so}", "enforced",
                conf->accounting_storage_enforce & DBD_ENFORCES_ASSOCIATIONS, "default_account",
                default_account, "associations", associations, "qos_minutes", walls, "qos",
                all_qos);
}

/* In a child process that is about to end, so nothing is freed. */
static json_t *ask(const void *question, struct tenancy_cause *why)
{
    const struct tenancy_user *user = question;
    slurm_conf_t *conf = NULL;
    assoc_mgr_info_msg_t *info = NULL;

    if (slurm_load_ctl_conf(0, &conf) != 0)
        return because(why, "%s", slurm_strerror(errno));
    if (!conf->accounting_storage_type || !strstr(conf->accounting_storage_type, "slurmdbd"))
        return json_object();
    if ((conf->private_data & (PRIVATE_DATA_USAGE | PRIVATE_DATA_USERS)) && getuid() != 0 &&
        getuid() != conf->slurm_user_id && getuid() != user->uid)
        return because(why, "PrivateData hides other users");

    assoc_mgr_info_request_msg_t request = {
        .flags = ASSOC_MGR_INFO_FLAG_ASSOC | ASSOC_MGR_INFO_FLAG_USERS | ASSOC_MGR_INFO_FLAG_QOS,
        .user_list = slurm_list_create(NULL)};
    slurm_list_append(request.user_list, (char *)(user->name ? user->name : ""));
    if (slurm_load_assoc_mgr_info(&request, &info) != 0 || !info)
        return because(why, "%s", slurm_strerror(errno));
    return describe(info, conf);
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
    const char *value = text_at(object, key);

    return value && text ? strcmp(value, text) == 0 : value == text;
}

/* The user's association for that partition, else the one for all. */
static const json_t *find(const json_t *data, const char *account, const char *partition)
{
    const json_t *list = json_object_get(data, "associations");
    const json_t *found = NULL;

    if (!account)
        account = text_at(data, "default_account");
    EACH_ITEM (item, list) {
        if (!flag_at(item, "own") || !has_text(item, "account", account))
            continue;
        if (has_text(item, "partition", partition))
            return item;
        if (has_text(item, "partition", NULL))
            found = item;
    }
    return found;
}

static const char *default_account(void *data)
{
    return text_at(data, "default_account");
}

static enum tenancy_association association(void *data, const char *account, const char *partition)
{
    if (find(data, account, partition))
        return TENANCY_ASSOCIATION_EXISTS;
    return flag_at(data, "enforced") ? TENANCY_ASSOCIATION_MISSING : TENANCY_ASSOCIATION_UNKNOWN;
}

static const char *default_qos(void *data, const char *account, const char *partition)
{
    return text_at(find(data, account, partition), "qos");
}

/* The first of the three that has a limit replaces the others. */
static uint64_t max_minutes(void *data, const char *account, const char *partition, const char *qos,
                            const char *partition_qos)
{
    const json_t *found = find(data, account, partition);
    const json_t *walls = json_object_get(data, "qos_minutes");

    qos = qos ? qos : default_qos(data, account, partition);
    const json_t *limits[] = {partition_qos ? json_object_get(walls, partition_qos) : NULL,
                              qos ? json_object_get(walls, qos) : NULL,
                              json_object_get(found, "max_minutes")};
    for (size_t i = 0; found && i < COUNT_OF(limits); i++)
        if (json_is_integer(limits[i]))
            return (uint64_t)json_integer_value(limits[i]);
    return TENANCY_UNLIMITED;
}

static bool find_qos(void *data, const char *name, struct tenancy_slurm_qos *qos)
{
    const json_t *found = json_object_get(json_object_get(data, "qos"), name);

    *qos = (struct tenancy_slurm_qos){
        .name = name,
        .settings = (unsigned)number_at(found, "settings"),
        .group_tres = text_at(found, "group_tres"),
        .limit_factor = json_real_value(json_object_get(found, "limit_factor")),
        .usage_factor = json_real_value(json_object_get(found, "usage_factor")),
    };
    return found;
}

const char *tenancy_default_qos(const assoc_mgr_info_msg_t *info,
                                const slurmdb_assoc_rec_t *association)
{
    unsigned long id = association->def_qos_id;

    if ((!id || id == NO_VAL) && association->qos_list &&
        slurm_list_count(association->qos_list) == 1) {
        DBD_EACH (char, number, association->qos_list) {
            id = strtoul(number, NULL, 10);
        }
    }
    const char *name = "normal";
    DBD_EACH (slurmdb_qos_rec_t, qos, info->qos_list) {
        if (qos->id == id)
            name = qos->name;
    }
    return name;
}

bool tenancy_standing_open(struct tenancy_standing *standing, const struct tenancy_user *user,
                           struct tenancy_cause *why)
{
    standing->data = tenancy_client_ask(ask, user, PATIENCE_SECONDS, why);
    standing->accounting = (struct tenancy_accounting){.default_account = default_account,
                                                       .association = association,
                                                       .default_qos = default_qos,
                                                       .max_minutes = max_minutes,
                                                       .qos = find_qos,
                                                       .context = standing->data};
    return standing->data;
}

void tenancy_standing_close(struct tenancy_standing *standing)
{
    json_decref(standing->data);
    *standing = (struct tenancy_standing){0};
}

static struct tenancy_words counter_name(const struct tenancy_resource *resource)
{
    static const char *const names[] = {[TENANCY_CPUS] = "cpu",
                                        [TENANCY_MEMORY_MIB] = "mem",
                                        [TENANCY_NODES] = "node",
                                        [TENANCY_GRES] = "gres/",
                                        [TENANCY_RUNNING_JOBS] = "running_jobs",
                                        [TENANCY_QUEUED_JOBS] = "queued_jobs",
                                        [TENANCY_MEMBERS] = ""};
    struct tenancy_words name;

    snprintf(name.text, sizeof(name.text), "%s%s%s%s", names[resource->kind],
             resource->gres ? resource->gres : "", resource->type ? ":" : "",
             resource->type ? resource->type : "");
    return name;
}

uint64_t tenancy_standing_used(const struct tenancy_standing *standing, const char *account,
                               bool own, const struct tenancy_resource *resource)
{
    const json_t *list = json_object_get(standing->data, "associations");
    struct tenancy_words name = counter_name(resource);
    uint64_t total = TENANCY_UNSET;

    EACH_ITEM (item, list) {
        const json_t *used = json_object_get(json_object_get(item, "used"), name.text);
        if (used && flag_at(item, "own") == own && has_text(item, "account", account))
            total = amount_plus(amount_or(total, 0), (uint64_t)json_integer_value(used));
    }
    return total;
}
