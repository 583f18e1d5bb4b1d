/* What a good policy loads as. */
#include "parse.h"

#include "model/limits.h"

static const struct tenancy_member *entry(const struct tenancy_policy *policy, const char *user)
{
    const struct tenancy_member *member = tenancy_map_find(&policy->user_entries, user);

    ck_assert_msg(member, "%s is no member", user);
    return member;
}

static uint64_t amount(const struct tenancy_amounts *amounts, const char *key)
{
    for (size_t i = 0; i < amounts->count; i++)
        if (strcmp(tenancy_say_resource(&amounts->items[i].resource).text, key) == 0)
            return amounts->items[i].value;
    return TENANCY_UNSET;
}

START_TEST(what_is_left_out_has_its_default)
{
    struct tenancy_policy *policy = parse_good("version: 1\ntenants: {Water: }\n");
    const struct tenancy_tenant *water = policy->tenants;

    ck_assert(!policy->warn_only && !policy->outsiders_allowed && !policy->has_rules);
    ck_assert_uint_eq(policy->priority_step, 1000);
    ck_assert_uint_eq(policy->exempt.count, 1);
    ck_assert_str_eq(policy->exempt.items[0], "root");
    ck_assert_str_eq(policy->users.items[0], "root");
    ck_assert_str_eq(water->account.name, "water");
    ck_assert_uint_eq(water->roles.count, 2);
    ck_assert(!water->guest && !water->partitions_place.line &&
              !tenancy_limits_names(&water->limits, LIMIT_QOS)->place.line);
    /* The version 5 UUID of the name, in the space 3d1b6e0a-52c7-4f19-a468-7be2905fd341. */
    ck_assert_str_eq(water->id, "a2df9b9c-9348-59ba-9e17-cb01f7c77ecd");
    tenancy_policy_free(policy);
}
END_TEST

START_TEST(unset_zero_and_unlimited_differ)
{
    struct tenancy_policy *policy =
        parse_good("version: 1\nexempt: []\npriority_step: 0\ntenants: {}\n"
                   "defaults: {per_job: {gpus: 0, cpus: unlimited, gpus:h200_4g.71gb: 3, gres/mps: "
                   "1k}, qos: []}\n");
    const struct tenancy_amounts *per_job =
        tenancy_limits_amounts(&policy->defaults, LIMIT_PER_JOB);

    ck_assert_uint_eq(amount(per_job, "gpus"), 0);
    ck_assert_uint_eq(amount(per_job, "cpus"), TENANCY_UNLIMITED);
    ck_assert_uint_eq(amount(per_job, "nodes"), TENANCY_UNSET);
    ck_assert_uint_eq(amount(per_job, "gpus:h200_4g.71gb"), 3);
    ck_assert_uint_eq(amount(per_job, "gres/mps"), 1024);
    ck_assert_uint_eq(tenancy_limits_names(&policy->defaults, LIMIT_QOS)->place.line, 5);
    ck_assert_uint_eq(policy->exempt.count + policy->priority_step +
                          tenancy_limits_names(&policy->defaults, LIMIT_QOS)->count,
                      0);
    tenancy_policy_free(policy);
}
END_TEST

START_TEST(yaml_types_no_value_behind_our_back)
{
    struct tenancy_policy *policy =
        parse_good("version: '1'\n"
                   "defaults:\n  max_time: 12:00:00\n  default_time: 1:30\n"
                   "tenants:\n  007: {members: [no, on, 0770, 1e3], fairshare: 010}\n"
                   "  true: {members: {null: admin}, suspended: yes}\n");

    ck_assert_uint_eq(tenancy_limits_number(&policy->defaults, LIMIT_MAX_TIME).value, 720);
    ck_assert_uint_eq(tenancy_limits_number(&policy->defaults, LIMIT_DEFAULT_TIME).value, 2);
    ck_assert_str_eq(entry(policy, "no")->tenant->account.name, "007");
    ck_assert_uint_eq(entry(policy, "0770")->tenant->account.fairshare.value, 10);
    ck_assert_ptr_eq(entry(policy, "1e3")->tenant, entry(policy, "on")->tenant);
    ck_assert(entry(policy, "null")->tenant->suspended);
    tenancy_policy_free(policy);
}
END_TEST

START_TEST(members_are_read_in_every_form)
{
    struct tenancy_policy *policy = parse_good(
        "version: 1\ntenants:\n"
        "  a:\n    members:\n      bob:\n      eve: dev\n      '@Domain Users': {role: admin}\n"
        "      zo\xc3\xab@ad.example: {email: z@example.org, limits: {max_priority: 8}}\n"
        "    roles: {dev: , guest: {}}\n"
        "  b: {members: [ann, {bob: admin}, ann]}\n"
        "  c: {members: bob, partitions: [cpu, gpu], projects: [P1]}\n");
    const struct tenancy_member *bob = entry(policy, "bob");
    const struct tenancy_member *group = tenancy_map_find(&policy->group_entries, "Domain Users");

    ck_assert_str_eq(said, "p:10:36: warning: 'ann' is listed twice\n");
    ck_assert_str_eq(bob->role->name, "member");
    ck_assert_str_eq(bob->next->role->name, "admin");
    ck_assert_ptr_eq(bob->next->next->tenant, &policy->tenants[2]);
    ck_assert_ptr_null(bob->next->next->next);
    ck_assert_str_eq(entry(policy, "eve")->role->name, "dev");
    ck_assert_uint_eq(
        tenancy_limits_number(&entry(policy, "zo\xc3\xab@ad.example")->limits, LIMIT_MAX_PRIORITY)
            .value,
        8);
    ck_assert(group->is_group && policy->tenants[0].guest);
    ck_assert_uint_eq(policy->tenants[1].member_count, 2);
    ck_assert_uint_eq(policy->users.count, 5);
    ck_assert_str_eq(policy->groups.items[0], "Domain Users");
    ck_assert_str_eq(policy->tenants[2].partitions[1].partition, "gpu");
    ck_assert_ptr_eq(tenancy_map_find(&policy->accounts, "p1"), policy->tenants[2].projects);
    tenancy_policy_free(policy);
}
END_TEST

START_TEST(own_keys_win_over_merged_ones_and_earlier_maps_over_later)
{
    struct tenancy_policy *policy =
        parse_good("version: 1\n"
                   "x-a: &a {gpus: 1, cpus: 1}\n"
                   "x-b: &b {<<: *a, cpus: 2, nodes: 2}\n"
                   "x-c: &c {nodes: 3, memory: 3G}\n"
                   "tenants:\n"
                   "  one: &one {quota: {gpus: 4, <<: [*b, *c]}, members: [bob]}\n"
                   "  two: *one\n");

    for (size_t i = 0; i < 2; i++) {
        const struct tenancy_amounts *quota = &policy->tenants[i].account.quota;
        ck_assert_uint_eq(quota->count, 4);
        ck_assert_uint_eq(amount(quota, "gpus"), 4);
        ck_assert_uint_eq(amount(quota, "cpus"), 2);
        ck_assert_uint_eq(amount(quota, "nodes"), 2);
        ck_assert_uint_eq(amount(quota, "memory"), 3072);
    }
    ck_assert_str_eq(entry(policy, "bob")->next->tenant->account.name, "two");
    tenancy_policy_free(policy);
}
END_TEST

START_TEST(a_part_adds_entries_and_settings)
{
    const char *text = "version: 1\nx-a: 1\ndefaults: {max_time: 1h}\ntenants:\n";
    struct tenancy_policy *policy =
        parse_files(text, strlen(text),
                    "version: 1\nx-a: 2\nmode: warn\ndefaults: {specs: [s]}\nspecs: {s: {cpus: "
                    "1}}\ntenants: {fire: {}}\n");

    ck_assert_msg(policy, "%s", said);
    ck_assert(policy->warn_only);
    ck_assert_uint_eq(tenancy_limits_number(&policy->defaults, LIMIT_MAX_TIME).value, 60);
    ck_assert_str_eq(tenancy_limits_names(&policy->defaults, LIMIT_SPECS)->items[0], "s");
    ck_assert_str_eq(policy->tenants[0].account.place.file, "p.d/part");
    tenancy_policy_free(policy);
}
END_TEST

START_TEST(a_part_gives_nothing_twice)
{
    const char *text =
        "version: 1\nmode: warn\nadmins: [a]\ndefaults: {max_time: 1h}\ntenants: {water: {}}\n";

    ck_assert_ptr_null(parse_files(
        text, strlen(text),
        "mode: warn\nadmins: [b]\ndefaults: {max_time: 2h}\ntenants: {water: {}, WATER: {}}\n"));
    assert_has(said, "p.d/part:1:1: duplicate key 'mode'; first given at p:2\n"
                     "p.d/part:2:1: duplicate key 'admins'; first given at p:3\n"
                     "p.d/part:3:12: duplicate key 'max_time'; first given at p:4\n"
                     "p.d/part:4:11: duplicate key 'water'; first given at p:5\n"
                     "p.d/part:4:22: duplicate account 'water'; the tenant at p:5");
    ck_assert_ptr_null(parse_files(text, strlen(text), " \n"));
    assert_has(said, "p.d/part:1:1: the file is empty");
    ck_assert_ptr_null(parse_files(text, strlen(text), "tenants: [fire]\n"));
    ck_assert_ptr_null(parse_files("tenants: {}", strlen("tenants: {}"), "version: 1\n"));

    struct tenancy_policy *policy = parse_files(text, strlen(text), "# tenants: {}\n");
    ck_assert_ptr_nonnull(policy);
    tenancy_policy_free(policy);
}
END_TEST

static struct tenancy_digest digest_of(const char *directory, const char *text, const char *part)
{
    struct tenancy_sources sources = {0};

    ck_assert(tenancy_sources_add(&sources, directory, text, strlen(text)));
    ck_assert(tenancy_sources_add(&sources, "d/part.yaml", part, strlen(part)));
    struct tenancy_digest digest = tenancy_sources_digest(&sources);
    tenancy_sources_clear(&sources);
    return digest;
}

START_TEST(the_digest_follows_the_text_and_not_the_path)
{
    struct tenancy_digest digest = digest_of("/a/p", "0123456789", "ab");

    ck_assert(!strcmp(digest.text, digest_of("q", "0123456789", "ab").text));
    ck_assert(strcmp(digest.text, digest_of("/a/p", "0123456788", "ab").text));
    ck_assert(strcmp(digest.text, digest_of("/a/p", "0123456789a", "b").text));
}
END_TEST

UNIT_MAIN("policy", what_is_left_out_has_its_default, unset_zero_and_unlimited_differ,
          yaml_types_no_value_behind_our_back, members_are_read_in_every_form,
          own_keys_win_over_merged_ones_and_earlier_maps_over_later,
          a_part_adds_entries_and_settings, a_part_gives_nothing_twice,
          the_digest_follows_the_text_and_not_the_path)
