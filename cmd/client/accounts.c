#include "client/accounts.h"

#include "client/inside.h"
#include "slurm/qos.h"

enum {
    POLLS_PER_SECOND = 20,
};

static uint64_t wall_minutes(uint32_t limit)
{
    return limit < NO_VAL ? limit : TENANCY_UNLIMITED;
}

static const char *qos_name(const assoc_mgr_info_msg_t *info, unsigned long id)
{
    const char *name = NULL;

    DBD_EACH (slurmdb_qos_rec_t, qos, info->qos_list) {
        name = qos->id == id ? qos->name : name;
    }
    return name;
}

static void describe(const assoc_mgr_info_msg_t *info, const slurmdb_assoc_rec_t *record,
                     const char *default_account)
{
    SCRATCH_SCOPE;
    const slurmdb_assoc_usage_t *usage = record->usage;
    struct live_association live = {
        .account = record->acct,
        .partition = record->partition,
        .user = record->user,
        .default_account = default_account,
        .default_qos = qos_name(info, record->def_qos_id),
        .in_use = usage ? textf("running_jobs=%u,queued_jobs=%u", usage->used_jobs,
                                usage->used_submit_jobs)
                        : NULL,
        .max_minutes = wall_minutes(record->max_wall_pj),
        .minutes = {TENANCY_UNSET, TENANCY_UNSET},
        .id = record->id,
    };

    DBD_EACH (char, id, record->qos_list) {
        const char *name = qos_name(info, strtoul(id, NULL, 10));
        live.qos = name ? joined(live.qos, ",", name) : live.qos;
    }
    if (!live.default_qos)
        live.default_qos = live.qos && !strchr(live.qos, ',') ? live.qos : "normal";
    for (uint32_t i = 0; usage && i < info->tres_cnt && i < usage->tres_cnt; i++) {
        if (usage->grp_used_tres)
            live.in_use =
                textf("%s,%s=%" PRIu64, live.in_use, info->tres_names[i], usage->grp_used_tres[i]);
        for (enum tenancy_unit unit = 0; usage->usage_tres_raw && unit < TENANCY_UNITS; unit++)
            if (same_text(info->tres_names[i], tenancy_units[unit].tres))
                live.minutes[unit] = (uint64_t)(usage->usage_tres_raw[i] / 60);
    }
    answer_with(&live);
}

static bool ask_associations(const void *request)
{
    assoc_mgr_info_msg_t *info = NULL;
    const char *default_account = NULL;

    if (slurm_load_assoc_mgr_info((assoc_mgr_info_request_msg_t *)request, &info) || !info)
        return slurm_failed();
    DBD_EACH (slurmdb_user_rec_t, user, info->user_list) {
        default_account = user->default_acct && *user->default_acct ? user->default_acct : NULL;
    }
    DBD_EACH (slurmdb_assoc_rec_t, record, info->assoc_list) {
        describe(info, record, default_account);
    }
    return true;
}

bool live_associations_read(struct asking how, const char *user, json_t *accounts,
                            live_association_list *list)
{
    DBD_LIST *user_list = user ? slurm_list_create(NULL) : NULL;
    DBD_LIST *account_list = list_of_keys(accounts);
    assoc_mgr_info_request_msg_t request = {.flags = ASSOC_MGR_INFO_FLAG_ASSOC |
                                                     ASSOC_MGR_INFO_FLAG_QOS |
                                                     (user ? ASSOC_MGR_INFO_FLAG_USERS : 0),
                                            .user_list = user_list,
                                            .acct_list = account_list};

    if (user)
        slurm_list_append(user_list, (char *)user);
    return (list->items =
                client_ask((struct question){RECORDS(struct live_association, max_minutes),
                                             .ask = ask_associations, &request},
                           how, &list->count));
}

static bool ask_qos(MAYBE_UNUSED const void *nothing)
{
    assoc_mgr_info_request_msg_t request = {.flags = ASSOC_MGR_INFO_FLAG_QOS};
    assoc_mgr_info_msg_t *info = NULL;

    if (slurm_load_assoc_mgr_info(&request, &info) || !info)
        return slurm_failed();
    DBD_EACH (slurmdb_qos_rec_t, record, info->qos_list) {
        struct live_qos qos = {tenancy_qos_describe(record, record->name),
                               wall_minutes(record->max_wall_pj)};
        qos.rules.group_tres =
            tenancy_qos_group_tres(record, info->tres_names, info->tres_cnt, scratch);
        answer_with(&qos);
    }
    return true;
}

bool live_qos_read(struct asking how, live_qos_list *list)
{
    return (list->items = client_ask(
                (struct question){RECORDS(struct live_qos, rules.settings), .ask = ask_qos}, how,
                &list->count));
}

const struct live_qos *live_qos_find(const live_qos_list *list, const char *name)
{
    EACH (qos, list)
        if (name && strcasecmp(qos->rules.name, name) == 0)
            return qos;
    return NULL;
}

/* A busy controller has a few records on their way at most times. */
static bool ask_backlog(const void *wait_seconds)
{
    stats_info_request_msg_t request = {.command_id = STAT_COMMAND_GET};
    stats_info_response_msg_t *statistics = NULL;

    for (int left = *(const int *)wait_seconds * POLLS_PER_SECOND;; left--) {
        if (slurm_get_statistics(&statistics, &request) != SLURM_SUCCESS)
            return slurm_failed();
        if (!left || !statistics->dbd_agent_queue_size)
            break;
        usleep(1000 * 1000 / POLLS_PER_SECOND);
    }
    answer_with(&statistics->dbd_agent_queue_size);
    return true;
}

bool backlog_read(struct asking how, int wait_seconds, uint32_t *records)
{
    const uint32_t *answer = client_ask(
        (struct question){sizeof(*records), 0, .ask = ask_backlog, &wait_seconds}, how, NULL);

    *records = answer ? *answer : 0;
    return answer;
}
