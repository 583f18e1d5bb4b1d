#include "sync/qos/clash.h"

#include "client/conf.h"
#include "model/lending.h"
#include "util/tres.h"

bool view_load(struct view *view, const struct tenancy_policy *policy)
{
    const unsigned loosening = TENANCY_QOS_GROUP_JOBS | TENANCY_QOS_GROUP_SUBMIT_JOBS |
                               TENANCY_QOS_BILLING_MINUTES | TENANCY_QOS_GRES_MINUTES;

    *view = (struct view){.policy = policy};
    live_qos_list all_qos;
    partition_list partitions = {0};
    if (!live_qos_read((struct asking){0}, &all_qos))
        return false;
    EACH (qos, &all_qos)
        if (!tenancy_qos_is_share(site_conf.cluster, qos->rules.name))
            PUSH(&view->qos, *qos);
    EACH (qos, &view->qos)
        view->has_loose_qos |= qos->rules.group_tres || (qos->rules.settings & loosening) ||
                               qos->rules.limit_factor > 1 || qos->rules.usage_factor < 1;
    bool good = !view->has_loose_qos || partitions_read((struct asking){0}, &partitions);
    EACH (partition, &partitions)
        if (!partition->is_ours)
            PUSH(&view->partitions, *partition);
    return good;
}

static bool find_qos(void *view, const char *name, struct tenancy_slurm_qos *qos)
{
    const struct live_qos *found = live_qos_find(&((struct view *)view)->qos, name);

    if (found)
        *qos = found->rules;
    return found;
}

bool clash_start(struct clash *clash, struct view *view, const char *qos, const char *partition_qos,
                 const char *asks)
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
    return !clash->asks || !*tres.text || tres_amount(clash->asks, tres.text) > 0;
}

static bool found(struct clash *clash, struct qos_effect effect, const char *tres, const char *what,
                  const struct tenancy_account *account)
{
    bool by_resource = strstr(effect.setting, "TRES") != NULL;

    clash->limit =
        textf("the %s of %s %s", what, account == &account->tenant->account ? "tenant" : "project",
              account->name);
    clash->qos = effect.by->name;
    clash->setting = by_resource ? textf("%s=%s", effect.setting, tres) : effect.setting;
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
    for (enum tenancy_unit unit = 0; unit < TENANCY_UNITS; unit++) {
        struct qos_effect effect = tenancy_regime_effect_on_budget(&clash->regime, unit);
        if (effect.by && tenancy_account_spends(account, unit) &&
            uses(clash, tenancy_say_text(tenancy_units[unit].tres)))
            return found(clash, effect, tenancy_units[unit].tres, "budget", account);
    }
    for (; account; account = tenancy_account_above(account))
        EACH (amount, &account->quota)
            if (clash_with(clash, account, amount, false))
                return true;
    return false;
}
