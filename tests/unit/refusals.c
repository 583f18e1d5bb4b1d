/* Rules as a property: generated rules, jobs and updates, judged by a model of its own in which a
 * job is in one partition under one QOS. REFUSALS_SEED and REFUSALS_POLICIES choose another run. */
#include "parse.h"

#include "admit/admit.h"

enum {
    PARTITIONS = 4,
    QOS = 2,
    NODES = 4,
    MOST_RULES = 7,
    JOBS = 12,
    UPDATES = 4,
};

static const char *const partition_names[PARTITIONS] = {"cpu", "gpu", "big", "debug"};
static const char *const qos_names[QOS] = {"long", "high"};
static const char *const node_names[NODES] = {"n1", "n2", "n3", "n4"};
static const struct tenancy_user users[] = {{.name = "alice", .uid = 1}, {.name = "bob", .uid = 2}};

/* Sets are bits, and 0 is "not given". */
struct job {
    unsigned user, partitions, qos, excluded, hours, gpus;
};

/* 0: the condition is left out. */
struct terms {
    unsigned partitions, qos, over_hours;
    bool bob, has_gpus, no_partition;
};

enum action {
    REFUSE,
    SET_ALLOWED,
    SET_PARTITIONS,
    ADD_PARTITIONS,
    SET_QOS,
    SET_HOURS,
    ADD_EXCLUDED,
    ACTIONS,
};

struct made_rule {
    struct terms when, unless;
    enum action action;
    unsigned value;
};

static struct made_rule rules[MOST_RULES];
static size_t rule_count, site_count;
static char yaml[4096];
static struct tenancy_facts facts;
static unsigned seed;
static struct {
    size_t admitted, refused, routed, updated, kept;
} tally;

static unsigned roll(unsigned sides)
{
    seed = seed * 1103515245 + 12345;
    return (seed >> 16) % sides;
}

/* Mostly one or two. */
static unsigned some_of(unsigned count)
{
    unsigned set = 1U << roll(count);

    while (!roll(3))
        set |= 1U << roll(count);
    return set;
}

static const char *spell(unsigned set, const char *const *names)
{
    const char *list = NULL;

    for (size_t i = 0; set >> i; i++)
        if (set >> i & 1)
            list = list ? tenancy_arena_printf(&facts.arena, "%s,%s", list, names[i]) : names[i];
    return list;
}

static unsigned set_of(const char *list, const char *const *names, size_t count)
{
    unsigned set = 0;

    for (size_t i = 0; list && i < count; i++)
        set |= strstr(list, names[i]) ? 1U << i : 0;
    return set;
}

static void make_facts(void)
{
    static const struct tenancy_node_gres gpu = {"gpu", NULL, 8, 0};
    static const struct tenancy_shape shape = {
        .cpus = 8, .sockets = 1, .memory_mib = 8192, .gres = &gpu, .gres_count = 1};
    static struct tenancy_node nodes[NODES];
    static const struct tenancy_node *members[NODES];
    static const struct tenancy_node_set set = {&shape, members, NODES, "n[1-4]"};
    static struct tenancy_partition partitions[PARTITIONS];

    tenancy_arena_free(&facts.arena);
    facts = (struct tenancy_facts){.default_partition = partition_names[0],
                                   .partitions = partitions,
                                   .partition_count = PARTITIONS,
                                   .nodes = nodes,
                                   .node_count = NODES};
    for (size_t i = 0; i < NODES; i++) {
        nodes[i] = (struct tenancy_node){node_names[i], NULL, &shape};
        members[i] = &nodes[i];
        *tenancy_map_insert(&facts.nodes_by_name, &facts.arena, node_names[i]) = &nodes[i];
    }
    for (size_t i = 0; i < PARTITIONS; i++)
        partitions[i] = (struct tenancy_partition){.name = partition_names[i],
                                                   .sets = &set,
                                                   .set_count = 1,
                                                   .max_minutes = TENANCY_UNLIMITED,
                                                   .default_minutes = TENANCY_UNSET,
                                                   .max_nodes = TENANCY_UNLIMITED,
                                                   .max_cpus_per_node = TENANCY_UNLIMITED,
                                                   .grain = TENANCY_BY_CORE};
}

#define WRITE(...) snprintf(yaml + strlen(yaml), sizeof(yaml) - strlen(yaml), __VA_ARGS__)

static bool is_empty(const struct terms *terms)
{
    return !terms->partitions && !terms->qos && !terms->over_hours && !terms->bob &&
           !terms->has_gpus && !terms->no_partition;
}

static struct terms make_terms(const char *key, bool may_be_unset)
{
    struct terms terms = {0};

    if (roll(2))
        terms.partitions = some_of(PARTITIONS);
    else if (may_be_unset)
        terms.no_partition = roll(2);
    terms.qos = roll(6) ? 0 : some_of(QOS);
    terms.over_hours = roll(4) ? 0 : 1 + roll(3);
    terms.bob = !roll(5);
    terms.has_gpus = !roll(5);
    if (is_empty(&terms))
        return terms;
    WRITE("%s: {", key);
    if (terms.partitions || terms.no_partition)
        WRITE("partition: [%s], ",
              terms.partitions ? spell(terms.partitions, partition_names) : "unset");
    if (terms.qos)
        WRITE("qos: [%s], ", spell(terms.qos, qos_names));
    if (terms.over_hours)
        WRITE("time: '>%uh', ", terms.over_hours);
    WRITE("%s%s}, ", terms.bob ? "user: bob, " : "", terms.has_gpus ? "gpus: '>0'" : "");
    return terms;
}

static void make_rule(struct made_rule *rule, bool only_refusals)
{
    *rule = (struct made_rule){.action = only_refusals || !roll(3) ? REFUSE : roll(ACTIONS)};
    WRITE("{");
    do
        rule->when = make_terms("when", rule->action != REFUSE);
    while (rule->action == REFUSE && is_empty(&rule->when));
    if (roll(2))
        rule->unless = make_terms("unless", false);
    switch (rule->action) {
    case SET_ALLOWED:
        WRITE("set: {partition: allowed}");
        break;
    case SET_PARTITIONS:
    case ADD_PARTITIONS:
        rule->value = some_of(PARTITIONS);
        WRITE("%s: {partition: [%s]}", rule->action == SET_PARTITIONS ? "set" : "add",
              spell(rule->value, partition_names));
        break;
    case SET_QOS:
        rule->value = some_of(QOS);
        WRITE("set: {qos: [%s]}", spell(rule->value, qos_names));
        break;
    case SET_HOURS:
        rule->value = 1 + roll(4);
        WRITE("set: {time: %uh}", rule->value);
        break;
    case ADD_EXCLUDED:
        rule->value = some_of(NODES - 1);
        WRITE("add: {exclude: [%s]}", spell(rule->value, node_names));
        break;
    default:
        WRITE("refuse: x");
    }
    WRITE("}, ");
}

static struct tenancy_policy *make_policy(bool only_refusals)
{
    make_facts();
    rule_count = 1 + roll(only_refusals ? 3 : MOST_RULES);
    site_count = roll(2) ? rule_count : roll((unsigned)rule_count);
    yaml[0] = '\0';
    WRITE("version: 1\nrules: [");
    for (size_t i = 0; i < site_count; i++)
        make_rule(&rules[i], only_refusals);
    WRITE("]\ntenants: {water: {members: [alice, bob], rules: [");
    for (size_t i = site_count; i < rule_count; i++)
        make_rule(&rules[i], only_refusals);
    WRITE("]}}\n");
    return parse_good(yaml);
}

static struct job make_job(void)
{
    struct job job = {.user = roll(2)};

    job.partitions = roll(2) ? some_of(PARTITIONS) : 0;
    job.qos = roll(2) ? some_of(QOS) : 0;
    job.excluded = roll(4) ? 0 : some_of(NODES - 1);
    job.hours = roll(5);
    job.gpus = roll(2);
    return job;
}

static struct tenancy_request request_of(const struct job *job)
{
    struct tenancy_request request;

    tenancy_request_init(&request, &users[job->user], TENANCY_BATCH);
    request.partition = spell(job->partitions, partition_names);
    request.qos = spell(job->qos, qos_names);
    request.exclude = spell(job->excluded, node_names);
    request.minutes = job->hours ? job->hours * UINT64_C(60) : TENANCY_UNSET;
    request.gres[TENANCY_PER_JOB] = job->gpus ? "gpu:1" : NULL;
    return request;
}

/* As Slurm would keep it. */
static struct job job_of(const struct tenancy_request *request)
{
    unsigned partitions = set_of(request->partition, partition_names, PARTITIONS);

    return (struct job){.user = (unsigned)(request->user - users),
                        .partitions = partitions ? partitions : 1,
                        .qos = set_of(request->qos, qos_names, QOS),
                        .excluded = set_of(request->exclude, node_names, NODES),
                        .hours = (unsigned)amount_or(request->minutes, 0) / 60,
                        .gpus = request->gres[TENANCY_PER_JOB] != NULL};
}

static bool meets(const struct terms *terms, const struct job *job)
{
    return (!terms->partitions || terms->partitions & job->partitions) &&
           (!terms->qos || terms->qos & job->qos) &&
           (!terms->over_hours || job->hours > terms->over_hours) && (!terms->bob || job->user) &&
           (!terms->has_gpus || job->gpus) && !terms->no_partition;
}

static bool applies(const struct made_rule *rule, const struct job *job)
{
    return meets(&rule->when, job) && (is_empty(&rule->unless) || !meets(&rule->unless, job));
}

static bool could_run_against(const struct made_rule *rule, const struct job *job)
{
    for (unsigned partition = 1; partition <= job->partitions; partition <<= 1)
        for (unsigned qos = job->qos != 0; qos <= job->qos; qos = qos ? qos << 1 : 1) {
            struct job running = *job;
            running.partitions &= partition;
            running.qos &= qos;
            if (running.partitions && (running.qos || !job->qos) && applies(rule, &running))
                return true;
        }
    return false;
}

/* A refusal that does not speak of partitions judges the job in its turn, so a later rule may give
 * what a user may not ask for. */
static bool is_overruled(size_t index)
{
    const struct made_rule *rule = &rules[index];

    if (rule->when.partitions || rule->unless.partitions)
        return false;
    while (++index < rule_count)
        if (rules[index].action == SET_QOS || rules[index].action == SET_HOURS)
            return true;
    return false;
}

static bool breaks_a_refusal(const struct job *job)
{
    for (size_t i = 0; i < rule_count; i++)
        if (rules[i].action == REFUSE && !is_overruled(i) && could_run_against(&rules[i], job))
            return true;
    return false;
}

static bool has_all_that_rules_give(const struct job *job)
{
    struct job due = *job;

    for (const struct made_rule *rule = rules; rule < rules + rule_count; rule++) {
        if (!applies(rule, &due))
            continue;
        due.partitions = rule->action == SET_PARTITIONS ? rule->value : due.partitions;
        due.partitions |= rule->action == ADD_PARTITIONS ? rule->value : 0;
        due.qos = rule->action == SET_QOS ? rule->value : due.qos;
        due.hours = rule->action == SET_HOURS ? rule->value : due.hours;
        due.excluded |= rule->action == ADD_EXCLUDED ? rule->value : 0;
    }
    return memcmp(&due, job, sizeof(due)) == 0;
}

static void expect(bool holds, const char *what, const struct job *job)
{
    if (!holds)
        ck_abort_msg("%s: %s, -p %s --qos=%s -x %s, %u hours, %u GPUs, under\n%s", what,
                     users[job->user].name, spell(job->partitions, partition_names),
                     spell(job->qos, qos_names), spell(job->excluded, node_names), job->hours,
                     job->gpus, yaml);
}

/* Changes one or two fields of `job`, and says so in `change`. */
static void make_update(struct job *job, struct tenancy_request *change)
{
    tenancy_request_init(change, NULL, TENANCY_BATCH);
    unsigned fields = some_of(4);
    if (fields & 1)
        change->partition = spell(job->partitions = some_of(PARTITIONS), partition_names);
    if (fields & 2)
        change->qos = spell(job->qos = some_of(QOS), qos_names);
    if (fields & 4) {
        job->hours = 1 + roll(4);
        change->minutes = job->hours * UINT64_C(60);
    }
    if (fields & 8) {
        job->excluded = roll(2) ? some_of(NODES - 1) : 0;
        change->exclude = job->excluded ? spell(job->excluded, node_names) : "";
    }
}

static void try_updates(const struct tenancy_policy *policy, struct job job)
{
    for (int i = 0; i < UPDATES; i++) {
        struct tenancy_request record = request_of(&job);
        struct tenancy_request change;
        struct tenancy_verdict verdict;
        struct job changed = job;

        record.account = "water";
        make_update(&changed, &change);
        tenancy_verdict_init(&verdict, false);
        tenancy_admit_update(policy, &facts,
                             &(struct tenancy_update){.job = &record, .change = &change}, &verdict);
        bool undoes = has_all_that_rules_give(&job) && !has_all_that_rules_give(&changed);
        tally.kept += undoes;
        if (verdict.admitted) {
            expect(!breaks_a_refusal(&changed), "an update passes a refusal", &changed);
            expect(!undoes, "an update undoes a rule", &changed);
            tally.updated++;
            job = changed;
        }
        tenancy_verdict_clear(&verdict);
    }
}

static void try_job(const struct tenancy_policy *policy, bool only_refusals)
{
    struct job asked = make_job();
    struct tenancy_request request = request_of(&asked);
    struct tenancy_verdict verdict;

    tenancy_verdict_init(&verdict, false);
    tenancy_admit(policy, &facts, &request, NULL, &verdict);
    struct job job = job_of(&verdict.job);
    if (verdict.admitted) {
        expect(!breaks_a_refusal(&job), "it runs where a rule refuses it", &job);
        tally.admitted++;
        tally.routed += job.partitions != job_of(&request).partitions;
        try_updates(policy, job);
    } else {
        expect(!only_refusals || breaks_a_refusal(&job), "refused, though no rule says so", &job);
        tally.refused++;
    }
    tenancy_verdict_clear(&verdict);
}

static unsigned chosen(const char *name, unsigned otherwise)
{
    const char *text = getenv(name);

    return text ? (unsigned)strtoul(text, NULL, 10) : otherwise;
}

START_TEST(no_job_runs_where_a_rule_refuses_it_and_no_update_undoes_a_rule)
{
    unsigned count = chosen("REFUSALS_POLICIES", 2000);

    seed = chosen("REFUSALS_SEED", 1);
    for (unsigned i = 0; i < count; i++) {
        bool only_refusals = i % 5 == 0;
        struct tenancy_policy *policy = make_policy(only_refusals);

        for (int j = 0; j < JOBS; j++)
            try_job(policy, only_refusals);
        tenancy_policy_free(policy);
    }
    tenancy_arena_free(&facts.arena);
    printf("admitted=%zu refused=%zu routed=%zu updated=%zu undoing=%zu\n", tally.admitted,
           tally.refused, tally.routed, tally.updated, tally.kept);
    fflush(stdout);
    ck_assert(tally.refused > count && tally.routed > count && tally.updated > count &&
              tally.kept > count);
}
END_TEST

UNIT_MAIN("refusals", no_job_runs_where_a_rule_refuses_it_and_no_update_undoes_a_rule)
