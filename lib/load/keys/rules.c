/* Reads a list of rules, and what each does. */
#include "load/keys/sections.h"

#include "base/list.h"
#include "model/rule.h"

#include <inttypes.h>

enum {
    MOST_RULES = 10000, /* in one list; every submission runs them all */
};

/* A list becomes one text, as Slurm has it. */
static const char *read_joined(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                               enum field_id id)
{
    bool takes_several = id == JOB_PARTITION || id == JOB_QOS || id == JOB_RESERVATION ||
                         (id >= JOB_NODELIST && id <= JOB_LICENSES);
    struct tenancy_yaml whole = *node;
    const char *text = NULL;

    if (node->kind == TENANCY_YAML_LIST && takes_several) {
        size_t size = 1;
        for (size_t i = 0; i < node->count; i++) {
            if (!tenancy_expect_text(reader, &node->items[i]))
                return NULL;
            size += node->items[i].count + 1;
        }
        char *start = tenancy_arena_alloc(reader->scratch, size, 1);
        char *end = start;
        if (!start)
            return NULL;
        for (size_t i = 0; i < node->count; i++)
            end = stpcpy(stpcpy(end, !i                     ? ""
                                     : id == JOB_CONSTRAINT ? "&"
                                                            : ","),
                         node->items[i].text);
        whole = (struct tenancy_yaml){node->place, TENANCY_YAML_TEXT, (uint32_t)(end - start),
                                      .text = start};
    }
    return tenancy_read(reader, &whole, &tenancy_text_type, (void *)&text) ? text : NULL;
}

/* NULL, or what is wrong with a text that a rule writes. */
static const char *text_trouble(struct tenancy_reader *reader, const struct assignment *assignment)
{
    const struct field *field = &all_fields[assignment->field];
    const char *text = assignment->value.pieces[0].text;
    bool is_list = field->kind == FIELD_NAMES || field->kind == FIELD_ACCOUNTS;

    if (assignment->field == JOB_KIND)
        return assignment->value.count == 1 && list_has("batch,interactive", span_of(text))
                   ? NULL
                   : "is neither batch nor interactive";
    if (assignment->value.count > 1 || field->kind == FIELD_TEXT)
        return NULL;
    if (assignment->field == JOB_CONSTRAINT)
        return assignment->adds && strchr(text, '|') && strpbrk(text, "(&")
                   ? "mixes & and |; add each in a rule of its own"
                   : NULL;
    if (assignment->field == JOB_LICENSES)
        return NULL;
    if (assignment->field == JOB_GPU_TYPE && strstr(text, "gres"))
        return "has 'gres' inside, which Slurm takes for a prefix";
    if (assignment->field == JOB_GPU_TYPE && !strpbrk(text, " ,:=*"))
        return NULL;
    if (!is_list)
        return tenancy_name_trouble(text, TENANCY_PLAIN_NAME);
    for (struct span name; list_take(&text, &name);) {
        const char *copy = tenancy_arena_copy(reader->scratch, name.text, name.length);
        const char *trouble = copy ? tenancy_name_trouble(copy, TENANCY_PLAIN_NAME) : NULL;
        if (trouble)
            return trouble;
    }
    return NULL;
}

static bool read_assignment(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                            struct rule *rule, bool adds)
{
    struct assignment *assignment = &rule->assignments[rule->assignment_count++];
    enum field_id id = field_of_key(reader->key);
    const struct field *field = &all_fields[id];
    const char *text = read_joined(reader, node, id);
    const char *trouble = NULL;

    *assignment = (struct assignment){id, adds, .number = TENANCY_UNSET, .place = node->place};
    if (!text)
        return false;
    if (id == JOB_ACCOUNT && reader->tenant)
        return tenancy_fault(reader, &node->place, "only the site's rules can set the account");
    assignment->all_allowed = id == JOB_PARTITION && strcmp(text, "allowed") == 0;
    if (assignment->all_allowed || (strcmp(text, "unset") == 0 && id != JOB_KIND))
        return !adds ||
               tenancy_fault(reader, &node->place, "'%s' goes with set, not with add", text);
    if (!template_read(reader, &node->place, text, &assignment->value))
        return false;
    if (!field_is_numeric(field)) {
        trouble = text_trouble(reader, assignment);
    } else if (assignment->value.count == 1) {
        trouble = field_parse_setting(field, text, &assignment->number);
        assignment->value.count = 0;
    }
    return !trouble || tenancy_fault(reader, &node->place, "%s: '%s' %s", field->name,
                                     tenancy_say_text(text).text, trouble);
}

static TENANCY_READS(read_setting)
{
    return read_assignment(reader, node, field, false);
}

static TENANCY_READS(read_addition)
{
    return read_assignment(reader, node, field, true);
}

static TENANCY_READS(read_message)
{
    const char *text = NULL;

    return tenancy_read(reader, node, &tenancy_prose_type, (void *)&text) &&
           template_read(reader, &node->place, text, field);
}

static const struct tenancy_type setting_type = {TENANCY_LIST, .read = read_setting,
                                                 .item = &tenancy_text_type};
static const struct tenancy_type addition_type = {TENANCY_LIST, .read = read_addition,
                                                  .item = &tenancy_text_type};

#define NO_KEY(...)
#define SET_KEY(id, key, kind, get, offset, description, ...)                                      \
    {key, &setting_type, WHOLE_STRUCT, description},
#define ADD_KEY(id, key, kind, get, offset, description, ...)                                      \
    {key, &addition_type, WHOLE_STRUCT, description},
static const struct tenancy_key set_keys[] = {JOB_FIELDS(NO_KEY, SET_KEY, SET_KEY){0}};
static const struct tenancy_key add_keys[] = {JOB_FIELDS(NO_KEY, NO_KEY, ADD_KEY){0}};

/* A field that can be seen but not written deserves more than "unknown key". */
static TENANCY_READS(read_changes)
{
    size_t count = node->kind == TENANCY_YAML_MAP ? node->count : 0;
    struct tenancy_yaml_pair *pairs = tenancy_arena_alloc(reader->scratch, count, sizeof(*pairs));
    struct tenancy_yaml rest = {node->place, TENANCY_YAML_MAP, .pairs = pairs};

    for (size_t i = 0; pairs && i < count; i++) {
        enum field_id id = field_of_key(node->pairs[i].key.text);
        const struct tenancy_key *key = type->keys;

        while (id < JOB_FIELD_COUNT && key->name && strcmp(key->name, all_fields[id].name) != 0)
            key++;
        if (key->name)
            pairs[rest.count++] = node->pairs[i];
        else
            tenancy_fault(reader, &node->pairs[i].key.place, "%s cannot be %s",
                          tenancy_say_text(node->pairs[i].key.text).text,
                          type->keys == set_keys ? "set" : "added to");
    }
    return tenancy_read_keys(reader, count ? &rest : node, type, field) && rest.count == count;
}

static const struct tenancy_type set_type = {TENANCY_RECORD, .read = read_changes,
                                             .keys = set_keys};
static const struct tenancy_type add_type = {TENANCY_RECORD, .read = read_changes,
                                             .keys = add_keys};
static const struct tenancy_type message_type = {TENANCY_SCALAR, .read = read_message};

static const char *const occasions[] = {"all", "submissions", "updates", NULL};
static const struct tenancy_type occasion_type = {TENANCY_SCALAR, .read = tenancy_read_choice,
                                                  .choices = occasions};

static const struct tenancy_key rule_keys[] = {
    {"name", &tenancy_name_type, FIELD(struct rule, name),
     "Shown in refusals, explain and replay."},
    {"applies_to", &occasion_type, FIELD(struct rule, applies_to),
     "Submissions or updates alone; all if left out."},
    {"from", &from_type, FIELD(struct rule, from), "The day or time from which it holds."},
    {"until", &until_type, FIELD(struct rule, until),
     "Its last day, or the time at which it ends."},
    {"when", &test_type, FIELD(struct rule, when),
     "Conditions that must all hold; every job if left out."},
    {"unless", &test_type, FIELD(struct rule, unless),
     "Conditions that, all together, spare a job."},
    {"set", &set_type, WHOLE_STRUCT, "Fields to overwrite."},
    {"add", &add_type, WHOLE_STRUCT, "Fields to add to, keeping what the user gave."},
    {"refuse", &message_type, FIELD(struct rule, refusal), "Refuses the job with this message."},
    {"warn", &message_type, FIELD(struct rule, warning), "Shows the user this message."},
    {0},
};

static size_t count_pairs(const struct tenancy_yaml *node, const char *key)
{
    const struct tenancy_yaml *map = tenancy_yaml_find(node, key);
    return map && map->kind == TENANCY_YAML_MAP ? map->count : 0;
}

static uint64_t fields_in(const struct test *test)
{
    uint64_t fields = 0;

    EACH_OF (clause, test->clauses, test->count)
        EACH_OF (condition, clause->conditions, clause->count)
            fields |= FIELD_BIT(condition->field);
    return fields;
}

/* One of the conditions that must hold, if it is of plain names or numbers: rather the latter. */
static struct guard guard_of(const struct test *when)
{
    struct guard guard = {UINT64_MAX, JOB_FIELD_COUNT};

    for (size_t i = 0; when->count == 1 && i < when->clauses->count; i++) {
        const struct condition *condition = &when->clauses->conditions[i];
        bool plain = !condition->if_unset && !condition->argument;
        uint64_t marks = 0;
        EACH_OF (range, condition->ranges, condition->range_count)
            marks |= (2 * mark_of_number(range->most) - 1) & ~(mark_of_number(range->least) - 1);
        EACH_OF (pattern, condition->patterns, condition->pattern_count) {
            plain &= pattern->kind == PATTERN_LITERAL;
            marks |= mark_of_name(pattern->text);
        }
        if (plain && (guard.field == JOB_FIELD_COUNT || condition->range_count))
            guard = (struct guard){marks, condition->field};
    }
    return guard;
}

static TENANCY_READS(read_rule)
{
    struct rule *rule = field;
    size_t most = count_pairs(node, "set") + count_pairs(node, "add");

    rule->place = node->place;
    rule->assignments = tenancy_arena_alloc(reader->arena, most, sizeof(*rule->assignments));
    if (!rule->assignments || !tenancy_read_keys(reader, node, type, rule))
        return false;
    rule->looks_at = fields_in(&rule->when) | fields_in(&rule->unless);
    bool goes_on = rule->assignment_count || rule->warning.count;
    if (goes_on && rule->refusal.count)
        return tenancy_fault(reader, &rule->place,
                             "a rule that refuses cannot also set, add or warn");
    if (!goes_on && !rule->refusal.count)
        return tenancy_fault(reader, &rule->place,
                             "this rule does nothing; give it set, add, refuse or warn");
    if (goes_on && rule->applies_to == ON_UPDATES)
        return tenancy_fault(reader, &rule->place, "a rule for updates can only refuse them");
    if (rule->until.time && rule->from.time >= rule->until.time)
        return tenancy_fault(reader, &rule->until.place, "this rule ends before it begins");
    return true;
}

static void keep_those_in_force(struct tenancy_reader *reader, struct tenancy_rules *rules)
{
    size_t kept = 0;

    EACH (rule, rules) {
        bool waits = !moment_has_come(reader, &rule->from);
        if (has_ended(reader,
                      (struct tenancy_ending){ENDING_OF_RULE, rule->until, .what = rule->name}) ||
            waits)
            continue;
        rules->guards[kept] = rules->guards[rule - rules->items];
        rules->items[kept++] = *rule;
    }
    rules->count = kept;
}

static TENANCY_READS(read_rules)
{
    size_t count = node->kind == TENANCY_YAML_LIST ? node->count : 0;
    struct tenancy_map names = {0};
    bool good = true;

    if (node->kind != TENANCY_YAML_LIST && node->kind != TENANCY_YAML_NOTHING)
        return tenancy_fault(reader, &node->place, "rules takes a list; begin each rule with '- '");
    if (count > MOST_RULES)
        return tenancy_fault(reader, &node->place, "more than the limit of %d rules", MOST_RULES);
    struct tenancy_rules *rules = tenancy_arena_alloc(reader->arena, 1, sizeof(*rules));
    if (!rules ||
        !(rules->items = tenancy_arena_alloc(reader->arena, count, sizeof(struct rule))) ||
        !(rules->guards = tenancy_arena_alloc(reader->arena, count, sizeof(struct guard))))
        return false;
    for (; rules->count < count; rules->count++) {
        struct rule *rule = &rules->items[rules->count];

        good &= tenancy_read(reader, &node->items[rules->count], type->item, rule);
        if (good && !reader->arena->failed)
            rules->guards[rules->count] = guard_of(&rule->when);
        if (!rule->name)
            rule->name = tenancy_arena_printf(
                reader->arena, "%s#%zu", reader->tenant ? reader->tenant->account.name : "site",
                rules->count + 1);
        const struct rule *first = tenancy_map_claim(&names, reader->scratch, rule->name, rule);
        if (first)
            good = tenancy_fault(reader, &rule->place,
                                 "duplicate rule '%s'; first given at %s:%" PRIu32, rule->name,
                                 first->place.file, first->place.line);
    }
    if (!reader->arena->failed)
        keep_those_in_force(reader, rules);
    *(const struct tenancy_rules **)field = rules->count ? rules : NULL;
    reader->policy->has_rules |= rules->count > 0;
    return good;
}

static const struct tenancy_type rule_type = {TENANCY_RECORD, .read = read_rule, .keys = rule_keys,
                                              .name = "rule"};
const struct tenancy_type rules_type = {TENANCY_LIST, .read = read_rules, .item = &rule_type};
