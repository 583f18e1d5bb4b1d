/* stenant nodes: the nodes, or one of them with its jobs. */
#include "api/print.h"

static const struct column columns[] = {
    {"NODE", "name", COLUMN_TEXT},
    {"CLUSTER", "cluster", COLUMN_TEXT},
    {"STATE", "state", COLUMN_TEXT},
    {"CPUS", "cpus", COLUMN_NUMBER},
    {"ALLOC", "cpus_allocated", COLUMN_NUMBER},
    {"USED", "cpus_used", COLUMN_NUMBER},
    {NULL, "load", COLUMN_NUMBER},
    {"MEMORY", "memory", COLUMN_MIB},
    {"ALLOC", "memory_allocated", COLUMN_MIB},
    {"USED", "memory_used", COLUMN_MIB},
    {"MODEL", "gpu_models", COLUMN_TEXT},
    {"GPUS", "gpus", COLUMN_NUMBER},
    {"ALLOC", "gpus_allocated", COLUMN_NUMBER},
    {"USED", "gpus_used", COLUMN_NUMBER},
    {NULL, "gpu_memory", COLUMN_MIB},
    {"GPU MEMORY", "gpu_memory_used", COLUMN_MIB},
    {"JOBS", "running_jobs", COLUMN_NUMBER},
    {"PAST", "past_jobs", COLUMN_NUMBER},
    {"OWNER", "owner", COLUMN_TEXT},
    {"TAGS", "tags", COLUMN_TEXT},
    {"REASON", "reason", COLUMN_TEXT},
    {0},
};

static enum exit_status print_nodes(const struct call *call, json_t *nodes)
{
    static const char *const parts[][2] = {
        {"total", ""}, {"allocated", "_allocated"}, {"used", "_used"}};

    EACH_ITEM (node, nodes) {
        json_object_del(node, "gpus");
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            EACH_PAIR (resource, amount, json_object_get(node, parts[i][0])) {
                json_auto_t *key = say("%s%s", resource, parts[i][1]);
                put(node, json_string_value(key), json_incref(amount));
            }
        }
        if (text_at(node, "owner_user"))
            put(node, "owner", say("user %s", text_at(node, "owner_user")));
    }
    return print_rows(call, columns, nodes);
}

static enum exit_status print_all(const struct call *call, json_t *data)
{
    return print_nodes(call, json_object_get(data, "nodes"));
}

static enum exit_status print_one(const struct call *call, json_t *data)
{
    json_auto_t *nodes = pack("[O]", json_object_get(data, "node"));
    json_t *jobs = json_object_get(data, "jobs");
    enum exit_status status = print_nodes(call, nodes);

    if (status != EXIT_YES || wants_csv(call) || !json_array_size(jobs))
        return status;
    putchar('\n');
    return print_jobs(call, jobs);
}

static enum exit_status run(const struct call *call)
{
    if (call->operand_count > 1)
        return wrong_usage(call, "name one node, or none for all");
    return print_report(call, call->operand_count
                                  ? (struct printing){&node_route, "node", print_one, NULL}
                                  : (struct printing){&nodes_route, NULL, print_all, NULL});
}

static const struct verb nodes_verb = {
    .name = "nodes",
    .summary = "Lists the nodes with their load, tags and owner, or one node's jobs.",
    .operands = "[NODE]",
    .prints_data = true,
    .options = {{"cluster", "NAME", "only this cluster's"},
                {"gpu", "MODEL", "only those with this model of GPU"},
                {"partition", "NAME", "only this partition's"},
                {"tag", "KEY=VALUE", "only those with this tag"},
                {"owner", "NAME", "only this tenant's or user's"},
                CSV_OPTION},
    .run = run,
};
VERB(nodes_verb);
