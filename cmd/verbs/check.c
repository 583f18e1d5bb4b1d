/* stenant check: a policy's faults and warnings. */
#include "load.h"
#include "render.h"

#include "base/words.h"

#include <string.h>

static json_t *list_notes(const struct tenancy_notes *notes, bool faults)
{
    json_t *list = json_array();

    for (size_t i = 0; i < notes->count; i++) {
        const struct tenancy_note *note = &notes->items[i];
        if (note->is_fault == faults)
            json_array_append_new(list,
                                  json_pack("{so sI sI so}", "file", render_text(note->place.file),
                                            "line", (json_int_t)note->place.line, "column",
                                            (json_int_t)note->place.column, "message",
                                            render_text(note->text)));
    }
    return list;
}

static enum exit_status print_json(const char *path, const struct tenancy_policy *policy,
                                   const struct tenancy_notes *notes)
{
    json_t *data = json_pack("{so sb ss? so so}", "file", render_text(path), "ok", policy != NULL,
                             "digest", policy ? policy->digest : NULL, "faults",
                             list_notes(notes, true), "warnings", list_notes(notes, false));
    enum exit_status status = render_json(data);

    json_decref(data);
    return status;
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

static enum exit_status run(const struct call *call)
{
    const char *path = call->operand_count ? call->operands[0] : call->policy_path;
    struct tenancy_policy *policy = NULL;
    struct tenancy_notes notes = {0};
    enum exit_status status = EXIT_YES;

    if (call->operand_count + call->policy_given > 1)
        return wrong_usage(call, "check takes one policy; the files of tenancy.d are read with it");
    enum tenancy_outcome outcome = tenancy_policy_read(path, &policy, &notes);
    if (call->json)
        status = print_json(path, policy, &notes);
    else
        print_text(path, policy, &notes);
    if (status == EXIT_YES && outcome != TENANCY_LOADED)
        status = outcome == TENANCY_FAULTY ? EXIT_NO : EXIT_TROUBLE;
    tenancy_policy_free(policy);
    tenancy_notes_clear(&notes);
    return status;
}

static const struct verb verb = {
    .name = "check",
    .summary = "Reads a policy, and prints its faults and warnings.",
    .operands = "[FILE]",
    .prints_data = true,
    .run = run,
};
VERB(verb);
