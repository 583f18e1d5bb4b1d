#include "util/render.h"
#include "unit.h"

#include <unistd.h>

static const struct column columns[] = {
    {"NAME", "name", COLUMN_TEXT}, {"MEMORY", "mib", COLUMN_MIB}, {0}};

static const char *printed(void (*print)(const struct column *, const json_t *), const char *name)
{
    static char text[500];
    json_t *rows = json_pack("[{so si}]", "name", render_text(name), "mib", 2048);
    FILE *file = tmpfile();

    ck_assert_ptr_nonnull(file);
    fflush(stdout);
    dup2(fileno(file), STDOUT_FILENO);
    print(columns, rows);
    fflush(stdout);
    memset(text, 0, sizeof(text));
    ck_assert_int_gt(pread(fileno(file), text, sizeof(text) - 1, 0), 0);
    fclose(file);
    json_decref(rows);
    return text;
}

START_TEST(a_table_has_units_and_marks_what_is_missing)
{
    ck_assert_str_eq(printed(render_table, NULL), "NAME  MEMORY\n-         2G\n");
}
END_TEST

START_TEST(text_cannot_steer_a_terminal)
{
    assert_has(printed(render_table, "a\033[2J\nb\xc2\x9b"), "a\\x1b[2J\\x0ab\\xc2\\x9b ");
}
END_TEST

START_TEST(text_is_no_formula_and_no_further_cell)
{
    ck_assert_str_eq(printed(render_csv, "=1+1"), "name,mib\n\"'=1+1\",2048\n");
    ck_assert_str_eq(printed(render_csv, "a,\"b"), "name,mib\n\"a,\"\"b\",2048\n");
}
END_TEST

START_TEST(any_bytes_become_json)
{
    json_t *text = render_text("\xc3\xa9\xff\xed\xa0\x80\xc3");

    ck_assert_str_eq(json_string_value(text), "\u00e9\ufffd\ufffd\ufffd\ufffd\ufffd");
    json_decref(text);
}
END_TEST

UNIT_MAIN("render", a_table_has_units_and_marks_what_is_missing, text_cannot_steer_a_terminal,
          text_is_no_formula_and_no_further_cell, any_bytes_become_json)
