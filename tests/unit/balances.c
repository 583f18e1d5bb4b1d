/* Balances from jobs and credits in the books, and the periods that they hold for. */
#include "books.h"

#include "sync/budget/budget.h"
#include "util/calendar.h"

enum {
    HOUR = 3600,
};

static time_t at(const char *utc)
{
    IN_ZONE("UTC");
    time_t when = 0;

    ck_assert_msg(moment_parse(utc, false, &when), "%s", utc);
    return when;
}

static struct terms terms_from(enum tenancy_allocation_kind kind, const char *starts, int months,
                               const char *zone)
{
    struct terms terms = {kind, 900, .months = months, .timezone = zone};

    ck_assert(day_parse(starts, &terms.starts));
    return terms;
}

static const char *period_of(struct terms terms, const char *when)
{
    struct period period = terms_period(&terms, at(when));

    return textf("%s to %s, month %d", say_utc_time(period.start, "%F %R").text,
                 say_utc_time(period.end, "%F %R").text, period.month);
}

/* `ended` is 0 while it runs. */
static void add_job(const char *account, time_t started, time_t ended, int limit, int billing)
{
    static int id;

    ck_assert_msg(store_run(books,
                            "INSERT INTO job (cluster, job_id, submitted, account, started, ended,"
                            " suspended_seconds, limit_seconds, billing)"
                            " VALUES ('c', ?1, ?2, ?3, ?2, ?4, 0, ?5, ?6)",
                            pack("[iIsIii]", ++id, (json_int_t)started, account, (json_int_t)ended,
                                 limit, billing)),
                  "%s", failure());
}

static void add_credit(const char *account, time_t when, int64_t seconds)
{
    ck_assert(store_run(books, "INSERT INTO credit VALUES (NULL, ?, ?, ?, 'su', '')",
                        pack("[sII]", account, (json_int_t)when, (json_int_t)seconds)));
}

static struct budget budget_at(struct terms terms, time_t now)
{
    struct budget budget = {"p", terms.kind == TENANCY_COOP ? "p-hi" : NULL, .terms = terms,
                            .period = terms_period(&terms, now)};

    ck_assert_msg(budget_work_out(books, &budget, now), "%s", failure());
    return budget;
}

static const char *in_su(struct tenancy_balance balance)
{
    return textf("granted %" PRId64 ", used %" PRId64 ", reserved %" PRId64 ", left %" PRId64,
                 balance.granted / HOUR, balance.used / HOUR, balance.reserved / HOUR,
                 balance.left / HOUR);
}

START_TEST(a_quarter_turns_at_midnight_in_its_zone)
{
    struct terms coop = terms_from(TENANCY_COOP, "2026-02-10", 0, "Europe/Berlin");

    ck_assert_str_eq(period_of(coop, "2026-03-31 21:59"),
                     "2025-12-31 23:00 to 2026-03-31 22:00, month 3");
    ck_assert_str_eq(period_of(coop, "2026-03-31 22:00"),
                     "2026-03-31 22:00 to 2026-06-30 22:00, month 1");
    /* There, clocks went from 00:00 to 01:00 on that day. */
    coop.timezone = "America/Asuncion";
    ck_assert_str_eq(period_of(coop, "2023-11-05 12:00"),
                     "2023-10-01 04:00 to 2024-01-01 03:00, month 2");
}
END_TEST

START_TEST(a_term_ends_with_the_month_that_lacks_its_day)
{
    ck_assert_str_eq(period_of(terms_from(TENANCY_GRANT, "2026-08-31", 6, "UTC"), "2026-09-01"),
                     "2026-08-31 00:00 to 2027-03-01 00:00, month 0");
    ck_assert_str_eq(period_of(terms_from(TENANCY_GRANT, "2026-08-28", 6, "UTC"), "2030-01-01"),
                     "2026-08-28 00:00 to 2027-02-28 00:00, month 0");
    ck_assert_str_eq(period_of(terms_from(TENANCY_GRANT, "2028-02-29", 12, "UTC"), "2026-01-01"),
                     "2028-02-29 00:00 to 2029-03-01 00:00, month 0");
}
END_TEST

START_TEST(a_grant_has_something_left_only_in_its_term)
{
    struct terms grant = terms_from(TENANCY_GRANT, "2026-01-01", 6, "UTC");

    books_begin();
    ck_assert_str_eq(in_su(budget_at(grant, at("2025-12-31")).whole),
                     "granted 900, used 0, reserved 0, left 0");
    add_job("p", at("2026-02-01"), at("2026-02-01 10:00"), 0, 4);
    add_job("p", at("2026-03-01"), 0, 5 * HOUR, 10);
    add_job("other", at("2026-02-01"), at("2026-02-02"), 0, 100);
    add_credit("p", at("2026-02-15"), 100LL * HOUR);
    ck_assert_str_eq(in_su(budget_at(grant, at("2026-03-01 02:00")).whole),
                     "granted 1000, used 60, reserved 30, left 940");
    /* The job whose end never came counts up to its limit. */
    ck_assert_str_eq(in_su(budget_at(grant, at("2026-07-01")).whole),
                     "granted 1000, used 90, reserved 0, left 0");
}
END_TEST

START_TEST(a_coop_releases_a_third_each_month_and_carries_nothing_over)
{
    struct terms coop = terms_from(TENANCY_COOP, "2026-01-01", 0, "UTC");

    books_begin();
    add_job("p-hi", at("2026-01-10"), at("2026-01-10 10:00"), 0, 35);
    ck_assert_str_eq(in_su(budget_at(coop, at("2026-01-20")).high),
                     "granted 300, used 350, reserved 0, left 0");
    ck_assert_str_eq(in_su(budget_at(coop, at("2026-02-01")).high),
                     "granted 600, used 350, reserved 0, left 250");
    add_job("p", at("2026-03-31 14:00"), at("2026-04-01 02:00"), 0, 50);
    ck_assert_str_eq(in_su(budget_at(coop, at("2026-03-31 23:59:59")).high),
                     "granted 900, used 350, reserved 0, left 50");
    ck_assert_str_eq(in_su(budget_at(coop, at("2026-04-02")).whole),
                     "granted 900, used 100, reserved 0, left 800");
}
END_TEST

START_TEST(the_quarters_of_a_year_add_up_to_its_jobs)
{
    struct terms coop = terms_from(TENANCY_COOP, "2026-01-01", 0, "America/New_York");
    time_t first = terms_period(&coop, at("2026-02-01")).start;
    int64_t all = 0, charged = 0;
    unsigned seed = 1;

    books_begin();
    ck_assert(store_begin(books));
    for (int i = 0; i < 500; i++) {
        int length = 1 + rand_r(&seed) % (20 * DAY_SECONDS), billing = 1 + rand_r(&seed) % 64;
        time_t started = first + rand_r(&seed) % (340 * DAY_SECONDS);
        add_job(i % 3 ? "p" : "p-hi", started, started + length, 0, billing);
        all += (int64_t)length * billing;
    }
    ck_assert(store_end(books, true));
    for (int month = 0; month < 12; month += 3)
        charged += budget_at(coop, terms_month(&coop, month)).whole.used;
    ck_assert_int_gt(all, 0);
    ck_assert_int_eq(charged, all);
}
END_TEST

START_TEST(a_credit_is_read_as_people_type_it)
{
    static const char *const wrong[] = {"",         "0",   "1.234",        "1e3",
                                        "12 hours", "--5", "9999999999999"};
    struct credit credit = {0};

    ck_assert(credit_parse("1,000 SU", &credit) && credit.seconds == 1000LL * HOUR);
    ck_assert(credit_parse("-12.5", &credit) && credit.seconds == -45000 && !credit.unit);
    ck_assert(credit_parse("8 GPU hours", &credit) && credit.seconds == 8LL * HOUR);
    ck_assert_str_eq(credit.unit, "gpu_hours");
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        ck_assert_msg(!credit_parse(wrong[i], &credit), "%s", wrong[i]);
        assert_has(failure(), "is not a number of service units");
    }
}
END_TEST

/* SQLite 3.40 calls any other such table damaged, once it has a row. */
START_TEST(a_table_without_rowid_begins_with_its_key)
{
    static const char late_keys[] =
        "SELECT count(*) FROM sqlite_master AS own, pragma_table_info(own.name)"
        " WHERE sql LIKE '%WITHOUT ROWID' AND pk > 0 AND pk <> cid + 1";

    ck_assert_int_eq(store_number(books_begin(), late_keys, NULL), 0);
    ck_assert(store_run(books, "CREATE TABLE odd (a, b PRIMARY KEY) WITHOUT ROWID", NULL));
    ck_assert_int_eq(store_number(books, late_keys, NULL), 1);
}
END_TEST

UNIT_MAIN("balances", a_table_without_rowid_begins_with_its_key,
          a_quarter_turns_at_midnight_in_its_zone, a_term_ends_with_the_month_that_lacks_its_day,
          a_grant_has_something_left_only_in_its_term,
          a_coop_releases_a_third_each_month_and_carries_nothing_over,
          the_quarters_of_a_year_add_up_to_its_jobs, a_credit_is_read_as_people_type_it)
