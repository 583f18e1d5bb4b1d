/* stenant explain: the verdict for a job, and the policy line behind each limit. */
#include "api/form.h"
#include "judge/setting.h"
#include "util/calendar.h"
#include "util/file.h"

#include <limits.h>

extern const struct route explain_route;

static void print_messages(const json_t *messages, const char *kind, const char *heading)
{
    EACH_ITEM (said, messages) {
        if (!same_text(text_at(said, "kind"), kind))
            continue;
        if (heading)
            render_line("%s", heading);
        heading = NULL;
        if (text_at(said, "file"))
            render_line("  %s:%" JSON_INTEGER_FORMAT ": %s: %s", text_at(said, "file"),
                        number_at(said, "line"), text_at(said, "rule"), text_at(said, "message"));
        else
            render_line("  %s: %s", text_at(said, "rule"), text_at(said, "message"));
    }
}

static void print_component(const char *user, const json_t *component)
{
    const json_t *messages = json_object_get(component, "messages");
    const json_t *changes = json_object_get(component, "changes");
    const char *account = text_at(component, "account");
    const char *role = text_at(component, "role");

    if (text_at(component, "tenant"))
        render_line("User %s, tenant %s, account %s, role %s.", user, text_at(component, "tenant"),
                    account ? account : "as Slurm chooses", role ? role : "none");
    print_messages(messages, "refusal", "Reasons:");
    print_messages(messages, "warning", "Warnings:");
    print_messages(messages, "detail", "Limits and rules:");
    if (json_array_size(changes))
        render_line("Changes to the job:");
    EACH_ITEM (change, changes) {
        render_line("  %s: %s (was %s)", text_at(change, "field"), text_at(change, "to"),
                    text_at(change, "from"));
    }
    EACH_ITEM (share, json_object_get(component, "shares"))
        render_line(
            "Of its share's %lld %s, %lld are used and %lld lent; %lld are borrowed besides.",
            number_at(share, "guaranteed"), text_at(share, "resource"), number_at(share, "used"),
            number_at(share, "lent"), number_at(share, "borrowed"));
}

static void print_estimate(const json_t *slurm)
{
    const char *nodes = text_at(slurm, "nodes"), *partition = text_at(slurm, "partition");

    if (!number_at(slurm, "start"))
        render_line("Slurm would take it.");
    else
        render_line("Slurm would take it, and estimates a start at %s%s.",
                    say_local_time((time_t)number_at(slurm, "start"), "%FT%T").text,
                    nodes && partition ? textf(" on %s in partition %s", nodes, partition) : "");
}

static void print_slurm(const json_t *slurm)
{
    const json_t *reasons = json_object_get(slurm, "reasons");

    if (!flag_at(slurm, "takes"))
        render_line("Slurm would refuse it%s", json_array_size(reasons) ? ":" : ".");
    else if (json_array_size(reasons))
        render_line("Slurm would take it, and it would wait:");
    else
        print_estimate(slurm);
    for (size_t i = 0; i < json_array_size(reasons); i++)
        render_line("  %s", json_string_value(json_array_get(reasons, i)));
}

static void print_text(json_t *data, bool admitted)
{
    const json_t *components = json_object_get(data, "components");

    render_line("%s", admitted ? "Admitted." : "Refused.");
    for (size_t i = 0; i < json_array_size(components); i++) {
        if (flag_at(data, "heterogeneous"))
            render_line("Component %zu:", i);
        print_component(text_at(data, "user"), json_array_get(components, i));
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
static const char *read_script(const char *path)
{
    size_t size = 0;
    char *text = read_text_file(path, TENANCY_MAX_SCRIPT_BYTES, &size);

    if (!text)
        return fail("cannot read the script %s: %s", tenancy_say_text(path).text, strerror(errno));
    if (script_fault(text, size))
        return fail("sbatch would not take %s: %s", tenancy_say_text(path).text,
                    script_fault(text, size));
    text[tenancy_script_head(text)] = '\0';
    return text;
}

static json_t *list_words(char *const *words, const char *prefix)
{
    json_t *list = json_array();

    for (; *words; words++)
        if (starts_with(*words, prefix))
            append(list, render_text(*words));
    return list;
}

static enum exit_status run(const struct call *call)
{
    const char *path = tenancy_command_script((const char *const *)call->operands);
    const char *script = path ? read_script(path) : NULL;
    char workdir[PATH_MAX];
    json_t *facts = NULL;
    json_auto_t *data = NULL;

    if (path && !script)
        return failed();
    if (read_facts_option(call, &facts) != EXIT_YES)
        return EXIT_TROUBLE;
    /* clang-format off */
    enum exit_status status = api_call(call, &explain_route, pack("{so so so so? so so so sO? so?}",
        "at", render_text(call_option(call, "at")),
        "user", render_text(call_option(call, "user")),
        "options", list_words(call->operands, ""),
        "script", render_text(script),
        "environment", list_words(environ, "SBATCH_"),
        "workdir", render_text(getcwd(workdir, sizeof(workdir))),
        "host", render_text(host_name()),
        "facts", facts,
        "draft", strcmp(call->policy_path, call->installed_policy_path) ? json_true() : NULL), &data);
    /* clang-format on */
    if (status != EXIT_YES)
        return status;
    bool admitted = flag_at(data, "admitted");
    if (call->json)
        render_json(data);
    else
        print_text(data, admitted);
    return admitted ? EXIT_YES : EXIT_NO;
}

VERB(explain_verb) = {
    .name = "explain",
    .summary = "Gives the verdict for a job, and the policy line behind each limit.",
    .operands = "-- [sbatch|srun|salloc] OPTION... [SCRIPT]",
    .prints_data = true,
    .options = {USER_OPTION, FACTS_OPTION, AT_OPTION},
    .run = run,
};
