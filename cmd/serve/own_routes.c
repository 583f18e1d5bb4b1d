#include "api/api.h"
#include "client/conf.h"
#include "policy/lookup.h"

static json_t *describe_caller(struct query *query)
{
    const struct tenancy_user *user = &query->user;
    json_t *tenants = json_array();

    EACH_MEMBERSHIP (member, query->policy, user)
        append(tenants,
               pack("{ss ss}", "name", member->tenant->account.name, "role", member->role->name));
    json_t *below = json_array();
    EACH_TENANT (tenant, query->policy)
        if (administers(query->policy, user, tenant->department))
            append(below, json_string(tenant->account.name));
    return pack("{so sI sb so so}", "user", render_text(user->name), "uid", (json_int_t)user->uid,
                "platform_admin", query->is_platform_admin, "tenants", tenants, "below", below);
}

SHAPE(Role, "name:string,role:string");

ROUTE(caller_route) = {
    .method = "GET",
    .path = "/caller",
    .summary = "Who the service takes you for, with your tenants and roles, and the tenants below "
               "the departments that you administer.",
    .callers = FOR_USERS,
    .needs = NEEDS_SERVICE,
    .answer = {"Caller",
               "user:string,uid:integer,platform_admin:boolean,tenants:Role[],below:string[]"},
    .work = describe_caller,
};

static json_t *take_samples(struct query *query, struct samples *samples)
{
    const char *cluster = query_text(query, "cluster");

    /* Jobs and nodes of another cluster may have the same numbers and names. */
    if (strcasecmp(cluster, site_conf.cluster) != 0)
        return fail_as(API_CONFLICT, "this is the service of cluster %s, not of %s",
                       site_conf.cluster, tenancy_say_text(cluster).text);
    const char *fault = samples_take(samples, query_text(query, "node"),
                                     json_object_get(query->parameters, "report"), samples_clock());
    if (fault)
        return fail_as(API_BAD_REQUEST, "the report is refused: %s", fault);
    return pack("{sI}", "interval", (json_int_t)samples_interval(samples));
}

ROUTE(samples_route) = {
    .method = "PUT",
    .path = "/samples/{node}",
    .summary = "Takes a node's report from stenant watch, and says when to send the next.",
    .callers = FOR_ROOT,
    .needs = NEEDS_SERVICE,
    .parameters = {{"node", PARAMETER_TEXT, "the node's name in Slurm", true},
                   {"cluster", PARAMETER_TEXT, "the node's ClusterName", true},
                   {"report", PARAMETER_JSON, "the use of its jobs and GPUs", true}},
    .answer = {"Pace", "interval:integer"},
    .take = take_samples,
};

static json_t *show_samples(struct query *query)
{
    const char *node = query_text(query, "node");
    json_t *data = samples_of_node(query->samples, node);

    return data ? data
                : fail_as(API_NOT_FOUND, "node %s has sent no samples of late",
                          tenancy_say_text(node).text);
}

ROUTE(node_samples_route) = {
    .method = "GET",
    .path = "/samples/{node}",
    .summary = "A node's latest use, and how old that is.",
    .callers = FOR_PLATFORM_ADMINS,
    .needs = NEEDS_SERVICE,
    .parameters = {{"node", PARAMETER_TEXT, "the node's name in Slurm", true}},
    .answer = {"Samples",
               "age:integer,millicpus:integer?,memory_mib:integer?,driver:string?,gpus:Gpu[]"},
    .work = show_samples,
};
