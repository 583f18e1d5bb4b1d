/* stenant test: runs assertions about a policy, and prints TAP. */
#include "client/conf.h"
#include "judge/cases.h"
#include "judge/setting.h"
#include "model/ending.h"
#include "policy/load.h"
#include "policy/lookup.h"
#include "slurm/cluster.h"

struct trial {
    const struct test_case *test;
    struct tenancy_submission submission;
    json_t *failures;
};

/* `text` and `rule` may be NULL. Details count for a rule, as one that only sets says nothing. */
static bool was_said(const struct trial *trial, const char *text, const char *rule)
{
    EACH_OF (verdict, trial->submission.verdicts, trial->submission.judged) {
        for (const struct tenancy_message *said = verdict->messages; said; said = said->next) {
            bool shown = said->tone != TENANCY_DETAIL;
            if (rule
                    ? (shown || trial->test->expect == EXPECT_ADMITTED) && !strcmp(said->rule, rule)
                    : shown && (!text || strstr(said->text, text)))
                return true;
        }
    }
    return false;
}

static const char *say_volumes(const struct tenancy_verdict *verdict)
{
    const char *text = NULL;

    for (size_t i = 0; verdict->plan && i < verdict->plan->mount_count; i++)
        text = joined(text, ",", verdict->plan->mounts[i].name);
    return text;
}

/* NULL: unset. */
static const char *say_outcome(struct trial *trial, const struct wanted *wanted)
{
    const struct tenancy_verdict *verdict = &trial->submission.verdicts[0];

    switch (wanted->key) {
    case GETS_TENANT:
        return verdict->account ? verdict->account->tenant->account.name : NULL;
    case GETS_ROLE:
        return verdict->role ? verdict->role->name : NULL;
    case GETS_SPEC:
        return verdict->spec ? verdict->spec->name : NULL;
    case GETS_PRIORITY:
        return textf("%" PRIu64, verdict->priority);
    case GETS_VOLUMES:
        return say_volumes(verdict);
    default:
        return job_say(&verdict->job, wanted->field);
    }
}

static void compare(struct trial *trial)
{
    const struct test_case *test = trial->test;
    enum expectation got = EXPECT_REFUSED;

    if (trial->submission.admitted)
        got = was_said(trial, NULL, NULL) ? EXPECT_WARNED : EXPECT_ADMITTED;
    if (got != test->expect)
        append(trial->failures,
               say("expected %s, but it is %s", expectations[test->expect], expectations[got]));
    for (size_t i = 0; i < test->says.count; i++)
        if (!was_said(trial, test->says.items[i], NULL))
            append(trial->failures, say("no message says '%s'", test->says.items[i]));
    for (size_t i = 0; i < test->rules.count; i++)
        if (!was_said(trial, NULL, test->rules.items[i]))
            append(trial->failures, say("nothing comes from the rule %s", test->rules.items[i]));
    EACH_OF (wanted, test->gets, test->gets_count) {
        const char *value = say_outcome(trial, wanted);
        if (strcmp(value ? value : "unset", wanted->value) != 0)
            append(trial->failures, say("expected %s %s, but it is %s", wanted->name, wanted->value,
                                        value ? value : "unset"));
    }
    for (size_t i = 0; json_array_size(trial->failures) && i < trial->submission.judged; i++)
        for (const struct tenancy_message *said = trial->submission.verdicts[i].messages; said;
             said = said->next)
            if (said->tone != TENANCY_DETAIL)
                append(trial->failures, say("%s: %s", said->rule, said->text));
}

static json_t *try_case(const struct test_case *test, const struct tenancy_policy *policy,
                        const struct tenancy_facts *facts)
{
    struct stated_accounting stated = {.account = test->default_account, .qos = test->default_qos};
    uint32_t id = strcmp(test->user, "root") == 0 ? 0 : TENANCY_NOBODY;
    struct tenancy_user user = {
        test->user,
        id,
        id,
        test->groups.items,
        test->groups.count,
        test->default_account || test->default_qos ? accounting_stated(&stated) : NULL};
    struct tenancy_command command = {.words = test->words,
                                      .script = test->script,
                                      .workdir = test->workdir,
                                      .submit_host = test->host,
                                      .user = &user,
                                      .release = slurm_release};
    struct trial trial = {.test = test, .failures = json_array()};
    if (tenancy_submission_read(&trial.submission, &command) ||
        !tenancy_submission_judge(&trial.submission, policy, facts, true))
        must(NULL);
    compare(&trial);
    tenancy_submission_clear(&trial.submission);
    return pack("{so sI sb so}", "name",
                test->name
                    ? render_text(test->name)
                    : say("%s: %s is %s", test->user, test->line, expectations[test->expect]),
                "line", (json_int_t)test->place.line, "ok", json_array_size(trial.failures) == 0,
                "failures", trial.failures);
}

/* In TAP a bare # would begin a directive, and "# SKIP" would hide a failure. */
static void print_result(size_t number, const char *path, const json_t *result)
{
    const char *name = text_at(result, "name");
    struct writing escaped;

    for (writing_begin(&escaped); *name; name++)
        fprintf(escaped.out, strchr("#\\", *name) ? "\\%c" : "%c", *name);
    render_line("%s %zu - %s", flag_at(result, "ok") ? "ok" : "not ok", number,
                writing_end(&escaped));
    EACH_ITEM (line, json_object_get(result, "failures")) {
        render_line("# %s:%lld: %s", path, number_at(result, "line"), json_string_value(line));
    }
}

/* NULL comes with failure(). */
static const struct tenancy_policy *policy_for(const struct in_force *in_force, const char *at)
{
    time_t when = at ? policy_time(in_force->policy, "at", at, false) : 0;

    if (!at || (when && !tenancy_policy_is_outdated(in_force->policy, when)))
        return in_force->policy;
    return when ? policy_at(&in_force->sources, when) : NULL;
}

static enum exit_status try_all(const struct call *call, const struct test_cases *cases,
                                const struct in_force *in_force, const struct tenancy_facts *facts)
{
    json_t *results = json_array();
    size_t missed = 0;

    if (!call->json)
        printf("TAP version 13\n1..%zu\n", cases->count);
    for (size_t i = 0; i < cases->count; i++) {
        SCRATCH_SCOPE;
        const struct tenancy_policy *policy =
            policy_for(in_force, text_or(cases->items[i].at, call_option(call, "at")));
        if (!policy) {
            json_decref(results);
            return failed();
        }
        json_t *result = append(results, try_case(&cases->items[i], policy, facts));
        missed += !flag_at(result, "ok");
        if (!call->json)
            print_result(i + 1, call->operands[0], result);
    }
    json_auto_t *data = pack("{sI sI so}", "passed", (json_int_t)(cases->count - missed), "failed",
                             (json_int_t)missed, "tests", results);
    if (call->json)
        render_json(data);
    else
        printf("# %zu passed, %zu failed\n", cases->count - missed, missed);
    return missed ? EXIT_NO : EXIT_YES;
}

static enum exit_status run(const struct call *call)
{
    json_t *facts = NULL;
    struct test_cases cases = {0};
    struct tenancy_notes *notes = NEW_NOTES;

    if (call->operand_count != 1)
        return wrong_usage(call, "test takes one file of tests");
    struct in_force in_force = in_force_read(call->policy_path, true);
    enum exit_status status = in_force_tell(&in_force);
    if (status == EXIT_YES)
        status = read_facts_option(call, &facts);
    if (status == EXIT_YES && !test_cases_read(&cases, call->operands[0], notes))
        status = trouble("cannot read %s: %s", tenancy_say_text(call->operands[0]).text,
                         strerror(errno));
    if (notes->faults) {
        print_notes(notes, false);
        status = EXIT_TROUBLE;
    }
    if (status == EXIT_YES)
        status = try_all(call, &cases, &in_force, facts ? facts_from(facts) : NULL);
    else if (!call->json)
        puts("Bail out! The policy or the tests cannot be read.");

    return status;
}

VERB(test_verb) = {
    .name = "test",
    .summary = "Runs a file of assertions about a policy. It needs no Slurm and no real users.",
    .operands = "FILE",
    .prints_data = true,
    .options = {FACTS_OPTION, AT_OPTION},
    .run = run,
};
