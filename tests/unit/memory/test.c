/* When an allocation fails, lib/ gives the right answer all the same or says that memory ran out.
 * Crashes and leaks are for the sanitizers to find. */
#include "../unit.h"
#include "failing.h"

#include "load/lint/lint.h"
#include "load/load.h"
#include "model/limits.h"
#include "plan/plan.h"
#include "recycle/judge.h"
#include "tenancy.h"

#include <errno.h>
#include <stdio.h>

static bool read_policy(const void *path, struct record *result)
{
    struct tenancy_policy *policy = NULL;
    struct tenancy_notes notes = {0};
    enum tenancy_outcome outcome = tenancy_policy_read(path, &policy, &notes);
    bool answered = policy || outcome != TENANCY_UNREADABLE || errno != ENOMEM;

    record_notes(result, &notes);
    /* No piece of it is missing if it has taken as many bytes. */
    if (policy)
        record_add(result, "%zu tenants in %zu bytes\n", policy->tenant_count,
                   policy->arena.bytes - policy->arena.left);
    stop_failing();
    for (size_t i = 0; policy && i < site()->job_count; i++) {
        struct job job;

        job_judge(&job, policy, site()->facts, site()->jobs[i], NULL, false);
        record_job(result, &job);
        job_clear(&job);
    }
    tenancy_notes_clear(&notes);
    tenancy_policy_free(policy);
    return answered;
}

START_TEST(a_policy_with_parts_and_an_overlay_loads_whole_or_not_at_all)
{
    const char *result = fail_everywhere(read_policy, site()->path);

    assert_has(result, "5 tenants");
    assert_has(result, "a tenant can only tighten");
}
END_TEST

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than TENANCY_MAX_DEPTH */
static size_t count_nodes(const struct tenancy_yaml *node)
{
    size_t count = 1;

    for (size_t i = 0; node->kind == TENANCY_YAML_LIST && i < node->count; i++)
        count += count_nodes(&node->items[i]);
    for (size_t i = 0; node->kind == TENANCY_YAML_MAP && i < node->count; i++)
        count += count_nodes(&node->pairs[i].value);
    return count;
}

static bool lay_in_stages(const void *sources, struct record *result)
{
    struct tenancy_arena arena = {0};
    struct tenancy_stages stages;
    bool answered = tenancy_overlay_stages(sources, &arena, &stages);

    if (answered)
        record_add(result, "%zu, %zu and %zu nodes", count_nodes(&stages.written),
                   count_nodes(&stages.platform), count_nodes(&stages.in_force));
    tenancy_arena_free(&arena);
    return answered;
}

START_TEST(the_stages_of_an_overlay_are_whole_or_missing)
{
    assert_has(fail_everywhere(lay_in_stages, &site()->sources), " nodes");
}
END_TEST

static bool parse_policy(const void *text, struct record *result)
{
    struct tenancy_source source = {"p", text, strlen(text)};
    struct tenancy_notes notes = {0};
    struct tenancy_policy *policy =
        tenancy_policy_parse(&(struct tenancy_sources){.items = &source, .count = 1}, &notes);
    bool answered = policy || !notes.out_of_memory;

    record_add(result, policy ? "loaded\n" : "faulty\n");
    record_notes(result, &notes);
    tenancy_notes_clear(&notes);
    tenancy_policy_free(policy);
    return answered;
}

START_TEST(a_faulty_policy_never_loads)
{
    static const char *const cases[][2] = {
        {"{version: 1, tenants: {}, x-a: 1, x-b: 1, x-c: 1, x-d: 1, x-e: 1, x-f: 1, x-a: 2}",
         "duplicate key 'x-a'"},
        {"{version: 1, tenants: {a: {projects: [b]}, b: {}}}", "duplicate account"},
        {"{version: 1, tenants: {a: {parent: b}, b: {parent: a}}}", "below itself"},
        {"{version: 1, tenants: {a: {members: [u, {u: admin}]}}}", "duplicate member"},
        {"{version: 1, tenants: {a: {quota: {'gpus:a b': 1}}}}", "the type"},
        {"{version: 1, tenants: {}, rules: [{warn: '${USR}'}]}", "did you mean 'USER'"},
        {"{version: 1, tenants: {}, rules: [{set: {qos: 'a,b c'}}]}", "may hold only"},
        {"{version: 1, tenants: {}, nodes: {n1: {tags: [a=1]}, 'n[1-2]': {tags: [a=2]}}}", "a=1"},
        {"{version: 1, tenants: {}, volume_templates: {t: {type: tmpfs, size: 1G, "
         "target: '${A}', variables: {A: {under: [/etc]}}}}}",
         "belongs to the system"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *result = fail_everywhere(parse_policy, cases[i][0]);
        assert_has(result, "faulty\n");
        assert_has(result, cases[i][1]);
    }
}
END_TEST

static bool lint(const void *facts, struct record *result)
{
    struct tenancy_notes notes = {0};

    tenancy_policy_lint(site()->policy, facts, &notes);
    record_notes(result, &notes);
    bool answered = !notes.out_of_memory;
    tenancy_notes_clear(&notes);
    return answered;
}

START_TEST(lint_gives_every_warning_or_says_that_it_could_not)
{
    assert_has(fail_everywhere(lint, site()->facts), "can never fire");
}
END_TEST

struct command {
    const char *line;
    const char *script;
    const struct tenancy_facts *facts;
    bool trace;
};

static bool judge(const void *input, struct record *result)
{
    const struct command *command = input;
    struct job job;

    job_judge(&job, site()->policy, command->facts, command->line, command->script, command->trace);
    record_job(result, &job);
    bool answered = job.admitted || !job.lacked_memory;
    job_clear(&job);
    return answered;
}

START_TEST(a_job_gets_its_own_verdict_or_is_refused_for_memory)
{
    size_t admitted = 0;

    for (size_t i = 0; i < site()->job_count; i++) {
        struct command command = {site()->jobs[i], NULL, site()->facts, false};

        admitted += strncmp(fail_everywhere(judge, &command), "admitted", 8) == 0;
        command.trace = true;
        fail_everywhere(judge, &command);
        command.facts = NULL;
        fail_everywhere(judge, &command);
    }
    ck_assert_uint_gt(admitted, 15);
    ck_assert_uint_gt(site()->job_count - admitted, 15);

    struct command script = {"bob job.sh", "#!/bin/sh\n#SBATCH -G9\n", site()->facts, false};
    assert_has(fail_everywhere(judge, &script), "asks for 9 GPUs");
}
END_TEST

static bool ask_library(const void *options, struct record *result)
{
    static tenancy_t *tenancy;

    if (!tenancy)
        tenancy = tenancy_open(site()->path);
    tenancy_answer_t *answer = tenancy_judge(tenancy, "bob", NULL, options);
    if (!answer)
        return false;
    record_add(result, "%d %s\n", tenancy_answer_result(answer),
               tenancy_answer_account(answer) ? tenancy_answer_account(answer) : "-");
    for (size_t i = 0; tenancy_answer_message(answer, i); i++)
        record_add(result, "%s\n", tenancy_answer_message(answer, i));
    tenancy_answer_free(answer);
    return true;
}

static bool open_library(const void *path, struct record *result)
{
    tenancy_t *tenancy = tenancy_open(path);

    for (size_t i = 0; tenancy && tenancy_open_fault(tenancy, i); i++)
        record_add(result, "%s\n", tenancy_open_fault(tenancy, i));
    tenancy_close(tenancy);
    return tenancy;
}

START_TEST(the_public_functions_answer_in_full_or_return_null)
{
    assert_has(fail_everywhere(ask_library, (const char *[]){"-G1", NULL}), "2 climate");
    assert_has(fail_everywhere(ask_library, (const char *[]){"-G9", NULL}), "asks for 9 GPUs");
    assert_has(fail_everywhere(ask_library, (const char *[]){"--what", NULL}), "unknown option");

    const char *part = site()->sources.items[1].name;
    assert_has(fail_everywhere(open_library, part), "version");
}
END_TEST

static const struct tenancy_signing_key key = {"a secret", "0123abcd"};

static bool open_plan(const void *text, struct record *result)
{
    struct tenancy_plan_holder holder = {1000, "climate", "lab", "7", "n1"};
    struct tenancy_arena arena = {0};
    const char *why = NULL;
    const struct tenancy_plan *plan = tenancy_plan_open(&arena, text, &key, 1, &holder, &why);

    if (plan)
        record_plan(result, plan);
    else
        record_add(result, "%s", why);
    tenancy_arena_free(&arena);
    return plan || !is_about_memory(why);
}

START_TEST(a_plan_is_opened_whole_or_not_at_all)
{
    static char text[TENANCY_MAX_PLAN_BYTES];
    struct job job;

    job_judge(&job, site()->policy, site()->facts, "bob --volume=cache", NULL, false);
    ck_assert(job.admitted);
    ck_assert(tenancy_plan_sign(job.submission.verdicts->plan, &key, text));
    assert_has(fail_everywhere(open_plan, text), "WHERE=n1.7");
    job_clear(&job);
}
END_TEST

static bool read_balances(const void *text, struct record *result)
{
    struct tenancy_cause why;
    struct tenancy_balances *balances = tenancy_balances_parse(text, strlen(text), &why);
    const struct tenancy_balance *balance = tenancy_balance_of(balances, "climate");

    if (!balances) {
        record_add(result, "%s", why.text);
        return !is_about_memory(why.text);
    }
    record_add(result, "%zu accounts; %s until %s", balances->accounts.count,
               balance ? tenancy_say_hours(balance->left, balance->unit).text : "",
               balance ? balance->last_day : "");
    tenancy_balances_free(balances);
    return true;
}

START_TEST(balances_are_whole_or_missing)
{

    ck_assert_str_eq(fail_everywhere(read_balances, site()->balances_text),
                     "3 accounts; 2999 SU until 2026-12-31");
}
END_TEST

static bool say_recycling(const void *entry, struct record *result)
{
    struct tenancy_arena arena = {0};
    const char *text = tenancy_say_recycling(entry, &arena);

    record_add(result, "%s", text ? text : "");
    tenancy_arena_free(&arena);
    return text;
}

START_TEST(a_reason_to_recycle_is_whole_or_missing)
{
    const struct tenancy_recycling *recycling =
        tenancy_limits_find(&site()->policy->tenants[0].limits, LIMIT_RECYCLE)->recycling;

    for (size_t i = 0; i < recycling->count; i++)
        assert_has(fail_everywhere(say_recycling, &recycling->entries[i]), " for ");
}
END_TEST

UNIT_MAIN("memory", a_policy_with_parts_and_an_overlay_loads_whole_or_not_at_all,
          the_stages_of_an_overlay_are_whole_or_missing, a_faulty_policy_never_loads,
          lint_gives_every_warning_or_says_that_it_could_not,
          a_job_gets_its_own_verdict_or_is_refused_for_memory,
          the_public_functions_answer_in_full_or_return_null, a_plan_is_opened_whole_or_not_at_all,
          balances_are_whole_or_missing, a_reason_to_recycle_is_whole_or_missing)
