/* From a policy's entries and nodes' reports to notices and ends, on a clock of the test's own. */
#include "unit.h"

#include "load/load.h"
#include "model/limits.h"
#include "recycle/judge.h"
#include "samples/samples.h"

#include <stdio.h>

enum {
    JOB = 7,
    OWNER = 1000,
    STEP = 30,
    START = 100000,
};

#define BUSY "{\"id\": 7, \"millicpus\": 900, \"memory_mib\": 10, \"gpu_percent\": 0}"
#define IDLE "{\"id\": 7, \"millicpus\": 3, \"memory_mib\": 10, \"gpu_percent\": 0}"
#define HALF_HOUR "[{idle_for: 30m, cpu_below: 5%}]"

static char fault[1024];

static struct tenancy_policy *load(const char *recycle)
{
    struct tenancy_sources sources = {0};
    struct tenancy_notes notes = {0};
    char text[512];
    int size = snprintf(text, sizeof(text), "version: 1\ntenants: {}\ndefaults:\n  recycle: %s\n",
                        recycle);

    ck_assert(tenancy_sources_add(&sources, "p.yaml", text, (size_t)size));
    struct tenancy_policy *policy = tenancy_policy_parse(&sources, &notes);
    snprintf(fault, sizeof(fault), "%s", notes.faults ? notes.items[0].line : "");
    tenancy_notes_clear(&notes);
    tenancy_sources_clear(&sources);
    return policy;
}

/* An interactive job with one CPU and 1000 MiB on node a, and perhaps on node b. */
static struct {
    struct tenancy_policy *policy;
    struct samples *samples;
    uint32_t now, told_at, ended_at;
    int sequence, notices;
    bool gpu;
    const char *stray;
    const char *strays; /* a report's further keys, each with a comma after it; may be NULL */
    const char *on_b;   /* NULL: the job is not there */
    uint64_t notice_seconds;
    struct tenancy_notice notice;
} world;

static void begin(const char *recycle)
{
    tenancy_policy_free(world.policy);
    memset(&world, 0, sizeof(world));
    world.policy = load(recycle);
    ck_assert_msg(world.policy, "%s", fault);
    world.samples = samples_new();
    world.now = START;
    world.stray = "0";
    world.notice_seconds = TENANCY_UNSET;
    struct tenancy_pace pace = tenancy_recycle_pace(world.policy);
    samples_set_pace(world.samples, pace.interval, pace.memory);
}

static const char *report(const char *node, const char *jobs)
{
    char text[512];

    snprintf(text, sizeof(text),
             "{\"version\": 1, \"sequence\": %d, \"milliseconds\": 30000, \"gpus\": [], "
             "\"stray_gpu_percent\": %s, %s \"jobs\": [%s]}",
             world.sequence, world.stray, world.strays ? world.strays : "", jobs);
    json_auto_t *json = json_loads(text, 0, NULL);
    ck_assert(json);
    return samples_take(world.samples, node, json, world.now);
}

static void judge(void)
{
    struct tenancy_use uses[2];
    struct tenancy_running job = {TENANCY_INTERACTIVE, world.now - START, START, uses,
                                  world.on_b ? 2 : 1};

    for (size_t i = 0; i < 2; i++) {
        samples_use(world.samples, i ? "b" : "a", JOB, OWNER, world.now, &uses[i]);
        uses[i].allocated[TENANCY_CPU_USE] = uses[i].allocated[TENANCY_MEMORY_USE] = 1000;
        uses[i].allocated[TENANCY_GPU_USE] = world.gpu ? 100 : 0;
    }
    enum tenancy_recycle_step step = tenancy_recycle_judge(
        tenancy_limits_find(&world.policy->defaults, LIMIT_RECYCLE)->recycling->entries,
        world.notice_seconds, &job, world.now, &world.notice);
    if (step == TENANCY_TELL) {
        world.notices++;
        world.told_at = (world.now - START) / 60;
    }
    if (step == TENANCY_END)
        world.ended_at = (world.now - START) / 60;
}

/* With NULL, node a says nothing. */
static void pass(int minutes, const char *on_a)
{
    for (int i = 0; i < minutes * 60 / STEP && !world.ended_at; i++) {
        world.now += STEP;
        world.sequence++;
        ck_assert(!on_a || !report("a", on_a));
        ck_assert(!world.on_b || !report("b", world.on_b));
        judge();
    }
}

START_TEST(a_job_is_told_ahead_and_ends_at_its_time)
{
    begin(HALF_HOUR);
    pass(60, BUSY);
    pass(60, IDLE);
    ck_assert_int_eq(world.notices, 1);
    ck_assert_int_eq(world.told_at, 80);
    ck_assert_int_eq(world.ended_at, 90);

    begin("{running_for: 12h}");
    pass(1000, NULL);
    ck_assert_int_eq(world.told_at, 710);
    ck_assert_int_eq(world.ended_at, 720);
}

START_TEST(a_long_notice_is_given_whole_but_not_for_a_short_pause)
{
    begin(HALF_HOUR);
    world.notice_seconds = 3600;
    pass(10, BUSY);
    pass(200, IDLE);
    ck_assert_int_eq(world.told_at, 25);
    ck_assert_int_eq(world.ended_at, 85);

    begin(HALF_HOUR);
    world.notice_seconds = 0;
    pass(200, IDLE);
    ck_assert_int_eq(world.notices, 0);
    ck_assert_int_eq(world.ended_at, 30);
}

START_TEST(activity_cancels_a_notice)
{
    begin(HALF_HOUR);
    pass(29, IDLE);
    pass(1, BUSY);
    pass(60, IDLE);
    ck_assert_int_eq(world.notices, 2);
    ck_assert_int_eq(world.ended_at, 60);
}

START_TEST(a_notice_does_not_outlive_activity_that_no_round_saw)
{
    begin(HALF_HOUR);
    pass(25, IDLE);
    for (int i = 0; i < 100; i++) {
        world.now += STEP;
        world.sequence++;
        report("a", i ? IDLE : BUSY);
    }
    pass(1, IDLE);
    ck_assert_int_eq(world.notices, 2);
    ck_assert_int_eq(world.ended_at, 0);
}

START_TEST(all_conditions_must_hold_on_all_nodes)
{
    begin("{running_for: 2h, idle_for: 30m, cpu_below: 5%}");
    pass(200, IDLE);
    ck_assert_int_eq(world.ended_at, 120);

    begin("{idle_for: 30m, cpu_below: 5%, memory_below: 1%}"); /* 10 MiB is not below 1% */
    pass(200, IDLE);
    ck_assert_int_eq(world.notices, 0);

    begin(HALF_HOUR);
    world.on_b = BUSY;
    pass(100, IDLE);
    world.on_b = "";
    pass(100, IDLE);
    ck_assert_int_eq(world.ended_at, 130);

    begin("{running_for: 1h, kinds: [batch]}");
    pass(200, IDLE);
    ck_assert_int_eq(world.notices, 0);
}

START_TEST(what_is_missing_is_never_idle)
{
    static const char *const unknown[] = {NULL, "{\"id\": 7}", "{\"id\": 7, \"millicpus\": -1}",
                                          "{\"id\": 7, \"millicpus\": 0, \"step_ended\": true}"};

    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        begin(HALF_HOUR);
        pass(25, IDLE);
        pass(100, unknown[i]);
        ck_assert_int_eq(world.ended_at, 0);
        pass(100, IDLE);
        ck_assert_int_eq(world.ended_at, 155);
    }

    begin(HALF_HOUR);
    pass(25, IDLE);
    world.sequence++; /* one report was lost */
    pass(100, IDLE);
    ck_assert_int_eq(world.ended_at, 55);
}

START_TEST(a_job_with_no_process_is_idle_since_its_last)
{
    begin(HALF_HOUR);
    pass(40, BUSY);
    pass(20, "{\"id\": 8, \"millicpus\": 900}");
    pass(100, "");
    ck_assert_int_eq(world.ended_at, 70);

    begin(HALF_HOUR);
    samples_set_pace(world.samples, STEP, 60); /* as if the policy had just been changed */
    pass(40, BUSY);
    pass(100, "");
    ck_assert_int_eq(world.ended_at, 70);
}

#define QUIET_BY(source)                                                                           \
    "{\"id\": 7, \"uid\": 1000, \"source\": \"" source "\", \"millicpus\": 30, \"memory_mib\": "   \
    "10}"
#define STRAYS(orphans, uid, cpu, memory)                                                          \
    "\"strays\": {\"orphans_millicpus\": " #orphans ", \"users\": [{\"uid\": " #uid                \
    ", \"millicpus\": " #cpu ", \"memory_mib\": " #memory "}]},"

START_TEST(what_proc_ties_to_no_job_may_be_any_jobs_of_that_user)
{
    static const struct {
        const char *job, *strays;
        uint32_t ended_at;
    } cases[] = {
        {QUIET_BY("proc"), STRAYS(0, 1000, 3, 10), 30},
        {QUIET_BY("proc"), STRAYS(0, 1001, 900, 900), 30},
        {QUIET_BY("cgroup"), STRAYS(900, 1000, 900, 900), 30},
        {QUIET_BY("proc"), STRAYS(0, 1000, 30, 10), 70}, /* over only together */
        {QUIET_BY("proc"), STRAYS(0, 1000, 0, 900), 70},
        {QUIET_BY("proc"), STRAYS(0, 1000, null, 10), 70},
        {QUIET_BY("proc"), STRAYS(30, 1001, 0, 0), 70},
        {QUIET_BY("proc"), NULL, 70}, /* from a watch that does not look */
        {"", STRAYS(0, 1001, 900, 900), 30},
        {"", STRAYS(0, 1000, 900, 0), 70},
        {"", STRAYS(null, 1001, 0, 0), 70},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin("{idle_for: 30m, cpu_below: 5%, memory_below: 50%}");
        world.strays = cases[i].strays;
        pass(40, cases[i].job);
        world.strays = STRAYS(0, 1002, 0, 0);
        pass(100, cases[i].job);
        ck_assert_msg(world.ended_at == cases[i].ended_at, "case %zu: %u", i, world.ended_at);
    }
}

START_TEST(a_gpu_condition_needs_a_gpu_and_a_reading)
{
    static const struct {
        bool gpu;
        const char *stray;
        uint32_t ended_at;
    } cases[] = {{true, "0", 30}, {false, "0", 0}, {true, "null", 0}, {true, "40", 0}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin("{idle_for: 30m, gpu_below: 1%}");
        world.gpu = cases[i].gpu;
        world.stray = cases[i].stray;
        pass(100, BUSY);
        ck_assert_int_eq(world.ended_at, cases[i].ended_at);
    }
}

START_TEST(a_faulty_report_is_refused)
{
    begin(HALF_HOUR);
    assert_has(report("a", IDLE "," IDLE), "do not rise");
    assert_has(report("a", "{}"), "ids are missing");
    assert_has(report("a", "{\"id\": 4294967296}"), "ids are missing");
}

START_TEST(a_trace_never_makes_a_job_look_more_idle_than_it_was)
{
    enum {
        READINGS = 400
    };
    unsigned seed = 1;

    for (int round = 0; round < 50; round++) {
        struct tenancy_trace trace = {0};
        uint32_t values[READINGS];
        uint32_t exact = 0;
        /* Falling values are the worst case. */
        for (uint32_t i = 0; i < READINGS; i++) {
            values[i] = (round % 2 ? READINGS - i : 0) + (uint32_t)rand_r(&seed) % 8;
            tenancy_trace_add(&trace, i + 1, values[i]);
        }
        for (uint32_t least = 0; least < READINGS + 10; least++) {
            uint32_t last = READINGS;
            while (last && values[last - 1] < least)
                last--;
            ck_assert_uint_ge(tenancy_trace_last(&trace, least), last);
            exact += tenancy_trace_last(&trace, least) == last;
        }
        ck_assert(round % 2 || exact == READINGS + 10);
    }
}

START_TEST(entries_read_as_people_write_them)
{
    static const char *const same[] = {
        "[{running_for: 90s, idle_for: 1h, cpu_below: 5%, gpu_below: 0.25%}]",
        "{running_for: '1:30', idle_for: 60, cpu_below: 5, gpu_below: .25 %}",
    };

    for (size_t i = 0; i < COUNT_OF(same); i++) {
        begin(same[i]);
        ck_assert_str_eq(
            tenancy_say_recycling(
                tenancy_limits_find(&world.policy->defaults, LIMIT_RECYCLE)->recycling->entries,
                &world.policy->arena),
            "running for 1 minute 30 seconds and idle for 1 hour (CPU below 5%, GPU below 0.25%)");
    }
}

START_TEST(a_faulty_entry_says_what_to_write)
{
    static const char *const cases[][2] = {
        {"[{}]", "needs running_for or idle_for"},
        {"[{idle_for: 1h}]", "idle_for needs cpu_below"},
        {"[{running_for: 1h, cpu_below: 5%}]", "needs idle_for"},
        {"[{running_for: 0}]", "cannot be 0"},
        {"[{running_for: unlimited}]", "write recycle: []"},
        {"[{idle_for: 1h, cpu_below: 0.05}]", "write it like 5%"},
        {"[{idle_for: 1h, cpu_below: 0%}]", "cannot be 0%"},
        {"[{idle_for: 1h, cpu_below: 101%}]", "over 100%"},
        {"[{idle_for: 1h, memory_below: 4G}]", "not a percentage"},
        {"[{idle_for: 1h, cpus_below: 5%}]", "did you mean 'cpu_below'"},
        {"12h", "p.yaml:4:12"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_ptr_null(load(cases[i][0]));
        assert_has(fault, cases[i][1]);
    }
}

UNIT_MAIN("recycle", a_job_is_told_ahead_and_ends_at_its_time,
          a_long_notice_is_given_whole_but_not_for_a_short_pause, activity_cancels_a_notice,
          a_notice_does_not_outlive_activity_that_no_round_saw,
          all_conditions_must_hold_on_all_nodes, what_is_missing_is_never_idle,
          a_job_with_no_process_is_idle_since_its_last,
          what_proc_ties_to_no_job_may_be_any_jobs_of_that_user,
          a_gpu_condition_needs_a_gpu_and_a_reading, a_faulty_report_is_refused,
          a_trace_never_makes_a_job_look_more_idle_than_it_was, entries_read_as_people_write_them,
          a_faulty_entry_says_what_to_write)
