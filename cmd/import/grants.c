/* Who has which QOS, and which by default. */
#include "import/import.h"

#include "base/name.h"
#include "client/conf.h"
#include "client/settings.h"

static json_t *qos_of(const struct tree *tree, const struct association *association)
{
    const char *list = NULL;
    json_t *names = NEW_ARRAY;

    EACH_OF (qos, tree->qos, tree->qos_count)
        if (association_setting(association, textf(SETTING_QOS_PREFIX "%s", qos->account)))
            list = joined(list, ",", qos->account);
    list = sorted_list(list);
    for (struct span name; list_take(&list, &name);)
        append(names, render_text(span_text(name)));
    return names;
}

static bool can_be_listed(json_t *names)
{
    EACH_ITEM (name, names) {
        if (tenancy_name_trouble(json_string_value(name), TENANCY_ACCOUNT_NAME))
            return false;
    }
    return true;
}

static const char *default_of(const struct association *association)
{
    while (association->parent && !text_at(association->settings, SETTING_DEFAULT_QOS))
        association = association->parent;
    return text_at(association->settings, SETTING_DEFAULT_QOS);
}

bool grants_can_carry(const struct tree *tree, const struct association *from, bool has_entry)
{
    SCRATCH_SCOPE;

    if (!text_at(from->settings, "QOS") && !text_at(from->settings, SETTING_DEFAULT_QOS))
        return true;
    const char *usual = default_of(from);
    /* The policy gives each association its default, and its lists bind those without an entry. */
    return has_entry && site_conf.enforce & ENFORCES_QOS && can_be_listed(qos_of(tree, from)) &&
           (!usual || association_setting(from, textf(SETTING_QOS_PREFIX "%s", usual)));
}

void grants_carry(const struct tree *tree, const struct association *from, json_t *entry,
                  const char *key)
{
    SCRATCH_SCOPE;
    json_t *own = text_at(from->settings, "QOS") ? qos_of(tree, from) : NULL;
    json_t *usual = json_object_get(from->settings, SETTING_DEFAULT_QOS);

    if (own && !json_equal(own, from->parent ? qos_of(tree, from->parent)
                                             : scratch_json(pack("[s]", "normal"))))
        put(object_in(entry, key), "qos", json_incref(own));
    if (usual)
        put(object_in(entry, key), "default_qos", json_incref(usual));
}
