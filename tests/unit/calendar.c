#include "util/calendar.h"
#include "unit.h"

#include <stdio.h>

static int day(const char *text)
{
    int number = 0;

    ck_assert_msg(day_parse(text, &number), "%s", text);
    return number;
}

/* Or what is wrong. Today is Wednesday, 31 March 2027. */
static const char *periods(const char *period, const char *from, const char *to)
{
    static char text[600];
    struct comparison both;
    const char *wrong = comparison_parse(period, from, to, day("2027-03-31"), &both);

    if (wrong)
        return wrong;
    snprintf(text, sizeof(text), "%s %s, %s %s", day_say(both.current.first).text,
             day_say(both.current.last).text, day_say(both.previous.first).text,
             day_say(both.previous.last).text);
    return text;
}

START_TEST(a_period_stands_beside_as_much_of_the_one_before)
{
    static const char *const cases[][2] = {
        {NULL, "2027-03-01 2027-03-31, 2027-02-01 2027-02-28"},
        {"today", "2027-03-31 2027-03-31, 2027-03-30 2027-03-30"},
        {"Yesterday", "2027-03-30 2027-03-30, 2027-03-29 2027-03-29"},
        {"week", "2027-03-29 2027-03-31, 2027-03-22 2027-03-24"},
        {"last week", "2027-03-22 2027-03-28, 2027-03-15 2027-03-21"},
        {"last-month", "2027-02-01 2027-02-28, 2027-01-01 2027-01-31"},
        {"this-quarter", "2027-01-01 2027-03-31, 2026-10-01 2026-12-31"},
        {"last-quarter", "2026-10-01 2026-12-31, 2026-07-01 2026-09-30"},
        {"year", "2027-01-01 2027-03-31, 2026-01-01 2026-03-31"},
        {"7d", "2027-03-25 2027-03-31, 2027-03-18 2027-03-24"},
        {"2024-03-01", "2024-03-01 2024-03-01, 2024-02-29 2024-02-29"},
        {"2024-3", "2024-03-01 2024-03-31, 2024-02-01 2024-02-29"},
        {"2026-q3", "2026-07-01 2026-09-30, 2026-04-01 2026-06-30"},
        {"2026", "2026-01-01 2026-12-31, 2025-01-01 2025-12-31"},
    };

    for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++)
        ck_assert_str_eq(periods(cases[i][0], NULL, NULL), cases[i][1]);
    ck_assert_str_eq(periods(NULL, "2027-03-30", NULL),
                     "2027-03-30 2027-03-31, 2027-03-28 2027-03-29");
    ck_assert_str_eq(periods(NULL, "2027-03-30", "2027-04-08"),
                     "2027-03-30 2027-03-31, 2027-03-20 2027-03-21");
}
END_TEST

START_TEST(a_wrong_period_is_refused)
{
    static const char *const unknown[] = {"",   "last",    "0d",      "-3d",        "3661d",
                                          "26", "2026-13", "2026-Q5", "2026-02-30", "99999999999d"};

    for (size_t i = 0; i < sizeof(unknown) / sizeof(*unknown); i++)
        assert_has(periods(unknown[i], NULL, NULL), "unknown period");
    assert_has(periods("2027-04", NULL, NULL), "has not begun");
    assert_has(periods("week", "2027-01-01", NULL), "not both");
    assert_has(periods(NULL, NULL, "2027-01-01"), "needs a first");
    assert_has(periods(NULL, "2027-01-02", "2027-01-01"), "ends before");
    assert_has(periods(NULL, "1/2/2027", NULL), "like 2026-09-01");
    assert_has(periods(NULL, "1999-01-01", NULL), "at most 3660 days");
}
END_TEST

START_TEST(each_day_before_stands_beside_one_of_the_period)
{
    struct comparison both;

    ck_assert_ptr_null(comparison_parse("2027-02", NULL, NULL, day("2027-03-31"), &both));
    ck_assert_int_eq(comparison_forward(&both, day("2027-01-05")), day("2027-02-05"));
    ck_assert_int_eq(comparison_forward(&both, day("2027-01-31")), day("2027-02-28"));
}
END_TEST

static long minutes_of(const char *zone, const char *date)
{
    setenv("TZ", zone, 1);
    tzset();
    ck_assert_int_eq(day_of(day_begins(day(date))), day(date));
    ck_assert_int_eq(day_of(day_begins(day(date)) - 1), day(date) - 1);
    return (long)(day_begins(day(date) + 1) - day_begins(day(date))) / 60;
}

START_TEST(days_follow_the_clocks)
{
    ck_assert_int_eq(minutes_of("Europe/Berlin", "2025-03-30"), 23 * 60);
    ck_assert_int_eq(minutes_of("Europe/Berlin", "2025-10-26"), 25 * 60);
    ck_assert_int_eq(minutes_of("Australia/Lord_Howe", "2024-10-06"), 23 * 60 + 30);
    ck_assert_int_eq(minutes_of("Pacific/Kiritimati", "2024-01-01"), 24 * 60);
    /* Cuba has no midnight in spring, and two in autumn. */
    ck_assert_int_eq(minutes_of("America/Havana", "2024-03-10"), 23 * 60);
    ck_assert_int_eq(minutes_of("America/Havana", "2024-11-03"), 25 * 60);
}
END_TEST

static const char *moment(const char *text, bool whole_day)
{
    time_t when = 0;

    return moment_parse(text, whole_day, &when) ? textf("%s", say_utc_time(when, "%F %T").text)
                                                : "none";
}

START_TEST(a_moment_is_a_local_date_or_an_age_with_a_unit)
{
    static const char *const wrong[] = {
        "", "7", "2026", "2026-09", "12:00", "2026-02-30", "2026-09-01 25:00", "soon", "99999d"};
    IN_ZONE("Europe/Berlin");
    time_t before = time(NULL), when = 0;

    ck_assert_str_eq(moment("2026-03-29", false), "2026-03-28 23:00:00");
    ck_assert_str_eq(moment("2026-03-29", true), "2026-03-29 22:00:00");
    ck_assert_str_eq(moment("2026-09-01 14:30", true), "2026-09-01 12:30:00");
    ck_assert_str_eq(moment("2026-12-01T14:30:05", false), "2026-12-01 13:30:05");
    ck_assert(moment_parse("7d", false, &when));
    ck_assert(when + 7L * DAY_SECONDS >= before && when + 7L * DAY_SECONDS <= time(NULL));
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        ck_assert_msg(same_text(moment(wrong[i], false), "none"), "%s", wrong[i]);
}
END_TEST

START_TEST(a_month_later_is_the_same_day_or_the_last)
{
    ck_assert_int_eq(add_months(day("2027-01-31"), 1), day("2027-02-28"));
    ck_assert_int_eq(add_months(day("2028-03-31"), -1), day("2028-02-29"));
    ck_assert_int_eq(add_months(day("2026-11-15"), 14), day("2028-01-15"));
}
END_TEST

UNIT_MAIN("calendar", a_moment_is_a_local_date_or_an_age_with_a_unit,
          a_month_later_is_the_same_day_or_the_last,
          a_period_stands_beside_as_much_of_the_one_before, a_wrong_period_is_refused,
          each_day_before_stands_beside_one_of_the_period, days_follow_the_clocks)
