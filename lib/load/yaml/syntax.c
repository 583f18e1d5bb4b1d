#include "load/yaml/tree.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct tenancy_place syntax_place(const struct tenancy_source *source, const yaml_mark_t *mark)
{
    return (struct tenancy_place){source->name, (uint32_t)mark->line + 1,
                                  (uint32_t)mark->column + 1};
}

/* The rest of a UTF-8 file from the start of a line; "" for one in UTF-16. */
static const char *line_at(const yaml_parser_t *parser, const struct tenancy_source *source,
                           size_t line)
{
    const char *at = parser->encoding == YAML_UTF8_ENCODING ? source->text : "";

    for (; line && *(at += strcspn(at, "\r\n")); line--)
        at += 1 + (at[0] == '\r' && at[1] == '\n');
    return at + (strncmp(at, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
}

static bool begins_a_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

static struct tenancy_place place_in(const struct tenancy_source *source, size_t line,
                                     const char *start, const char *end)
{
    yaml_mark_t mark = {.line = line};

    for (; start < end; start++)
        mark.column += begins_a_character(*start);
    return syntax_place(source, &mark);
}

static void report_bytes(const yaml_parser_t *parser, const struct tenancy_source *source,
                         struct tenancy_notes *notes)
{
    const char *start = source->text, *end = start;
    size_t line = 0;

    for (; parser->encoding == YAML_UTF8_ENCODING && end < source->text + parser->problem_offset;
         end++)
        if (*end == '\n') {
            start = end + 1;
            line++;
        }
    struct tenancy_place place = place_in(source, line, start, end);
    if (parser->problem_value == 0)
        tenancy_notes_fault(
            notes, &place,
            "a NUL character; if the file is UTF-16, save it with a byte order mark, or as UTF-8");
    else if (strstr(parser->problem, "control"))
        tenancy_notes_fault(notes, &place,
                            "a control character (0x%02x); remove it, and save the file as UTF-8",
                            (unsigned)parser->problem_value);
    else
        tenancy_notes_fault(notes, &place, "this is neither UTF-8 nor UTF-16; save it as UTF-8");
}

/* libyaml takes one for a letter, and stumbles in that line or the next. */
static void report_no_break_space(const yaml_parser_t *parser, const struct tenancy_source *source,
                                  struct tenancy_notes *notes)
{
    size_t last = parser->problem_mark.line;

    for (size_t line = last - (last > 0); line <= last; line++) {
        const char *start = line_at(parser, source, line);
        const char *space = memmem(start, strcspn(start, "#\r\n"), "\xc2\xa0", 2);
        if (!space)
            continue;
        struct tenancy_place place = place_in(source, line, start, space);
        tenancy_notes_fault(notes, &place,
                            "a no-break space, which YAML takes for a letter; type a plain space");
        return;
    }
}

static char character_at(const char *at, size_t column)
{
    for (; *at && (column || !begins_a_character(*at)); at++)
        column -= begins_a_character(*at);
    return *at;
}

static const char *advice(const yaml_parser_t *parser, const struct tenancy_source *source)
{
    char found = character_at(line_at(parser, source, parser->problem_mark.line),
                              parser->problem_mark.column);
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
    report_no_break_space(parser, source, notes);
    if (text)
        tenancy_notes_fault(notes, &place, "%s", text);
    else if (parser->context)
        tenancy_notes_fault(notes, &place, "%s %s that begins in line %zu%s", parser->problem,
                            parser->context, parser->context_mark.line + 1,
                            strstr(parser->context, "block") ? "; check the indentation" : "");
    else
        tenancy_notes_fault(notes, &place, "%s", parser->problem);
}
