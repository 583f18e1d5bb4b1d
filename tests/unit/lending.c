/* Guarantees in a policy, and the shares that they come to. */
#include "model/lending.h"
#include "model/licenses.h"
#include "parse.h"

#define LENDING "version: 1\nlending: {partitions: [gpu]}\n"

START_TEST(a_guarantee_that_could_not_hold_is_a_fault)
{
    static const char *const cases[][2] = {
        {"version: 1\ntenants: {a: {guarantee: {gpus: 1}}}", "add 'lending: {partitions"},
        {"version: 1\nlending: {partitions: []}\ntenants: {}", "at least one partition"},
        {"version: 1\nlending: {partitions: [p], notice: unlimited}\ntenants: {}",
         "a year at most"},
        {LENDING "clusters: {a: {}, b: {}}\ntenants: {}", "needs a 'cluster'"},
        {"version: 1\nclusters: {a: {}, b: {}}\nlending: {partitions: [p], cluster: a}\n"
         "tenants: {t: {clusters: [b], guarantee: {gpus: 1}}}",
         "tenant t is not on cluster a"},
        {LENDING "tenants: {a: {guarantee: {gpus: unlimited}}}", "cannot be unlimited"},
        {LENDING "tenants: {a: {guarantee: {memory: 1G}}}", "unknown key 'memory'"},
        {LENDING "tenants: {a: {guarantee: {gpus: 1}}, b: {guarantee: {'gpus:a100': 1}}}",
         "could be the same GPUs"},
        {LENDING "tenants: {a: {guarantee: {'gpus:A100': 1, 'gpus:a100': 1}}}", "in one spelling"},
        {LENDING "tenants: {d: {guarantee: {gpus: 4}}, e: {parent: d},\n"
                 "  a: {parent: e, guarantee: {gpus: 3}}, b: {parent: d, guarantee: {gpus: 2}}}",
         "below tenant d add up to 5 GPUs, and its own is 4 GPUs"},
        {LENDING "tenants: {d: {guarantee: {gpus: 4}}, a: {parent: d, guarantee: {cpus: 3}}}",
         "add up to 3 CPUs, and its own is 0 CPUs"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fault(cases[i][0], cases[i][1]);
    tenancy_policy_free(
        parse_good(LENDING "tenants: {a: {quota: {gpus: 2}, guarantee: {gpus: 3}}}"));
    assert_has(said, "tenant a cannot use all of this guarantee");
}
END_TEST

/* Each tenant takes no more than its department has left. */
static void roll_policy(char *text, size_t size, unsigned *seed)
{
    enum {
        TENANTS = 8
    };
    unsigned left[TENANTS + 1][2] = {{40, 300}}, above[TENANTS + 1] = {0};
    size_t used = (size_t)snprintf(text, size,
                                   LENDING "tenants:\n  first: {guarantee: {gpus: 0, cpus: 0}}\n");

    for (unsigned i = 1; i <= TENANTS; i++) {
        unsigned parent = (unsigned)rand_r(seed) % i, holder = above[parent];
        used += (size_t)snprintf(text + used, size - used, "  t%u: {parent: t%u, guarantee: {", i,
                                 parent);
        above[i] = holder;
        for (size_t kind = 0; kind < 2; kind++) {
            if (!left[holder][kind] || rand_r(seed) % 3 == 0)
                continue;
            left[i][kind] = (unsigned)rand_r(seed) % (left[holder][kind] + 1);
            left[holder][kind] -= left[i][kind];
            above[i] = i;
            used += (size_t)snprintf(text + used, size - used, "%s: %u, ", kind ? "cpus" : "gpus",
                                     left[i][kind]);
        }
        used += (size_t)snprintf(text + used, size - used, "}}\n");
    }
}

START_TEST(the_shares_add_up_to_the_hardware)
{
    const struct tenancy_node_gres gpus = {"gpu", "a100", 40, 0};
    const struct tenancy_pool pool = {5, .total = {.cpus = 301, .gres = &gpus, .gres_count = 1}};
    unsigned seed = 14;
    char text[2048];

    for (int round = 0; round < 300; round++) {
        roll_policy(text, sizeof(text), &seed);
        struct tenancy_policy *policy = parse_good(text);
        ck_assert_uint_eq(policy->lending->resource_count, 2);
        for (size_t i = 0; i < 2; i++) {
            uint64_t sum = tenancy_share_amount(policy->lending, &pool, NULL, i);
            EACH_OF (tenant, policy->tenants, policy->tenant_count)
                sum +=
                    tenant->guarantee ? tenancy_share_amount(policy->lending, &pool, tenant, i) : 0;
            ck_assert_msg(sum == (i ? 301 : 40), "%s", text);
        }
        tenancy_policy_free(policy);
    }
}
END_TEST

/* Jobs and slurmdbd keep it, so it must stay the same in every release. */
START_TEST(a_users_licence_has_one_name)
{
    const struct tenancy_tenant water = {.account.name = "water"};
    const struct tenancy_resource gpus = {TENANCY_GRES, "gpu", NULL};

    ck_assert_str_eq(tenancy_user_license("lab", &water, "Alice", &gpus).text,
                     "tenancy.5265360858ade451@lab");
}
END_TEST

START_TEST(our_licences_are_found_however_a_list_is_parted)
{
    static const char *const lists[][2] = {
        {"a:2,tenancy-gpus:4,b", "a:2,b"},
        {"tenancy-gpus*4;a*2;b", "a*2;b"},
        {"a|tenancy.1f@lab=1|b", "a|b"},
        {"my-tenancy|b", "my-tenancy|b"},
    };
    struct tenancy_arena arena = {0};

    for (size_t i = 0; i < COUNT_OF(lists); i++)
        ck_assert_str_eq(tenancy_licenses_sift(&arena, lists[i][0], TENANCY_OF_SITE), lists[i][1]);
    ck_assert_ptr_null(tenancy_licenses_sift(&arena, ";tenancy-cpus", TENANCY_OF_SITE));
    ck_assert_uint_eq(tenancy_license_count("a:2;ab,a* 3,a", span_of("a")), 6);
    tenancy_arena_free(&arena);
}
END_TEST

UNIT_MAIN("lending", a_guarantee_that_could_not_hold_is_a_fault, the_shares_add_up_to_the_hardware,
          a_users_licence_has_one_name, our_licences_are_found_however_a_list_is_parted)
