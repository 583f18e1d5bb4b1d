/* Gathers each component's options: from the script, then the environment, then the command line,
 * each over the one before. getopt() would do but for its global state. */
#include "admit/admit.h"
#include "base/text.h"
#include "base/words.h"
#include "options/table.h"

#include <string.h>

struct scan {
    const char *const *at;
    enum tenancy_kind kind;
    struct given *given;
    struct tenancy_arena *arena;
};

static bool applies(const struct option_row *row, enum tenancy_kind kind)
{
    return !row->only || row->only == kind;
}

/* By its name, or a beginning that no other name has. `*rival` is another that it could be. */
static const struct option_row *find_name(const char *name, size_t length, enum tenancy_kind kind,
                                          const struct option_row **rival)
{
    const struct option_row *found = NULL;

    *rival = NULL;
    EACH_OF (row, option_rows, option_row_count) {
        if (!applies(row, kind) || strncmp(row->name, name, length) != 0)
            continue;
        *rival = row->name[length] ? found : NULL;
        found = row;
        if (!row->name[length])
            break;
    }
    return found;
}

static const char *take(struct scan *scan, const struct option_row *row, const char *value)
{
    const struct option_row *rival = NULL;
    const char **values = scan->given->values;

    if (!value && row->argument == TAKES_ONE) {
        if (!*scan->at)
            return options_trouble(scan->arena, "option --%s needs a value", row->name);
        value = *scan->at++;
    }
    if (row->same_as)
        row = find_name(row->same_as, strlen(row->same_as), scan->kind, &rival);
    size_t id = (size_t)(row - option_rows);
    value = value ? value : "";
    if ((id == OPT_SPEC || id == OPT_TENANT_PRIORITY || id == OPT_VOLUME) &&
        (!*value || strchr(value, '\n')))
        return options_trouble(scan->arena, "option --%s needs a value, on one line", row->name);
    if (id == OPT_VOLUME && values[id])
        value = tenancy_arena_printf(scan->arena, "%s\n%s", values[id], value);
    /* These two write one field, so the later wins. */
    if (id == OPT_EXCLUSIVE || id == OPT_OVERSUBSCRIBE)
        values[OPT_EXCLUSIVE] = values[OPT_OVERSUBSCRIBE] = NULL;
    if (id == OPT_REQUEUE || id == OPT_NO_REQUEUE)
        values[OPT_REQUEUE] = values[OPT_NO_REQUEUE] = NULL;
    values[id] = value;
    scan->given->from_variable[id] = false;
    return NULL;
}

static const char *take_long(struct scan *scan, const char *word)
{
    const char *name = word + 2;
    size_t length = strcspn(name, "=");
    const struct option_row *rival = NULL;
    const struct option_row *row = length ? find_name(name, length, scan->kind, &rival) : NULL;

    if (!row)
        return options_trouble(scan->arena, "unknown option %s", tenancy_say_text(word).text);
    if (rival)
        return options_trouble(scan->arena, "option %s is ambiguous: it could be --%s or --%s",
                               tenancy_say_text(word).text, rival->name, row->name);
    if (name[length] && row->argument == TAKES_NONE)
        return options_trouble(scan->arena, "option --%s takes no value", row->name);
    return take(scan, row, name[length] ? name + length + 1 : NULL);
}

static const char *take_letters(struct scan *scan, const char *letters)
{
    for (; *letters; letters++) {
        const struct option_row *row = option_rows;
        while (row < option_rows + option_row_count &&
               (row->letter != *letters || !applies(row, scan->kind)))
            row++;
        if (row == option_rows + option_row_count)
            return options_trouble(scan->arena, "unknown option -%s",
                                   tenancy_say_text((char[]){*letters, '\0'}).text);
        if (row->argument != TAKES_NONE)
            return take(scan, row, letters[1] ? letters + 1 : NULL);
        take(scan, row, NULL);
    }
    return NULL;
}

/* Up to the first word that is no option. */
static const char *take_options(struct scan *scan)
{
    const char *trouble = NULL;

    while (!trouble && *scan->at && (*scan->at)[0] == '-' && (*scan->at)[1]) {
        const char *word = *scan->at++;
        if (strcmp(word, "--") == 0)
            break;
        trouble = word[1] == '-' ? take_long(scan, word) : take_letters(scan, word + 1);
    }
    return trouble;
}

static bool take_colon(struct scan *scan)
{
    bool colon = *scan->at && strcmp(*scan->at, ":") == 0;

    scan->at += colon;
    return colon;
}

static void take_variables(struct scan *scan, const char *const *environment)
{
    for (; environment && *environment; environment++) {
        if (!starts_with(*environment, "SBATCH_"))
            continue;
        for (size_t id = 0; id < OPT_IDS; id++) {
            const char *variable = option_rows[id].variable;
            size_t length = variable ? strlen(variable) : 0;
            if (!length || strncmp(*environment, variable, length) != 0 ||
                (*environment)[length] != '=')
                continue;
            take(scan, &option_rows[id], *environment + length + 1);
            scan->given->from_variable[id] = true;
        }
    }
}

static void scan_start(struct scan *scan, const char *const *words)
{
    const char *first = words[0] ? words[0] : "";
    bool interactive = strcmp(first, "srun") == 0 || strcmp(first, "salloc") == 0;

    scan->kind = interactive ? TENANCY_INTERACTIVE : TENANCY_BATCH;
    scan->at = words + (interactive || strcmp(first, "sbatch") == 0);
}

/* Where the options of sbatch end, or NULL. */
static const char *const *script_among(const char *const *words)
{
    struct tenancy_arena arena = {0};
    struct given given = {0};
    struct scan scan = {.given = &given, .arena = &arena};
    bool sound = true;

    scan_start(&scan, words);
    do
        sound = !take_options(&scan);
    while (sound && take_colon(&scan));
    tenancy_arena_free(&arena);
    return sound && scan.kind == TENANCY_BATCH ? scan.at : NULL;
}

const char *tenancy_command_script(const char *const *words)
{
    const char *const *word = script_among(words);

    return word ? *word : NULL;
}

static const char *take_directives(const struct scan *line, const char *script, size_t component,
                                   bool *more)
{
    const char **words = NULL;
    const char *trouble = script_words(script, component, line->arena, &words, more);

    if (trouble)
        return trouble;
    struct scan scan = *line;
    scan.at = words;
    trouble = take_options(&scan);
    if (trouble)
        return options_trouble(scan.arena, "in the script's #SBATCH lines: %s", trouble);
    if (*scan.at)
        return options_trouble(scan.arena, "in the script's #SBATCH lines: '%s' is no option",
                               tenancy_say_text(*scan.at).text);
    return NULL;
}

static const char *read_component(struct scan *scan, const struct tenancy_command *command,
                                  size_t component, bool *more)
{
    const char *trouble = NULL;

    for (size_t id = 0; id < option_row_count; id++)
        if (!option_rows[id].lasts)
            scan->given->values[id] = NULL;
    *more = false;
    if (command->script && scan->kind == TENANCY_BATCH)
        trouble = take_directives(scan, command->script, component, more);
    if (scan->kind == TENANCY_BATCH)
        take_variables(scan, command->environment);
    return trouble ? trouble : take_options(scan);
}

/* The script's or the command's, without its directory. */
static const char *default_name(const struct tenancy_command *command, const struct scan *scan)
{
    const char *word =
        scan->kind == TENANCY_BATCH ? tenancy_command_script(command->words) : *scan->at;

    if (scan->given->values[OPT_WRAP])
        return "wrap";
    if (!word || strcmp(word, ":") == 0)
        return scan->kind == TENANCY_BATCH ? "sbatch" : "interactive";
    return basename(word);
}

static void find_arguments(const struct tenancy_command *command, struct tenancy_request *request)
{
    const char *const *word = script_among(command->words);

    request->arguments = word && *word ? word + 1 : NULL;
    while (request->arguments && request->arguments[request->argument_count])
        request->argument_count++;
}

const char *tenancy_submission_read(struct tenancy_submission *submission,
                                    const struct tenancy_command *command)
{
    struct tenancy_arena *arena = &submission->arena;
    struct given given = {0};
    struct scan scan = {.given = &given, .arena = arena};

    scan_start(&scan, command->words);
    submission->script_has_buffer =
        command->script && scan.kind == TENANCY_BATCH && script_has_buffer(command->script);
    submission->requests =
        tenancy_arena_alloc(arena, TENANCY_MAX_COMPONENTS, sizeof(*submission->requests));
    for (bool more = true; more && !arena->failed;) {
        if (submission->count == TENANCY_MAX_COMPONENTS)
            return options_trouble(arena, "a job has at most %d components",
                                   TENANCY_MAX_COMPONENTS);
        const char *const *first_word = scan.at;
        const char *trouble = read_component(&scan, command, submission->count, &more);
        if (trouble)
            return trouble;
        struct given *kept = tenancy_arena_alloc(arena, 1, sizeof(given));
        if (kept)
            submission->given[submission->count] = memcpy(kept, &given, sizeof(given));
        struct tenancy_request *request = &submission->requests[submission->count++];
        tenancy_request_init(request, command->user, scan.kind);
        request->name = default_name(command, &scan);
        find_arguments(command, request);
        trouble = request_from_given(&given, command, arena, request);
        if (trouble)
            return trouble;
        /* The command line's last options serve each further component of the script too. */
        if (take_colon(&scan))
            more = true;
        else
            scan.at = first_word;
    }
    for (size_t i = 0; i < submission->count; i++)
        submission->requests[i].heterogeneous = submission->count > 1;
    return arena->failed ? "out of memory" : NULL;
}

bool tenancy_submission_judge(struct tenancy_submission *submission,
                              const struct tenancy_policy *policy,
                              const struct tenancy_facts *facts, bool trace)
{
    const struct tenancy_amounts *earlier = NULL;

    submission->verdicts =
        tenancy_arena_alloc(&submission->arena, submission->count, sizeof(*submission->verdicts));
    submission->admitted = submission->verdicts;
    while (submission->admitted && submission->judged < submission->count) {
        struct tenancy_verdict *verdict = &submission->verdicts[submission->judged];
        tenancy_verdict_init(verdict, trace);
        tenancy_admit(policy, facts, &submission->requests[submission->judged++], earlier, verdict);
        submission->admitted = verdict->admitted;
        earlier = &verdict->held;
    }
    return submission->verdicts;
}

void tenancy_submission_clear(struct tenancy_submission *submission)
{
    EACH_OF (verdict, submission->verdicts, submission->judged)
        tenancy_verdict_clear(verdict);
    tenancy_arena_free(&submission->arena);
    *submission = (struct tenancy_submission){0};
}
