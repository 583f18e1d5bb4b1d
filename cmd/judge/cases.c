#include "judge/cases.h"

#include "base/date.h"
#include "base/quantity.h"
#include "load/keys/reader.h"
#include "options/submission.h"
#include "util/file.h"

const char *const expectations[] = {"admitted", "warned", "refused", NULL};

static const char *const outcome_names[] = {"tenant", "role", "spec", "priority", "volumes"};

/* Any scalar, of any lines; `sbatch:` with nothing after it is empty. */
static const char *scalar(struct tenancy_reader *reader, const struct tenancy_yaml *node)
{
    if (node->kind == TENANCY_YAML_NOTHING)
        return "";
    if (node->kind == TENANCY_YAML_TEXT)
        return node->text;
    tenancy_fault(reader, &node->place, "%s must be text", reader->key);
    return NULL;
}

static TENANCY_READS(read_script)
{
    (void)type;
    *(const char **)field = scalar(reader, node);
    return *(const char **)field;
}

static const char **read_words(struct tenancy_reader *reader, const struct tenancy_yaml *node)
{
    if (node->kind != TENANCY_YAML_LIST) {
        const char *text = scalar(reader, node);
        const char **words = text ? tenancy_command_split(text, reader->arena) : NULL;
        if (text && !words)
            tenancy_fault(reader, &node->place, "%s has an open quote", reader->key);
        return words;
    }
    const char **words = tenancy_arena_alloc(reader->arena, node->count + 1, sizeof(char *));
    for (size_t i = 0; words && i < node->count; i++) {
        words[i] = scalar(reader, &node->items[i]);
        if (!words[i])
            return NULL;
    }
    return words;
}

static TENANCY_READS(read_command)
{
    struct test_case *test = field;
    const char **words = read_words(reader, node);
    size_t count = 0;

    (void)type;
    if (test->line)
        return tenancy_fault(reader, &node->place, "a test has one of sbatch, srun and salloc");
    test->line = reader->key;
    if (!words)
        return false;
    struct writing line;
    fputs(reader->key, writing_begin(&line));
    for (; words[count]; count++)
        fprintf(line.out, " %s", words[count]);
    test->line = writing_end(&line);
    test->words = NEW_LIST(const char *, count + 1);
    test->words[0] = reader->key;
    memcpy(test->words + 1, words, count * sizeof(*words));
    return true;
}

static bool find_outcome(struct tenancy_reader *reader, const struct tenancy_yaml *key,
                         struct wanted *wanted)
{
    size_t count = COUNT_OF(outcome_names) + job_field_count;
    const char **names = tenancy_arena_alloc(reader->scratch, count, sizeof(char *));

    for (size_t i = 0; names && i < count; i++) {
        wanted->key = i < GETS_FIELD ? (enum outcome_key)i : GETS_FIELD;
        wanted->field = i < GETS_FIELD ? NULL : &job_fields[i - GETS_FIELD];
        wanted->name = names[i] =
            i < GETS_FIELD ? outcome_names[i] : job_fields[i - GETS_FIELD].name;
        if (strcmp(names[i], key->text) == 0)
            return true;
    }
    return names && tenancy_fault_unknown(reader, &key->place, "field", key->text,
                                          (const void *)names, count, sizeof(char *));
}

/* So that 2h and 120 are one time. */
static void read_wanted_value(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                              struct wanted *wanted)
{
    enum job_field_kind kind = wanted->field ? wanted->field->kind : FIELD_TEXT;
    const char *text = scalar(reader, node);
    struct tenancy_request job = {0};
    uint64_t number = 0;

    wanted->value = text && *text ? text : "unset";
    if (kind == FIELD_TEXT || kind == FIELD_SHARING || kind == FIELD_CHOICE ||
        strcmp(wanted->value, "unset") == 0)
        return;
    const char *(*const parsers[])(const char *,
                                   uint64_t *) = {[FIELD_COUNT] = tenancy_parse_count,
                                                  [FIELD_MINUTES] = tenancy_parse_minutes,
                                                  [FIELD_MIB] = tenancy_parse_mib};
    const char *fault = parsers[kind](wanted->value, &number);
    if (fault) {
        tenancy_fault(reader, &node->place, "%s: '%s' %s", wanted->name,
                      tenancy_say_text(wanted->value).text, fault);
        return;
    }
    memcpy((char *)&job + wanted->field->offset, &number, sizeof(number));
    wanted->value = job_say(&job, wanted->field);
}

static TENANCY_READS(read_gets)
{
    struct test_case *test = field;
    size_t count = tenancy_expect_map(reader, node);

    (void)type;
    test->gets = tenancy_arena_alloc(reader->arena, count + 1, sizeof(*test->gets));
    for (size_t i = 0; test->gets && i < count; i++)
        if (find_outcome(reader, &node->pairs[i].key, &test->gets[test->gets_count]))
            read_wanted_value(reader, &node->pairs[i].value, &test->gets[test->gets_count++]);
    return test->gets_count == count;
}

static TENANCY_READS(read_at)
{
    const char *text = tenancy_expect_text(reader, node);
    const char *complaint =
        text ? tenancy_parse_time(text, &(struct tenancy_written_time){0}) : NULL;

    if (complaint)
        return tenancy_fault(reader, &node->place, "at: '%s' %s", tenancy_say_text(text).text,
                             complaint);
    return (*(const char **)field = text);
}

static const struct tenancy_type at_type = {TENANCY_SCALAR, .read = read_at};
static const struct tenancy_type script_type = {TENANCY_SCALAR, .read = read_script};
static const struct tenancy_type command_type = {TENANCY_SCALAR, .read = read_command};
static const struct tenancy_type gets_type = {TENANCY_TABLE, .read = read_gets};
static const struct tenancy_type expect_type = {TENANCY_SCALAR, .read = tenancy_read_choice,
                                                .choices = expectations};

static const struct tenancy_key case_keys[] = {
    {"name", &tenancy_text_type, FIELD(struct test_case, name)},
    {"user", &tenancy_text_type, FIELD(struct test_case, user), .required = true},
    {"groups", &tenancy_texts_type, FIELD(struct test_case, groups)},
    {"default_account", &tenancy_text_type, FIELD(struct test_case, default_account)},
    {"default_qos", &tenancy_text_type, FIELD(struct test_case, default_qos)},
    {"at", &at_type, FIELD(struct test_case, at)},
    {"host", &tenancy_text_type, FIELD(struct test_case, host)},
    {"workdir", &tenancy_text_type, FIELD(struct test_case, workdir)},
    {"sbatch", &command_type, WHOLE_STRUCT},
    {"srun", &command_type, WHOLE_STRUCT},
    {"salloc", &command_type, WHOLE_STRUCT},
    {"script", &script_type, FIELD(struct test_case, script)},
    {"expect", &expect_type, FIELD(struct test_case, expect), .required = true},
    {"says", &tenancy_texts_type, FIELD(struct test_case, says)},
    {"rule", &tenancy_texts_type, FIELD(struct test_case, rules)},
    {"gets", &gets_type, WHOLE_STRUCT},
    {0},
};
static const struct tenancy_type case_type = {TENANCY_RECORD, .keys = case_keys};

static void check_command(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                          struct test_case *test)
{
    static const char *bare[] = {"sbatch", NULL};
    struct tenancy_submission submission = {0};
    struct tenancy_user user = {0};

    if (!test->line) {
        test->words = bare;
        test->line = bare[0];
    }
    if (!test->words)
        return;
    const struct tenancy_yaml *command = tenancy_yaml_find(node, test->words[0]);
    const struct tenancy_place *place = command ? &command->place : &node->place;
    const char *fault = tenancy_submission_read(
        &submission,
        &(struct tenancy_command){.words = test->words, .script = test->script, .user = &user});
    const char *script = tenancy_command_script(test->words);
    if (fault)
        tenancy_fault(reader, place, "%s", fault);
    else if (script && !test->script)
        tenancy_fault(reader, place, "'%s' is no option; a script's text goes under the key script",
                      tenancy_say_text(script).text);
    else if (test->script && strcmp(test->words[0], "sbatch") != 0)
        tenancy_fault(reader, place, "only sbatch reads a script");
    tenancy_submission_clear(&submission);
}

static void read_cases(struct tenancy_reader *reader, const struct tenancy_yaml *root,
                       struct test_cases *cases)
{
    if (root->kind != TENANCY_YAML_LIST || !root->count) {
        tenancy_fault(
            reader, &root->place,
            "expected a list of tests, such as - {user: bob, sbatch: --gpus=9, expect: refused}");
        return;
    }
    cases->items = tenancy_arena_alloc(reader->arena, root->count, sizeof(*cases->items));
    for (; cases->items && cases->count < root->count; cases->count++) {
        const struct tenancy_yaml *node = &root->items[cases->count];
        struct test_case *test = &cases->items[cases->count];

        test->place = node->place;
        reader->key = "a test";
        tenancy_read(reader, node, &case_type, test);
        check_command(reader, node, test);
        for (size_t i = 0; i < test->groups.count; i++)
            test->groups.items[i] += test->groups.items[i] && test->groups.items[i][0] == '@';
    }
}

bool test_cases_read(struct test_cases *cases, const char *path, struct tenancy_notes *notes)
{
    struct tenancy_source source = {.name = path};
    struct tenancy_reader reader = {.arena = scratch, .scratch = scratch, .notes = notes};
    struct tenancy_yaml root = {.place.file = path};
    size_t budget = TENANCY_MAX_POLICY_BYTES;

    source.text = read_text_file(path, budget, &source.size);
    if (!source.text)
        return false;
    if (tenancy_yaml_parse(&source, scratch, &budget, notes, &root))
        read_cases(&reader, &root, cases);
    must(scratch->failed ? NULL : cases);
    tenancy_notes_sort(notes);
    return true;
}
