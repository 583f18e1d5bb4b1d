/* What conditions match and what changes write. tests/cluster/recipes.bats has Slurm's side. */
#include "parse.h"

#include "admit/admit.h"

static const char *const groups[] = {"staff"};
static const struct tenancy_user bob = {"bob", 1001, 100, groups, 1, NULL};
static struct tenancy_request job;
static struct tenancy_verdict verdict;
static struct tenancy_policy *policy;

static void finish(void)
{
    tenancy_verdict_clear(&verdict);
    tenancy_policy_free(policy);
    policy = NULL;
}

static void start(void)
{
    finish();
    tenancy_request_init(&job, &bob, TENANCY_BATCH);
}

/* Leaves the verdict's first message in `said`. */
static void admit(const char *before, const char *rule, const char *after)
{
    char text[1024];

    finish();
    snprintf(text, sizeof(text),
             "version: 1\ndefaults: {max_priority: 9}\nrules: [%s%s%s]\n"
             "tenants: {water: {members: [bob], projects: [ice], partitions: {a: , b: {limits: "
             "{max_time: 1h}}}}}\n",
             before, rule, after);
    policy = parse_good(text);
    tenancy_admit(policy, NULL, &job, NULL, &verdict);
    snprintf(said, sizeof(said), "%s", verdict.messages ? verdict.messages->text : "");
}

static bool matches(const char *conditions)
{
    admit("{warn: hit, when: {", conditions, "}}");
    return strcmp(said, "hit") == 0;
}

static const struct tenancy_request *after(const char *change)
{
    admit("{", change, "}");
    ck_assert_msg(verdict.admitted, "%s", said);
    return &verdict.job;
}

START_TEST(every_comparison_agrees_with_c)
{
    static const char *const signs[] = {"<", "<=", ">", ">=", "", "==", "!="};
    char text[64];

    start();
    job.gres[TENANCY_PER_JOB] = "gpu:2";
    for (uint64_t cpus = 1; cpus < 8; cpus++)
        for (uint64_t bound = 0; bound < 5; bound++) {
            uint64_t twice = 2 * bound;
            const bool truth[] = {(cpus < twice), cpus <= twice, (cpus > twice), cpus >= twice,
                                  cpus == twice,  cpus == twice, cpus != twice};
            job.cpus_per_task = cpus;
            for (size_t i = 0; i < COUNT_OF(signs); i++) {
                snprintf(text, sizeof(text), "cpus_per_gpu: '%s%d'", signs[i], (int)bound);
                ck_assert_msg(matches(text) == truth[i], "%s with %d CPUs", text, (int)cpus);
            }
        }
    finish();
}
END_TEST

START_TEST(a_field_with_no_value_meets_no_comparison)
{
    start();
    ck_assert(matches(
        "time: unset, memory: unset, gpus: unset, cpus: unset, nodes: unset, account: unset"));
    ck_assert(matches("gpus: 0, cpus: 1, nodes: 1, exclusive: no, licenses/x: 0, gres/npu: 0"));
    ck_assert(!matches("time: ['>0', '<1h', '!=1h']") && !matches("memory: ['<1G', all]"));
    ck_assert(!matches("name: '*'") && !matches("cpus_per_gpu: '>=0'"));
    job.minutes = TENANCY_UNLIMITED;
    job.mib_per_cpu = 0;
    ck_assert(matches("time: '>1000d', memory: '>1P'") && matches("time: 0, memory: 0") &&
              matches("time: '<=unlimited'"));
    ck_assert(!matches("time: ['<unlimited', '!=unlimited', unset]"));
    finish();
}
END_TEST

START_TEST(sizes_are_worked_out_from_any_spelling)
{
    start();
    job.min_nodes = 1;
    job.max_nodes = 2;
    job.tasks_per_node = 3;
    job.cpus_per_task = 4;
    job.mib_per_cpu = 1024;
    job.gres[TENANCY_PER_NODE] = "gres/gpu:a100:2,gres/npu:x:5";
    job.gres[TENANCY_PER_TASK] = "license/matlab:2";
    ck_assert(matches(
        "nodes: 2, tasks: 6, cpus: 24, cpus_per_node: 12, cpus_per_task: 4, cpus_per_gpu: 6"));
    ck_assert(matches("memory: 12G, memory_per_cpu: 1G, memory_per_gpu: 6G"));
    ck_assert(matches("gpus: 4, gpus_per_node: 2, gpu_type: a100, gpus:a100: 4, gpus:h100: 0"));
    ck_assert(matches(
        "gres/npu: 10, gres/npu:x: 10, gres/npu:y: 0, licenses: matlab, licenses/matlab: 12"));
    finish();
}
END_TEST

START_TEST(text_matches_literals_globs_and_groups)
{
    start();
    job.name = "Run-12";
    job.qos = "High,low";
    job.constraint = "[a*2&(b|c)]";
    ck_assert(matches("name: 'Run-*'") && matches("name: '?un-[0-9]*'") &&
              !matches("name: [run-12, Run, 'un*']"));
    ck_assert(matches("qos: HIGH") && matches("qos: low") && !matches("qos: 'h*w'"));
    ck_assert(matches("constraint: a") && matches("constraint: c") && !matches("constraint: 2"));
    ck_assert(matches("user: '@staff'") && matches("user: 'b*'") &&
              !matches("user: [staff, '@bob']"));
    ck_assert(matches("tenant: water, role: member, account: ice, kind: batch, uid: '>1000'"));
    job.partition = ",";
    ck_assert(matches("partition: unset"));
    job.account = "WATER";
    ck_assert(matches("account: water") && matches("account: ice") && !matches("account: unset"));
    finish();
}
END_TEST

START_TEST(set_clears_the_options_that_it_replaces)
{
    start();
    job.tasks = 2;
    job.cpus_per_gpu = 3;
    job.mib_per_gpu = 100;
    job.gres[TENANCY_PER_NODE] = "gres:gpu:a100:1,gres:npu:1";
    ck_assert_uint_eq(after("set: {memory: 1G}")->mib_per_gpu, TENANCY_UNSET);
    ck_assert_uint_eq(after("set: {memory: all}")->mib_per_node, 0);
    ck_assert_uint_eq(after("set: {cpus: 7}")->cpus_per_gpu, TENANCY_UNSET);
    ck_assert_uint_eq(verdict.job.cpus_per_task, 4);
    ck_assert_uint_eq(verdict.job.min_cpus, 8);
    after("set: {gpus: 3}");
    ck_assert_str_eq(verdict.job.gres[TENANCY_PER_JOB], "gpu:a100:3");
    ck_assert_str_eq(verdict.job.gres[TENANCY_PER_NODE], "gres:npu:1");
    after("set: {gpu_type: unset}");
    ck_assert_str_eq(verdict.job.gres[TENANCY_PER_NODE], "gres:npu:1,gpu:1");
    ck_assert_uint_eq(after("set: {gpus: 0}")->mib_per_gpu, TENANCY_UNSET);
    ck_assert_ptr_null(verdict.job.gres[TENANCY_PER_JOB]);
    finish();
}
END_TEST

START_TEST(values_see_the_job_before_the_rule_and_warnings_after)
{
    start();
    job.name = "n";
    job.comment = "c";
    job.partition = "b,a";
    job.gres[TENANCY_PER_JOB] = "gpu:3";
    after("set: {name: '${COMMENT}', comment: '${name}', qos: 'q-${PARTITION}', tasks: '${GPUS}', "
          "wckey: '${SPEC}', priority: 4},"
          "warn: '${NAME} $5 ${TASKS} ${WCKEY}'");
    ck_assert_str_eq(said, "c $5 3 unset");
    ck_assert_str_eq(verdict.job.comment, "n");
    ck_assert_str_eq(verdict.job.qos, "q-b");
    ck_assert_uint_eq(verdict.priority, 4);
    admit("{name: r, set: {tasks: '${NAME}'}}", "", "");
    ck_assert_str_eq(said, "rule r cannot set tasks: 'n' is not a whole number.");
    finish();
}
END_TEST

START_TEST(add_keeps_what_the_user_gave)
{
    start();
    job.constraint = "a|b";
    job.licenses = "x:1";
    job.exclude = "n[1-2]";
    job.partition = "b";
    after("add: {constraint: 'c|d', licenses: ['x:3', y], exclude: n9, partition: [a, b]}");
    ck_assert_str_eq(verdict.job.constraint, "(a|b)&(c|d)");
    ck_assert_str_eq(verdict.job.licenses, "x:1,x:2,y:1");
    ck_assert_str_eq(verdict.job.exclude, "n[1-2],n9");
    ck_assert_str_eq(verdict.job.partition, "b,a");
    after("add: {constraint: a}");
    ck_assert_str_eq(verdict.job.constraint, "(a|b)&a");
    finish();
}
END_TEST

START_TEST(allowed_leaves_out_partitions_whose_limits_the_job_breaks)
{
    start();
    job.minutes = 60;
    after("set: {partition: allowed}");
    ck_assert_str_eq(verdict.job.partition, "a,b");
    job.minutes = 61;
    after("set: {partition: allowed}");
    ck_assert_str_eq(verdict.job.partition, "a");
    finish();
}
END_TEST

START_TEST(a_trace_names_each_rule_that_fired)
{
    start();
    tenancy_verdict_init(&verdict, true);
    admit("{when: {gpus: 1}, set: {time: 1}}, {set: {time: 90m}}", "", "");
    ck_assert_str_eq(said, "rule site#2 sets time to 1 hour 30 minutes.");
    ck_assert_uint_eq(verdict.messages->place.line, 3);
    finish();
    tenancy_verdict_init(&verdict, false);
}
END_TEST

START_TEST(a_list_too_long_to_match_is_refused)
{
    static char many[1024];

    start();
    for (size_t i = 0; i + 2 < sizeof(many); i += 2)
        snprintf(many + i, sizeof(many) - i, "a&");
    job.constraint = many;
    ck_assert(!matches("constraint: b") && !verdict.admitted);
    assert_has(said, "limit of 256 items");
    finish();
}
END_TEST

UNIT_MAIN("rules", every_comparison_agrees_with_c, a_field_with_no_value_meets_no_comparison,
          sizes_are_worked_out_from_any_spelling, text_matches_literals_globs_and_groups,
          set_clears_the_options_that_it_replaces,
          values_see_the_job_before_the_rule_and_warnings_after, add_keeps_what_the_user_gave,
          allowed_leaves_out_partitions_whose_limits_the_job_breaks,
          a_trace_names_each_rule_that_fired, a_list_too_long_to_match_is_refused)
