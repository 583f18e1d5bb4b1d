#include "unit.h"

#include "base/amount.h"
#include "base/map.h"
#include "base/words.h"

START_TEST(an_arena_outgrows_its_buffer_and_keeps_what_it_gave)
{
    char buffer[40];
    struct tenancy_arena arena;
    char *texts[2000];

    tenancy_arena_init(&arena, buffer, sizeof(buffer));
    for (int i = 0; i < 2000; i++) {
        texts[i] = tenancy_arena_printf(&arena, "%*d", i, i);
        ck_assert_uint_eq((uintptr_t)tenancy_arena_alloc(&arena, 1, 3) % sizeof(uint64_t), 0);
    }
    for (int i = 0; i < 2000; i++)
        ck_assert_int_eq(strtol(texts[i], NULL, 10), i);
    ck_assert(!arena.failed);
    tenancy_arena_free(&arena);
}

START_TEST(an_arena_refuses_a_size_that_overflows)
{
    struct tenancy_arena arena = {0};
    ck_assert_ptr_null(tenancy_arena_alloc(&arena, SIZE_MAX / 2, 4));
    ck_assert(arena.failed);
}

START_TEST(a_map_finds_each_name_after_growing)
{
    struct tenancy_arena arena = {0};
    struct tenancy_map map = {0};
    char *names[500];

    ck_assert_ptr_null(tenancy_map_find(&map, "user0"));
    for (int i = 0; i < 500; i++) {
        names[i] = tenancy_arena_printf(&arena, "user%d", i);
        *tenancy_map_insert(&map, &arena, names[i]) = &names[i];
    }
    for (int i = 0; i < 500; i++)
        ck_assert_ptr_eq(tenancy_map_find(&map, names[i]), &names[i]);
    ck_assert_ptr_null(tenancy_map_find(&map, "user500"));
    tenancy_arena_free(&arena);
}

START_TEST(arithmetic_never_reaches_unset_or_unlimited)
{
    ck_assert_uint_eq(amount_times(UINT64_MAX / 2, 2), TENANCY_HUGE);
    ck_assert_uint_eq(amount_plus(TENANCY_HUGE, TENANCY_HUGE + 1), TENANCY_HUGE);
    ck_assert_uint_eq(amount_boxes(7, 2), 4);
    ck_assert_uint_eq(amount_boxes(1, 0), TENANCY_HUGE);
}

START_TEST(amounts_read_as_words)
{
    ck_assert_str_eq(tenancy_say_minutes(2161).text, "1 day 12 hours 1 minute");
    ck_assert_str_eq(tenancy_say_minutes(TENANCY_UNLIMITED).text, "unlimited");
    ck_assert_str_eq(tenancy_say_mib(16384).text, "16G");
    ck_assert_str_eq(tenancy_say_mib(1536).text, "1536M");
}

START_TEST(users_text_cannot_start_a_line_or_move_the_cursor)
{
    char endless[1000] = "";
    memset(endless, '\n', sizeof(endless) - 1);
    ck_assert_str_eq(tenancy_say_text("a\n\033[2J").text, "a\\x0a\\x1b[2J");
    assert_has(tenancy_say_text(endless).text, "\\x0a...");
}

UNIT_MAIN("base", an_arena_outgrows_its_buffer_and_keeps_what_it_gave,
          an_arena_refuses_a_size_that_overflows, a_map_finds_each_name_after_growing,
          arithmetic_never_reaches_unset_or_unlimited, amounts_read_as_words,
          users_text_cannot_start_a_line_or_move_the_cursor)
