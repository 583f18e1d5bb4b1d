/* Zones against the C library, and a policy as it is at one moment or another. */
#include "parse.h"

#include "base/date.h"
#include "model/ending.h"

#include <time.h>

static int64_t at(const char *text)
{
    struct tenancy_written_time written;

    ck_assert_msg(!tenancy_parse_time(text, &written) && written.is_utc, "%s", text);
    return written.clock;
}

START_TEST(a_zone_is_as_the_c_library_has_it)
{
    static const char *const names[] = {"UTC",
                                        "Europe/Berlin",
                                        "Europe/Dublin",
                                        "America/New_York",
                                        "America/Santiago",
                                        "America/Nuuk",
                                        "Asia/Kathmandu",
                                        "Asia/Jerusalem",
                                        "Africa/Casablanca",
                                        "Australia/Lord_Howe",
                                        "Pacific/Chatham",
                                        "Etc/GMT+12"};
    struct tenancy_arena arena = {0};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct tenancy_zone *zone = tenancy_zone_open(&arena, names[i]);
        ck_assert_msg(zone, "%s", names[i]);
        setenv("TZ", names[i], 1);
        tzset();
        for (time_t time = at("2020-01-01T00:00Z"); time < 2700000000; time += 5 * 3600 + 1800) {
            struct tm local;
            localtime_r(&time, &local);
            int64_t clock = time + local.tm_gmtoff, first = tenancy_zone_time(zone, clock);
            if (tenancy_zone_offset(zone, time) != local.tm_gmtoff || first > time ||
                first + tenancy_zone_offset(zone, first) != clock)
                ck_abort_msg("%s at %lld", names[i], (long long)time);
        }
    }
    ck_assert_ptr_null(tenancy_zone_open(&arena, "Europe/Atlantis"));
    ck_assert_ptr_null(tenancy_zone_open(&arena, "../../../etc/passwd"));
    ck_assert_ptr_null(tenancy_zone_open(&arena, "zone.tab"));
    tenancy_arena_free(&arena);
}
END_TEST

static struct tenancy_policy *parse_at(const char *text, const char *when)
{
    struct tenancy_sources sources = {0};
    struct tenancy_notes notes = {0};

    ck_assert(tenancy_sources_add(&sources, "p", text, strlen(text)));
    struct tenancy_policy *policy = tenancy_policy_parse_at(&sources, at(when), &notes);
    note_down(&notes);
    tenancy_sources_clear(&sources);
    ck_assert_msg(policy, "%s", said);
    return policy;
}

START_TEST(until_includes_its_day_in_the_zone_of_the_policy)
{
    static const char text[] = "tenants:\n"
                               "  water: {members: {ann: admin, vic: {until: 2027-03-28}}}\n"
                               "version: 1\n"
                               "timezone: Europe/Berlin\n";
    struct tenancy_policy *before = parse_at(text, "2027-03-28T21:59:59Z");

    ck_assert_str_eq(said, "");
    ck_assert_uint_eq(before->tenants[0].member_count, 2);
    ck_assert(!tenancy_policy_is_outdated(before, at("2027-03-28T21:59:59Z")));
    ck_assert(tenancy_policy_is_outdated(before, at("2027-03-28T22:00Z")));

    struct tenancy_policy *after = parse_at(text, "2027-03-28T22:00Z");
    assert_has(said, "p:2:46: warning: the membership of vic in water has ended");
    ck_assert_uint_eq(after->tenants[0].member_count, 1);
    ck_assert(tenancy_policy_is_outdated(after, at("2027-03-28T21:00Z")));
    tenancy_policy_free(before);
    tenancy_policy_free(after);
}
END_TEST

START_TEST(bad_dates_amounts_and_factors_are_faults_with_a_place)
{
    static const char *const cases[][2] = {
        {"rules: [{warn: x, until: 03/04/2027}]", "p:2:26: until: '03/04/2027' is ambiguous"},
        {"rules: [{warn: x, from: 2027-02-30}]", "p:2:25: from: '2027-02-30' is not a date"},
        {"rules: [{warn: x, from: 2027-03-02, until: 2027-03-01}]",
         "p:2:44: this rule ends before it begins"},
        {"tenants: {a: {members: {b: {until: 3.4.27}}}}", "p:2:36: until: '3.4.27' is ambiguous"},
        {"tenants: {a: {projects: {p: {allocation: grant, su: 1, gpu_hours: 2}}}}",
         "p:2:67: give either su or gpu_hours"},
        {"tenants: {a: {projects: {p: {allocation: grant, su: 1,\n"
         "  per_member: {su: 1, gpu_hours: 2}}}}}",
         "p:3:34: give either su or gpu_hours"},
        {"prices: {currency: USD, borrowed: -0.3}", "p:2:35: borrowed: '-0.3' is negative"},
        {"prices: {currency: USD, qos: {debug: -1}}", "p:2:38: debug: '-1' is negative"},
        {"tenants: {a: {prices: {per_hour: {gpus: 1}}}}",
         "p:2:23: a tenant's prices need the policy's"},
    };
    char text[256];

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        snprintf(text, sizeof(text), "version: 1\n%s\n", cases[i][0]);
        assert_fault(text, cases[i][1]);
    }
}
END_TEST

UNIT_MAIN("dates", a_zone_is_as_the_c_library_has_it,
          until_includes_its_day_in_the_zone_of_the_policy,
          bad_dates_amounts_and_factors_are_faults_with_a_place)
