#include "config.h"

#include "base/amount.h"
#include "base/words.h"
#include "util/render.h"

#include <libsmartcols.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The length of the UTF-8 character at `text`, and its code; 0 if there is none. */
static size_t read_character(const char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;

    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xc0 || *code > 0xf4)
        return 0;
    size_t length = 2 + (size_t)(*code >= 0xe0) + (size_t)(*code >= 0xf0);
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

/* Control characters, and those that break a line or change its direction. */
static bool steers_terminal(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static void put_safely(FILE *out, const char *text)
{
    while (*text) {
        uint32_t code = 0;
        size_t length = read_character(text, &code);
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
    va_list arguments;
    char *line = NULL;

    va_start(arguments, format);
    if (vasprintf(&line, format, arguments) < 0)
        line = NULL;
    va_end(arguments);
    put_safely(stdout, line ? line : "(out of memory)");
    putchar('\n');
    free(line);
}

json_t *render_text(const char *text)
{
    static const char replacement[] = {'\xef', '\xbf', '\xbd'};

    if (!text)
        return json_null();
    char *clean = malloc(strlen(text) * sizeof(replacement) + 1);
    if (!clean)
        return NULL;
    char *end = clean;
    while (*text) {
        uint32_t code = 0;
        size_t length = read_character(text, &code);
        end = length ? mempcpy(end, text, length) : mempcpy(end, replacement, sizeof(replacement));
        text += length ? length : 1;
    }
    json_t *string = json_stringn(clean, (size_t)(end - clean));
    free(clean);
    return string;
}

json_t *render_amount(uint64_t amount)
{
    if (amount == TENANCY_UNSET)
        return json_null();
    if (amount == TENANCY_UNLIMITED)
        return json_string("unlimited");
    return json_integer((json_int_t)amount_min(amount, TENANCY_HUGE));
}

enum exit_status render_json(const json_t *data)
{
    const size_t style =
        JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);

    if (!data)
        return trouble("out of memory");
    if (json_dumpf(data, stdout, style) != 0)
        return ferror(stdout) ? EXIT_TROUBLE : trouble("out of memory");
    putchar('\n');
    return EXIT_YES;
}

static void put_integer(FILE *out, enum column_kind kind, json_int_t number)
{
    time_t seconds = (time_t)number;
    struct tm local;
    char date[64];

    if (kind == COLUMN_MINUTES && number >= 0)
        fputs(tenancy_say_minutes((uint64_t)number).text, out);
    else if (kind == COLUMN_MIB && number >= 0)
        fputs(tenancy_say_mib((uint64_t)number).text, out);
    else if (kind == COLUMN_TIME && localtime_r(&seconds, &local) &&
             strftime(date, sizeof(date), "%FT%T", &local))
        fputs(date, out);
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

/* From malloc; empty if there is nothing to show. */
static char *cell_text(enum column_kind kind, json_t *value)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);

    if (!out)
        return NULL;
    if (!json_is_array(value) && !json_is_object(value))
        put_scalar(out, kind, value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i ? ", " : "", out);
        put_scalar(out, kind, json_array_get(value, i));
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        fputs(ftell(out) ? ", " : "", out);
        put_safely(out, json_object_iter_key(at));
        fputc('=', out);
        put_scalar(out, kind, json_object_iter_value(at));
    }
    if (fclose(out) == 0)
        return text;
    free(text);
    return NULL;
}

static bool fill_table(struct libscols_table *table, const struct column *columns,
                       const json_t *rows)
{
    for (const struct column *column = columns; column->key; column++) {
        bool right = column->kind == COLUMN_NUMBER || column->kind == COLUMN_MIB;
        if (!scols_table_new_column(table, column->heading, 0, right ? SCOLS_FL_RIGHT : 0))
            return false;
    }
    for (size_t row = 0; row < json_array_size(rows); row++) {
        struct libscols_line *line = scols_table_new_line(table, NULL);
        if (!line)
            return false;
        for (size_t i = 0; columns[i].key; i++) {
            char *text = cell_text(columns[i].kind,
                                   json_object_get(json_array_get(rows, row), columns[i].key));
            bool stored = text && scols_line_set_data(line, i, *text ? text : "-") == 0;
            free(text);
            if (!stored)
                return false;
        }
    }
    return true;
}

enum exit_status render_table(const struct column *columns, const json_t *rows)
{
    if (rows && json_array_size(rows) == 0) {
        /* libsmartcols prints no headings over no rows. */
        for (const struct column *column = columns; column->key; column++)
            printf("%s%s", column->heading, column[1].key ? "  " : "\n");
        return EXIT_YES;
    }
    struct libscols_table *table = rows ? scols_new_table() : NULL;
    /* The cells are safe already, and none is cut to fit a terminal. */
    bool printed = table && scols_table_enable_noencoding(table, 1) == 0 &&
                   scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER) == 0 &&
                   scols_table_set_column_separator(table, "  ") == 0 &&
                   fill_table(table, columns, rows) && scols_print_table(table) == 0;
    scols_unref_table(table);
    return printed ? EXIT_YES : trouble("out of memory");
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

enum exit_status render_csv(const struct column *columns, const json_t *rows)
{
    if (!rows)
        return trouble("out of memory");
    for (const struct column *column = columns; column->key; column++) {
        put_csv_text(column->key);
        putchar(column[1].key ? ',' : '\n');
    }
    for (size_t row = 0; row < json_array_size(rows); row++) {
        for (const struct column *column = columns; column->key; column++) {
            json_t *value = json_object_get(json_array_get(rows, row), column->key);
            char *text = cell_text(column->kind == COLUMN_TIME ? COLUMN_TIME : COLUMN_TEXT, value);
            if (!text)
                return trouble("out of memory");
            if (json_is_number(value))
                fputs(text, stdout);
            else
                put_csv_text(text);
            free(text);
            putchar(column[1].key ? ',' : '\n');
        }
    }
    return EXIT_YES;
}

enum exit_status render(const struct call *call, json_t *data, const char *key,
                        const struct column *columns)
{
    enum exit_status status =
        call->json ? render_json(data) : render_table(columns, json_object_get(data, key));

    json_decref(data);
    return status;
}
