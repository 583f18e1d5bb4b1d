#include "import/import.h"

#include "base/name.h"
#include "client/records.h"
#include "client/settings.h"

enum {
    LONGEST_TITLE = 200,
};

struct importing {
    const struct tree *tree;
    bool with_limits; /* Slurm enforces them; else the plugin would be the first to */
    bool with_grants;
    json_t *top; /* what is said of root */
    json_t *tenants;
    json_t *left;
    json_t *for_partitions; /* "ACCOUNT/USER" of those with an association for some partition */
    json_t
        *loosest; /* {ACCOUNT: {SETTING: number}} of the limits below it that only Slurm enforces */
    json_t *carried; /* {ACCOUNT: {SETTING: value}} of the limits per job that its tenant has */
    json_t *shared;  /* see import_qos() */
};

static void leave(struct importing *importing, const struct association *from, const char *what,
                  const char *value)
{
    append(importing->left,
           say("%s%s%saccount %s%s%s: %s%s%s", from->user ? "user " : "",
               from->user ? from->user : "", from->user ? " in " : "", from->account,
               from->partition ? ", partition " : "", from->partition ? from->partition : "", what,
               value ? "=" : "", value ? value : ""));
}

static bool says_nothing(const struct association *from, const char *setting, const char *text)
{
    return same_text(text, setting_default(setting)) ||
           (same_text(setting, "Description") &&
            (same_text(text, from->account) || !from->parent)) ||
           (same_text(setting, "QOS") && same_text(text, "normal") && !from->parent);
}

/* A title that the loader would tidy would make the next apply change it. */
static bool is_tidy(const char *text)
{
    size_t length = strlen(text);

    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at < ' ' || *at == 0x7f || (at[0] == 0xc2 && at[1] <= 0xa0))
            return false;
    return length && length <= LONGEST_TITLE && *text != ' ' && text[length - 1] != ' ' &&
           !strstr(text, "  ");
}

static bool carry_to_tenant(json_t *tenant, const char *setting, const char *text)
{
    if (same_text(setting, "Description"))
        return is_tidy(text) && put(tenant, "title", say("%s", text));
    if (same_text(setting, "Parent"))
        return !tenancy_name_trouble(text, TENANCY_ACCOUNT_NAME) &&
               put(tenant, "parent", say("%s", text));
    if (same_text(setting, "Fairshare"))
        return !same_text(text, "parent") && strtoull(text, NULL, 10) < INT32_MAX &&
               put(tenant, "fairshare", json_integer(strtoll(text, NULL, 10)));
    return false;
}

/* A tenant's limit per job would also bind those whose own, looser one stays in Slurm. */
static bool binds_as_before(const struct importing *importing, const struct association *to,
                            const char *setting, const char *text)
{
    const json_t *loosest = to->user ? NULL : json_object_get(importing->loosest, to->account);

    return number_at(loosest, setting) <= strtoll(text, NULL, 10) &&
           !qos_loosens_unsaid(importing->tree, setting);
}

static bool carry_limit(struct importing *importing, const struct association *to, json_t *entry,
                        const char *setting, const char *text)
{
    bool per_job = setting_is_per_job(setting);

    if (!importing->with_limits || (per_job && !binds_as_before(importing, to, setting, text)) ||
        !limit_carry(entry, to->user ? OF_USER : OF_ACCOUNT, setting, text))
        return false;
    if (per_job && !to->user)
        put(object_in(importing->carried, to->account), setting, say("%s", text));
    return per_job || put(importing->shared, setting, json_true());
}

static void note_loosest(struct importing *importing, const struct association *from,
                         const char *setting, const char *text)
{
    json_int_t amount = strtoll(text, NULL, 10);

    for (const struct association *above = from->parent; above; above = above->parent) {
        json_t *loosest = object_in(importing->loosest, above->account);
        if (amount > number_at(loosest, setting))
            put(loosest, setting, json_integer(amount));
    }
}

/* With NULL for `entry`, everything is left. */
static void carry_settings(struct importing *importing, const struct association *from,
                           json_t *entry)
{
    bool has_grants = entry && importing->with_grants;

    if (has_grants)
        grants_carry(importing->tree, from, entry, from->parent ? "limits" : "defaults");
    EACH_PAIR (setting, value, from->settings) {
        const char *text = json_string_value(value);

        if (says_nothing(from, setting, text) ||
            (has_grants && list_has("QOS," SETTING_DEFAULT_QOS, span_of(setting))) ||
            (entry && from->parent &&
             (carry_limit(importing, from, entry, setting, text) ||
              (!from->user && carry_to_tenant(entry, setting, text)))))
            continue;
        if (!entry || (!importing->with_limits && setting_is_limit(setting)) ||
            !setting_carry(entry, from->user ? OF_USER : OF_ACCOUNT, setting, text))
            leave(importing, from, setting, text);
        note_loosest(importing, from, setting, text);
    }
}

/* Slurm hands limits per job down from root too, and from a limit that had to be left. */
static void repeat_inherited(struct importing *importing, const struct association *account,
                             json_t *tenant)
{
    json_auto_t *in_slurm = json_object();
    json_auto_t *in_policy = json_object();

    for (const struct association *above = account->parent; above; above = above->parent)
        json_object_update_missing(in_slurm, above->settings);
    for (const struct association *above = account->parent;
         above && json_object_get(importing->tenants, above->account); above = above->parent)
        json_object_update_missing(in_policy, json_object_get(importing->carried, above->account));
    EACH_PAIR (setting, value, in_slurm) {
        if (setting_is_per_job(setting) && !json_object_get(account->settings, setting) &&
            !json_equal(value, json_object_get(in_policy, setting)))
            carry_limit(importing, account, tenant, setting, json_string_value(value));
    }
}

static void import_account(struct importing *importing, const struct association *account)
{
    json_t *tenant = json_object_get(importing->tenants, account->account);

    if (account->parent && !tenant)
        leave(importing, account, "its name, which no tenant can have", NULL);
    carry_settings(importing, account, account->parent ? tenant : importing->top);
}

static const char *membership(const struct association *user)
{
    return textf("%s/%s", user->account, user->user);
}

/* Whom sacctmgr adds, as a coordinator may, can then run as a guest. */
static void enter(struct importing *importing, const struct association *entry)
{
    if (entry->partition)
        put(importing->for_partitions, membership(entry), json_true());
    if (!entry->user && entry->parent &&
        !tenancy_name_trouble(entry->account, TENANCY_ACCOUNT_NAME))
        put(importing->tenants, entry->account, pack("{s{s{}}}", "roles", "guest"));
}

/* A member has one set of limits, which would be applied in each of their partitions. */
static bool has_limits(const struct importing *importing, const struct association *user)
{
    return !same_text(user->user, "root") && !tenancy_name_trouble(user->user, TENANCY_USER_NAME) &&
           !json_object_get(importing->for_partitions, membership(user));
}

static bool has_entry(const struct importing *importing, const struct association *from)
{
    if (!from->parent)
        return true;
    /* Below an account that is no tenant, the policy's lists and Slurm's are inherited apart. */
    return json_object_get(importing->tenants, from->account) &&
           (!from->user || has_limits(importing, from)) && has_entry(importing, from->parent);
}

static void import_user(struct importing *importing, const struct association *user)
{
    json_t *tenant = json_object_get(importing->tenants, user->account);

    json_t *entry = NULL;

    if (tenant && tenancy_name_trouble(user->user, TENANCY_USER_NAME))
        leave(importing, user, "their name, which no member can have", NULL);
    else if (tenant)
        entry = object_in(object_in(tenant, "members"), user->user);
    else if (!same_text(user->user, "root"))
        leave(importing, user, "the association, as the account is no tenant", NULL);
    if (user->partition)
        leave(importing, user, "that the association is for one partition", NULL);
    carry_settings(importing, user, has_limits(importing, user) ? entry : NULL);
}

/* Members as a plain list where that will do, and the keys in the order that people expect. */
static json_t *tidy_tenant(json_t *tenant)
{
    static const char *const order[] = {"title",  "parent", "fairshare", "quota",
                                        "limits", "slurm",  "roles"};
    json_t *members = json_object_get(tenant, "members");
    json_auto_t *names = json_array();
    json_t *tidy = json_object();

    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (json_object_get(tenant, order[i]))
            put(tidy, order[i], json_incref(json_object_get(tenant, order[i])));
    EACH_PAIR (name, entry, members) {
        if (!json_object_size(entry))
            append(names, say("%s", name));
    }
    if (members)
        put(tidy, "members",
            json_incref(json_array_size(names) == json_object_size(members) ? names : members));
    return tidy;
}

static bool leave_coordinators(struct session *session, json_t *left)
{
    coordinator_list posts;
    bool good = coordinators_read(&session->dbd, &posts);

    EACH (post, &posts)
        append(left, say("account %s: its coordinator %s; those whom they add run as guests",
                         post->account, post->user));
    return good;
}

/* From the bottom up, as an account's limits depend on what is left of those below it. */
static void import_associations(struct importing *importing, const char *cluster)
{
    const struct tree *tree = importing->tree;

    EACH_OF (entry, tree->associations, tree->count)
        if (same_text(entry->cluster, cluster))
            enter(importing, entry);
    EACH_OF (entry, tree->associations, tree->count)
        if (same_text(entry->cluster, cluster) &&
            !grants_can_carry(tree, entry, has_entry(importing, entry)))
            importing->with_grants = false;
    EACH_OF (entry, tree->associations, tree->count)
        if (entry->user && same_text(entry->cluster, cluster))
            import_user(importing, entry);
    for (const struct association *entry = tree->associations + tree->count;
         entry-- > tree->associations;)
        if (!entry->user && same_text(entry->cluster, cluster))
            import_account(importing, entry);
    EACH_OF (entry, tree->associations, tree->count)
        if (!entry->user && same_text(entry->cluster, cluster) &&
            json_object_get(importing->tenants, entry->account))
            repeat_inherited(importing, entry, json_object_get(importing->tenants, entry->account));
}

json_t *import_policy(struct session *session, json_t *left)
{
    json_auto_t *tenants = json_object();
    json_auto_t *for_partitions = json_object();
    json_auto_t *loosest = json_object();
    json_auto_t *shared = json_object();
    json_auto_t *policy = pack("{si ss ss ss}", "version", 1, "mode", "enforce", "outsiders",
                               "allow", "default_account", "slurm");
    struct importing importing = {
        .tree = session->tree,
        .with_limits = site_conf.enforce & ENFORCES_LIMITS,
        .with_grants = true,
        .top = policy,
        .tenants = tenants,
        .left = left,
        .for_partitions = for_partitions,
        .loosest = loosest,
        .carried = NEW_OBJECT,
        .shared = shared,
    };

    if (!importing.with_limits)
        append(left, json_string("every limit, as Slurm enforces none: AccountingStorageEnforce "
                                 "lacks 'limits'"));
    import_associations(&importing, session->cluster);
    json_auto_t *qos = importing.with_limits ? import_qos(session->tree, shared, left) : NULL;
    if (json_object_size(qos))
        put(policy, "qos", json_incref(qos));
    json_t *tidy = object_in(policy, "tenants");
    EACH_PAIR (name, tenant, tenants) {
        put(tidy, name, tidy_tenant(tenant));
    }
    EACH_PAIR (name, registered, session->tree->clusters) {
        if (!same_text(name, session->cluster))
            append(left, say("cluster %s: all of it; run import there", name));
    }
    return leave_coordinators(session, left) ? json_incref(policy) : NULL;
}
