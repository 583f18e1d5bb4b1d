/* The types of single values, and of lists of them. */
#include "base/quantity.h"
#include "load/keys/sections.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_TEXT = 4096,
    SMALLEST_LIKELY_MIB = 100,
};

bool read_quantity(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                   const char *(*parse)(const char *, uint64_t *), struct tenancy_number *number)
{
    const char *text = tenancy_expect_text(reader, node);
    const char *complaint = text ? parse(text, &number->value) : NULL;

    if (complaint)
        return tenancy_fault(reader, &node->place, "%s: '%s' %s",
                             tenancy_say_text(reader->key).text, tenancy_say_text(text).text,
                             complaint);
    if (!text)
        return false;
    number->place = node->place;
    if (parse == tenancy_parse_mib && number->value && number->value < SMALLEST_LIKELY_MIB &&
        !text[strspn(text, "0123456789")])
        tenancy_notes_warn(reader->notes, &node->place,
                           "a bare number is MiB; did you mean %" PRIu64 "G?", number->value);
    return true;
}

static TENANCY_READS(read_number)
{
    return read_quantity(reader, node, type->parse, field);
}

TENANCY_READS(tenancy_read_bounded)
{
    const char *text = tenancy_expect_text(reader, node);
    uint64_t value = 0;

    if (!text)
        return false;
    if (tenancy_parse_count(text, &value) || value < type->least || value > type->most)
        return tenancy_fault(reader, &node->place,
                             "%s: '%s' is not a whole number from %" PRIu64 " to %" PRIu64,
                             tenancy_say_text(reader->key).text, tenancy_say_text(text).text,
                             type->least, type->most);
    *(struct tenancy_number *)field = (struct tenancy_number){value, node->place};
    return true;
}

static TENANCY_READS(read_flag)
{
    const char *text = tenancy_expect_text(reader, node);
    const char *complaint = text ? tenancy_parse_flag(text, field) : NULL;

    if (complaint)
        tenancy_fault(reader, &node->place, "%s: '%s' %s", tenancy_say_text(reader->key).text,
                      tenancy_say_text(text).text, complaint);
    return text && !complaint;
}

static TENANCY_READS(read_switch)
{
    bool flag = false;

    if (!read_flag(reader, node, type, &flag))
        return false;
    *(struct tenancy_number *)field = (struct tenancy_number){flag, node->place};
    return true;
}

TENANCY_READS(tenancy_read_choice)
{
    const char *text = tenancy_expect_text(reader, node);
    char list[512] = "";
    size_t count = 0;

    if (!text)
        return false;
    for (; type->choices[count]; count++)
        if (strcasecmp(text, type->choices[count]) == 0) {
            *(int *)field = (int)count;
            return true;
        }
    for (size_t i = 0, used = 0; i < count && used < sizeof(list); i++) {
        const char *between = i + 1 < count ? ", " : " or ";
        used += (size_t)snprintf(list + used, sizeof(list) - used, "%s%s", i ? between : "",
                                 type->choices[i]);
    }
    return tenancy_fault(
        reader, &node->place, "%s takes %s, not '%s'%s", tenancy_say_text(reader->key).text, list,
        tenancy_say_text(text).text,
        tenancy_suggest(reader, text, (const void *)type->choices, count, sizeof(char *)).text);
}

/* C0 and C1 controls, which terminals obey. */
static bool has_controls(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at < ' ' || *at == 0x7f || (*at == 0xc2 && at[1] < 0xa0))
            return true;
    return false;
}

static TENANCY_READS(read_line)
{
    const char *text = tenancy_expect_text(reader, node);
    size_t length = text ? node->count : 0;

    if (!text)
        return false;
    /* A block scalar ends with a newline. */
    while (length && text[length - 1] == '\n')
        length--;
    if (length == 0 || length > LONGEST_TEXT)
        return tenancy_fault(reader, &node->place, "%s takes text of 1 to %d bytes",
                             tenancy_say_text(reader->key).text, LONGEST_TEXT);
    char *copy = tenancy_arena_copy(reader->arena, text, length);
    if (!copy)
        return false;
    for (char *at = copy; type == &tenancy_prose_type && (at = strpbrk(at, "\n\t"));)
        *at = ' ';
    if (has_controls(copy))
        return tenancy_fault(reader, &node->place,
                             "%s: '%s' holds a line break or control character",
                             tenancy_say_text(reader->key).text, tenancy_say_text(copy).text);
    *(const char **)field = copy;
    return true;
}

static TENANCY_READS(read_name)
{
    enum tenancy_name_kind kind =
        type == &tenancy_account_name_type ? TENANCY_ACCOUNT_NAME : TENANCY_PLAIN_NAME;

    return (*(const char **)field = tenancy_expect_name(reader, node, kind, NULL));
}

static TENANCY_READS(read_person)
{
    return (*(const char **)field = tenancy_expect_person(reader, node));
}

TENANCY_READS(tenancy_read_strings)
{
    const struct tenancy_yaml *items = NULL;
    size_t count = tenancy_expect_list(reader, node, &items);
    struct tenancy_names *names = field;

    *names = (struct tenancy_names){.place = node->place};
    names->items = (const char **)tenancy_arena_alloc(reader->arena, count, sizeof(char *));
    for (size_t i = 0; names->items && i < count; i++)
        if (tenancy_read(reader, &items[i], type->item, (void *)&names->items[names->count]))
            names->count++;
    return names->count == count && (count || node->kind == TENANCY_YAML_LIST);
}

static TENANCY_READS(read_node)
{
    *(const struct tenancy_yaml **)field = node;
    return true;
}

const struct tenancy_type tenancy_text_type = {TENANCY_SCALAR, .read = read_line};
const struct tenancy_type tenancy_prose_type = {TENANCY_SCALAR, .read = read_line};
const struct tenancy_type tenancy_name_type = {TENANCY_SCALAR, .read = read_name};
const struct tenancy_type tenancy_account_name_type = {TENANCY_SCALAR, .read = read_name};
static const struct tenancy_type person_type = {TENANCY_SCALAR, .read = read_person};
const struct tenancy_type tenancy_flag_type = {TENANCY_FLAG, .read = read_flag};
const struct tenancy_type tenancy_switch_type = {TENANCY_FLAG, .read = read_switch};
const struct tenancy_type tenancy_minutes_type = {TENANCY_SCALAR, .read = read_number,
                                                  .parse = tenancy_parse_minutes};
const struct tenancy_type tenancy_mib_type = {TENANCY_SCALAR, .read = read_number,
                                              .parse = tenancy_parse_mib};
const struct tenancy_type tenancy_node_type = {TENANCY_SCALAR, .read = read_node};

#define LIST_OF(type)                                                                              \
    {                                                                                              \
        TENANCY_LIST, .read = tenancy_read_strings, .item = &(type)                                \
    }
const struct tenancy_type tenancy_texts_type = LIST_OF(tenancy_text_type);
const struct tenancy_type tenancy_names_type = LIST_OF(tenancy_name_type);
const struct tenancy_type tenancy_account_names_type = LIST_OF(tenancy_account_name_type);
const struct tenancy_type tenancy_people_type = LIST_OF(person_type);
