/* stenant import: a policy for the accounts that Slurm has now. */
#include "import/import.h"

#include "policy/load.h"
#include "slurm/exported.h"
#include "sync/plan/plan.h"
#include "util/render.h"
#include "util/yaml_text.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    LEVELS_IN_LINES = 4, /* down to a tenant's members */
};

static json_t *as_yaml(const json_t *policy)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = must(open_memstream(&text, &size));
    bool good = yaml_text_write(out, policy, LEVELS_IN_LINES);

    must(fclose(out) == 0 ? text : NULL);
    json_t *yaml = good ? must(json_stringn(text, size)) : NULL;
    free(text);
    return yaml;
}

/* What `plan` would show for it. NULL comes with failure(). */
static json_t *differences(struct session *session, const json_t *yaml)
{
    struct tenancy_sources sources = {0};
    struct tenancy_notes notes = {0};
    json_t *changes = NULL;

    if (tenancy_sources_add(&sources, "import", json_string_value(yaml), json_string_length(yaml)))
        session->policy = session->loaded = tenancy_policy_parse(&sources, &notes);
    struct plan *plan = session->policy ? plan_make(session, (struct plan_scope){0}) : NULL;
    if (plan)
        changes = json_incref(plan->changes);
    else if (!session->policy)
        fail("%s", notes.count ? notes.items[0].line : "out of memory");
    plan_free(plan);
    tenancy_notes_clear(&notes);
    tenancy_sources_clear(&sources);
    return changes;
}

static void print_policy(const struct session *session, const json_t *yaml, const json_t *left)
{
    render_line("# The accounts of cluster %s, by 'stenant import'.", session->cluster);
    if (json_array_size(left))
        puts("#\n# A policy cannot express these. They stay in force in Slurm, and apply leaves "
             "them alone:");
    EACH_ITEM (line, left) {
        render_line("#   %s", json_string_value(line));
    }
    fputs(json_string_value(yaml), stdout);
    fflush(stdout);
    if (json_array_size(left))
        fprintf(stderr, "stenant: note: the policy cannot express %s; its first lines name each\n",
                tenancy_say_count(json_array_size(left), "setting").text);
}

static enum exit_status import(const struct call *call, struct session *session)
{
    if (!session_open(session, NULL, NULL) || !session_read(session))
        return trouble("%s", failure());
    if (geteuid() != 0 && geteuid() != slurm_conf.slurm_user_id)
        return trouble("run this as root or SlurmUser: Slurm may hide accounts from anyone else");
    json_auto_t *left = must(json_array());
    json_auto_t *policy = import_policy(session, left);
    json_auto_t *yaml = policy ? as_yaml(policy) : NULL;
    if (!yaml)
        return trouble("%s", failure());

    json_auto_t *data = pack("{sO sO}", "policy", policy, "not_expressed", left);
    if (!call->json)
        print_policy(session, yaml, left);
    else if (render_json(data) != EXIT_YES)
        return EXIT_TROUBLE;
    json_auto_t *changes = differences(session, yaml);
    if (!changes)
        return trouble("this policy needs mending: %s", failure());
    if (!json_array_size(changes))
        return EXIT_YES;
    trouble("applying this policy would make %s; see 'stenant plan'",
            tenancy_say_count(json_array_size(changes), "change").text);
    return EXIT_NO;
}

static enum exit_status run(const struct call *call)
{
    struct session session = {0};

    return session_close(&session, import(call, &session));
}

static const struct verb import_verb = {
    .name = "import",
    .summary = "Print a policy for the accounts that Slurm has now.",
    .prints_data = true,
    .run = run,
};
VERB(import_verb);
