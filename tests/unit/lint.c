/* Each warning, beside a policy that differs by a hair and gets none. */
#include "parse.h"

#include "load/lint/lint.h"

static void lint(const char *format, const char *value)
{
    struct tenancy_notes notes = {0};
    char text[1024] = "version: 1\n";
    const char *mark = strchr(format, '%');

    snprintf(text + strlen(text), sizeof(text) - strlen(text), "%.*s%s%s\n", (int)(mark - format),
             format, value, mark + 1);
    struct tenancy_policy *policy = parse_good(text);
    tenancy_policy_lint(policy, NULL, &notes);
    note_down(&notes);
    tenancy_policy_free(policy);
}

/* The % in `format` stands for `bad`, and then for `good`. */
static void assert_warns(const char *format, const char *bad, const char *good, const char *warning)
{
    lint(format, bad);
    ck_assert_msg(strstr(said, warning), "%s with %s: %s", format, bad, said);
    lint(format, good);
    ck_assert_msg(!*said, "%s with %s: %s", format, good, said);
}

#define RULES(text) "rules: [" text "]\ntenants: {water: {roles: [dev]}, fire: {}}"
#define WATER(text) "tenants: {water: {members: [bob], " text "}}"

START_TEST(a_rule_that_can_never_fire)
{
    assert_warns(RULES("{name: r, when: {gpus: '%0'}, warn: x}"), "<",
                 "<=", "p:2:9: warning: rule r can never fire: no job meets its condition on gpus");
    assert_warns(RULES("{when: {nodes: %}, warn: x}"), "0", "1", "can never fire");
    assert_warns(RULES("{when: {tenant: %}, warn: x}"), "air", "fire", "can never fire");
    assert_warns(RULES("{when: {role: %}, warn: x}"), "boss", "dev", "can never fire");
    assert_warns(RULES("{unless: {spec: %}, warn: x}"), "big", "unset",
                 "no job here has the spec 'big'");
    assert_warns(WATER("rules: [{when: {account: %}, warn: x}]"), "fire", "water",
                 "can never fire");
    assert_warns(RULES("{when: {gpus: %, gpu_type: a100}, warn: x}"), "0", "1",
                 "with GPUs and without");
    assert_warns(RULES("{when: {gpus: '>4', qos: a}, unless: {gpus: '>%'}, warn: x}"), "4", "5",
                 "its 'unless' holds");
    assert_warns(RULES("{name: a, when: {name: '%*'}, refuse: x}, {when: {name: test}, warn: x}"),
                 "t", "u", "rule a, above it, refuses all those jobs");
    assert_warns(RULES("{when: {gpus: 1}, refuse: x}, {set: {%: 1}}, {when: {gpus: 1}, warn: x}"),
                 "time", "gpus", "refuses all");
    assert_warns(
        RULES("{when: {qos: unset%}, set: {qos: a}}, {when: {qos: unset, cpus: 2}, set: {qos: b}}"),
        "", ", gpus: 1", "has set the field by then");
}
END_TEST

START_TEST(a_limit_that_another_always_hides)
{
    assert_warns("qos: {long: {max_time: %}}\n" WATER(
                     "limits: {max_time: 1d}, partitions: {cpu: {limits: {max_time: 3d}}}"),
                 "2d", "3d", "a partition cannot raise a limit");
    assert_warns("qos: {big: {per_job: {cpus: %}}}\nspecs: {large: {cpus: 8}}\n" WATER(
                     "limits: {per_job: {cpus: 4}}"),
                 "7", "8", "nobody can use spec large");
    assert_warns(WATER("quota: {gpus: 2}, limits: {per_job: {gpus: %}}"), "3", "2",
                 "this limit on gpus is never reached: the tenant's quota at p:2 is lower");
    assert_warns(WATER("quota: {gpus: 2}, roles: {admin: {per_user: {gpus:a100: %}}}"), "3",
                 "unlimited", "gpus:a100 is never reached");
    assert_warns(WATER("limits: {per_job: {cpus: %}, per_user: {cpus: 8}}"), "9", "8",
                 "per_user at");
    assert_warns(WATER("limits: {per_job: {gpus: 2, gpus:a100: 4}}%"), "",
                 ", roles: {admin: {per_job: {gpus: 8}}}", "all types");
    assert_warns(WATER("quota: {nodes: 2}, projects: {p: {quota: {nodes: %}}}"), "3", "1",
                 "nodes is never reached");
    assert_warns(WATER("limits: {max_time: 1h}, roles: {admin: {max_time: %}}, partitions: {p: "
                       "{limits: {max_time: 3h}}}"),
                 "2h", "3h", "a partition cannot raise a limit");
    assert_warns(WATER("limits: {max_time: 1h}, roles: {admin: {max_time: 2h}, %: {max_time: 3h}}"),
                 "member", "dev", "every role sets its own");
}
END_TEST

START_TEST(a_spec_that_nobody_can_use)
{
#define SPECS "specs: {s: {gpus:a100: 2, nodes: 2, kinds: [batch]}}\n"
    assert_warns(SPECS WATER("limits: {per_job: {gpus: %}}"), "3", "4",
                 "p:2:9: warning: nobody can use spec s");
    assert_warns(SPECS WATER("quota: {nodes: %}"), "1", "2", "nobody can use");
    assert_warns(SPECS WATER("limits: {specs: [%]}"), "", "s", "nobody can use");
    assert_warns(SPECS WATER("partitions: {a: {roles: [admin]}, b: {limits: {kinds: %}}}"),
                 "interactive", "batch", "nobody can use");
    assert_warns(SPECS "outsiders: %\n" WATER("limits: {specs: []}"), "refuse", "allow",
                 "nobody can use");
}
END_TEST

START_TEST(members_who_do_not_add_up)
{
    assert_warns(WATER("quota: {members: %}"), "0", "1", "already has 1 member");
    assert_warns(WATER("projects: {p: {members: [%]}}"), "eve", "bob",
                 "'eve' is not a member of tenant water");
}
END_TEST

UNIT_MAIN("lint", a_rule_that_can_never_fire, a_limit_that_another_always_hides,
          a_spec_that_nobody_can_use, members_who_do_not_add_up)
