#include "policy/lookup.h"

#include "model/allocation.h"
#include "model/overlay.h"
#include "model/variable.h"

#include <pwd.h>

const struct tenancy_account *account_named(const struct tenancy_policy *policy, const char *name)
{
    return policy && name ? tenancy_map_find(&policy->accounts, name) : NULL;
}

const struct tenancy_tenant *tenant_named(const struct tenancy_policy *policy, const char *name)
{
    const struct tenancy_account *account = account_named(policy, name);

    return account && account == &account->tenant->account ? account->tenant : NULL;
}

bool is_administrator(const struct tenancy_member *member)
{
    return member && same_text(member->role->name, "admin");
}

bool administers(const struct tenancy_policy *policy, const struct tenancy_user *user,
                 const struct tenancy_tenant *tenant)
{
    EACH_LEVEL (level, tenant)
        if (is_administrator(tenancy_member_find(policy, level, user)))
            return true;
    return false;
}

const char *department_name(const struct tenancy_tenant *tenant)
{
    return tenant && tenant->department ? tenant->department->account.name : NULL;
}

struct tenancy_layers layers_of(const struct tenancy_policy *policy,
                                const struct tenancy_tenant *tenant,
                                const struct tenancy_member *member)
{
    struct tenancy_layers layers;

    tenancy_layers_of_user(&layers, policy, tenant,
                           member   ? member->role
                           : tenant ? tenant->guest
                                    : NULL,
                           member);
    return layers;
}

bool any_metered(const struct tenancy_policy *policy, const char *cluster)
{
    EACH_TENANT (tenant, policy)
        EACH_PROJECT (project, tenant)
            if (tenancy_account_metered(project) &&
                tenancy_account_on_cluster(policy, project, cluster))
                return true;
    return false;
}

static const char *default_account(void *stated)
{
    return ((const struct stated_accounting *)stated)->account;
}

/* A default account is the one association that is known. */
static enum tenancy_association association(void *stated, const char *account,
                                            MAYBE_UNUSED const char *partition)
{
    const char *own = default_account(stated);

    return own && account && strcasecmp(own, account) == 0 ? TENANCY_ASSOCIATION_EXISTS
                                                           : TENANCY_ASSOCIATION_UNKNOWN;
}

static const char *default_qos(void *stated, MAYBE_UNUSED const char *account,
                               MAYBE_UNUSED const char *partition)
{
    return ((const struct stated_accounting *)stated)->qos;
}

const struct tenancy_accounting *accounting_stated(struct stated_accounting *stated)
{
    stated->accounting = (struct tenancy_accounting){.default_account = default_account,
                                                     .association = association,
                                                     .default_qos = default_qos,
                                                     .context = stated};
    return &stated->accounting;
}

bool template_is_open_to(const struct tenancy_template *template,
                         const struct tenancy_tenant *tenant)
{
    return !template->tenants.place.line ||
           tenancy_names_have(&template->tenants, tenant->account.name);
}

json_t *variable_json(const struct tenancy_variable *variable)
{
    const struct tenancy_number *most = &variable->max_mib;

    return pack("{ss so so ss sb so so so so so}", "name", variable->name, "title",
                render_text(variable->title), "description", render_text(variable->description),
                "set_by", variable->set_by == TENANCY_SET_BY_TENANT ? "tenant" : "user", "required",
                variable->required, "choices",
                texts_of(variable->choices.items, variable->choices.count), "under",
                texts_of(variable->under.items, variable->under.count), "max",
                render_text(most->place.line ? tenancy_say_mib(most->value).text : NULL), "max_mib",
                render_amount(most->place.line ? most->value : TENANCY_UNSET), "allowed",
                render_text(tenancy_variable_allowed(scratch, variable)));
}

json_t *administrators_of(const struct tenancy_tenant *tenant)
{
    json_t *admins = json_array();

    EACH_OF (member, tenant ? tenant->members : NULL, tenant->member_count)
        if (!member->is_group && is_administrator(member))
            append(admins, pack("{so so}", "user", render_text(member->name), "email",
                                render_text(member->email)));
    return admins;
}

bool any_spends(const struct tenancy_policy *policy, enum tenancy_unit unit)
{
    EACH_TENANT (tenant, policy)
        EACH_PROJECT (project, tenant)
            if (tenancy_account_spends(project, unit))
                return true;
    return false;
}

bool has_given_allocation(const struct tenancy_policy *policy, const struct tenancy_tenant *tenant)
{
    EACH_LEVEL (level, tenant)
        EACH_PROJECT (project, level)
            if (project->allocation && project->allocation->kind != TENANCY_NO_ALLOCATION &&
                tenancy_author(policy, &project->allocation->place) == TENANCY_BY_PLATFORM)
                return true;
    return false;
}
