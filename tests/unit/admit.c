/* Admission on nodes that the test cluster lacks: many, unlike, with hyperthreads. */
#include "unit.h"

#include "admit/admit.h"
#include "admit/size/gres.h"
#include "admit/size/pool.h"
#include "base/hostlist.h"
#include "load/load.h"

#include <stdio.h>

static const struct tenancy_node_gres gpus[] = {
    {"gpu", "a100", 4, 0}, {"gpu", "h100", 8, 0}, {"gpu", "h200_4g.71gb", 4, 0}};
static const struct tenancy_shape shapes[] = {
    {.cpus = 64, .sockets = 2, .cpus_per_core = 2, .memory_mib = 262144},
    {64, 2, 2, .memory_mib = 524288, .gres = &gpus[0], .gres_count = 1},
    {64, 2, 2, .memory_mib = 524288, .gres = &gpus[1], .gres_count = 1},
    {64, 2, 2, .memory_mib = 524288, .gres = &gpus[2], .gres_count = 1},
};
static const char *const prefixes[] = {"c", "a", "h", "m"};

enum {
    EACH = 8,
};

static struct tenancy_facts facts;
static struct tenancy_partition partition;
static struct tenancy_policy *policy;
static struct tenancy_request job;
static struct tenancy_verdict verdict;
static const struct tenancy_user bob = {.name = "bob", .uid = 1000};

static void make_facts(void)
{
    static struct tenancy_node nodes[COUNT_OF(shapes) * EACH];
    static const struct tenancy_node *members[COUNT_OF(nodes)];
    static struct tenancy_node_set sets[COUNT_OF(shapes)];

    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        const char *prefix = prefixes[i / EACH];
        nodes[i] = (struct tenancy_node){
            .name = tenancy_arena_printf(&facts.arena, "%s%zu", prefix, i % EACH + 1),
            .features = prefix,
            .shape = &shapes[i / EACH]};
        members[i] = &nodes[i];
        *tenancy_map_insert(&facts.nodes_by_name, &facts.arena, nodes[i].name) = &nodes[i];
        sets[i / EACH] =
            (struct tenancy_node_set){nodes[i].shape, &members[i / EACH * EACH], EACH,
                                      tenancy_arena_printf(&facts.arena, "%s[1-8]", prefix)};
    }
    partition = (struct tenancy_partition){.name = "all",
                                           .sets = sets,
                                           .set_count = COUNT_OF(sets),
                                           .max_minutes = TENANCY_UNLIMITED,
                                           .default_minutes = TENANCY_UNSET,
                                           .max_nodes = TENANCY_UNLIMITED,
                                           .max_cpus_per_node = TENANCY_UNLIMITED,
                                           .default_memory = {1024, true},
                                           .grain = TENANCY_BY_CORE,
                                           .memory_is_consumed = true};
    facts.default_partition = partition.name;
    facts.partitions = &partition;
    facts.partition_count = 1;
    facts.nodes = nodes;
    facts.node_count = COUNT_OF(nodes);
}

/* Starts a new job of bob's, under these keys of his tenant. */
static void under(const char *keys)
{
    struct tenancy_sources sources = {0};
    struct tenancy_notes notes = {0};
    char text[512];

    if (!facts.node_count) {
        make_facts();
        tenancy_verdict_init(&verdict, false);
    }
    snprintf(text, sizeof(text), "version: 1\ntenants: {water: {members: [bob], %s}}\n", keys);
    ck_assert(tenancy_sources_add(&sources, "test.yaml", text, strlen(text)));
    tenancy_policy_free(policy);
    policy = tenancy_policy_parse(&sources, &notes);
    ck_assert_msg(policy, "faulty: %s", text);
    tenancy_sources_clear(&sources);
    tenancy_notes_clear(&notes);
    tenancy_request_init(&job, &bob, TENANCY_BATCH);
}

/* The first thing said, or "admitted". */
static const char *judged(void)
{
    tenancy_verdict_clear(&verdict);
    tenancy_admit(policy, &facts, &job, NULL, &verdict);
    ck_assert(verdict.admitted == !verdict.messages);
    return verdict.messages ? verdict.messages->text : "admitted";
}

#define assert_admitted() ck_assert_str_eq(judged(), "admitted")

static uint64_t gpus_in(const char *list)
{
    struct tenancy_arena arena = {0};
    struct tenancy_asks asks;
    uint64_t count = 0;

    job.gres[TENANCY_PER_NODE] = list;
    if (tenancy_asks_read(&asks, &job, &arena))
        count = TENANCY_UNSET;
    for (size_t i = 0; count != TENANCY_UNSET && i < asks.count; i++)
        count += strcmp(asks.items[i].name, "gpu") ? 0 : asks.items[i].per[TENANCY_PER_NODE];
    tenancy_arena_free(&arena);
    return count;
}

START_TEST(gres_counts_at_least_as_any_release_of_slurm_reads_it)
{
    static const struct {
        const char *list;
        uint64_t gpus;
    } cases[] = {
        {"gres:gpu:2", 2},
        {"gres/gpu=2", 2},
        {"gres/gpu:a100=2,cpu=4,license/x:9", 2},
        {"gpu", 1},
        {"gpu:h200_4g.71gb", 1},
        {"gpu:h200_4g.71gb:3", 3},
        {"gpu:1g.5gb", 1},
        {"gpu:2k", 2048},
        {"gpu:2KB", 2000},
        {"gres:gpu:8,gres:gpu:1", 1},
        {"gres:gpu:8,gres:gpu:0", 8},
        {"gres:gpu:8,gres/gpu:1", 8},
        {"gres:gpu:8,gpu:1,gpu:1", 8},
        {"cpu:1gres:gpu:8", 8},
        {"gresgpu:8", 8},
        {"gpu:18446744073709551617", TENANCY_HUGE},
        {"gpu:18014398509481985k", TENANCY_HUGE},
        {"gpu:+8", TENANCY_UNSET},
        {"gpu: 8", TENANCY_UNSET},
        {"gpu:-1", TENANCY_UNSET},
        {"gpu::8", TENANCY_UNSET},
        {"gpu:a:b:8", TENANCY_UNSET},
        {"a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q", TENANCY_UNSET},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_msg(gpus_in(cases[i].list) == cases[i].gpus, "%s", cases[i].list);
}

static bool collect(const char *name, void *names)
{
    size_t used = strlen(names);
    snprintf((char *)names + used, 100 - used, "%s ", name);
    return true;
}

START_TEST(host_lists_expand_as_slurms_do)
{
    static const char *const faulty[] = {"n[",         "n[]",  "n[3-1]", "n]",
                                         "n[1-99999]", "n[a]", "n[1,]"};
    char names[100] = "";

    ck_assert(tenancy_hostlist_each("n[08-10,3],r[1-2]x[0-1]b login", collect, names));
    ck_assert_str_eq(names, "n08 n09 n10 n3 r1x0b r1x1b r2x0b r2x1b login ");
    for (size_t i = 0; i < COUNT_OF(faulty); i++)
        ck_assert_msg(!tenancy_hostlist_each(faulty[i], collect, names), "%s", faulty[i]);
}

START_TEST(a_constraint_rules_out_only_nodes_that_it_certainly_does)
{
    ck_assert(constraint_allows("a&b", "b,a"));
    ck_assert(!constraint_allows("a&b", "a,bb"));
    ck_assert(!constraint_allows("[a|b]&c", "a"));
    ck_assert(constraint_allows("(a&b)|c", "c"));
    ck_assert(constraint_allows("a|b&c", "a"));
    ck_assert(constraint_allows("a*2", "b"));
    ck_assert(constraint_allows("((((a))))", "b"));
}

START_TEST(a_job_that_could_scatter_is_bound_to_the_nodes_that_its_cap_allows)
{
    under("limits: {per_job: {gpus: 6}}");
    job.tasks = 100;
    job.gres[TENANCY_PER_NODE] = "gpu:2";
    assert_admitted();
    ck_assert(verdict.job.min_nodes == 1 && verdict.job.max_nodes == 3 &&
              verdict.job.use_min_nodes);
    job.tasks = 200;
    assert_has(judged(), "8 GPUs (2 per node on 4 nodes)");
}

START_TEST(a_range_keeps_taking_the_most_that_it_may)
{
    under("limits: {per_job: {nodes: 4}}");
    job.min_nodes = 2;
    job.max_nodes = 16;
    assert_admitted();
    ck_assert(verdict.job.min_nodes == 2 && verdict.job.max_nodes == 4 &&
              !verdict.job.use_min_nodes);
}

START_TEST(with_other_types_to_choose_from_a_job_is_only_kept_off_the_capped_one)
{
    under("limits: {per_job: {'gpus:h100': 1}}");
    job.gres[TENANCY_PER_NODE] = "gpu:2";
    job.exclude = "a1";
    assert_admitted();
    ck_assert_str_eq(verdict.job.exclude, "a1,h[1-8]");
    ck_assert_str_eq(verdict.job.gres[TENANCY_PER_NODE], "gpu:2");
    job.constraint = "h|m";
    assert_admitted();
    ck_assert_str_eq(verdict.job.gres[TENANCY_PER_NODE], "gpu:h200_4g.71gb:2");
    job.gres[TENANCY_PER_NODE] = "gpu:6";
    assert_has(judged(), "6 h100 GPUs");
}

START_TEST(a_type_with_a_dot_is_capped_like_any)
{
    under("limits: {per_job: {'gpus:h200_4g.71gb': 2}}");
    job.gres[TENANCY_PER_NODE] = "gres:gpu:h200_4g.71gb:3";
    assert_has(judged(), "asks for 3 h200_4g.71gb GPUs");
    job.gres[TENANCY_PER_NODE] = "gres:gpu:h200_4g.71gb";
    assert_admitted();
}

START_TEST(a_whole_node_is_kept_off_the_nodes_that_would_be_too_much)
{
    under("limits: {per_job: {gpus: 4}}");
    job.sharing = TENANCY_SHARING_EXCLUSIVE;
    assert_admitted();
    ck_assert_str_eq(verdict.job.exclude, "h[1-8]");
    job.nodelist = "h1";
    assert_has(judged(), "could hold 8 GPUs");

    under("limits: {per_job: {memory: 300G}}");
    job.mib_per_node = 0;
    assert_admitted();
    ck_assert_str_eq(verdict.job.exclude, "a[1-8],h[1-8],m[1-8]");
}

START_TEST(cpus_count_in_whole_cores)
{
    under("limits: {per_job: {cpus: 5}}");
    job.cpus_per_task = 5;
    assert_has(judged(), "6 CPUs (in whole cores)");
    job.cpus_per_task = 3;
    job.threads_per_core = 1;
    assert_has(judged(), "6 CPUs");
    partition.grain = TENANCY_BY_SOCKET;
    assert_has(judged(), "32 CPUs (in whole sockets)");
    partition.grain = TENANCY_BY_CORE;
}

START_TEST(other_gres_are_capped_by_name)
{
    under("limits: {per_job: {gres/npu: 2}}");
    job.gres[TENANCY_PER_TASK] = "gres/npu=1";
    job.tasks = 3;
    assert_has(judged(), "3 gres/npu (1 per task for 3 tasks)");
}

START_TEST(what_depends_on_nodes_that_slurm_hides_is_refused)
{
    under("limits: {per_job: {gpus: 8}}");
    partition.hidden_nodes = 1;
    job.gres[TENANCY_PER_NODE] = "gpu:2";
    assert_admitted();
    job.sharing = TENANCY_SHARING_EXCLUSIVE;
    assert_has(judged(), "nodes whose size Slurm does not show");
    partition.hidden_nodes = 0;
}

START_TEST(a_tenant_that_may_run_no_job_is_told_so)
{
    under("quota: {running_jobs: 0}");
    assert_has(judged(), "the quota of tenant water is 0");
}

static uint64_t pick(unsigned *seed, unsigned percent)
{
    static const uint64_t counts[] = {0, 1, 1, 2, 2, 3, 4, 8, 40, 65533, 4294967293U};
    return (unsigned)rand_r(seed) % 100 < percent ? counts[(size_t)rand_r(seed) % COUNT_OF(counts)]
                                                  : TENANCY_UNSET;
}

static void make_up_job(unsigned *seed)
{
    static const char *const lists[] = {"gpu:1", "gpu:2", "gpu:h100:1", "gpu:a100:3", "gpu:9p"};

    tenancy_request_init(&job, &bob, TENANCY_BATCH);
    for (uint64_t *count = &job.tasks; count <= &job.mib_per_gpu; count++)
        *count = pick(seed, count == &job.tasks ? 60 : 8);
    job.min_nodes = pick(seed, 30);
    if (job.min_nodes != TENANCY_UNSET)
        job.max_nodes = job.min_nodes + amount_or(pick(seed, 50), 0);
    job.gres[rand_r(seed) % TENANCY_SCOPES] = lists[(size_t)rand_r(seed) % COUNT_OF(lists)];
    job.sharing = rand_r(seed) % 8 ? TENANCY_SHARING_UNSET : TENANCY_SHARING_EXCLUSIVE;
    job.nodelist = rand_r(seed) % 8 ? NULL : "h[1-2]";
    job.spread = rand_r(seed) % 8 == 0;
}

/* An update is never narrowed, so it passes only if the job is within its limits as it stands. */
START_TEST(whatever_is_admitted_is_within_its_limits_as_narrowed)
{
    unsigned seed = 1;
    size_t narrowed = 0;
    struct tenancy_request change;
    struct tenancy_verdict again;

    under("limits: {per_job: {gpus: 8, 'gpus:h100': 2, cpus: 100, memory: 600G}}, "
          "quota: {'gpus:a100': 6}");
    tenancy_request_init(&change, NULL, TENANCY_BATCH);
    change.partition = "all";
    tenancy_verdict_init(&again, false);
    for (int i = 0; i < 20000; i++) {
        make_up_job(&seed);
        tenancy_verdict_clear(&verdict);
        tenancy_admit(policy, &facts, &job, NULL, &verdict);
        if (!verdict.admitted == !verdict.messages)
            ck_abort_msg("request %d: a refusal needs a reason, and nothing else may be said", i);
        if (!verdict.admitted)
            continue;
        narrowed += verdict.job.max_nodes != job.max_nodes || verdict.job.exclude;
        tenancy_admit_update(policy, &facts,
                             &(struct tenancy_update){.job = &verdict.job, .change = &change},
                             &again);
        if (!again.admitted)
            ck_abort_msg("request %d: %s", i, again.messages->text);
        tenancy_verdict_clear(&again);
    }
    ck_assert_uint_gt(narrowed, 1000);
}

UNIT_MAIN("admit", gres_counts_at_least_as_any_release_of_slurm_reads_it,
          host_lists_expand_as_slurms_do, a_constraint_rules_out_only_nodes_that_it_certainly_does,
          a_job_that_could_scatter_is_bound_to_the_nodes_that_its_cap_allows,
          a_range_keeps_taking_the_most_that_it_may,
          with_other_types_to_choose_from_a_job_is_only_kept_off_the_capped_one,
          a_type_with_a_dot_is_capped_like_any,
          a_whole_node_is_kept_off_the_nodes_that_would_be_too_much, cpus_count_in_whole_cores,
          other_gres_are_capped_by_name, what_depends_on_nodes_that_slurm_hides_is_refused,
          a_tenant_that_may_run_no_job_is_told_so,
          whatever_is_admitted_is_within_its_limits_as_narrowed)
