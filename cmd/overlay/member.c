/* stenant member: a tenant's members, through the overlay. */
#include "model/ending.h"
#include "overlay/change.h"

/* Without an entry, they are removed. */
static json_t *change_member(struct query *query, const json_t *entry, const char *until)
{
    json_auto_t *changes =
        pack("[{ss s[ssss] sO*}]", "action", entry ? "set" : "remove", "path", "tenants",
             query->tenant->account.name, "members", query_text(query, "user"), "value", entry);
    struct change_request request = {
        .changes = changes,
        .command = entry ? "member add" : "member remove",
        .reason = query_text(query, "reason"),
        .until = until,
        .dry_run = query_flag(query, "dry_run"),
        .prune = query_flag(query, "prune"),
    };

    return change_make(query, &request);
}

/* Is the user a member with no end, and given another role? Then it is the role that ends. */
static bool changes_role(const struct query *query)
{
    const char *user = query_text(query, "user"), *role = query_text(query, "role");

    EACH_ENDING (ending, query->policy)
        if (ending->kind == ENDING_OF_MEMBER && same_text(ending->member, user) &&
            same_text(ending->tenant, query->tenant->account.name))
            return false;
    EACH_OF (member, query->tenant->members, query->tenant->member_count)
        if (!member->is_group && same_text(member->name, user))
            return role && !same_text(member->role->name, role);
    return false;
}

static json_t *add_member(struct query *query)
{
    const char *until = query_text(query, "until");
    json_auto_t *entry =
        pack("{ss* ss*}", "role", query_text(query, "role"), "email", query_text(query, "email"));

    if (same_text(query_text(query, "email"), ""))
        put(entry, "email", json_null());
    if (!until || changes_role(query))
        return change_member(query, entry, until);
    until = strcasecmp(until, "never") == 0 ? "never" : until_spelled(query->policy, until);
    return until && put(entry, "until", json_string(until)) ? change_member(query, entry, NULL)
                                                            : NULL;
}

static json_t *remove_member(struct query *query)
{
    return change_member(query, NULL, NULL);
}

ROUTE(member_add_route) = {
    .method = "POST",
    .path = "/tenants/{tenant}/members",
    .summary = "Adds a member, or changes their role or mail address.",
    .callers = FOR_TENANT_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {TENANT_PARAMETER,
                   {"user", PARAMETER_TEXT, "the user's name", true},
                   {"role", PARAMETER_TEXT, "one of the tenant's roles; member if left out",
                    .argument = "ROLE"},
                   {"email", PARAMETER_TEXT, "where hooks send mail; empty for nowhere",
                    .argument = "ADDRESS"},
                   UNTIL_PARAMETER,
                   REASON_PARAMETER,
                   DRY_RUN_PARAMETER},
    .answer = {"Plan"},
    .work = add_member,
};

ROUTE(member_remove_route) = {
    .method = "DELETE",
    .path = "/tenants/{tenant}/members/{user}",
    .summary = "Removes a member.",
    .callers = FOR_TENANT_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {TENANT_PARAMETER,
                   {"user", PARAMETER_TEXT, "the user's name", true},
                   {"prune", PARAMETER_FLAG,
                    "remove the user's associations, and not only close them", false},
                   REASON_PARAMETER,
                   DRY_RUN_PARAMETER},
    .answer = {"Plan"},
    .work = remove_member,
};

VERB(member_verb) = {
    .name = "member",
    .summary = "Add a user to a tenant, or remove one.",
    .operands = "add|remove TENANT USER",
    .prints_data = true,
    .forms = {{"add TENANT USER", &member_add_route, change_print, .status = change_status},
              {"remove TENANT USER", &member_remove_route, change_print, .status = change_status}},
};
