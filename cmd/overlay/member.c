/* stenant member: a tenant's members, through the overlay. */
#include "overlay/change.h"

/* Without an entry, they are removed. */
static json_t *change_member(struct query *query, const json_t *entry)
{
    json_auto_t *changes =
        pack("[{ss s[ssss] sO*}]", "action", entry ? "set" : "remove", "path", "tenants",
             query->tenant->account.name, "members", query_text(query, "user"), "value", entry);
    struct change_request request = {
        .changes = changes,
        .command = entry ? "member add" : "member remove",
        .reason = query_text(query, "reason"),
        .dry_run = query_flag(query, "dry_run"),
        .prune = query_flag(query, "prune"),
    };

    return change_make(query, &request);
}

static json_t *add_member(struct query *query)
{
    json_auto_t *entry =
        pack("{ss* ss*}", "role", query_text(query, "role"), "email", query_text(query, "email"));

    return change_member(query, entry);
}

static json_t *remove_member(struct query *query)
{
    return change_member(query, NULL);
}

ROUTE(member_add_route) = {
    .method = "POST",
    .path = "/tenants/{tenant}/members",
    .summary = "Adds a member, or changes their role or mail address.",
    .callers = FOR_TENANT_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"tenant", PARAMETER_TEXT, "the tenant's name", true},
                   {"user", PARAMETER_TEXT, "the user's name", true},
                   {"role", PARAMETER_TEXT, "one of the tenant's roles; member if left out",
                    .argument = "ROLE"},
                   {"email", PARAMETER_TEXT, "where hooks send mail", .argument = "ADDRESS"},
                   {"reason", PARAMETER_TEXT, "why, for the audit trail; a dry run needs none",
                    .argument = "TEXT"},
                   {"dry_run", PARAMETER_FLAG, "only show what would change", false}},
    .answer = {"Plan"},
    .work = add_member,
};

ROUTE(member_remove_route) = {
    .method = "DELETE",
    .path = "/tenants/{tenant}/members/{user}",
    .summary = "Removes a member.",
    .callers = FOR_TENANT_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"tenant", PARAMETER_TEXT, "the tenant's name", true},
                   {"user", PARAMETER_TEXT, "the user's name", true},
                   {"prune", PARAMETER_FLAG,
                    "remove the user's associations, and not only close them", false},
                   {"reason", PARAMETER_TEXT, "why, for the audit trail; a dry run needs none",
                    .argument = "TEXT"},
                   {"dry_run", PARAMETER_FLAG, "only show what would change", false}},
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
