/* The `tenants`, and the tree of accounts that they make. */
#include "load/keys/sections.h"

#include <inttypes.h>
#include <string.h>
#include <uuid.h>

bool declare_account(struct tenancy_reader *reader, struct tenancy_account *account)
{
    if (strcmp(account->name, "root") == 0)
        return tenancy_fault(reader, &account->place,
                             "'root' is the top of Slurm's accounts; choose another name");

    const struct tenancy_account *other =
        tenancy_map_claim(&reader->policy->accounts, reader->arena, account->name, account);
    if (other)
        return tenancy_fault(
            reader, &account->place,
            "duplicate account '%s'; the %s at %s:%" PRIu32
            " has that name, and Slurm's accounts share one set of names, in any case",
            account->name, other == &other->tenant->account ? "tenant" : "project",
            other->place.file, other->place.line);
    return true;
}

/* There is a tenant for each pair, even one with a faulty name, whose keys are still checked. */
void declare_tenants(struct tenancy_reader *reader, const struct tenancy_yaml *node)
{
    struct tenancy_policy *policy = reader->policy;
    size_t count = node && node->kind == TENANCY_YAML_MAP ? node->count : 0;

    policy->tenants = tenancy_arena_alloc(reader->arena, count, sizeof(*policy->tenants));
    if (!policy->tenants || !tenancy_map_reserve(&policy->accounts, reader->arena, count))
        return;
    policy->tenant_count = count;
    for (size_t i = 0; i < count; i++) {
        const struct tenancy_yaml_pair *pair = &node->pairs[i];
        struct tenancy_account *account = &policy->tenants[i].account;

        *account =
            (struct tenancy_account){.tenant = &policy->tenants[i], .place = pair->key.place};
        account->name = tenancy_expect_name(reader, &pair->key, TENANCY_ACCOUNT_NAME, "tenant");
        if (account->name)
            declare_account(reader, account);
        else
            account->name = "?";
    }
}

static TENANCY_READS(read_id)
{
    const char *text = tenancy_expect_text(reader, node);
    uuid_t id;
    bool good = text && uuid_parse(text, id) == 0;

    if (text && !good)
        tenancy_fault(reader, &node->place,
                      "id: '%s' is not a UUID, such as 6f1c2a52-8d3e-4b7a-9c55-0e2f7a1b9d44",
                      tenancy_say_text(text).text);
    return good && tenancy_read(reader, node, &tenancy_account_name_type, field);
}

/* Paths of volumes hold it, so it must stay the same in every release. */
static const char *id_from_name(struct tenancy_arena *arena, const char *name)
{
    UUID_DEFINE(space, 0x3d, 0x1b, 0x6e, 0x0a, 0x52, 0xc7, 0x4f, 0x19, 0xa4, 0x68, 0x7b, 0xe2, 0x90,
                0x5f, 0xd3, 0x41);
    char text[UUID_STR_LEN];
    uuid_t id;

    uuid_generate_sha1(id, space, name, strlen(name));
    uuid_unparse_lower(id, text);
    return tenancy_arena_strdup(arena, text);
}

static void claim_id(struct tenancy_reader *reader, struct tenancy_tenant *tenant)
{
    const struct tenancy_tenant *other =
        tenancy_map_claim(&reader->mentions->ids, reader->scratch, tenant->id, tenant);

    if (other && strcmp(other->account.name, tenant->account.name) != 0)
        tenancy_fault(reader, &tenant->account.place, "tenant '%s' has the same id as tenant '%s'",
                      tenant->account.name, other->account.name);
}

static TENANCY_READS(read_group)
{
    return (*(const char **)field = mention_group(reader, node));
}

static const struct tenancy_type id_type = {TENANCY_SCALAR, .read = read_id};
static const struct tenancy_type group_type = {TENANCY_SCALAR, .read = read_group};
const struct tenancy_type fairshare_type = {TENANCY_SCALAR, .read = tenancy_read_bounded,
                                            .most = INT32_MAX - 1};

#define TENANT(field) FIELD(struct tenancy_tenant, field)

static const struct tenancy_key tenant_keys[] = {
    {"title", &tenancy_prose_type, TENANT(account.title), "Its name for people."},
    {"id", &id_type, TENANT(id), "A UUID; made from the name if left out."},
    {"group", &group_type, TENANT(group), "Its Unix group."},
    {"parent", &tenancy_account_name_type, TENANT(parent),
     "The Slurm account above it. If that is a tenant, it is its department."},
    {"department", &tenancy_flag_type, TENANT(is_department),
     "With true, its administrators may make tenants below it though it has none yet."},
    {"fairshare", &fairshare_type, TENANT(account.fairshare), "Its shares in Slurm's fair share."},
    {"slurm", &association_settings_type, TENANT(account.slurm),
     "Further settings of its account, by sacctmgr's names."},
    {"suspended", &tenancy_flag_type, TENANT(suspended),
     "With true, it and those below it get no new jobs."},
    {"retired", &tenancy_flag_type, TENANT(account.retired),
     "With true, it has no members, guarantee or new jobs, and keeps its history."},
    {"admins_read_output", &tenancy_switch_type, TENANT(admins_read_output),
     "With true, its administrators read its jobs' output whatever its mode."},
    {"quota", &quota_type, TENANT(account.quota),
     "The most that its jobs, and those below it, may hold together."},
    {"guarantee", &guarantee_type, TENANT(guarantee),
     "What it, with those below it, can always have. It is lent while idle."},
    {"limits", &limits_type, TENANT(limits),
     "Limits for all its members, and for the tenants below it."},
    {"roles", &roles_type, WHOLE_STRUCT, "Limits by role; member and admin need no entry."},
    {"members", &members_type, WHOLE_STRUCT, "Users and \"@groups\", each with a role."},
    {"rules", &rules_type, TENANT(rules),
     "Its own rules; they run after the site's and its departments'."},
    {"partitions", &access_type, WHOLE_STRUCT,
     "The partitions that it may use; if left out, its department's or all."},
    {"clusters", &cluster_names_type, TENANT(clusters),
     "Its clusters; if left out, those that it owns, else all shared ones."},
    {"projects", &projects_type, WHOLE_STRUCT, "Accounts below it, which its jobs are charged to."},
    {"prices", &own_prices_type, TENANT(prices),
     "Prices that replace the site's, for it and those below it."},
    {"volumes", &volumes_type, WHOLE_STRUCT, "Storage, for sbatch --volume=NAME."},
    {0},
};

static TENANCY_READS(read_tenants)
{
    struct tenancy_policy *policy = field;
    bool good = tenancy_expect_map(reader, node) == policy->tenant_count;

    /* A file cut off after this line must not dismiss every tenant. */
    if (node->kind == TENANCY_YAML_NOTHING)
        return tenancy_fault(reader, &node->place, "tenants has no value; write {} for none");
    for (size_t i = 0; i < policy->tenant_count && !reader->arena->failed; i++) {
        struct tenancy_tenant *tenant = &policy->tenants[i];

        reader->tenant = tenant;
        reader->key = node->pairs[i].key.text;
        reader->mentions->roles = (struct tenancy_map){0};
        reader->mentions->last_role_text = NULL;
        if (!tenancy_yaml_find(&node->pairs[i].value, "id"))
            tenant->id = id_from_name(reader->arena, tenant->account.name);
        if (!tenancy_yaml_find(&node->pairs[i].value, "roles"))
            declare_builtin_roles(reader, tenant);
        good &= tenancy_read(reader, &node->pairs[i].value, type->item, tenant);
        claim_id(reader, tenant);
    }
    reader->tenant = NULL;
    departments_finish(reader, node);
    return good;
}

static const struct tenancy_type tenant_type = {TENANCY_RECORD, .keys = tenant_keys,
                                                .name = "tenant"};
const struct tenancy_type tenants_type = {TENANCY_TABLE, .read = read_tenants,
                                          .item = &tenant_type};
