#include "base/quantity.h"

#include "base/words.h"
#include "unit.h"

#include <inttypes.h>

#define BAD TENANCY_UNSET

struct example {
    const char *text;
    uint64_t value;
};

static void assert_examples(const char *(*parse)(const char *, uint64_t *),
                            const struct example *example)
{
    for (; example->text; example++) {
        uint64_t value = BAD;
        const char *complaint = parse(example->text, &value);
        ck_assert_msg(value == example->value && !complaint == (value != BAD), "'%s' gave %" PRIu64,
                      example->text, value);
    }
}

START_TEST(clock_times_are_read_as_sbatch_reads_them)
{
    assert_examples(tenancy_parse_minutes, (struct example[]){{"90", 90},
                                                              {"1:30", 2},
                                                              {"12:00:00", 720},
                                                              {"0:00:01", 1},
                                                              {"2-0", 2880},
                                                              {"2-12:30", 3630},
                                                              {"1-01:01:01", 1502},
                                                              {"0", 0},
                                                              {"010", 10},
                                                              {"1:", BAD},
                                                              {"1-", BAD},
                                                              {"1:2:3:4", BAD},
                                                              {"1-2-3", BAD},
                                                              {":30", BAD},
                                                              {"-5", BAD},
                                                              {0}});
}
END_TEST

START_TEST(times_are_read_in_words)
{
    assert_examples(tenancy_parse_minutes, (struct example[]){{"90m", 90},
                                                              {"12 hours", 720},
                                                              {"12H", 720},
                                                              {"1d12h", 2160},
                                                              {" 1 day, 12 hrs ", 2160},
                                                              {"1.5h", 90},
                                                              {"2w", 20160},
                                                              {"61s", 2},
                                                              {"12\xc2\xa0h", 720},
                                                              {"UNLIMITED", TENANCY_UNLIMITED},
                                                              {"", BAD},
                                                              {"h", BAD},
                                                              {"4G", BAD},
                                                              {"1h30", BAD},
                                                              {"1h1h", BAD},
                                                              {"1,5h", BAD},
                                                              {"1.5", BAD},
                                                              {"1 month", BAD},
                                                              {"99999999999999999999999d", BAD},
                                                              {"4294967294", BAD},
                                                              {0}});
}
END_TEST

START_TEST(sizes_are_powers_of_1024)
{
    assert_examples(tenancy_parse_mib, (struct example[]){{"512", 512},
                                                          {"512M", 512},
                                                          {"16G", 16384},
                                                          {"16gb", 16384},
                                                          {"16 GiB", 16384},
                                                          {"16Gi", 16384},
                                                          {"1.5T", 1572864},
                                                          {".5G", 512},
                                                          {"1K", 1},
                                                          {"1025K", 2},
                                                          {"0", 0},
                                                          {"infinite", TENANCY_UNLIMITED},
                                                          {"1,5G", BAD},
                                                          {"1,500G", BAD},
                                                          {"1.5", BAD},
                                                          {"16h", BAD},
                                                          {"16GG", BAD},
                                                          {"G", BAD},
                                                          {"1e3", BAD},
                                                          {"9999999999P", BAD},
                                                          {"18446744073709551616", BAD},
                                                          {"-1", BAD},
                                                          {0}});
}
END_TEST

START_TEST(counts_are_whole_and_decimal)
{
    assert_examples(tenancy_parse_count, (struct example[]){{"5000", 5000},
                                                            {"5,000", 5000},
                                                            {"5_000", 5000},
                                                            {"+4", 4},
                                                            {"4.0", 4},
                                                            {"0770", 770},
                                                            {"5.000", BAD},
                                                            {"5,00", BAD},
                                                            {"0,500", BAD},
                                                            {"4.5", BAD},
                                                            {"0x10", BAD},
                                                            {"4k", BAD},
                                                            {"four", BAD},
                                                            {"18446744073709551615", BAD},
                                                            {0}});
    assert_examples(tenancy_parse_gres_count,
                    (struct example[]){{"4", 4}, {"4k", 4096}, {"4h", BAD}, {"99999p", BAD}, {0}});
}
END_TEST

START_TEST(what_is_said_reads_back)
{
    uint64_t state = 1;

    for (int i = 0; i < 2000; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        uint64_t value = (state >> 44) << (i % 11);
        uint64_t minutes = BAD;
        uint64_t mib = BAD;

        tenancy_parse_minutes(tenancy_say_minutes(value).text, &minutes);
        tenancy_parse_mib(tenancy_say_mib(value).text, &mib);
        ck_assert_uint_eq(minutes, value);
        ck_assert_uint_eq(mib, value);
    }
}
END_TEST

UNIT_MAIN("quantity", clock_times_are_read_as_sbatch_reads_them, times_are_read_in_words,
          sizes_are_powers_of_1024, counts_are_whole_and_decimal, what_is_said_reads_back)
