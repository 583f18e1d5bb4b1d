#include "judge/setting.h"
#include "model/licenses.h"
#include "policy/lookup.h"

json_t *list_kinds(uint64_t kinds)
{
    return pack("[s* s*]", kinds & TENANCY_BATCH ? "batch" : NULL,
                kinds & TENANCY_INTERACTIVE ? "interactive" : NULL);
}

static const char *unit_of(const struct tenancy_resource *resource)
{
    return resource->kind == TENANCY_MEMORY_MIB ? "MiB" : NULL;
}

static void add_row(json_t *rows, const struct tenancy_layers *layers, enum tenancy_limit id,
                    const struct tenancy_resource *resource, enum tenancy_level level,
                    json_t *value)
{
    const struct tenancy_limit_key *key = &tenancy_limit_keys[id];

    /* clang-format off */
    json_array_append_new(rows, pack("{ss ss so so so so ss? so}",
        "key", key->name,
        "title", key->title,
        "qos", render_text(layers->qos[0] ? layers->qos[0]->name : NULL),
        "resource", resource ? render_text(tenancy_say_resource(resource).text) : json_null(),
        "partition", render_text(layers->access ? layers->access->partition : NULL),
        "value", value,
        "unit", resource ? unit_of(resource) : key->form == FORM_MINUTES ? "minutes" : NULL,
        "set_by", render_text(tenancy_say_level(layers, level).text)));
    /* clang-format on */
}

static json_t *say_recycling(const struct tenancy_recycle_entry *entry)
{
    const char *when = tenancy_say_recycling(entry, scratch);
    const char *which = entry->kinds.value == TENANCY_BATCH         ? "a batch job"
                        : entry->kinds.value == TENANCY_INTERACTIVE ? "an interactive job"
                                                                    : "any job";
    return pack("[o]", say("ends %s %s", which, when ? when : ""));
}

/* per_user stands among the quotas, with what is used of it. */
static void add_limits(json_t *rows, const struct tenancy_layers *layers)
{
    for (enum tenancy_limit id = 0; id < TENANCY_LIMITS; id++) {
        enum tenancy_limit_form form = tenancy_limit_keys[id].form;
        struct tenancy_cursor cursor = {0};
        const struct tenancy_setting *setting = tenancy_layers_find(layers, id, &cursor.level);

        if (!setting || form == FORM_USER_AMOUNTS || id == LIMIT_RECYCLE_NOTICE)
            continue;
        if (form == FORM_JOB_AMOUNTS)
            for (const struct tenancy_amount *amount;
                 (amount = tenancy_layers_next(layers, id, &cursor));)
                add_row(rows, layers, id, &amount->resource, cursor.level,
                        render_amount(amount->value));
        else if (form == FORM_RECYCLING)
            EACH_OF (entry, setting->recycling->entries, setting->recycling->count)
                add_row(rows, layers, id, NULL, cursor.level, say_recycling(entry));
        else
            add_row(rows, layers, id, NULL, cursor.level,
                    limit_has_names(id)  ? texts_of(setting->names.items, setting->names.count)
                    : form == FORM_KINDS ? list_kinds(setting->number.value)
                    : form == FORM_SWITCH || form == FORM_CHOICE
                        ? json_boolean(setting->number.value)
                        : render_amount(setting->number.value));
    }
}

/* What takes the place of the user's own limits under each QOS that is open to them. */
static void add_qos_limits(json_t *rows, const struct tenancy_policy *policy,
                           const struct tenancy_layers *own)
{
    const struct tenancy_names *open = tenancy_layers_names(own, LIMIT_QOS, NULL);

    EACH_OF (qos, policy->qos, policy->qos_count) {
        struct tenancy_layers layers = {0};

        tenancy_layers_add_qos(&layers, qos, NULL);
        if (open && !tenancy_names_have(open, qos->name))
            continue;
        add_limits(rows, &layers);
        EACH (amount, &qos->per_user)
            add_row(rows, &layers, LIMIT_PER_USER, &amount->resource, TENANCY_OF_FIRST_QOS,
                    render_amount(amount->value));
    }
}

static uint64_t used_in_tenant(const struct setting *setting, const struct tenancy_tenant *tenant,
                               const struct tenancy_resource *resource)
{
    uint64_t total = TENANCY_UNSET;

    EACH (one, &setting->standing.associations) {
        const struct tenancy_account *account = account_named(setting->policy, one->account);
        uint64_t used = one->user && account && account->tenant == tenant ? live_used(one, resource)
                                                                          : TENANCY_UNSET;
        total = used == TENANCY_UNSET ? total : amount_plus(amount_or(total, 0), used);
    }
    return total;
}

static void add_quota(json_t *rows, const struct setting *setting, const char *account, bool own,
                      const struct tenancy_amount *amount)
{
    const struct tenancy_tenant *tenant = account_named(setting->policy, account)->tenant;
    uint64_t used = own && amount->resource.kind != TENANCY_NODES
                        ? used_in_tenant(setting, tenant, &amount->resource)
                        : standing_used(&setting->standing, account, own, &amount->resource);
    uint64_t left = amount->value - amount_min(used, amount->value);

    if (amount->resource.kind == TENANCY_MEMBERS || amount->value == TENANCY_UNLIMITED)
        return;
    /* clang-format off */
    json_array_append_new(rows, pack("{ss ss so so so so ss?}",
        "account", account,
        "shared_by", own ? "you" : "all",
        "resource", render_text(tenancy_say_resource(&amount->resource).text),
        "limit", render_amount(amount->value),
        "used", render_amount(used),
        "left", render_amount(used == TENANCY_UNSET ? used : left),
        "unit", unit_of(&amount->resource)));
    /* clang-format on */
}

static json_t *describe_account(const struct setting *setting,
                                const struct tenancy_account *account)
{
    const struct tenancy_allocation *allocation = account->allocation;

    return pack("{ss so sb ss?}", "name", account->name, "title", render_text(account->title),
                "default", account == tenancy_account_default(account->tenant, &setting->user),
                "allocation", allocation ? tenancy_allocation_kinds[allocation->kind] : NULL);
}

static bool is_let_in(const struct setting *setting, const struct tenancy_account *account)
{
    const struct tenancy_accounting *accounting = setting->user.accounting;

    return accounting && accounting->association(accounting->context, account->name, NULL) ==
                             TENANCY_ASSOCIATION_EXISTS;
}

const struct tenancy_role *role_in(const struct setting *setting,
                                   const struct tenancy_tenant *tenant)
{
    const struct tenancy_member *member =
        tenancy_member_find(setting->policy, tenant, &setting->user);

    if (!query_shows(setting->query, &setting->user, tenant))
        return NULL;
    if (member || !tenant->guest)
        return member ? member->role : NULL;
    bool guest = is_let_in(setting, &tenant->account);
    EACH_PROJECT (project, tenant)
        guest = guest || is_let_in(setting, project);
    return guest ? tenant->guest : NULL;
}

static void note_newcomer(struct setting *setting, const struct tenancy_tenant *tenant)
{
    const struct tenancy_user *user = &setting->user;
    const struct tenancy_member *member = tenancy_member_find(setting->policy, tenant, user);
    const struct tenancy_account *account = tenancy_account_default(tenant, user);

    if (member && member->is_group && account && user->accounting &&
        user->accounting->association(user->accounting->context, account->name,
                                      setting->facts->default_partition) ==
            TENANCY_ASSOCIATION_MISSING)
        add_note(TENANCY_NEWCOMER, tenancy_say_text(user->name).text, member->name, account->name);
}

static void add_account(json_t *accounts, json_t *quotas, const struct setting *setting,
                        const struct tenancy_layers *layers, const struct tenancy_account *account)
{
    const char *cluster = setting->facts ? setting->facts->cluster : NULL;

    if (!tenancy_account_on_cluster(setting->policy, account, cluster) ||
        !(layers->member ? tenancy_account_open_to(account, &setting->user)
                         : is_let_in(setting, account)))
        return;
    append(accounts, describe_account(setting, account));
    for (size_t i = 0; account != &account->tenant->account && i < account->quota.count; i++)
        add_quota(quotas, setting, account->name, false, &account->quota.items[i]);
    EACH_AMOUNT (amount, layers, LIMIT_PER_USER)
        add_quota(quotas, setting, account->name, true, amount);
}

static json_t *describe_tenant(const struct setting *setting, const struct tenancy_tenant *tenant,
                               const struct tenancy_role *role)
{
    json_t *limits = json_array();
    json_t *accounts = json_array();
    json_t *quotas = json_array();
    json_t *partitions = tenant->partitions_place.line ? json_array() : json_null();
    struct tenancy_layers layers;

    tenancy_layers_of_user(&layers, setting->policy, tenant, role,
                           tenancy_member_find(setting->policy, tenant, &setting->user));
    add_limits(limits, &layers);
    add_qos_limits(limits, setting->policy, &layers);
    for (const struct tenancy_account *account = &tenant->account; account;
         account = tenancy_account_above(account))
        EACH (amount, &account->quota)
            add_quota(quotas, setting, account->name, false, amount);
    if (!tenant->project_count || !layers.member)
        add_account(accounts, quotas, setting, &layers, &tenant->account);
    EACH_PROJECT (project, tenant) {
        const struct tenancy_allocation *allocation = project->allocation;
        add_account(accounts, quotas, setting, &layers, project);
        if (allocation && allocation->high)
            add_account(accounts, quotas, setting, &layers, allocation->high);
    }
    EACH_OF (partition, tenant->partitions, tenant->partition_count) {
        if (!tenancy_layers_of_partition(&layers, tenant, role, partition->partition))
            continue;
        append(partitions, render_text(partition->partition));
        add_limits(limits, &layers);
    }
    return pack("{ss ss? so so sb so so so so}", "name", tenant->account.name, "department",
                department_name(tenant), "title", render_text(tenant->account.title), "role",
                render_text(role->name), "suspended", tenant->suspended_by != NULL, "accounts",
                accounts, "partitions", partitions, "limits", limits, "quotas", quotas);
}

static bool lacks_usage(const json_t *tenants)
{
    EACH_ITEM (tenant, tenants)
        EACH_ITEM (quota, json_object_get(tenant, "quotas"))
            if (json_is_null(json_object_get(quota, "used")))
                return true;
    return false;
}

json_t *describe_allowance(struct setting *setting)
{
    const struct tenancy_policy *policy = setting->policy;
    const struct tenancy_user *user = &setting->user;
    json_t *tenants = json_array();
    json_t *outside = json_null();

    setting_add_cluster(setting);
    setting_add_balances(setting);
    EACH_TENANT (tenant, policy) {
        const struct tenancy_role *role = role_in(setting, tenant);
        if (!role)
            continue;
        json_t *row = append(tenants, describe_tenant(setting, tenant, role));
        json_t *warnings = array_in(row, "warnings");
        put(row, "shares", setting_share(setting, tenant));
        EACH_ITEM (account, json_object_get(row, "accounts"))
            describe_budget(setting, account_named(policy, text_at(account, "name")), account,
                            warnings);
        note_newcomer(setting, tenant);
    }
    if (user->accounting && lacks_usage(tenants))
        add_note(
            "some use is not known: Slurm's accounting does not count it, or keeps it private.");
    if (policy->outsiders_allowed) {
        struct tenancy_layers layers;
        tenancy_layers_of_user(&layers, policy, NULL, NULL, NULL);
        outside = json_array();
        add_limits(outside, &layers);
        add_qos_limits(outside, policy, &layers);
    }
    /* clang-format off */
    return pack("{ss sb sb so so so so}",
        "mode", policy->warn_only ? "warn" : "enforce",
        "exempt", tenancy_user_listed(user, &policy->exempt),
        "administrator", user->uid == 0 || tenancy_user_listed(user, &policy->admins),
        "tenants", tenants,
        "endings", describe_endings(setting),
        "outsider_limits", outside,
        "contact", render_text(policy->contact));
    /* clang-format on */
}
