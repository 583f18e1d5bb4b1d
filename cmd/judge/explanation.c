/* The work of `stenant explain`, and its route. */

#include "client/conf.h"
#include "judge/setting.h"
#include "policy/job_fields.h"
#include "policy/load.h"
#include "policy/lookup.h"
#include "slurm/cluster.h"

static const char *const tones[] = {
    [TENANCY_REFUSAL] = "refusal", [TENANCY_WARNING] = "warning", [TENANCY_DETAIL] = "detail"};

static json_t *list_messages(const struct tenancy_verdict *verdict)
{
    json_t *list = json_array();

    for (const struct tenancy_message *said = verdict->messages; said; said = said->next) {
        bool placed = said->place.line;
        append(list, pack("{ss so so so so}", "kind", tones[said->tone], "rule",
                          render_text(said->rule), "message", render_text(said->text), "file",
                          render_text(placed ? said->place.file : NULL), "line",
                          render_amount(placed ? said->place.line : TENANCY_UNSET)));
    }
    return list;
}

static json_t *job_volumes(const struct tenancy_verdict *verdict)
{
    json_t *volumes = json_array();

    for (size_t i = 0; verdict->plan && i < verdict->plan->mount_count; i++)
        append(volumes, pack("{so so}", "name", render_text(verdict->plan->mounts[i].name),
                             "target", render_text(verdict->plan->mounts[i].target.text)));
    return volumes;
}

static json_t *describe(const struct tenancy_request *asked, const struct tenancy_verdict *verdict)
{
    json_t *job = json_object();
    json_t *changes = json_array();

    EACH_OF (field, job_fields, job_field_count) {
        put(job, field->name, job_value(&verdict->job, field));
        if (verdict->admitted && job_field_differs(asked, &verdict->job, field))
            append(changes, pack("{ss so so}", "field", field->name, "from",
                                 render_text(job_say(asked, field)), "to",
                                 render_text(job_say(&verdict->job, field))));
    }
    /* clang-format off */
    return pack("{sb sb so so so so so so so so so}",
        "preemptible", verdict->admitted && verdict->route.borrows,
        "admitted", verdict->admitted,
        "tenant", render_text(verdict->account ? verdict->account->tenant->account.name : NULL),
        "account", render_text(verdict->job.account),
        "role", render_text(verdict->role ? verdict->role->name : NULL),
        "spec", render_text(verdict->spec ? verdict->spec->name : NULL),
        "priority", render_amount(verdict->priority),
        "messages", list_messages(verdict),
        "changes", changes,
        "volumes", job_volumes(verdict),
        "job", job);
    /* clang-format on */
}

static json_t *describe_slurm(const struct slurm_verdict *verdict)
{
    return pack("{sb so so so so}", "takes", verdict->takes, "reasons",
                texts_of(verdict->reasons, verdict->reason_count), "start",
                verdict->start ? json_integer(verdict->start) : json_null(), "nodes",
                render_text(verdict->nodes), "partition", render_text(verdict->partition));
}

/* Ends with NULL. */
static const char **words_of(struct query *query, const char *name)
{
    const json_t *list = json_object_get(query->parameters, name);
    const char **texts = NEW_LIST(const char *, json_array_size(list));

    for (size_t i = 0; i < json_array_size(list); i++)
        texts[i] = json_string_value(json_array_get(list, i));
    return texts;
}

/* A verdict may speak of any of the user's tenants, or of one in which they are a guest. */
static bool may_be_shown(const struct setting *setting, const struct tenancy_submission *submission)
{
    const struct tenancy_user *user = &setting->user;
    const struct tenancy_policy *now = setting->query->policy;
    bool shown = true;

    EACH_MEMBERSHIP (member, setting->policy, user)
        shown = shown &&
                query_shows(setting->query, user, tenant_named(now, member->tenant->account.name));
    EACH_OF (verdict, submission->verdicts, submission->judged) {
        const struct tenancy_account *account = verdict->account;
        shown =
            shown && (!account || query_shows(setting->query, user,
                                              tenant_named(now, account->tenant->account.name)));
    }
    return shown;
}

static bool add_facts(struct setting *setting)
{
    const json_t *description = json_object_get(setting->query->parameters, "facts");

    if (!description) {
        setting_add_cluster(setting);
        setting_add_balances(setting);
        if (!setting->facts)
            add_note("the job is judged by what it says; on real nodes it may hold more.");
        return true;
    }
    add_note("with --facts, Slurm's accounting is not asked.");
    return (setting->facts = facts_from(description));
}

/* Rights stay those of now. */
static bool go_to_time(struct setting *setting, const char *text)
{
    struct query *query = setting->query;
    struct in_force in_force = in_force_read(query->policy_path, false);
    time_t at = policy_time(query->policy, "at", text, false);

    if (!at || !(setting->policy = policy_at(&in_force.sources, at)))
        return false;
    user_look_up(setting->policy, setting->user.name, 0, &setting->user);
    add_note(
        "the policy is as on %s; the cluster, Slurm's accounting and balances are as they are now.",
        tenancy_say_text(text).text);
    put(query->parameters, "draft", json_true());
    return true;
}

SCRATCH_OWNS(scratch_submission, struct tenancy_submission *, tenancy_submission_clear)

static json_t *explain_job(struct setting *setting)
{
    struct tenancy_submission *submission = scratch_submission(NEW(struct tenancy_submission));
    struct query *query = setting->query;
    struct tenancy_command command = {.words = words_of(query, "options"),
                                      .script = query_text(query, "script"),
                                      .environment = words_of(query, "environment"),
                                      .workdir = query_text(query, "workdir"),
                                      .submit_host = query_text(query, "host"),
                                      .user = &setting->user,
                                      .release = slurm_release};

    const char *fault = tenancy_submission_read(submission, &command);
    if (fault)
        return fail_as(API_BAD_REQUEST, "%s", fault);
    if ((query_text(query, "at") && !go_to_time(setting, query_text(query, "at"))) ||
        !add_facts(setting))
        return NULL;
    if (!tenancy_submission_judge(submission, setting->policy, setting->facts, true))
        must(NULL);
    if (!may_be_shown(setting, submission))
        return fail_as(API_FORBIDDEN, "this verdict concerns a tenant that you do not administer");

    struct slurm_verdict slurm;
    bool asked = slurm_verdict_ask(&slurm, setting, submission);
    json_t *components = json_array();
    for (size_t i = 0; i < submission->judged; i++) {
        const struct tenancy_verdict *verdict = &submission->verdicts[i];
        put(append(components, describe(&submission->requests[i], verdict)), "shares",
            verdict->route.partitions ? setting_share(setting, verdict->route.holder)
                                      : json_array());
    }
    return pack("{sb so sb sb so}", "admitted", asked ? slurm.takes : submission->admitted, "slurm",
                asked ? describe_slurm(&slurm) : json_null(), "cluster_known",
                setting->facts != NULL, "heterogeneous", submission->count > 1, "components",
                components);
}

static json_t *work(struct query *query)
{
    return setting_run(query, explain_job);
}

SHAPE(SlurmVerdict,
      "takes:boolean,reasons:string[],start:integer?,nodes:string?,partition:string?");
SHAPE(Component, "admitted:boolean,tenant:string?,account:string?,role:string?,spec:string?,"
                 "messages:Message[],changes:JobChange[],preemptible:boolean,shares:Share[]");
SHAPE(Message, "kind:string,rule:string,message:string");
SHAPE(JobChange, "field:string,from:string,to:string");

ROUTE(explain_route) = {
    .method = "POST",
    .path = "/explain",
    .summary = "The policy's verdict for a job, and Slurm's. Nothing is submitted.",
    .callers = FOR_USERS,
    .needs = NEEDS_POLICY,
    .parameters =
        {USER_PARAMETER,
         {"options", PARAMETER_TEXTS, "the words after sbatch, or srun or salloc and theirs",
          false},
         {"script", PARAMETER_TEXT, "the text of the script, for its #SBATCH lines", false},
         {"environment", PARAMETER_TEXTS, "SBATCH_ variables, as NAME=VALUE", false},
         {"workdir", PARAMETER_TEXT, "the directory that the job is submitted in", false},
         {"host", PARAMETER_TEXT, "the host that it is submitted on", false},
         {"facts", PARAMETER_JSON, "a facts.json, in place of the cluster's own", false},
         {"at", PARAMETER_TEXT, "by the policy as it is on that day, or at that time", false},
         {"draft", PARAMETER_FLAG, "the policy is not in force: do not ask Slurm", false}},
    .answer = {"Verdict", NOTED "user:string,admitted:boolean,cluster_known:boolean,heterogeneous:"
                                "boolean,components:Component[],slurm:SlurmVerdict?"},
    .work = work,
};
