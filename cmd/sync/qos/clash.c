#include "sync/qos/clash.h"

#include "model/allocation.h"
#include "slurm/dbd.h"
#include "slurm/qos.h"

#include <slurm/slurmdb.h>

bool view_load(struct view *view, const struct tenancy_policy *policy)
{
    assoc_mgr_info_request_msg_t request = {.flags = ASSOC_MGR_INFO_FLAG_QOS};

    *view = (struct view){.policy = policy};
    return slurm_load_assoc_mgr_info(&request, &view->info) == SLURM_SUCCESS && view->info &&
           slurm_load_partitions(0, &view->partitions, SHOW_ALL) == SLURM_SUCCESS;
}

static struct tenancy_slurm_qos describe(struct view *view, const slurmdb_qos_rec_t *record)
{
    struct tenancy_slurm_qos qos = tenancy_qos_describe(record, record->name);

    qos.group_tres =
        tenancy_qos_group_tres(record, view->info->tres_names, view->info->tres_cnt, &view->arena);
    return qos;
}

bool view_has_loose_qos(struct view *view)
{
    const unsigned loosening =
        TENANCY_QOS_GROUP_JOBS | TENANCY_QOS_GROUP_SUBMIT_JOBS | TENANCY_QOS_BILLING_MINUTES;
    bool found = false;

    DBD_EACH (slurmdb_qos_rec_t, record, view->info->qos_list) {
        struct tenancy_slurm_qos qos = describe(view, record);
        found |= qos.group_tres || (qos.settings & loosening) || qos.limit_factor > 1 ||
                 qos.usage_factor < 1;
    }
    return found;
}

static bool find_qos(void *context, const char *name, struct tenancy_slurm_qos *qos)
{
    struct view *view = context;
    bool found = false;

    DBD_EACH (slurmdb_qos_rec_t, record, view->info->qos_list) {
        if (strcasecmp(record->name, name) == 0) {
            *qos = describe(view, record);
            found = true;
        }
    }
    return found;
}

bool clash_start(struct clash *clash, struct view *view, const char *qos, const char *partition_qos,
                 const json_t *asks)
{
    const struct tenancy_accounting accounting = {.qos = find_qos, .context = view};

    *clash = (struct clash){.asks = asks, .view = view};
    /* slurm.conf may spell a QOS in any case. */
    tenancy_regime_init(&clash->regime, view->policy, &accounting, qos,
                        partition_qos ? lower_case(partition_qos) : NULL);
    return !clash->regime.outside_quota;
}

static bool uses(const struct clash *clash, struct tenancy_words tres)
{
    return !clash->asks || !*tres.text || number_at(clash->asks, text_lower(tres.text)) > 0;
}

static bool found(struct clash *clash, struct qos_effect effect, const char *tres, const char *what,
                  const struct tenancy_account *account)
{
    struct tenancy_arena *arena = &clash->view->arena;
    bool by_resource = strstr(effect.setting, "TRES") != NULL;

    clash->limit = must(tenancy_arena_printf(
        arena, "the %s of %s %s", what, account == &account->tenant->account ? "tenant" : "project",
        account->name));
    clash->qos = effect.by->name;
    clash->setting = by_resource ? must(tenancy_arena_printf(arena, "%s=%s", effect.setting, tres))
                                 : effect.setting;
    return true;
}

static bool clash_with(struct clash *clash, const struct tenancy_account *account,
                       const struct tenancy_amount *amount, bool per_user)
{
    struct qos_effect effect = tenancy_regime_effect(&clash->regime, amount, per_user);
    struct tenancy_words tres = tenancy_say_tres(&amount->resource);

    return effect.by && effect.value > amount->value && uses(clash, tres) &&
           found(clash, effect, tres.text, per_user ? "per_user limit" : "quota", account);
}

bool clash_with_per_user(struct clash *clash, const struct tenancy_tenant *tenant,
                         const struct tenancy_amount *amount)
{
    return clash_with(clash, &tenant->account, amount, true);
}

bool clash_with_account(struct clash *clash, const struct tenancy_account *account)
{
    struct qos_effect effect = tenancy_regime_effect_on_budget(&clash->regime);

    if (effect.by && tenancy_account_metered(account) &&
        uses(clash, (struct tenancy_words){"billing"}))
        return found(clash, effect, "billing", "budget", account);
    for (; account; account = tenancy_account_above(clash->view->policy, account))
        for (size_t i = 0; i < account->quota.count; i++)
            if (clash_with(clash, account, &account->quota.items[i], false))
                return true;
    return false;
}
