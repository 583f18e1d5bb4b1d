/* Maps and lists by their tables, and the faults that any of them can have. */
#include "base/text.h"
#include "load/keys/sections.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_COMPARED = 64,
    /* After this many, faults come without a suggestion: each looks at every known name. */
    MOST_COMPARISONS = 200000,
};

static char folded(char c)
{
    if (c == '-' || c == ' ')
        return '_';
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* Letters added, dropped, changed or swapped. */
static size_t slips_between(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_COMPARED + 1] = {0};

    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = amount_min(amount_min(above[j], row[j - 1]) + 1,
                                above[j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = amount_min(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

struct tenancy_words tenancy_suggest(struct tenancy_reader *reader, const char *name,
                                     const void *known, size_t count, size_t size)
{
    struct tenancy_words words = {""};
    size_t length = strnlen(name, LONGEST_COMPARED + 1);
    size_t allowed = 1 + (length > 4) + (length > 10);
    size_t fewest = allowed + 2;

    for (size_t i = 0; i < count && length <= LONGEST_COMPARED; i++) {
        const char *other = *(const char *const *)((const char *)known + i * size);
        size_t other_length = other ? strnlen(other, LONGEST_COMPARED + 1) : 0;

        if (++reader->comparisons > MOST_COMPARISONS)
            break;
        if (!other_length || other_length > LONGEST_COMPARED)
            continue;
        size_t slips = slips_between(name, length, other, other_length);
        /* A short form, such as mem or dev, ranks behind any slip. */
        if (slips > allowed)
            slips = length >= 3 && strncasecmp(name, other, length) == 0 ? allowed + 1 : SIZE_MAX;
        if (slips < fewest) {
            fewest = slips;
            snprintf(words.text, sizeof(words.text), "; did you mean '%.64s'?", other);
        }
    }
    /* Such as full-width or Cyrillic letters, which look right in an editor. */
    for (size_t i = 0; i < length && !words.text[0]; i++)
        if ((unsigned char)name[i] > '\x7f')
            return (struct tenancy_words){"; it has characters that are not ASCII: type it again"};
    return words;
}

bool tenancy_fault_unknown(struct tenancy_reader *reader, const struct tenancy_place *place,
                           const char *what, const char *name, const void *known, size_t count,
                           size_t size)
{
    return tenancy_fault(reader, place, "unknown %s '%s'%s", what, tenancy_say_text(name).text,
                         tenancy_suggest(reader, name, known, count, size).text);
}

static bool key_matches(const struct tenancy_key *key, const char *name)
{
    if (key->name[0] != name[0])
        return false;
    return (key->is_prefix ? strncmp(name, key->name, strlen(key->name))
                           : strcmp(name, key->name)) == 0;
}

static const struct tenancy_key *find_key(const struct tenancy_key *keys, const char *name)
{
    for (; keys && keys->name; keys++)
        if (key_matches(keys, name))
            return keys;
    return NULL;
}

/* The key that a misplaced one belongs under. */
static const char *find_home(const struct tenancy_key *keys, const char *name)
{
    for (; keys->name; keys++)
        if (keys->type->form == TENANCY_RECORD && find_key(keys->type->keys, name))
            return keys->name;
    return NULL;
}

static void report_unknown_key(struct tenancy_reader *reader, const struct tenancy_yaml *key,
                               const struct tenancy_key *keys)
{
    struct tenancy_words name = tenancy_say_text(key->text);
    const char *home = find_home(keys, key->text);
    char list[1024] = "";
    size_t count = 0;

    if (home) {
        tenancy_fault(reader, &key->place, "unknown key '%s'; did you mean to put it under '%s'?",
                      name.text, home);
        return;
    }
    while (keys[count].name)
        count++;
    /* A slip in the first part of gpus:TYPE is judged by that part alone. */
    struct tenancy_words stem;
    snprintf(stem.text, sizeof(stem.text), "%s", key->text);
    char *colon = strchr(stem.text, ':');
    if (colon)
        colon[1] = '\0';
    struct tenancy_words hint = tenancy_suggest(reader, stem.text, keys, count, sizeof(*keys));
    for (size_t i = 0, used = 0; i < count && !hint.text[0] && used < sizeof(list); i++)
        used += (size_t)snprintf(list + used, sizeof(list) - used, "%s%s%s",
                                 i ? ", " : "; the keys here are ", keys[i].name,
                                 keys[i].is_prefix ? "NAME" : "");
    tenancy_fault(reader, &key->place, "unknown key '%s'%s%s", name.text, hint.text, list);
}

bool tenancy_read_keys(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                       const struct tenancy_type *type, void *field)
{
    const char *outer = reader->key;
    size_t count = tenancy_expect_map(reader, node);
    uint64_t given = 0;
    bool good = true;

    if (node->kind != TENANCY_YAML_MAP && node->kind != TENANCY_YAML_NOTHING)
        return false;
    EACH_OF (pair, node->pairs, count) {
        const struct tenancy_key *key = find_key(type->keys, pair->key.text);
        if (key)
            given |= UINT64_C(1) << (key - type->keys);
        else
            report_unknown_key(reader, &pair->key, type->keys);
        good &= key != NULL;
    }
    for (const struct tenancy_key *key = type->keys; key->name; key++, given >>= 1) {
        if (!(given & 1) && key->required)
            good = tenancy_fault(reader, &node->place, "the key '%s' is missing", key->name);
        for (size_t i = 0; (given & 1) && i < count; i++) {
            if (!key_matches(key, node->pairs[i].key.text))
                continue;
            reader->key = node->pairs[i].key.text;
            good &=
                tenancy_read(reader, &node->pairs[i].value, key->type, (char *)field + key->offset);
        }
    }
    reader->key = outer;
    return good;
}

bool tenancy_read(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                  const struct tenancy_type *type, void *field)
{
    return (type->read ? type->read : tenancy_read_keys)(reader, node, type, field);
}

static void report_kind(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                        const char *wanted)
{
    struct tenancy_words key = tenancy_say_text(reader->key ? reader->key : "the file");

    if (node->kind == TENANCY_YAML_NOTHING)
        tenancy_fault(reader, &node->place, "%s has no value; it takes %s%s", key.text, wanted,
                      strchr(key.text, ':') ? " (is a space missing after the colon?)" : "");
    else if (node->kind == TENANCY_YAML_TEXT)
        tenancy_fault(reader, &node->place, "%s takes %s, not '%s'%s", key.text, wanted,
                      tenancy_say_text(node->text).text,
                      strchr(node->text, ':') ? " (is a space missing after the colon?)" : "");
    else
        tenancy_fault(reader, &node->place, "%s takes %s, not a %s", key.text, wanted,
                      node->kind == TENANCY_YAML_LIST ? "list" : "map");
}

const char *tenancy_expect_text(struct tenancy_reader *reader, const struct tenancy_yaml *node)
{
    if (node->kind == TENANCY_YAML_TEXT)
        return node->text;
    report_kind(reader, node, "a single value");
    return NULL;
}

size_t tenancy_expect_map(struct tenancy_reader *reader, const struct tenancy_yaml *node)
{
    if (node->kind == TENANCY_YAML_MAP)
        return node->count;
    if (node->kind != TENANCY_YAML_NOTHING)
        report_kind(reader, node, "a map of key: value");
    return 0;
}

size_t tenancy_expect_list(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                           const struct tenancy_yaml **items)
{
    *items = node->kind == TENANCY_YAML_LIST ? node->items : node;
    if (node->kind == TENANCY_YAML_LIST)
        return node->count;
    if (node->kind != TENANCY_YAML_TEXT)
        report_kind(reader, node, "a list, such as [a, b] or []");
    return node->kind == TENANCY_YAML_TEXT;
}

size_t expect_entries(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                      const struct tenancy_yaml_pair **pairs)
{
    if (node->kind == TENANCY_YAML_MAP || node->kind == TENANCY_YAML_NOTHING) {
        *pairs = node->kind == TENANCY_YAML_MAP ? node->pairs : NULL;
        return tenancy_expect_map(reader, node);
    }

    const struct tenancy_yaml *items = NULL;
    size_t item_count = tenancy_expect_list(reader, node, &items);
    size_t count = 0;
    for (size_t i = 0; i < item_count; i++)
        count += items[i].kind == TENANCY_YAML_MAP ? items[i].count : 1;
    struct tenancy_yaml_pair *made = tenancy_arena_alloc(reader->scratch, count, sizeof(*made));
    count = 0;
    for (size_t i = 0; made && i < item_count; i++) {
        if (items[i].kind == TENANCY_YAML_MAP) {
            memcpy(made + count, items[i].pairs, items[i].count * sizeof(*made));
            count += items[i].count;
        } else if (tenancy_expect_text(reader, &items[i])) {
            made[count++] =
                (struct tenancy_yaml_pair){items[i], {.place = items[i].place, .text = ""}};
        }
    }
    *pairs = made;
    return count;
}

const char *tenancy_expect_name(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                                enum tenancy_name_kind kind, const char *what)
{
    const char *text = tenancy_expect_text(reader, node);
    const char *trouble = text ? tenancy_name_trouble(text, kind) : NULL;

    if (trouble)
        tenancy_fault(reader, &node->place, "the %s%sname '%s' %s", what ? what : "",
                      what ? " " : "", tenancy_say_text(text).text, trouble);
    char *copy = text && !trouble ? tenancy_arena_strdup(reader->arena, text) : NULL;
    return kind == TENANCY_ACCOUNT_NAME || kind == TENANCY_QOS_NAME ? text_lower(copy) : copy;
}
