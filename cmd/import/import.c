#include "import/import.h"

#include "accounting/settings.h"
#include "policy/reader.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_TITLE = 200,
};

/* Where Slurm's settings go. Those below `limits` that Slurm hands down are repeated further down,
 * since a tenant inherits nothing from its parent. */
static const struct mapping {
    const char *setting; /* with a colon: and a resource */
    bool of_user;
    bool in_limits;
    const char *block; /* NULL: the limits themselves */
    const char *key;   /* NULL: the resource */
} mappings[] = {
    {"GrpTRES:", false, false, "quota", NULL},
    {"GrpJobs", false, false, "quota", "running_jobs"},
    {"GrpSubmitJobs", false, false, "quota", "queued_jobs"},
    {"MaxTRES:", false, true, "per_job", NULL},
    {"MaxWall", false, true, NULL, "max_time"},
    {"GrpTRES:", true, true, "per_user", NULL},
    {"MaxJobs", true, true, "per_user", "running_jobs"},
    {"MaxSubmitJobs", true, true, "per_user", "queued_jobs"},
    {"MaxTRES:", true, true, "per_job", NULL},
    {"MaxWall", true, true, NULL, "max_time"},
};

struct importing {
    json_t *tenants;
    json_t *left;
    json_t *for_partitions; /* "ACCOUNT/USER" of those with an association for some partition */
};

static const struct mapping *mapping_of(const char *setting, bool of_user)
{
    for (const struct mapping *row = mappings; row < mappings + COUNT_OF(mappings); row++)
        if (row->of_user == of_user &&
            (row->key ? strcmp(setting, row->setting)
                      : strncmp(setting, row->setting, strlen(row->setting))) == 0)
            return row;
    return NULL;
}

static bool is_plain_gres(const char *gres)
{
    json_auto_t *name = say("%.*s", (int)strcspn(gres, ":"), gres);
    const char *type = strchr(gres, ':');

    return !tenancy_name_trouble(json_string_value(name), TENANCY_PLAIN_NAME) &&
           !(type && tenancy_name_trouble(type + 1, TENANCY_PLAIN_NAME));
}

/* NULL: the policy has none for it. */
static json_t *resource_key(const char *tres)
{
    static const char *const names[][2] = {{"cpu", "cpus"}, {"mem", "memory"}, {"node", "nodes"}};
    static const char gres[] = "gres/", gpu[] = "gres/gpu";

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (same_text(tres, names[i][0]))
            return json_string(names[i][1]);
    if (strncmp(tres, gres, strlen(gres)) != 0 || !is_plain_gres(tres + strlen(gres)))
        return NULL;
    if (strncmp(tres, gpu, strlen(gpu)) == 0 && strchr(":", tres[strlen(gpu)]))
        return say("gpus%s", tres + strlen(gpu));
    return say("%s", tres);
}

/* NULL: the policy cannot hold that much, or that little. */
static json_t *amount_for(const char *key, const char *text)
{
    unsigned long long amount = strtoull(text, NULL, 10);

    if (same_text(key, "memory"))
        return amount <= UINT64_C(1) << 40 ? json_string(tenancy_say_mib(amount).text) : NULL;
    if (amount > INT32_MAX || (same_text(key, "max_time") && !amount))
        return NULL;
    if (same_text(key, "max_time"))
        return json_string(tenancy_say_minutes(amount).text);
    return json_integer((json_int_t)amount);
}

/* What is there already wins. */
static bool carry(json_t *entry, const struct mapping *row, const char *setting, const char *text)
{
    json_auto_t *key = row->key ? json_string(row->key) : resource_key(setting_tres(setting));
    json_auto_t *amount = key ? amount_for(json_string_value(key), text) : NULL;

    if (!amount)
        return false;
    json_t *block = row->in_limits ? object_in(entry, "limits") : entry;
    if (row->block)
        block = object_in(block, row->block);
    if (!json_object_get(block, json_string_value(key)))
        put(block, json_string_value(key), json_incref(amount));
    return true;
}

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

/* With NULL for `entry`, everything is left. */
static void carry_settings(struct importing *importing, const struct association *from,
                           json_t *entry)
{
    EACH_PAIR (setting, value, from->settings) {
        const char *text = json_string_value(value);
        const struct mapping *row = mapping_of(setting, from->user != NULL);

        if (says_nothing(from, setting, text))
            continue;
        if (!entry || !(row ? carry(entry, row, setting, text)
                            : !from->user && carry_to_tenant(entry, setting, text)))
            leave(importing, from, setting, text);
    }
}

static void import_account(struct importing *importing, const struct association *account)
{
    json_t *tenant = NULL;

    if (account->parent && tenancy_name_trouble(account->account, TENANCY_ACCOUNT_NAME))
        leave(importing, account, "its name, which no tenant can have", NULL);
    else if (account->parent)
        tenant = object_in(importing->tenants, account->account);
    carry_settings(importing, account, tenant);
    for (const struct association *above = account->parent; tenant && above; above = above->parent)
        EACH_PAIR (setting, value, above->settings) {
            const struct mapping *row = mapping_of(setting, false);
            if (row && row->in_limits)
                carry(tenant, row, setting, json_string_value(value));
        }
}

static json_t *membership(const struct association *user)
{
    return say("%s/%s", user->account, user->user);
}

/* A member has one set of limits, which would be applied in each of their partitions. */
static void import_user(struct importing *importing, const struct association *user)
{
    json_t *tenant = json_object_get(importing->tenants, user->account);
    json_auto_t *key = membership(user);
    json_t *entry = NULL;

    if (tenant && tenancy_name_trouble(user->user, TENANCY_USER_NAME))
        leave(importing, user, "their name, which no member can have", NULL);
    else if (tenant)
        entry = object_in(object_in(tenant, "members"), user->user);
    else if (!same_text(user->user, "root"))
        leave(importing, user, "the association, as the account is no tenant", NULL);
    if (user->partition)
        leave(importing, user, "that the association is for one partition", NULL);
    bool has_limits = !same_text(user->user, "root") &&
                      !json_object_get(importing->for_partitions, json_string_value(key));
    carry_settings(importing, user, has_limits ? entry : NULL);
}

/* Members as a plain list where that will do, and the keys in the order that people expect. */
static json_t *tidy_tenant(json_t *tenant)
{
    static const char *const order[] = {"title", "parent", "fairshare", "quota", "limits"};
    json_t *members = json_object_get(tenant, "members");
    json_auto_t *names = must(json_array());
    json_t *tidy = must(json_object());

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

json_t *import_policy(const struct tree *tree, const char *cluster, json_t *left)
{
    json_auto_t *tenants = must(json_object());
    json_auto_t *for_partitions = must(json_object());
    struct importing importing = {tenants, left, for_partitions};
    const struct association *end = tree->associations + tree->count;
    json_t *policy =
        pack("{si ss ss s{}}", "version", 1, "mode", "enforce", "outsiders", "allow", "tenants");

    for (const struct association *entry = tree->associations; entry < end; entry++) {
        if (!same_text(entry->cluster, cluster))
            continue;
        if (!entry->user) {
            import_account(&importing, entry);
        } else if (entry->partition) {
            json_auto_t *key = membership(entry);
            put(for_partitions, json_string_value(key), json_true());
        }
    }
    for (const struct association *entry = tree->associations; entry < end; entry++)
        if (entry->user && same_text(entry->cluster, cluster))
            import_user(&importing, entry);
    EACH_PAIR (name, tenant, tenants) {
        put(json_object_get(policy, "tenants"), name, tidy_tenant(tenant));
    }
    EACH_PAIR (name, registered, tree->clusters) {
        if (!same_text(name, cluster))
            append(left, say("cluster %s: all of it; run import there", name));
    }
    EACH_PAIR (name, id, tree->qos_ids) {
        if (!same_text(name, "normal"))
            append(left, say("QOS %s: its limits; where they are looser than an association's, "
                             "raise max_time and per_job to match",
                             name));
    }
    return policy;
}
