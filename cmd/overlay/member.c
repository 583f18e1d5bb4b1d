/* stenant member: a tenant's members, through the overlay. */
#include "overlay/change.h"
#include "util/render.h"
#include "util/values.h"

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

static const struct route add_route = {
    .method = "POST",
    .path = "/tenants/{tenant}/members",
    .summary = "Adds a member, or changes their role or mail address.",
    .callers = FOR_TENANT_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"tenant", PARAMETER_TEXT, "the tenant's name", true},
                   {"user", PARAMETER_TEXT, "the user's name", true},
                   {"role", PARAMETER_TEXT, "one of the tenant's roles", false},
                   {"email", PARAMETER_TEXT, "where hooks send mail", false},
                   {"reason", PARAMETER_TEXT, "why, for the audit trail", false},
                   {"dry_run", PARAMETER_FLAG, "only show what would change", false}},
    .work = add_member,
};
ROUTE(add_route);

static const struct route remove_route = {
    .method = "DELETE",
    .path = "/tenants/{tenant}/members/{user}",
    .summary = "Removes a member.",
    .callers = FOR_TENANT_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"tenant", PARAMETER_TEXT, "the tenant's name", true},
                   {"user", PARAMETER_TEXT, "the user's name", true},
                   {"prune", PARAMETER_FLAG, "also remove their associations", false},
                   {"reason", PARAMETER_TEXT, "why, for the audit trail", false},
                   {"dry_run", PARAMETER_FLAG, "only show what would change", false}},
    .work = remove_member,
};
ROUTE(remove_route);

static enum exit_status run(const struct call *call)
{
    bool adds = same_text(call->operands[0], "add");
    json_t *data = NULL;

    if (call->operand_count != 3 || (!adds && !same_text(call->operands[0], "remove")))
        return wrong_usage(call, "give add or remove, a tenant and a user");
    if (adds ? call_option(call, "prune") != NULL
             : call_option(call, "role") || call_option(call, "email"))
        return wrong_usage(call, "--role and --email go with add, and --prune with remove");
    json_t *parameters =
        pack("{so so so sb}", "tenant", render_text(call->operands[1]), "user",
             render_text(call->operands[2]), "reason", render_text(call_option(call, "reason")),
             "dry_run", call_option(call, "dry-run") != NULL);
    if (adds) {
        put(parameters, "role", render_text(call_option(call, "role")));
        put(parameters, "email", render_text(call_option(call, "email")));
    } else {
        put(parameters, "prune", json_boolean(call_option(call, "prune")));
    }
    enum exit_status status = api_call(call, adds ? &add_route : &remove_route, parameters, &data);
    return status == EXIT_YES ? change_print(call, data) : status;
}

static const struct verb member_verb = {
    .name = "member",
    .summary = "Add a user to a tenant, or remove one.",
    .operands = "add|remove TENANT USER",
    .prints_data = true,
    .options = {{"reason", "TEXT", "why, for the audit trail (required)"},
                {"role", "ROLE", "one of the tenant's roles; member if left out"},
                {"email", "ADDRESS", "where hooks send mail"},
                {"prune", NULL, "remove the user's associations, and not only close them"},
                {"dry-run", NULL, "only show what would change"}},
    .run = run,
};
VERB(member_verb);
