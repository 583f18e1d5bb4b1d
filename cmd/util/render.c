#include "config.h"

#include "util/render.h"

#include "util/calendar.h"

#include <libsmartcols.h>

/* Control characters, and those that break a line or change its direction. */
static bool steers_terminal(wchar_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static void put_safely(FILE *out, const char *text)
{
    while (*text) {
        wchar_t code = (unsigned char)*text;
        size_t length = code < 0x80 ? 1 : read_character(text, &code);
        if (length && !steers_terminal(code)) {
            fwrite(text, 1, length, out);
            text += length;
        } else {
            fprintf(out, "\\x%02x", (unsigned char)*text++);
        }
    }
}

void render_line(const char *format, ...)
{
    put_safely(stdout, TEXT_OF_ARGUMENTS(format));
    putchar('\n');
}

void render_json(const json_t *data)
{
    json_dumpf(data, stdout,
               JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    putchar('\n');
}

static void put_integer(FILE *out, enum column_kind kind, json_int_t number)
{
    if (kind == COLUMN_DECIMAL)
        fprintf(out, "%" JSON_INTEGER_FORMAT ".00", number);
    else if (kind == COLUMN_MINUTES && number >= 0)
        fputs(tenancy_say_minutes((uint64_t)number).text, out);
    else if (kind == COLUMN_MIB && number >= 0)
        fputs(tenancy_say_mib((uint64_t)number).text, out);
    else if (kind == COLUMN_TIME)
        fputs(say_local_time((time_t)number, "%FT%T").text, out);
    else
        fprintf(out, "%" JSON_INTEGER_FORMAT, number);
}

static void put_scalar(FILE *out, enum column_kind kind, const json_t *value)
{
    if (json_is_string(value))
        put_safely(out, json_string_value(value));
    else if (json_is_integer(value))
        put_integer(out, kind, json_integer_value(value));
    else if (json_is_real(value))
        fprintf(out, "%.2f", json_real_value(value));
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "yes" : "no", out);
    else if (json_is_array(value) || json_is_object(value))
        json_dumpf(value, out, JSON_COMPACT | JSON_ENSURE_ASCII);
}

/* Empty if there is nothing to show. */
static const char *cell_text(enum column_kind kind, json_t *value)
{
    struct writing cell;
    FILE *out = writing_begin(&cell);

    if (!json_is_array(value) && !json_is_object(value))
        put_scalar(out, kind, value);
    EACH_ITEM (item, value) {
        fputs(item_at ? ", " : "", out);
        put_scalar(out, kind, item);
    }
    EACH_PAIR (key, item, value) {
        fputs(ftell(out) ? ", " : "", out);
        put_safely(out, key);
        fputc('=', out);
        put_scalar(out, kind, item);
    }
    return writing_end(&cell);
}

void render_table(const struct column *columns, const json_t *rows)
{
    struct libscols_table *table = must(scols_new_table());
    bool whole = true;

    for (const struct column *column = columns; column->key; column++) {
        bool right = column->kind == COLUMN_NUMBER || column->kind == COLUMN_DECIMAL ||
                     column->kind == COLUMN_MIB;
        if (!column->heading)
            continue;
        /* libsmartcols prints no headings over no rows. */
        if (!json_array_size(rows))
            printf("%s%s", scols_table_get_ncols(table) ? "  " : "", column->heading);
        must(scols_table_new_column(table, column->heading, 0, right ? SCOLS_FL_RIGHT : 0));
    }
    EACH_ITEM (row, rows) {
        struct libscols_line *line = must(scols_table_new_line(table, NULL));
        size_t place = 0;
        for (const struct column *column = columns; column->key; column++) {
            const char *text = cell_text(column->kind, json_object_get(row, column->key));
            whole &=
                !column->heading || scols_line_set_data(line, place++, *text ? text : "-") == 0;
        }
    }
    /* The cells are safe already, and none is cut to fit a terminal. */
    scols_table_enable_noencoding(table, 1);
    scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
    whole &= scols_table_set_column_separator(table, "  ") == 0 &&
             (json_array_size(rows) ? scols_print_table(table) == 0 : putchar('\n'));
    scols_unref_table(must(whole ? table : NULL));
}

static void put_csv_text(const char *text)
{
    char first = text[strspn(text, " ")];
    bool formula = first && strchr("=+-@", first);

    if (!formula && !strpbrk(text, "\",; ")) {
        fputs(text, stdout);
        return;
    }
    fputs(formula ? "\"'" : "\"", stdout);
    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
    putchar('"');
}

void render_csv(const struct column *columns, const json_t *rows)
{
    for (const struct column *column = columns; column->key; column++) {
        put_csv_text(column->key);
        putchar(column[1].key ? ',' : '\n');
    }
    EACH_ITEM (row, rows) {
        for (const struct column *column = columns; column->key; column++) {
            json_t *value = json_object_get(row, column->key);
            const char *text =
                cell_text(column->kind == COLUMN_TIME ? COLUMN_TIME : COLUMN_TEXT, value);
            bool is_decimal = column->kind == COLUMN_DECIMAL;
            if (is_decimal && json_is_real(value))
                printf("%.6f", json_real_value(value));
            else if (json_is_number(value) ||
                     (is_decimal &&
                      !text[strspn(text + (*text == '-'), "0123456789.") + (*text == '-')]))
                fputs(text, stdout);
            else
                put_csv_text(text);
            putchar(column[1].key ? ',' : '\n');
        }
    }
}
