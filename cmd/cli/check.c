/* stenant check: a policy's faults and warnings. */
#include "api/verb.h"
#include "client/conf.h"
#include "load/lint/lint.h"
#include "policy/load.h"
#include "policy/lookup.h"
#include "slurm/cluster.h"

static json_t *list_notes(const struct tenancy_notes *notes, bool faults)
{
    json_t *list = json_array();

    EACH (note, notes) {
        if (note->is_fault == faults)
            append(list, pack("{so sI sI so}", "file", render_text(note->place.file), "line",
                              (json_int_t)note->place.line, "column",
                              (json_int_t)note->place.column, "message", render_text(note->text)));
    }
    return list;
}

static void print_json(const char *path, const struct tenancy_policy *policy,
                       const struct tenancy_notes *notes)
{
    json_auto_t *data = pack("{so sb ss? so so}", "file", render_text(path), "ok", policy != NULL,
                             "digest", policy ? policy->digest : NULL, "faults",
                             list_notes(notes, true), "warnings", list_notes(notes, false));
    render_json(data);
}

static void print_text(const char *path, const struct tenancy_policy *policy,
                       const struct tenancy_notes *notes)
{
    print_notes(notes, true);
    if (policy)
        render_line("%s: OK (%s, %s, %s%s%s)", path,
                    tenancy_say_count(policy->tenant_count, "tenant").text,
                    tenancy_say_count(policy->user_entries.count, "user").text,
                    tenancy_say_count(policy->group_entries.count, "group").text,
                    notes->warnings ? "; " : "",
                    notes->warnings ? tenancy_say_count(notes->warnings, "warning").text : "");
}

static enum exit_status add_warnings(const struct call *call, const struct tenancy_policy *policy,
                                     struct tenancy_notes *notes)
{
    struct tenancy_facts *facts = NULL;

    if (call_option(call, "live") && !(facts = facts_read(FACTS_SECONDS)))
        return trouble("--live needs the cluster: %s", failure());
    live_qos_list qos;
    if (facts && live_qos_read((struct asking){.seconds = FACTS_SECONDS}, &qos) && qos.count)
        warn_of_qos(policy, &qos, notes);
    warn_of_people(policy, notes);
    tenancy_policy_lint(policy, facts, notes);
    return notes->out_of_memory ? trouble("out of memory") : EXIT_YES;
}

/* A file of tenancy.d is no policy by itself, so it stands for the one that it belongs to. */
static const char *whole_policy(const char *path)
{
    const char *slash = strrchr(path, '/');
    size_t length = strlen(TENANCY_PARTS_DIRECTORY);
    const char *directory = slash && (size_t)(slash - path) >= length ? slash - length : NULL;

    if (!directory || strncmp(directory, TENANCY_PARTS_DIRECTORY, length) != 0 ||
        (directory > path && directory[-1] != '/') || !tenancy_sources_is_part(slash + 1) ||
        access(path, F_OK) != 0)
        return path;
    return textf("%.*stenancy.yaml", (int)(directory - path), path);
}

static enum exit_status run(const struct call *call)
{
    const char *path = call->operand_count ? whole_policy(call->operands[0]) : call->policy_path;

    if (call->operand_count + call->policy_given > 1)
        return wrong_usage(call, "check takes one policy; the files of tenancy.d are read with it");
    if (call_option(call, "schema") && call->operand_count)
        return wrong_usage(call, "--schema takes no file");
    if (call_option(call, "schema")) {
        json_auto_t *schema = policy_schema();
        render_json(schema);
        return EXIT_YES;
    }

    struct tenancy_policy *policy = NULL;
    struct tenancy_notes *notes = NEW_NOTES;
    enum tenancy_outcome outcome = tenancy_policy_read(path, &policy, notes);
    enum exit_status status = policy ? add_warnings(call, policy, notes) : EXIT_YES;
    if (status == EXIT_YES && call->json)
        print_json(path, policy, notes);
    else if (status == EXIT_YES)
        print_text(path, policy, notes);
    if (status == EXIT_YES && outcome != TENANCY_LOADED)
        status = outcome == TENANCY_FAULTY ? EXIT_NO : EXIT_TROUBLE;
    tenancy_policy_free(policy);

    return status;
}

VERB(check_verb) = {
    .name = "check",
    .summary = "Reads a policy, and prints its faults and warnings.",
    .operands = "[FILE]",
    .prints_data = true,
    .options = {{"live", NULL, "also warn of partitions, GPU types and QOS that the cluster lacks"},
                {"schema", NULL, "print the JSON Schema of a policy instead"}},
    .run = run,
};
