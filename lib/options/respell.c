#include "options/submission.h"

#include "base/list.h"
#include "options/table.h"

/* Whether Slurm takes a job does not depend on these. Those of srun and salloc alone are left out
 * too. The request has the name and the directory, with their defaults. */
static const char left_out[] = "bbf,chdir,export,export-file,get-user-env,job-name,parsable,quiet,"
                               "test-only,verbose,wait,wait-all-nodes,wrap";

static bool is_among(const struct option_row *row, const char *names)
{
    return list_has(names, span_of(row->name));
}

/* With a slash in it, a list of nodes is the name of a file. */
static bool must_withhold(const struct option_row *row, const char *value)
{
    return is_among(row, "cluster,clusters,nodefile") ||
           (is_among(row, "exclude,nodelist") && strchr(value, '/'));
}

static size_t count_lines(const char *text)
{
    size_t count = 0;

    for (; text; text = strchr(text + 1, '\n'))
        count++;
    return count;
}

static const char **add_volumes(const char **next, const char *lines, struct tenancy_arena *arena)
{
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        *next++ = tenancy_arena_printf(arena, "--volume=%.*s", (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
    return next;
}

bool tenancy_submission_respell(struct tenancy_submission *submission, size_t component,
                                struct tenancy_spelling *spelling)
{
    struct tenancy_arena *arena = &submission->arena;
    const struct tenancy_request *request = &submission->requests[component];
    const struct given *given = submission->given[component];
    size_t most = option_row_count + count_lines(given->values[OPT_VOLUME]) + 1;
    const char **option = tenancy_arena_alloc(arena, most, sizeof(*option));
    const char **variable = tenancy_arena_alloc(arena, most, sizeof(*variable));

    *spelling = (struct tenancy_spelling){
        .options = option, .variables = variable, .hides_buffer = submission->script_has_buffer};
    if (!option || !variable)
        return false;
    *option++ = tenancy_arena_printf(arena, "--job-name=%s", request->name);
    if (request->workdir)
        *option++ = tenancy_arena_printf(arena, "--chdir=%s", request->workdir);
    for (size_t id = 0; id < option_row_count; id++) {
        const struct option_row *row = &option_rows[id];
        const char *value = given->values[id];

        spelling->hides_buffer |= value && is_among(row, "bbf");
        if (!value || row->only == TENANCY_INTERACTIVE || is_among(row, left_out))
            continue;
        spelling->held |= is_among(row, "hold");
        spelling->dependent |= is_among(row, "dependency") && *value;
        if (must_withhold(row, value))
            spelling->withheld = row->name;
        else if (given->from_variable[id])
            *variable++ = tenancy_arena_printf(arena, "%s=%s", row->variable, value);
        else if (id == OPT_VOLUME)
            option = add_volumes(option, value, arena);
        else if (*value || row->argument == TAKES_ONE)
            *option++ = tenancy_arena_printf(arena, "--%s=%s", row->name, value);
        else
            *option++ = tenancy_arena_printf(arena, "--%s", row->name);
    }
    return !arena->failed;
}
