/* What the loader says of a faulty policy, and that nothing brings it down. */
#include "parse.h"

#define HEAD "version: 1\n"
#define TOP(text) HEAD text "\ntenants: {}\n"
#define TENANT(text) HEAD "tenants:\n  water:\n    " text "\n"
#define LIMITS(text) TOP("defaults: {" text "}")
#define RULE(text) TOP("rules:\n- {" text "}")

struct example {
    const char *text;
    const char *fault;
};

static void assert_faults(const struct example *example)
{
    for (; example->text; example++)
        assert_fault(example->text, example->fault);
}

START_TEST(syntax_faults_come_with_advice)
{
    assert_faults((struct example[]){
        {TENANT("members: [@water]"), "p:4:15: YAML lets no value begin with @; put it in quotes"},
        {TENANT("members:\n      @water: admin"), "p:5:7: YAML lets no value begin with @"},
        {HEAD "tenants:\n\twater: {}\n", "p:3:1: a tab; YAML is indented with spaces"},
        {TENANT("title: a: b"), "p:4:13: a colon is not allowed here"},
        {TENANT("members: [bob"), "flow sequence that begins in line 4"},
        {TENANT("title: x\n   group: y"), "p:5:4: did not find expected key"},
        {TOP("rules:\n- when:\n    gpus: >0"), "means something to YAML; put it in quotes"},
        {RULE("set: {qos: ${PARTITION}}"), "put it in quotes"},
        {"version:\xc2\xa0"
         "1\ntenants: {}\n",
         "p:1:9: a no-break space"},
        {"```yaml\n" TOP(""), "p:1:1: remove the backquotes"},
        {TOP("defaults: *usual"), "p:2:11: the alias *usual has no anchor above it"},
        {TOP("x-a: &a [*a]"), "stands inside its own anchor"},
        {TOP("defaults: {<<: 3}"), "p:2:16: << takes a map"},
        {TOP("defaults: !include other.yaml"), "unknown YAML tag '!include'"},
        {TOP("[a]: b"), "p:2:1: a key must be text"},
        {TOP("contact: \"a\\0b\""), "NUL"},
        {TOP("contact: caf\xe9 noir"), "p:2:14: this is neither UTF-8 nor UTF-16"},
        {TOP("contact: \x1b[2J"), "p:2:10: a control character (0x1b)"},
        {TOP("") "---\nmode: warn\n", "p:5:1: a second YAML document"},
        {0}});
}
END_TEST

START_TEST(a_qos_is_named_once_and_has_its_own_keys)
{
    assert_faults((struct example[]){
        {TOP("qos: {long: {}, Long: {}}"), "QOS 'long' is given twice"},
        {TOP("qos: {long: {max_time: 0}}"), "max_time cannot be 0"},
        {TOP("qos: {long: {outside_qouta: true}}"), "did you mean 'outside_quota'?"},
        {0}});
}
END_TEST

START_TEST(half_a_file_is_no_policy)
{
    assert_faults((struct example[]){{"", "p:1:1: the file is empty"},
                                     {"# version: 1\n", "the file is empty"},
                                     {"vers", "a policy is a map"},
                                     {"version:", "version has no value"},
                                     {HEAD, "the key 'tenants' is missing"},
                                     {HEAD "tenants:\n", "tenants has no value"},
                                     {HEAD "tenants:\n  wat", "tenants takes a map"},
                                     {"tenants: {}\n", "the key 'version' is missing"},
                                     {"version: 2\ntenants: {}\n", "reads version 1, not '2'"},
                                     {TENANT("partitions:"), "leave the key out to allow all"},
                                     {LIMITS("qos: "), "qos has no value"},
                                     {0}});
}
END_TEST

START_TEST(unknown_keys_and_names_get_a_suggestion)
{
    assert_faults((struct example[]){
        {LIMITS("max_tiem: 1h"), "p:2:12: unknown key 'max_tiem'; did you mean 'max_time'?"},
        {LIMITS("Max-Time: 1h"), "did you mean 'max_time'?"},
        {LIMITS("per_job: {mem: 1G}"), "did you mean 'memory'?"},
        {LIMITS("per_job: {gpu: 1}"), "did you mean 'gpus'?"},
        {LIMITS("per_job: {running_jobs: 1}"), "the keys here are cpus, memory, nodes"},
        {LIMITS("gpus: 1"), "did you mean to put it under 'per_job'?"},
        {TENANT("max_time: 1h"), "did you mean to put it under 'limits'?"},
        {LIMITS("per_job: {gpus:4}"), "is a space missing after the colon?"},
        {TENANT("members: {bob: admn}"), "p:4:20: unknown role 'admn'; did you mean 'admin'?"},
        {TENANT("members: {bob: guest}"), "define it under the tenant's 'roles'"},
        {TENANT("partitions: {gpu: {roles: [dev]}}"), "unknown role 'dev'"},
        {TOP("specs: {small: {cpus: 1}}\ndefaults: {specs: [smal]}"),
         "unknown spec 'smal'; did you mean 'small'?"},
        {TOP("mode: enforcing"), "mode takes enforce or warn, not 'enforcing'"},
        {LIMITS("kinds: [bach]"), "did you mean 'batch'?"},
        {0}});
}
END_TEST

START_TEST(values_must_make_sense)
{
    assert_faults((struct example[]){
        {LIMITS("max_time: 4G"), "p:2:22: max_time: '4G' is not a time"},
        {LIMITS("max_time: 0"), "for no limit write unlimited"},
        {LIMITS("max_time: [1h]"), "max_time takes a single value, not a list"},
        {LIMITS("per_job: {memory: 4h}"), "memory: '4h' is not a size"},
        {LIMITS("per_job: {gpus: 4G}"), "gpus: '4G' is not a whole number"},
        {LIMITS("per_job: {cpus: 4294967296}"), "is too large"},
        {LIMITS("per_job: {cpus: -1}"), "is negative"},
        {LIMITS("per_job: {gpus: 1, gres/gpu: 2}"), "duplicate resource 'gres/gpu'"},
        {LIMITS("per_job: {'gpus:': 1}"), "the type is empty"},
        {LIMITS("per_job: {gres/: 1}"), "name is empty"},
        {LIMITS("max_priority: 10"), "not a whole number from 1 to 9"},
        {LIMITS("require_spec: maybe"), "neither true nor false"},
        {TOP("specs: {s: {cpus: unlimited}}"), "none can be unlimited"},
        {TOP("specs: {s: {gres/postgres: 1}}"), "Slurm takes those letters for a prefix"},
        {LIMITS("per_job: {'gpus:congress': 1}"), "Slurm takes those letters for a prefix"},
        {TOP("rules: [{set: {gpu_type: congress}}]"), "which Slurm takes for a prefix"},
        {TOP("mode: \uff57\uff41\uff52\uff4e"), "characters that are not ASCII"},
        {TOP("\uff4d\uff4f\uff44\uff45: warn"), "characters that are not ASCII"},
        {TOP("specs: {s: {gres/cpu: 1}}"), "CPUs are no GRES; write cpus"},
        {TOP("specs: {s: {gres/a/b: 1}}"), "the resource's name may hold only"},
        {TOP("specs: {s: {memory: 0}}"), "cannot give 0"},
        {TOP("contact: \"\\e[2J\""), "'\\x1b[2J' holds a line break or control character"},
        {TENANT("id: 1234"), "is not a UUID"},
        {TENANT("members: {bob: {email: '-x@y'}}"), "is not one mail address"},
        {TENANT("partitions: {gpu: {limits: {per_user: {gpus: 1}}}}"),
         "per_user cannot be set for a partition"},
        {0}});
}
END_TEST

START_TEST(names_are_safe_and_unique)
{
    assert_faults((struct example[]){
        {TENANT("title: a\n  water: {}"), "p:5:3: duplicate key 'water'; first given in line 3"},
        {HEAD "tenants: {../etc: {}}", "must begin with a letter"},
        {HEAD "tenants: {a/b: {}}", "may hold only letters"},
        {HEAD "tenants: {\"a'b\": {}}", "may hold only letters"},
        {HEAD "tenants: {Root: {}}", "the top of Slurm's accounts"},
        {TENANT("members: alice, bob"), "write a list as [a, b]"},
        {TENANT("members: [-rf]"), "must begin with a letter"},
        {TENANT("members: ['@']"), "the group name '' is empty"},
        {TENANT("members: [\xe2\x80\x9c@water\xe2\x80\x9d]"), "holds a curly quote"},
        {TENANT("members: [bob, {bob: admin}]"), "duplicate member 'bob'"},
        {TENANT("partitions: [cpu, cpu]"), "'cpu' is listed twice"},
        {TENANT("projects: [water]"), "duplicate account 'water'; the tenant at p:3"},
        {TENANT("projects: {a: {default: true}, b: {default: true}}"),
         "only one project can be the default"},
        {TENANT("parent: water"), "puts this tenant below itself"},
        {TENANT("parent: fire\n  fire: {parent: water}"), "below itself"},
        {TENANT("parent: p\n    projects: [p]"), "'p' is a project, and cannot be a parent"},
        {TENANT("id: &i 6f1c2a52-8d3e-4b7a-9c55-0e2f7a1b9d44\n  fire: {id: *i}"),
         "the same id as tenant 'water'"},
        {0}});
}
END_TEST

START_TEST(rules_are_checked_as_they_load)
{
    assert_faults((struct example[]){
        {RULE("when: {partion: gpu}, warn: x"),
         "p:3:11: unknown key 'partion'; did you mean 'partition'?"},
        {RULE("when: {time: '>4G'}, warn: x"), "p:3:17: time: '4G' is not a time"},
        {RULE("when: {memory: '>=4h'}, warn: x"), "is not a size"},
        {RULE("when: {gpus: '=>4'}, warn: x"), "is not a whole number"},
        {RULE("when: {partition: '!=gpu'}, warn: x"), "use 'unless'"},
        {RULE("when: {partition: 'a,b'}, warn: x"), "write a list as [a, b]"},
        {RULE("when: {licenses: 'a:4'}, warn: x"), "licenses/NAME"},
        {RULE("when: {kind: srun}, warn: x"), "batch or interactive"},
        {RULE("when: {name: '${USER}'}, warn: x"), "only in set, add"},
        {RULE("when: , refuse: x"), "when has no conditions"},
        {RULE("unless: [], refuse: x"), "unless has no conditions"},
        {RULE("warn: '${CPU}'"), "p:3:10: unknown variable ${CPU}; did you mean 'CPUS'?"},
        {RULE("warn: '${CPUS'"), "has no }"},
        {RULE("set: {user: root}"), "user cannot be set"},
        {RULE("add: {time: 1h}"), "time cannot be added to"},
        {RULE("set: {time: 0}"), "is too small"},
        {RULE("set: {priority: 10}"), "is not from 1 to 9"},
        {RULE("set: {qos: 'a b'}"), "may hold only"},
        {RULE("set: {kind: unset}"), "neither batch nor interactive"},
        {RULE("add: {partition: allowed}"), "goes with set"},
        {RULE("when: {gpus: 0}"), "does nothing"},
        {RULE("refuse: x, set: {qos: a}"), "cannot also set"},
        {RULE("name: a, warn: x}\n- {name: a, warn: y"),
         "p:4:3: duplicate rule 'a'; first given at p:3"},
        {TOP("rules: {warn: x}"), "begin each rule with '- '"},
        {TENANT("rules: [{set: {account: fire}}]"), "only the site's rules can set the account"},
        {0}});
}
END_TEST

START_TEST(all_faults_come_in_one_run_in_order_and_once)
{
    assert_fault("tenants:\n"
                 "  a/b: {limits: &l {max_time: x}, quota: {cpus: 1, cpus: 2}}\n"
                 "  c: {limits: *l, members: {bob: boss}}\n"
                 "mode: 3\n",
                 "");
    ck_assert_str_eq(
        said, "p:1:1: the key 'version' is missing\n"
              "p:2:3: the tenant name 'a/b' may hold only letters, digits, . _ and -\n"
              "p:2:31: max_time: 'x' is not a time; write it like 90m, 12h, 1d12h or 12:00:00\n"
              "p:2:52: duplicate key 'cpus'; first given in line 2\n"
              "p:3:34: unknown role 'boss'; define it under the tenant's 'roles'\n"
              "p:4:7: mode takes enforce or warn, not '3'\n");
}
END_TEST

static const char *nested(size_t depth, const char *core)
{
    static const char opening[] = "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[";
    static const char closing[] = "]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]";
    static char text[256];

    snprintf(text, sizeof(text), TOP("x-a: &a [[]]\nx-b: %.*s%s%.*s"), (int)depth, opening, core,
             (int)depth, closing);
    return text;
}

START_TEST(depth_is_limited_through_aliases_too)
{
    tenancy_policy_free(parse_good(nested(31, "")));
    assert_fault(nested(32, ""), "the limit is a depth of 32");
    tenancy_policy_free(parse_good(nested(29, "*a")));
    assert_fault(nested(30, "*a"), "the limit is a depth of 32");
}
END_TEST

START_TEST(aliases_cannot_expand_past_the_size_limit)
{
    static const char *const forms[] = {"x-%d: &a%d [*a%d, *a%d, *a%d, *a%d]\n",
                                        "x-%d: &a%d {a: *a%d, b: *a%d, c: *a%d, <<: *a%d}\n"};

    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        char text[4096] = TOP("x-0: &a0 {k: v}");
        for (int i = 1; i < 20; i++)
            snprintf(text + strlen(text), 100, forms[form], i, i, i - 1, i - 1, i - 1, i - 1);
        assert_fault(text, "aliases expand the policy beyond the limit of 64 MiB");
    }
}
END_TEST

UNIT_MAIN("policy_faults", syntax_faults_come_with_advice, a_qos_is_named_once_and_has_its_own_keys,
          half_a_file_is_no_policy, unknown_keys_and_names_get_a_suggestion, values_must_make_sense,
          names_are_safe_and_unique, rules_are_checked_as_they_load,
          all_faults_come_in_one_run_in_order_and_once, depth_is_limited_through_aliases_too,
          aliases_cannot_expand_past_the_size_limit)
