/* Reads `when` and `unless`. */
#include "model/rule.h"

#include "base/list.h"
#include "base/text.h"
#include "load/keys/sections.h"

static void add_range(struct condition *condition, uint64_t least, uint64_t most)
{
    condition->ranges[condition->range_count++] = (struct range){least, most};
}

static bool read_comparison(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                            struct condition *condition)
{
    static const char *const signs[] = {">=", "<=", "==", "!=", ">", "<", "=", ""};
    const struct field *field = &all_fields[condition->field];
    size_t i = 0;
    uint64_t number = 0;

    while (!starts_with(node->text, signs[i]))
        i++;
    const char *sign = signs[i];
    const char *text = node->text + strlen(sign);
    const char *complaint = field_parse(field, text + strspn(text, " "), &number);
    if (complaint)
        return tenancy_fault(reader, &node->place, "%s: '%s' %s",
                             tenancy_say_text(reader->key).text, tenancy_say_text(text).text,
                             complaint);

    bool is_equality = !strpbrk(sign, "<>");
    /* As to sbatch, a time or a memory of 0 is all there is. */
    if (is_equality && number == 0 && (field->kind == FIELD_MINUTES || field->kind == FIELD_MIB))
        number = TENANCY_UNLIMITED;
    uint64_t halves = halves_of(number);
    if ((*sign == '<' || *sign == '!') && halves > 0)
        add_range(condition, 0,
                  halves == TENANCY_UNLIMITED ? TENANCY_HUGE : halves - !(*sign == '<' && sign[1]));
    if ((*sign == '>' || *sign == '!') && halves != TENANCY_UNLIMITED)
        add_range(condition, halves + !(*sign == '>' && sign[1]), TENANCY_UNLIMITED);
    if (*sign != '!' && (is_equality || sign[1]))
        add_range(condition, halves, halves);
    return true;
}

static bool check_name(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                       const struct field *field, const struct pattern *pattern)
{
    const char *trouble = tenancy_name_trouble(pattern->text, TENANCY_PLAIN_NAME);

    if (strchr("<>=!", *pattern->text))
        return tenancy_fault(reader, &node->place,
                             "%s is a name, and cannot be compared; to leave one out, use 'unless'",
                             field->name);
    if (pattern->kind != PATTERN_LITERAL || field->kind == FIELD_PARTS)
        return true;
    if (trouble)
        return tenancy_fault(reader, &node->place, "%s: '%s' %s", field->name,
                             tenancy_say_text(pattern->text).text, trouble);
    if (field == &all_fields[JOB_KIND] && !list_has("batch,interactive", span_of(pattern->text)))
        return tenancy_fault(reader, &node->place, "kind takes batch or interactive, not '%s'",
                             pattern->text);
    if (field == &all_fields[JOB_MEMORY_OPTION] &&
        !list_has("mem,mem-per-cpu,mem-per-gpu", span_of(pattern->text)))
        return tenancy_fault(reader, &node->place,
                             "memory_option takes mem, mem-per-cpu or mem-per-gpu, not '%s'",
                             pattern->text);
    if (field == &all_fields[JOB_CHANGED] && field_of_key(pattern->text) == JOB_FIELD_COUNT)
        return tenancy_fault_unknown(reader, &node->place, "field", pattern->text, all_fields,
                                     JOB_FIELD_COUNT, sizeof(*all_fields));
    return true;
}

static bool read_pattern(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                         struct condition *condition)
{
    const struct field *field = &all_fields[condition->field];
    struct pattern pattern = {0};

    if (!tenancy_read(reader, node, &tenancy_text_type, (void *)&pattern.text))
        return false;
    if (strstr(pattern.text, "${"))
        return tenancy_fault(reader, &node->place,
                             "${NAME} is filled in only in set, add, refuse and warn");
    if (field->kind == FIELD_ACCOUNT || field->kind == FIELD_ACCOUNTS ||
        condition->field == JOB_KIND)
        text_lower((char *)pattern.text);

    pattern.literal_length = strlen(pattern.text);
    if (strpbrk(pattern.text, "*?[")) {
        pattern.literal_length = strcspn(pattern.text, "*?[\\");
        pattern.kind =
            strcmp(pattern.text + pattern.literal_length, "*") ? PATTERN_GLOB : PATTERN_PREFIX;
    }
    if (condition->field == JOB_USER && (*pattern.text == '@' || pattern.kind == PATTERN_LITERAL)) {
        if (!tenancy_expect_person(reader, node))
            return false;
        if (*pattern.text == '@')
            pattern = (struct pattern){.text = pattern.text + 1, .kind = PATTERN_GROUP};
    }
    if (field->kind == FIELD_PARTS && strpbrk(pattern.text, ",&|:"))
        return tenancy_fault(
            reader, &node->place, "%s matches one name at a time; write several as [a, b]%s",
            field->name,
            condition->field == JOB_LICENSES ? ", and a count as licenses/NAME: \">4\"" : "");
    if (field->kind != FIELD_TEXT && !check_name(reader, node, field, &pattern))
        return false;
    condition->patterns[condition->pattern_count++] = pattern;
    return true;
}

static TENANCY_READS(read_condition)
{
    struct clause *clause = field;
    struct condition *condition = &clause->conditions[clause->count++];
    const struct tenancy_yaml *items = NULL;
    size_t count = tenancy_expect_list(reader, node, &items);
    bool good = count > 0 || node->kind == TENANCY_YAML_LIST;

    *condition = (struct condition){.field = field_of_key(reader->key), .place = node->place};
    const struct field *job_field = &all_fields[condition->field];
    if (field_takes_argument(job_field)) {
        condition->argument =
            tenancy_arena_strdup(reader->arena, reader->key + strlen(job_field->name));
        if (condition->argument && (!*condition->argument || strpbrk(condition->argument, "*?[, ")))
            return tenancy_fault(reader, &node->place, "'%s' must end in one name",
                                 tenancy_say_text(reader->key).text);
    }
    if (field_is_numeric(job_field))
        condition->ranges = tenancy_arena_alloc(reader->arena, count, 2 * sizeof(struct range));
    else
        condition->patterns = tenancy_arena_alloc(reader->arena, count, sizeof(struct pattern));
    for (size_t i = 0; i < count && !reader->arena->failed; i++) {
        const char *text = tenancy_expect_text(reader, &items[i]);
        if (!text)
            good = false;
        else if (strcmp(text, "unset") == 0)
            condition->if_unset = true;
        else if (field_is_numeric(job_field))
            good &= read_comparison(reader, &items[i], condition);
        else
            good &= read_pattern(reader, &items[i], condition);
    }
    return good;
}

static const struct tenancy_type match_type = {TENANCY_SCALAR, .read = NULL};
static const struct tenancy_type condition_type = {TENANCY_LIST, .read = read_condition,
                                                   .name = "condition", .item = &match_type};

#define ENDS_OPEN(key)                                                                             \
    (JOB_##key == JOB_LICENSE || JOB_##key == JOB_TYPED_GPUS || JOB_##key == JOB_GRES)
#define KEY(id, key, kind, get, offset, description, ...)                                          \
    {key, &condition_type, WHOLE_STRUCT, description, .is_prefix = ENDS_OPEN(id)},
static const struct tenancy_key condition_keys[] = {JOB_FIELDS(KEY, KEY, KEY){0}};
static const struct tenancy_type clause_type = {TENANCY_RECORD, .keys = condition_keys,
                                                .name = "conditions"};

static TENANCY_READS(read_test)
{
    struct test *test = field;
    const struct tenancy_yaml *items = node->kind == TENANCY_YAML_LIST ? node->items : node;
    size_t count = node->kind == TENANCY_YAML_LIST ? node->count : 1;
    bool good = true;

    test->clauses = tenancy_arena_alloc(reader->arena, count, sizeof(*test->clauses));
    for (size_t i = 0; test->clauses && i < amount_max(count, 1); i++) {
        /* Half a rule must not become one for every job. */
        if (!count || items[i].kind == TENANCY_YAML_NOTHING ||
            (items[i].kind == TENANCY_YAML_MAP && !items[i].count))
            return tenancy_fault(reader, &node->place,
                                 "%s has no conditions; give some, or leave it out", reader->key);
        struct clause *clause = &test->clauses[test->count++];
        size_t most = items[i].kind == TENANCY_YAML_MAP ? items[i].count : 0;
        clause->conditions = tenancy_arena_alloc(reader->arena, most, sizeof(*clause->conditions));
        good &= clause->conditions && tenancy_read(reader, &items[i], type->item, clause);
    }
    return good;
}

const struct tenancy_type test_type = {TENANCY_LIST, .read = read_test, .item = &clause_type};
