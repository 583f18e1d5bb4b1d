/* stenant access: who may log in where, as rules for pam_access. */
#include "api/verb.h"
#include "model/nodes.h"
#include "policy/load.h"
#include "policy/lookup.h"

struct door {
    const struct tenancy_policy *policy;
    json_t *users, *groups; /* as keys */
    json_t *omitted;
};

/* pam_access has no quoting: it splits at spaces, reads user@host, and has words of its own. */
static bool can_be_named(const char *name, bool is_group)
{
    return is_group ? !strchr(name, ' ')
                    : !strchr(name, '@') && strcasecmp(name, "ALL") != 0 &&
                          strcasecmp(name, "EXCEPT") != 0 && name[strspn(name, "0123456789")];
}

static void admit_name(struct door *door, const char *name, bool is_group)
{
    if (can_be_named(name, is_group))
        put(is_group ? door->groups : door->users, name, json_true());
    else
        append(door->omitted, say("%s %s", is_group ? "group" : "user", name));
}

/* With those of the tenants below it, whose jobs run on its nodes too. */
static void admit_tenant(struct door *door, const struct tenancy_tenant *top)
{
    const struct tenancy_policy *policy = door->policy;

    EACH_WITHIN (tenant, policy, top)
        EACH_OF (member, tenant->members, tenant->member_count)
            admit_name(door, member->name, member->is_group);
}

static enum exit_status admit_to_login(struct door *door, char *const *names)
{
    EACH_OF (tenant, door->policy->tenants, *names ? 0 : door->policy->tenant_count)
        EACH_OF (member, tenant->members, tenant->member_count)
            admit_name(door, member->name, member->is_group);
    for (; *names; names++) {
        const struct tenancy_tenant *tenant = tenant_named(door->policy, lower_case(*names));
        if (!tenant)
            return trouble("there is no tenant %s", tenancy_say_text(*names).text);
        admit_tenant(door, tenant);
    }
    return EXIT_YES;
}

/* One name to a line: pam_access skips a line that is too long for it. */
static json_t *rules_of(const struct door *door)
{
    json_t *rules = json_array();

    EACH_PAIR (name, mark, door->users) {
        append(rules, say("+:%s:ALL", name));
    }
    EACH_PAIR (name, mark, door->groups) {
        append(rules, say("+:(%s):ALL", name));
    }
    append(rules, json_string("-:ALL:ALL"));
    return rules;
}

static enum exit_status print_rules(const struct call *call, const struct door *door)
{
    json_auto_t *data =
        pack("{so so so sO}", "rules", rules_of(door), "users", keys_of(door->users), "groups",
             keys_of(door->groups), "omitted", door->omitted);
    if (call->json) {
        render_json(data);
    } else {
        render_line("# By 'stenant access %s', for pam_access with the option nodefgroup.",
                    call->operands[0]);
        EACH_ITEM (rule, json_object_get(data, "rules")) {
            puts(json_string_value(rule));
        }
    }
    EACH_ITEM (name, door->omitted) {
        trouble("pam_access cannot name %s, so these rules leave it out", json_string_value(name));
    }
    return json_array_size(door->omitted) ? EXIT_NO : EXIT_YES;
}

static enum exit_status run(const struct call *call)
{
    const char *kind = call->operands[0];
    bool login = same_text(kind, "login");
    struct tenancy_policy *policy = NULL;

    if (!login && (call->operand_count != 1 ||
                   (!same_text(kind, "compute") && !same_text(kind, "controller"))))
        return wrong_usage(call, "give login and any tenants, compute, or controller");
    enum exit_status status = load_policy(call->policy_path, call->policy_given, &policy);
    if (status != EXIT_YES)
        return status;

    json_auto_t *users = pack("{sb}", "root", true);
    json_auto_t *groups = json_object();
    json_auto_t *omitted = json_array();
    struct door door = {policy, users, groups, omitted};
    for (size_t i = 0; i < policy->admins.count; i++) {
        bool is_group = *policy->admins.items[i] == '@';
        admit_name(&door, policy->admins.items[i] + is_group, is_group);
    }
    if (login)
        status = admit_to_login(&door, call->operands + 1);
    return status == EXIT_YES ? print_rules(call, &door) : status;
}

VERB(access_verb) = {
    .name = "access",
    .summary = "Print the pam_access rules for a kind of host.",
    .operands = "login [TENANT...] | compute | controller",
    .prints_data = true,
    .run = run,
};
