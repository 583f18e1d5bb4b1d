/* stenant explain: the verdict for a job, and the policy line behind each limit. */
#include "judge/explanation.h"
#include "options/submission.h"
#include "util/file.h"
#include "util/render.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static json_t *work(struct query *query)
{
    return setting_run(query, explain_job);
}

static const struct route explain_route = {
    .method = "POST",
    .path = "/explain",
    .summary = "The policy's verdict for a job, and Slurm's. Nothing is submitted.",
    .callers = FOR_USERS,
    .needs = NEEDS_POLICY,
    .parameters = {USER_PARAMETER,
                   {"options", PARAMETER_TEXTS,
                    "the words after sbatch, or srun or salloc and theirs", false},
                   {"script", PARAMETER_TEXT, "the text of the script, for its #SBATCH lines",
                    false},
                   {"environment", PARAMETER_TEXTS, "SBATCH_ variables, as NAME=VALUE", false},
                   {"workdir", PARAMETER_TEXT, "the directory that the job is submitted in", false},
                   {"host", PARAMETER_TEXT, "the host that it is submitted on", false},
                   {"facts", PARAMETER_JSON, "a facts.json, in place of the cluster's own", false},
                   {"draft", PARAMETER_FLAG, "the policy is not in force: do not ask Slurm",
                    false}},
    .work = work,
};
ROUTE(explain_route);

static void print_messages(const json_t *messages, const char *kind, const char *heading)
{
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const json_t *said = json_array_get(messages, i);
        if (!text_in(said, "kind") || strcmp(text_in(said, "kind"), kind) != 0)
            continue;
        if (heading)
            render_line("%s", heading);
        heading = NULL;
        if (text_in(said, "file"))
            render_line("  %s:%" JSON_INTEGER_FORMAT ": %s: %s", text_in(said, "file"),
                        json_integer_value(json_object_get(said, "line")), text_in(said, "rule"),
                        text_in(said, "message"));
        else
            render_line("  %s: %s", text_in(said, "rule"), text_in(said, "message"));
    }
}

static void print_component(const char *user, const json_t *component)
{
    const json_t *messages = json_object_get(component, "messages");
    const json_t *changes = json_object_get(component, "changes");
    const char *account = text_in(component, "account");
    const char *role = text_in(component, "role");

    if (text_in(component, "tenant"))
        render_line("User %s, tenant %s, account %s, role %s.", user, text_in(component, "tenant"),
                    account ? account : "as Slurm chooses", role ? role : "none");
    print_messages(messages, "refusal", "Reasons:");
    print_messages(messages, "warning", "Warnings:");
    print_messages(messages, "detail", "Limits and rules:");
    if (json_array_size(changes))
        render_line("Changes to the job:");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        render_line("  %s: %s (was %s)", text_in(change, "field"), text_in(change, "to"),
                    text_in(change, "from"));
    }
}

static void print_estimate(const json_t *slurm)
{
    time_t start = (time_t)json_integer_value(json_object_get(slurm, "start"));
    const char *nodes = text_in(slurm, "nodes");
    const char *partition = text_in(slurm, "partition");
    char date[sizeof("2026-01-01T00:00:00")];
    struct tm local;

    if (!start || !localtime_r(&start, &local) || !strftime(date, sizeof(date), "%FT%T", &local))
        render_line("Slurm would take it.");
    else if (nodes && partition)
        render_line("Slurm would take it, and estimates a start at %s on %s in partition %s.", date,
                    nodes, partition);
    else
        render_line("Slurm would take it, and estimates a start at %s.", date);
}

static void print_slurm(const json_t *slurm)
{
    const json_t *reasons = json_object_get(slurm, "reasons");

    if (!json_is_true(json_object_get(slurm, "takes")))
        render_line("Slurm would refuse it%s", json_array_size(reasons) ? ":" : ".");
    else if (json_array_size(reasons))
        render_line("Slurm would take it, and it would wait:");
    else
        print_estimate(slurm);
    for (size_t i = 0; i < json_array_size(reasons); i++)
        render_line("  %s", json_string_value(json_array_get(reasons, i)));
}

static void print_text(const json_t *data, bool admitted)
{
    const json_t *components = json_object_get(data, "components");

    render_line("%s", admitted ? "Admitted." : "Refused.");
    for (size_t i = 0; i < json_array_size(components); i++) {
        if (json_is_true(json_object_get(data, "heterogeneous")))
            render_line("Component %zu:", i);
        print_component(text_in(data, "user"), json_array_get(components, i));
    }
    if (json_is_object(json_object_get(data, "slurm")))
        print_slurm(json_object_get(data, "slurm"));
    print_remarks(data);
}

/* Returns NULL, or why sbatch would not take it. */
static const char *script_fault(const char *text, size_t size)
{
    if (strncmp(text, "#!", 2) != 0)
        return "its first line must begin with #!";
    if (strlen(text) != size)
        return "it has a NUL byte";
    return strstr(text, "\r\n") ? "it has DOS line breaks" : NULL;
}

/* Of the script, only the lines before its first command leave this process. */
static enum exit_status read_script(const char *path, json_t **head)
{
    struct tenancy_arena arena = {0};
    enum exit_status status = EXIT_YES;
    size_t size = 0;
    char *text = read_text_file(path, TENANCY_MAX_SCRIPT_BYTES, &arena, &size);

    if (!text) {
        status =
            trouble("cannot read the script %s: %s", tenancy_say_text(path).text, strerror(errno));
    } else if (script_fault(text, size)) {
        status = trouble("sbatch would not take %s: %s", tenancy_say_text(path).text,
                         script_fault(text, size));
    } else {
        text[tenancy_script_head(text)] = '\0';
        *head = render_text(text);
    }
    tenancy_arena_free(&arena);
    return status;
}

static json_t *list_words(char *const *words, const char *prefix)
{
    json_t *list = json_array();

    for (; *words; words++)
        if (strncmp(*words, prefix, strlen(prefix)) == 0)
            json_array_append_new(list, render_text(*words));
    return list;
}

static enum exit_status run(const struct call *call)
{
    const char *path = tenancy_command_script((const char *const *)call->operands);
    char workdir[PATH_MAX];
    char host[HOST_NAME_MAX + 1] = "";
    json_t *script = NULL;
    json_t *facts = NULL;
    json_t *data = NULL;

    if ((path && read_script(path, &script) != EXIT_YES) ||
        read_facts_option(call, &facts) != EXIT_YES) {
        json_decref(script);
        return EXIT_TROUBLE;
    }
    /* clang-format off */
    enum exit_status status = api_call(call, &explain_route, json_pack("{so so so? so so so so? so?}",
        "user", render_text(call_option(call, "user")),
        "options", list_words(call->operands, ""),
        "script", script,
        "environment", list_words(environ, "SBATCH_"),
        "workdir", render_text(getcwd(workdir, sizeof(workdir))),
        "host", render_text(gethostname(host, sizeof(host) - 1) == 0 ? strtok(host, ".") : NULL),
        "facts", facts,
        "draft", strcmp(call->policy_path, call->installed_policy_path) ? json_true() : NULL), &data);
    /* clang-format on */
    if (status != EXIT_YES)
        return status;
    bool admitted = json_is_true(json_object_get(data, "admitted"));
    if (call->json)
        status = render_json(data);
    else
        print_text(data, admitted);
    json_decref(data);
    return status == EXIT_YES && !admitted ? EXIT_NO : status;
}

static const struct verb verb = {
    .name = "explain",
    .summary = "Gives the verdict for a job, and the policy line behind each limit.",
    .operands = "-- [sbatch|srun|salloc] OPTION... [SCRIPT]",
    .prints_data = true,
    .options = {USER_OPTION, FACTS_OPTION},
    .run = run,
};
VERB(verb);
