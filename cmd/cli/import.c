/* stenant import: a policy for the accounts that Slurm has now. */
#include "import/import.h"
#include "api/verb.h"
#include "sync/plan/plan.h"
#include "util/yaml_text.h"

#include <sys/stat.h>

enum {
    LEVELS_IN_LINES = 4, /* down to a tenant's members */
};

/* What `plan` would show for it. NULL comes with failure(). */
static json_t *differences(struct session *session, const char *yaml)
{
    struct tenancy_sources sources = {
        .items = &(struct tenancy_source){"import", yaml, strlen(yaml)}, .count = 1};
    struct tenancy_notes *notes = NEW_NOTES;

    if (!(session->policy = policy_parse(&sources, notes)))
        return fail("%s", notes->count ? notes->items[0].line : "out of memory");
    struct plan *plan = plan_make(session, (struct plan_scope){0});
    return plan ? plan->changes : NULL;
}

static void print_policy(const struct session *session, const char *yaml, const json_t *left)
{
    render_line("# The accounts of cluster %s, by 'stenant import'.", session->cluster);
    if (json_array_size(left))
        puts("#\n# A policy cannot express these. They stay in force in Slurm, and apply leaves "
             "them alone:");
    EACH_ITEM (line, left) {
        render_line("#   %s", json_string_value(line));
    }
    fputs(yaml, stdout);
    fflush(stdout);
    if (json_array_size(left))
        trouble("note: the policy cannot express %s; its first lines name each",
                tenancy_say_count(json_array_size(left), "setting").text);
}

static enum exit_status import(const struct call *call, struct session *session)
{
    if (!session_open(session, NULL, NULL) || !session_read(session))
        return failed();
    if (!is_mighty(geteuid()))
        return trouble("run this as root or SlurmUser: Slurm may hide accounts from anyone else");
    json_auto_t *left = json_array();
    json_auto_t *policy = import_policy(session, left);
    const char *yaml = policy ? yaml_text(policy, "", LEVELS_IN_LINES) : NULL;
    if (!yaml)
        return failed();

    json_auto_t *data = pack("{sO sO}", "policy", policy, "not_expressed", left);
    if (!call->json)
        print_policy(session, yaml, left);
    else
        render_json(data);
    json_t *changes = differences(session, yaml);
    if (!changes)
        return trouble("this policy needs mending: %s", failure());
    if (!json_array_size(changes))
        return EXIT_YES;
    trouble("applying this policy would make %s; see 'stenant plan'",
            tenancy_say_count(json_array_size(changes), "change").text);
    return EXIT_NO;
}

VERB(import_verb) = {
    .name = "import",
    .summary = "Print a policy for the accounts that Slurm has now.",
    .prints_data = true,
    .in_session = import,
};
