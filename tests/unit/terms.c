/* The compiled policy changes no verdict: random jobs under random policies are judged with it, and
 * again with its terms and guards taken out. */
#include "model/terms.h"
#include "../fuzz/site.h"
#include "admit/admit.h"
#include "model/rule.h"
#include "parse.h"

#include <stdlib.h>

enum {
    POLICIES = 300,
    JOBS = 100,
};

static unsigned seed = 13;
static struct record text;

#define PICK(...)                                                                                  \
    pick((const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))

static const char *pick(const char *const *choices, size_t count)
{
    return choices[(size_t)rand_r(&seed) % count];
}

static const char *one_in(int times, const char *choice)
{
    return rand_r(&seed) % times ? "" : choice;
}

static const char *amounts(void)
{
    return PICK("{gpus: 2}", "{gpus: 8, cpus: 16}", "{cpus: 4}", "{memory: 16G}", "{nodes: 1}",
                "{\"gpus:a100\": 2}", "{gpus: unlimited}", "{gres/shard: 2, gpus: 4}");
}

static void add_limits(bool per_user)
{
    record_add(&text, "{%s",
               one_in(3, PICK("max_time: 2h, ", "max_time: unlimited, ", "max_time: 1d, ")));
    record_add(&text, "%s", one_in(4, PICK("default_time: 1h, ", "default_time: 3h, ")));
    record_add(&text, "%s", one_in(4, PICK("max_priority: 2, ", "default_priority: 3, ")));
    record_add(&text, "%s", one_in(8, PICK("kinds: [batch], ", "kinds: [interactive, batch], ")));
    record_add(&text, "%s",
               one_in(5, PICK("qos: [normal], ", "qos: [long, normal], ", "qos: [long], ")));
    record_add(&text, "%s",
               one_in(8, PICK("specs: [small], ", "specs: [], ", "require_spec: true, ",
                              "require_spec: false, ")));
    if (rand_r(&seed) % 2)
        record_add(&text, "per_job: %s, ", amounts());
    if (per_user && rand_r(&seed) % 4 == 0)
        record_add(&text, "per_user: %s", rand_r(&seed) % 4 ? amounts() : "{running_jobs: 1}");
    record_add(&text, "}");
}

static void add_rule(void)
{
    const char *when =
        PICK("gpus: \">2\"", "gpus: 0", "cpus: \"<4\"", "cpus: [2, 8]", "partition: gpu",
             "partition: [cpu, x], gpus: \"!=1\"", "user: bob", "qos: long", "time: \">=2h\"",
             "time: unlimited", "role: big", "kind: interactive", "memory: all", "constraint: old",
             "partition: unset");
    record_add(&text, "- {when: {%s}, %s}\n", when,
               PICK("refuse: No.", "warn: Hm.", "set: {partition: gpu}", "set: {gpus: 3}",
                    "set: {time: 2h}", "set: {qos: long}"));
}

static void add_tenant(const char *name, const char *members)
{
    record_add(&text, "  %s:\n    members: {%s}\n    limits: ", name, members);
    add_limits(true);
    record_add(&text, "\n    roles: {big: ");
    add_limits(true);
    record_add(&text, "}\n%s", one_in(30, "    suspended: true\n"));
    record_add(&text, "%s", one_in(4, *name == 'w' ? "    parent: fire\n" : ""));
    if (rand_r(&seed) % 3 == 0)
        record_add(&text, "    quota: %s\n", amounts());
    if (rand_r(&seed) % 4 == 0)
        record_add(&text, "    projects: {%s-a: {%s}}\n", name,
                   PICK("", "quota: {gpus: 1}", "allocation: grant, su: 10"));
    if (rand_r(&seed) % 2)
        return;
    record_add(&text, "    partitions: {%sgpu: {limits: ", one_in(2, "cpu: {}, "));
    add_limits(false);
    if (rand_r(&seed) % 2) {
        record_add(&text, ", roles: {%sbig: ", one_in(2, "member: {}, "));
        add_limits(false);
        record_add(&text, "}");
    }
    record_add(&text, "}}\n");
}

static void write_policy(void)
{
    record_clear(&text);
    record_add(&text, "version: 1\n%s", one_in(6, "mode: warn\n"));
    record_add(&text, "specs: {small: {cpus: 2}, large: {gpus: 4, kinds: [batch]}}\n");
    record_add(
        &text, "%s",
        one_in(4, PICK("qos: {long: {max_time: 3d}}\n", "qos: {gpu: {per_job: {gpus: 1}}}\n")));
    record_add(&text, "%s", one_in(4, "nodes: {g3: {owner: fire}, c1: {tags: [ssd]}}\n"));
    record_add(&text, "defaults: ");
    add_limits(true);
    record_add(&text, "\nrules:\n");
    for (int i = rand_r(&seed) % 4; i > 0; i--)
        add_rule();
    record_add(&text, "tenants:\n");
    add_tenant("water", "bob: member, alice: big, erin: {limits: {per_job: {gpus: 1}}}");
    add_tenant("fire", "charlie: big");
}

static const char *job_line(struct tenancy_arena *arena)
{
    static struct record line;

    record_clear(&line);
    record_add(&line, "%s", one_in(5, "srun "));
    record_add(&line, "%s ",
               PICK("", "-p gpu", "-p gpu", "-p cpu", "-p gpu,cpu", "-p none", "--reservation=r"));
    record_add(&line, "%s ",
               PICK("", "", "", "-G1", "-G3", "--gres=gpu:a100:2", "--gres=gpu:x:1",
                    "--gres=gpu:2 -N2", "-n8", "-c2", "--mem=20G", "--mem=0", "--exclusive",
                    "--gres=shard:3", "--spec=small", "--spec=large", "--spec=none"));
    record_add(&line, "%s ", PICK("", "-t 60", "-t 60", "-t 120", "-t 2-0", "-t 0"));
    record_add(&line, "%s ", one_in(4, PICK("-q long", "-q LONG", "-q normal,long", "-q loose")));
    record_add(&line, "%s",
               one_in(4, PICK("--tenant-priority=2", "-C old", "-C ssd", "-x g1", "-w g1",
                              "--time-min=200")));
    return tenancy_arena_strdup(arena, line.text);
}

static const char *no_account(MAYBE_UNUSED void *context)
{
    return NULL;
}

static enum tenancy_association exists(MAYBE_UNUSED void *context, MAYBE_UNUSED const char *account,
                                       MAYBE_UNUSED const char *partition)
{
    return TENANCY_ASSOCIATION_EXISTS;
}

static const char *normal(MAYBE_UNUSED void *context, MAYBE_UNUSED const char *account,
                          MAYBE_UNUSED const char *partition)
{
    return "normal";
}

static bool find_qos(MAYBE_UNUSED void *context, const char *name, struct tenancy_slurm_qos *qos)
{
    *qos = (struct tenancy_slurm_qos){name, .group_tres = strcmp(name, "loose") ? NULL : "gres/gpu",
                                      .limit_factor = strcmp(name, "long") ? 0 : 0.5,
                                      .usage_factor = 1};
    return true;
}

static const struct tenancy_accounting accounting = {no_account, exists, normal, .qos = find_qos};

static bool judge(const struct tenancy_policy *policy, const struct tenancy_user *user,
                  const char *line, struct record *record)
{
    struct job job = {0};
    const char **words = tenancy_command_split(line, &job.submission.arena);

    tenancy_verdict_init(&job.update, false);
    ck_assert_ptr_null(tenancy_submission_read(
        &job.submission, &(struct tenancy_command){.words = words, .user = user}));
    ck_assert(tenancy_submission_judge(&job.submission, policy, site()->facts, false));
    bool admitted = job.admitted = job.submission.admitted;
    record_clear(record);
    record_job(record, &job);
    job_clear(&job);
    return admitted;
}

static void uncompile(struct tenancy_policy *policy)
{
    for (size_t i = 0; i < policy->tenant_count; i++)
        for (size_t j = 0; j < policy->tenants[i].roles.count; j++)
            policy->tenants[i].roles.items[j].terms = NULL;
    for (size_t i = 0; policy->rules && i < policy->rules->count; i++)
        policy->rules->guards[i] = (struct guard){UINT64_MAX, JOB_FIELD_COUNT};
}

/* Whatever takes the long way is now refused. */
static void close_the_long_way(struct tenancy_policy *policy)
{
    static const struct tenancy_setting none = {.number.place.line = 1, .id = LIMIT_KINDS};

    policy->warn_only = false;
    for (size_t i = 0; i < policy->tenant_count; i++)
        for (size_t j = 0; j < policy->tenants[i].roles.count; j++)
            policy->tenants[i].roles.items[j].limits.first = &none;
}

START_TEST(compiling_changes_no_verdict)
{
    static struct record with, without;
    int admitted = 0, by_terms = 0;

    for (int round = 0; round < POLICIES; round++) {
        write_policy();
        struct tenancy_policy *compiled = parse_good(text.text), *plain = parse_good(text.text);
        struct tenancy_policy *short_only = parse_good(text.text);
        uncompile(plain);
        close_the_long_way(short_only);
        for (int i = 0; i < JOBS; i++) {
            struct tenancy_user user = {PICK("bob", "alice", "charlie", "erin"), 1000, 1000,
                                        .accounting = i % 2 ? &accounting : NULL};
            const char *line = job_line(&plain->arena);
            admitted += judge(compiled, &user, line, &with);
            judge(plain, &user, line, &without);
            if (strcmp(with.text, without.text) != 0)
                ck_abort_msg("%s: %s\n%s\nwith terms: %s\nwithout: %s", user.name, line, text.text,
                             with.text, without.text);
            by_terms += judge(short_only, &user, line, &with);
        }
        tenancy_policy_free(compiled);
        tenancy_policy_free(plain);
        tenancy_policy_free(short_only);
    }
    ck_assert_int_gt(by_terms, admitted / 5);
    ck_assert_int_gt(admitted, POLICIES * JOBS / 5);
    ck_assert_int_lt(admitted, POLICIES * JOBS * 4 / 5);
}
END_TEST

START_TEST(roles_with_equal_limits_share_their_terms)
{
    struct tenancy_policy *policy =
        parse_good("version: 1\ntenants:\n"
                   "  a: {limits: {max_time: 1h, per_job: {gpus: 2}}}\n"
                   "  b: {roles: {member: {max_time: 60m, per_job: {gres/gpu: 2}}}}\n"
                   "  c: {limits: {max_time: 1h, per_user: {gpus: 2}}}\n");
    const struct tenancy_terms *of_a = policy->tenants[0].roles.items[0].terms;

    ck_assert_uint_eq(of_a->of[LIMIT_MAX_TIME].number, 60);
    ck_assert_ptr_eq(policy->tenants[1].roles.items[0].terms, of_a);
    ck_assert_ptr_ne(policy->tenants[2].roles.items[0].terms, of_a);
    tenancy_policy_free(policy);
}
END_TEST

UNIT_MAIN("terms", compiling_changes_no_verdict, roles_with_equal_limits_share_their_terms)
