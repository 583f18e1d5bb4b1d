#include "load/yaml/syntax.h"

#include <string.h>

void syntax_set_input(yaml_parser_t *parser, const struct tenancy_source *source)
{
    const unsigned char *text = (const unsigned char *)source->text;

    /* libyaml knows UTF-16 only by its byte order mark. */
    if (source->size >= 2 && !text[0] != !text[1])
        yaml_parser_set_encoding(parser, text[0] ? YAML_UTF16LE_ENCODING : YAML_UTF16BE_ENCODING);
    yaml_parser_set_input_string(parser, text, source->size);
}

struct tenancy_place syntax_place(const struct tenancy_source *source, const yaml_mark_t *mark)
{
    return (struct tenancy_place){source->name, (uint32_t)mark->line + 1,
                                  (uint32_t)mark->column + 1};
}

/* Walks a file in any of libyaml's encodings. */
struct cursor {
    const struct tenancy_source *source;
    yaml_encoding_t encoding;
    size_t offset;
    yaml_mark_t mark;
};

static struct cursor start(const yaml_parser_t *parser, const struct tenancy_source *source)
{
    struct cursor cursor = {.source = source, .encoding = parser->encoding};
    static const char *const marks[] = {"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"};

    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (source->size >= strlen(marks[i]) && !memcmp(source->text, marks[i], strlen(marks[i])))
            cursor.offset = strlen(marks[i]);
    return cursor;
}

/* A byte of UTF-8, or a unit of UTF-16; 0 at the end. */
static unsigned peek(const struct cursor *cursor)
{
    const unsigned char *at = (const unsigned char *)cursor->source->text + cursor->offset;
    size_t left = cursor->source->size - cursor->offset;

    if (cursor->encoding == YAML_UTF16LE_ENCODING)
        return left < 2 ? 0 : at[0] | (unsigned)at[1] << 8;
    if (cursor->encoding == YAML_UTF16BE_ENCODING)
        return left < 2 ? 0 : at[1] | (unsigned)at[0] << 8;
    return left ? at[0] : 0;
}

static bool advance(struct cursor *cursor)
{
    bool wide =
        cursor->encoding == YAML_UTF16LE_ENCODING || cursor->encoding == YAML_UTF16BE_ENCODING;
    unsigned left_behind = peek(cursor);

    if (!left_behind)
        return false;
    cursor->offset += wide ? 2 : 1;
    while (!wide && left_behind >= 0xc0 && (peek(cursor) & 0xc0) == 0x80)
        cursor->offset++;
    cursor->mark.column++;
    if (left_behind == '\n' || (left_behind == '\r' && peek(cursor) != '\n'))
        cursor->mark = (yaml_mark_t){.line = cursor->mark.line + 1};
    return true;
}

static unsigned character_at(struct cursor cursor, const yaml_mark_t *mark)
{
    while (cursor.mark.line < mark->line ||
           (cursor.mark.line == mark->line && cursor.mark.column < mark->column))
        if (!advance(&cursor))
            return 0;
    return peek(&cursor);
}

static void report_bytes(const yaml_parser_t *parser, const struct tenancy_source *source,
                         struct tenancy_notes *notes)
{
    struct cursor cursor = start(parser, source);
    yaml_mark_t mark = cursor.mark;

    while (advance(&cursor) && cursor.offset <= parser->problem_offset)
        mark = cursor.mark;
    struct tenancy_place place = syntax_place(source, &mark);
    if (strstr(parser->problem, "control"))
        tenancy_notes_fault(notes, &place,
                            "a control character (0x%02x); remove it, and save the file as UTF-8",
                            (unsigned)parser->problem_value);
    else
        tenancy_notes_fault(notes, &place, "this is neither UTF-8 nor UTF-16; save it as UTF-8");
}

/* libyaml takes one for a letter, and stumbles in that line or the next. */
static bool find_no_break_space(struct cursor cursor, size_t line, yaml_mark_t *mark)
{
    bool in_comment = false;

    do {
        unsigned found = peek(&cursor);
        bool is_one = cursor.encoding == YAML_UTF8_ENCODING
                          ? found == 0xc2 && cursor.offset + 1 < cursor.source->size &&
                                cursor.source->text[cursor.offset + 1] == '\xa0'
                          : found == 0xa0;

        in_comment = found == '#' || (in_comment && cursor.mark.column);
        if (is_one && !in_comment && cursor.mark.line + 1 >= line) {
            *mark = cursor.mark;
            return true;
        }
    } while (advance(&cursor) && cursor.mark.line <= line);
    return false;
}

static const char *advice(const yaml_parser_t *parser, const struct tenancy_source *source)
{
    unsigned found = character_at(start(parser, source), &parser->problem_mark);
    const char *context = parser->context ? parser->context : "";

    if (found == '\t' || strstr(parser->problem, "tab character"))
        return "a tab; YAML is indented with spaces";
    if (found == '`' && parser->problem_mark.column == 0)
        return "remove the backquotes; they mark code in a page, and are no part of the policy";
    if (found == '@')
        return "YAML lets no value begin with @; put it in quotes, as in \"@group\"";
    if (strstr(parser->problem, "cannot start any token"))
        return "YAML lets no value begin with this character; put it in quotes";
    if (strstr(context, "an alias") || strstr(context, "an anchor") || strstr(context, "a tag") ||
        (strstr(context, "block scalar") && parser->context_mark.line == parser->problem_mark.line))
        return "a value that begins with * & ! > or | means something to YAML; put it in quotes";
    if (strstr(parser->problem, "mapping values are not allowed"))
        return "a colon is not allowed here; check the indentation and the colon in the line "
               "above, or put the text in quotes";
    if (found == '{' && strstr(context, "flow"))
        return "inside { } or [ ], a value with ${NAME} needs quotes; put it in quotes";
    return NULL;
}

void syntax_report(const yaml_parser_t *parser, const struct tenancy_source *source,
                   struct tenancy_notes *notes)
{
    struct tenancy_place place = syntax_place(source, &parser->problem_mark);

    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) {
        notes->out_of_memory = true;
        return;
    }
    if (parser->error == YAML_READER_ERROR) {
        report_bytes(parser, source, notes);
        return;
    }
    const char *text = advice(parser, source);
    yaml_mark_t mark;
    if (find_no_break_space(start(parser, source), parser->problem_mark.line, &mark)) {
        struct tenancy_place space = syntax_place(source, &mark);
        tenancy_notes_fault(notes, &space,
                            "a no-break space, which YAML takes for a letter; type a plain space");
    }
    if (text)
        tenancy_notes_fault(notes, &place, "%s", text);
    else if (parser->context)
        tenancy_notes_fault(notes, &place, "%s %s that begins in line %zu%s", parser->problem,
                            parser->context, parser->context_mark.line + 1,
                            strstr(parser->context, "block") ? "; check the indentation" : "");
    else
        tenancy_notes_fault(notes, &place, "%s", parser->problem);
}
