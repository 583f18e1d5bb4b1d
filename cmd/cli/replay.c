/* stenant replay: past jobs against a candidate policy, beside the one in force. */
#include "replay/replay.h"
#include "api/form.h"
#include "policy/load.h"
#include "util/calendar.h"

enum {
    DEFAULT_DAYS = 30,
    ROWS_SHOWN = 20,
};

#define COUNTED(heading, key)                                                                      \
    {heading, key, COLUMN_NUMBER},                                                                 \
    {                                                                                              \
        "(IN FORCE)", key "_in_force", COLUMN_NUMBER                                               \
    }
#define EXAMPLE                                                                                    \
    {                                                                                              \
        "EXAMPLE", "example", COLUMN_TEXT                                                          \
    }
#define OF_PEOPLE(heading)                                                                         \
    {                                                                                              \
        {heading, "name", COLUMN_TEXT}, {"JOBS", "jobs", COLUMN_NUMBER},                           \
            COUNTED("REFUSED", "refused"), COUNTED("CHANGED", "changed"),                          \
            COUNTED("WARNED", "warned"), EXAMPLE                                                   \
    }

static const struct section {
    const char *key;
    struct column columns[10];
} sections[] = {
    {"rules",
     {{"RULE", "name", COLUMN_TEXT},
      COUNTED("REFUSED", "refused"),
      COUNTED("WARNED", "warned"),
      EXAMPLE}},
    {"changes", {{"FIELD", "name", COLUMN_TEXT}, COUNTED("CHANGED", "changed"), EXAMPLE}},
    {"tenants", OF_PEOPLE("TENANT")},
    {"users", OF_PEOPLE("USER")},
    {"unjudged_reasons",
     {{"NOT JUDGED BECAUSE", "name", COLUMN_TEXT}, {"JOBS", "jobs", COLUMN_NUMBER}, EXAMPLE}},
};

static void print_section(const struct section *section, json_t *rows, bool compared)
{
    struct column columns[COUNT_OF(section->columns)] = {0};
    size_t all = json_array_size(rows);
    size_t count = 0;

    if (!all)
        return;
    for (const struct column *column = section->columns; column->key; column++)
        if (compared || !strstr(column->key, "_in_force"))
            columns[count++] = *column;
    while (json_array_size(rows) > ROWS_SHOWN)
        json_array_remove(rows, json_array_size(rows) - 1);
    putchar('\n');
    render_table(columns, rows);
    if (all > ROWS_SHOWN)
        printf("... and %zu more, which --json lists.\n", all - ROWS_SHOWN);
}

static void print_text(const struct replay *replay, const char *const paths[SIDES], json_t *report)
{
    const struct tally *total = &replay->total;

    render_line("%s judged, %" PRIu64 " not.", tenancy_say_count(total->jobs, "job").text,
                replay->unjudged);
    for (size_t side = 0; side < SIDES && paths[side]; side++)
        render_line("%s %s: %" PRIu64 " refused, %" PRIu64 " changed, %" PRIu64 " warned.",
                    side == CANDIDATE ? "Candidate" : "In force ", paths[side],
                    total->counts[side][REFUSED], total->counts[side][CHANGED],
                    total->counts[side][WARNED]);
    if (replay->sides == SIDES)
        render_line("The candidate refuses %" PRIu64 " that are admitted now, and admits %" PRIu64
                    " that are refused now.",
                    total->newly_refused, total->newly_admitted);
    EACH_OF (section, sections, COUNT_OF(sections))
        print_section(section, json_object_get(report, section->key), replay->sides == SIDES);
    putchar('\n');
    print_remarks(report);
}

/* It stays as it is if the option is not given. False comes with failure(). */
static bool read_moment(const struct call *call, const char *option, time_t *moment)
{
    const char *text = call_option(call, option);

    return !text || moment_parse(text, false, moment) ||
           fail("--%s takes a date such as 2026-10-01 or 2026-10-01T08:00, or an age such as 7d; "
                "not '%s'",
                option, tenancy_say_text(text).text);
}

static enum exit_status read_jobs(const struct call *call, struct replay *replay)
{
    time_t now = time(NULL);
    time_t until = now + 1;

    if (call->operand_count)
        return replay_sacct_file(replay, call->operands[0]);
    if (!read_moment(call, "until", &until))
        return wrong_usage(call, "%s", failure());
    until = until > now ? now + 1 : until;
    time_t since = until - (time_t)DEFAULT_DAYS * 24 * 3600;
    if (!read_moment(call, "since", &since))
        return wrong_usage(call, "%s", failure());
    if (since >= until)
        return wrong_usage(call, "--since must be in the past, and before --until");
    return replay_slurmdbd(replay, since, until);
}

static enum exit_status compare(const struct call *call, const char *const paths[SIDES],
                                struct tenancy_policy *const policies[SIDES])
{
    struct replay replay;
    replay_open(&replay, policies[CANDIDATE], policies[IN_FORCE]);
    enum exit_status status = read_jobs(call, &replay);

    if (status == EXIT_YES) {
        json_auto_t *report = replay_report(&replay);
        put(report, "candidate", render_text(paths[CANDIDATE]));
        put(report, "in_force", render_text(paths[IN_FORCE]));
        if (call->json)
            render_json(report);
        else
            print_text(&replay, paths, report);
    }
    replay_close(&replay);
    return status;
}

static enum exit_status run(const struct call *call)
{
    const char *paths[SIDES] = {call->policy_path, call_option(call, "against")};
    struct tenancy_policy *policies[SIDES] = {0};

    if (call->operand_count > 1)
        return wrong_usage(call, "replay takes one file of jobs; give the candidate with --policy");
    if (call->operand_count && (call_option(call, "since") || call_option(call, "until")))
        return wrong_usage(call, "--since and --until are for slurmdbd; a file is replayed whole");
    if (!paths[IN_FORCE] && call->policy_given && access(call->installed_policy_path, F_OK) == 0)
        paths[IN_FORCE] = call->installed_policy_path;
    enum exit_status status =
        load_policy(call->policy_path, call->policy_given, &policies[CANDIDATE]);
    if (status == EXIT_YES && paths[IN_FORCE])
        status = load_policy(paths[IN_FORCE], true, &policies[IN_FORCE]);
    return status == EXIT_YES ? compare(call, paths, policies) : status;
}

VERB(replay_verb) = {
    .name = "replay",
    .summary = "Judges past jobs by the policy of --policy, beside the one in force.",
    .operands = "[SACCT-FILE]",
    .prints_data = true,
    .options = {{"against", "FILE", "compare with this policy, and not the one beside slurm.conf"},
                {"since", "WHEN",
                 "from slurmdbd, the jobs since a date or an age such as 7d (30d)"},
                {"until", "WHEN", "and until then (now)"}},
    .run = run,
};
