#include "admit/admission.h"
#include "load/load.h"
#include "unit.h"

#include <stdio.h>

static struct tenancy_notes notes;

static struct tenancy_policy *parse(const char *top, const char *projects)
{
    struct tenancy_sources sources = {0};
    char text[2048];

    snprintf(text, sizeof(text),
             "version: 1\n%s\ntenants:\n  fire: {}\n  water:\n    projects: {%s}\n", top, projects);
    tenancy_notes_clear(&notes);
    ck_assert(tenancy_sources_add(&sources, "p", text, strlen(text)));
    struct tenancy_policy *policy = tenancy_policy_parse(&sources, &notes);
    tenancy_sources_clear(&sources);
    return policy;
}

static const struct tenancy_account *account_of(const struct tenancy_policy *policy,
                                                const char *name)
{
    ck_assert_msg(policy, "%s", notes.count ? notes.items[0].line : "");
    const struct tenancy_account *account = tenancy_map_find(&policy->accounts, name);
    ck_assert_ptr_nonnull(account);
    return account;
}

START_TEST(each_mistake_is_one_fault_that_names_it)
{
    static const char *const cases[][3] = {
        {"", "a: {allocation: coop}", "a coop needs su_per_quarter"},
        {"", "a: {allocation: grant}", "a grant needs su"},
        {"", "a: {allocation: grnat, su: 1}", "grant"},
        {"", "a: {su: 5}", "su belongs to a project with 'allocation: grant'"},
        {"", "a: {allocation: coop, su_per_quarter: 1, starts: 2026-01-01}", "starts belongs"},
        {"", "a: {allocation: grant, su: 1000000000001}", "su"},
        {"", "a: {allocation: grant, su: 1, starts: 2026-02-29}", "is not a date"},
        {"", "a: {allocation: grant, su: 1, starts: 01/09/2026}", "is ambiguous"},
        {"", "a: {allocation: grant, su: 1, lasts: 6m}", "is not a term"},
        {"", "a: {allocation: grant, su: 1, lasts: 1440}", "is not a term"},
        {"", "a: {allocation: grant, su: 1, lasts: 99999999999999999999y}", "is not a term"},
        {"", "a: {allocation: coop, su_per_quarter: 1}, a-hi: {}", "taken by the high-priority"},
        {"", "a: {cluster: x}", "not in the policy's list of clusters"},
        {"clusters: {lab: {}}", "a: {cluster: lba}", "unknown cluster 'lba'"},
        {"clusters: {x: {}, y: {}}", "a: {allocation: grant, su: 1}", "must name its cluster"},
        {"clusters: {x: {}, y: {owner: fire}}", "a: {cluster: y}", "water is not on cluster y"},
        {"clusters: {x: {owner: a}}", "a: {}", "is not a tenant"},
        {"clusters: {x: {}, X: {}}", "", "twice"},
        {"timezone: ../../etc/passwd", "", "is not a time zone"},
        {"on_change: hook", "", "absolute path"},
        {"allocation_types: {condo: {lasts: 1y}}", "", "lasts"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_msg(!parse(cases[i][0], cases[i][1]), "loaded: %s", cases[i][2]);
        ck_assert_msg(notes.faults == 1, "%zu faults for: %s", notes.faults, cases[i][2]);
        assert_has(notes.items[0].text, cases[i][2]);
    }
    tenancy_notes_clear(&notes);
}
END_TEST

START_TEST(a_term_comes_from_the_project_then_the_type)
{
    struct tenancy_policy *policy =
        parse("allocation_types: {grant: {lasts: 6 Months}}",
              "a: {allocation: grant, su: '20,000', starts: 2028-02-29},"
              "b: {allocation: grant, su: 1, lasts: 2w}");
    const struct tenancy_allocation *a = account_of(policy, "a")->allocation;
    const struct tenancy_allocation *b = account_of(policy, "b")->allocation;

    ck_assert_uint_eq(a->amounts[TENANCY_GRANT].number.value, 20000);
    ck_assert_uint_eq(a->starts.value, 21243); /* days since 1970 */
    ck_assert(a->lasts.months == 6 && a->lasts.days == 0);
    ck_assert(b->lasts.months == 0 && b->lasts.days == 14);
    tenancy_policy_free(policy);
    tenancy_notes_clear(&notes);
}
END_TEST

START_TEST(an_owned_cluster_and_its_owner_keep_to_each_other)
{
    struct tenancy_policy *policy = parse("clusters: {lab: {}, vault: {owner: fire}}",
                                          "a: {allocation: coop, su_per_quarter: 1}");
    const struct tenancy_account *fire = account_of(policy, "fire");
    const struct tenancy_account *high = account_of(policy, "a-hi");

    ck_assert(tenancy_account_on_cluster(policy, fire, "vault"));
    ck_assert(!tenancy_account_on_cluster(policy, fire, "lab"));
    ck_assert(tenancy_account_on_cluster(policy, high, "LAB"));
    ck_assert(!tenancy_account_on_cluster(policy, high, "vault"));
    ck_assert(!tenancy_account_on_cluster(policy, high, "unlisted"));
    ck_assert(!tenancy_account_on_cluster(policy, NULL, "vault"));
    ck_assert_uint_eq(tenancy_allocation_boost(high), 10);
    ck_assert_uint_eq(tenancy_allocation_boost(account_of(policy, "a")), 0);
    tenancy_policy_free(policy);
    tenancy_notes_clear(&notes);
}
END_TEST

START_TEST(billing_follows_the_partitions_weights)
{
    struct tenancy_amount items[] = {
        {.resource = {.kind = TENANCY_CPUS}, .value = 6},
        {.resource = {.kind = TENANCY_MEMORY_MIB}, .value = 10240},
        {.resource = {TENANCY_GRES, "gpu", NULL}, .value = 2},
        {.resource = {TENANCY_GRES, "gpu", "a100"}, .value = 2},
    };
    const struct tenancy_amounts job = {items, COUNT_OF(items)};
    const char *mixed = "CPU=0.5,Mem=0.25G,GRES/gpu=8";

    ck_assert_uint_eq(tenancy_billing_seconds(NULL, TENANCY_BILL_ALL, &job, 1), 6 * 60);
    ck_assert_uint_eq(tenancy_billing_seconds(mixed, TENANCY_BILL_ALL, &job, 1), 21 * 60);
    ck_assert_uint_eq(tenancy_billing_seconds(mixed, TENANCY_BILL_LARGEST, &job, 1), 16 * 60);
    ck_assert_uint_eq(tenancy_billing_seconds(mixed, TENANCY_BILL_LARGEST_AND_GRES, &job, 1),
                      19 * 60);
    ck_assert_uint_eq(
        tenancy_billing_seconds("gres/gpu:a100=3,gres/gpu:h100=9", TENANCY_BILL_ALL, &job, 1),
        6 * 60);
    ck_assert_uint_eq(tenancy_billing_seconds("CPU=0.1", TENANCY_BILL_ALL, &job, 100), 0);
    ck_assert_uint_eq(tenancy_billing_seconds("CPU=0", TENANCY_BILL_ALL, &job, TENANCY_UNLIMITED),
                      0);
    ck_assert_uint_eq(tenancy_billing_seconds("CPU=1e300", TENANCY_BILL_ALL, &job, 1),
                      TENANCY_HUGE);
    ck_assert_uint_eq(tenancy_billing_seconds(NULL, TENANCY_BILL_ALL, &job, TENANCY_UNLIMITED),
                      TENANCY_HUGE);
}
END_TEST

START_TEST(version_1_of_the_balances_is_read_and_nothing_damaged_is)
{
    static const char text[] =
        "{\"version\":1,\"as_of\":1790000000,\"accounts\":{\"pilot\":{\"state\":\"expired\","
        "\"granted\":7200,\"used\":900,\"reserved\":60,\"left\":0,\"first_day\":\"2025-09-01\","
        "\"last_day\":\"2026-08-31\"}}}";
    static const char later[] = "{\"version\":2,\"accounts\":{}}";
    struct tenancy_cause why;
    struct tenancy_balances *balances = tenancy_balances_parse(text, strlen(text), &why);
    const struct tenancy_balance *pilot = tenancy_balance_of(balances, "pilot");

    ck_assert_ptr_nonnull(pilot);
    ck_assert_int_eq(pilot->state, TENANCY_EXPIRED);
    ck_assert_str_eq(tenancy_say_hours(pilot->used, pilot->unit).text, "0.25 SU");
    ck_assert_str_eq(pilot->last_day, "2026-08-31");
    tenancy_balances_free(balances);
    for (size_t length = 0; length < strlen(text); length++)
        ck_assert_ptr_null(tenancy_balances_parse(text, length, &why));
    ck_assert_ptr_null(tenancy_balances_parse(later, strlen(later), &why));
    assert_has(why.text, "later release");
}
END_TEST

UNIT_MAIN("allocation", each_mistake_is_one_fault_that_names_it,
          a_term_comes_from_the_project_then_the_type,
          an_owned_cluster_and_its_owner_keep_to_each_other, billing_follows_the_partitions_weights,
          version_1_of_the_balances_is_read_and_nothing_damaged_is)
