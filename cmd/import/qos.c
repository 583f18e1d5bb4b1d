#include "base/name.h"
#include "client/conf.h"
#include "client/settings.h"
#include "import/import.h"
#include "model/lending.h"

static bool is_nameable(const struct association *qos)
{
    json_auto_t *name = json_string(qos->account);

    return name && !tenancy_name_trouble(qos->account, TENANCY_QOS_NAME);
}

static bool multiplies_limits(const struct association *qos)
{
    const char *factor = text_at(qos->settings, "LimitFactor");

    return factor && strtod(factor, NULL) > 1;
}

bool qos_loosens_unsaid(const struct tree *tree, const char *setting)
{
    EACH_OF (qos, tree->qos, tree->qos_count) {
        const char *value = text_at(qos->settings, setting);
        json_auto_t *entry = json_object();

        if (value && !same_text(value, "0") &&
            !(is_nameable(qos) && limit_carry(entry, OF_QOS, setting, value)))
            return true;
        if (!value && setting_tres(setting) && multiplies_limits(qos))
            return true;
    }
    return false;
}

static bool lets_past(const struct association *qos, const char *setting)
{
    if (setting_tres(setting))
        return text_at(qos->settings, setting) || multiplies_limits(qos);
    return qos_replaces_count(qos, setting);
}

static bool carry_preempts(json_t *entry, const char *list)
{
    json_auto_t *names = json_array();

    for (struct span name; list_take(&list, &name);) {
        if (tenancy_name_trouble(span_text(name), TENANCY_ACCOUNT_NAME))
            return false;
        append(names, json_string(span_text(name)));
    }
    return put(entry, "preempts", json_incref(names));
}

static bool carry(json_t *entry, const char *setting, const char *value)
{
    if (same_text(setting, SETTING_PREEMPT))
        return carry_preempts(entry, value);
    return limit_carry(entry, OF_QOS, setting, value) ||
           setting_carry(entry, OF_QOS, setting, value);
}

json_t *import_qos(const struct tree *tree, json_t *shared, json_t *left)
{
    json_t *entries = json_object();

    EACH_OF (qos, tree->qos, tree->qos_count) {
        json_auto_t *entry = json_object();

        if (tenancy_qos_is_share(site_conf.cluster, qos->account)) {
            append(left, say("QOS %s keeps a guarantee", qos->account));
            continue;
        }
        EACH_PAIR (setting, value, qos->settings) {
            if (!is_nameable(qos) || !carry(entry, setting, json_string_value(value)))
                append(left, say("QOS %s: %s=%s", qos->account, setting, json_string_value(value)));
        }
        EACH_PAIR (limit, mark, shared) {
            if (lets_past(qos, limit))
                put(entry, "outside_quota", json_true());
        }
        if ((json_object_size(entry) || !same_text(qos->account, "normal")) && is_nameable(qos))
            put(entries, qos->account, json_incref(entry));
    }

    return entries;
}
