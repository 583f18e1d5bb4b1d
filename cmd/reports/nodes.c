#include "model/nodes.h"
#include "api/form.h"
#include "meter/category.h"
#include "reports/report.h"
#include "util/calendar.h"

enum {
    JOBS_OF_A_NODE = 100,
};

bool node_is_shown(const struct report *report, const struct node_record *node)
{
    const struct query *query = report->query;
    const struct tenancy_node_rule *rule =
        tenancy_node_rule_find(query->policy, node->cluster, node->name);

    if (query->is_platform_admin || !rule || (!rule->owner && !rule->owner_user) ||
        (rule->owner_user && same_text(rule->owner_user, query->user.name)))
        return true;
    EACH_MEMBERSHIP (member, query->policy, &query->user)
        if (tenancy_tenant_within(member->tenant, rule->owner))
            return true;
    return administers(query->policy, &query->user, rule->owner);
}

/* The sum over its GPUs; null unless each one has a reading. */
static json_t *sum_gpus(json_t *gpus, const char *key, int divisor)
{
    json_int_t sum = 0;

    EACH_ITEM (gpu, gpus) {
        if (!json_is_number(json_object_get(gpu, key)))
            return json_null();
        sum += (json_int_t)json_number_value(json_object_get(gpu, key));
    }
    if (!json_array_size(gpus))
        return json_null();
    return divisor > 1 ? json_real((double)sum / divisor) : json_integer(sum);
}

static void add_use(json_t *node, const json_t *sample)
{
    json_t *gpus = json_object_get(sample, "gpus"), *cpus = json_object_get(sample, "millicpus");

    json_object_update_new(
        node,
        pack("{s{so sO? so} so so so}", "used", "cpus",
             json_is_number(cpus) ? json_real(json_number_value(cpus) / 1000) : json_null(),
             "memory", json_object_get(sample, "memory_mib"), "gpus",
             sum_gpus(gpus, "percent", 100), "gpu_memory_used", sum_gpus(gpus, "memory_mib", 1),
             "gpu_memory", sum_gpus(gpus, "memory_total_mib", 1), "gpus",
             gpus ? json_incref(gpus) : json_array()));
    if (text_at(sample, "driver"))
        append(array_in(node, "tags"), say("driver=%s", text_at(sample, "driver")));
}

static void add_policy(json_t *node, const struct tenancy_node_rule *rule)
{
    json_t *tags = array_in(node, "tags"), *models = array_in(node, "gpu_models");

    put(node, "owner", render_text(rule && rule->owner ? rule->owner->account.name : NULL));
    put(node, "owner_user", render_text(rule ? rule->owner_user : NULL));
    for (size_t i = 0; rule && i < rule->tags.count; i++)
        append(tags, render_text(rule->tags.items[i]));
    EACH_PAIR (name, count, json_object_get(node, "total")) {
        if (starts_with(name, "gpus:"))
            append(models, json_string(name + strlen("gpus:")));
    }
}

static json_t *split(const char *list)
{
    json_t *items = json_array();

    for (struct span item; list_take(&list, &item);)
        append(items, say("%.*s", (int)item.length, item.text));
    return items;
}

static json_t *describe(const struct node_record *node)
{
    return pack("{so ss ss sb so so so so si si si so so so}", "name", render_text(node->name),
                "cluster", node->cluster, "state", node->state, "up", node->is_up, "reason",
                render_text(node->reason), "partitions", split(node->partitions), "features",
                split(node->features), "architecture", render_text(node->architecture), "sockets",
                node->sockets, "cores_per_socket", node->cores_per_socket, "threads_per_core",
                node->threads_per_core, "load",
                node->load < 0 ? json_null() : json_real(node->load), "total",
                resources_from_tres(node->total, true), "allocated",
                resources_from_tres(node->allocated, true));
}

json_t *nodes_gather(struct report *report)
{
    node_list all;
    uint64_t unmeasured = 0;

    if (!report_live_nodes(report, &all))
        return NULL;
    json_t *nodes = json_array();
    EACH (node, &all) {
        if (!node_is_shown(report, node))
            continue;
        json_auto_t *sample = same_text(node->cluster, report->cluster)
                                  ? samples_of_node(report->query->samples, node->name)
                                  : NULL;
        json_t *row = append(nodes, describe(node));
        add_policy(row, tenancy_node_rule_find(report->policy, node->cluster, node->name));
        add_use(row, sample);
        unmeasured += !sample && node->is_up;
    }
    if (unmeasured)
        add_note("real use is not known for %s: it comes from 'stenant watch', through the service",
                 tenancy_say_count(unmeasured, "node").text);
    return nodes;
}

static bool has(json_t *list, const char *wanted)
{
    EACH_ITEM (item, list) {
        if (wanted && strcasecmp(json_string_value(item), wanted) == 0)
            return true;
    }
    return !wanted;
}

static bool is_wanted(const struct query *query, const json_t *node)
{
    const char *name = query_text(query, "node"), *owner = query_text(query, "owner");

    return (!name || same_text(name, text_at(node, "name"))) &&
           (!owner || same_text(owner, text_at(node, "owner")) ||
            same_text(owner, text_at(node, "owner_user"))) &&
           has(json_object_get(node, "gpu_models"), query_text(query, "gpu")) &&
           has(json_object_get(node, "partitions"), query_text(query, "partition")) &&
           has(json_object_get(node, "tags"), query_text(query, "tag"));
}

static void count_jobs(struct report *report, json_t *index, const struct job_record *job,
                       const char *key, json_int_t count)
{
    host_list hosts =
        hosts_in(report_shows_job(report, job->account, job->uid) ? job->nodes : NULL);

    EACH (name, &hosts) {
        json_t *node = json_object_get(json_object_get(index, job->cluster), *name);
        if (node)
            count_up(node, key, count);
    }
}

static json_t *chosen_nodes(struct report *report)
{
    json_auto_t *all = nodes_gather(report);
    job_list jobs;

    if (!all || !report_live_jobs(report, &jobs))
        return NULL;
    json_auto_t *past =
        report_fresh_books(report)
            ? store_query(report->store,
                          "SELECT cluster, nodes, account, uid, count(*) AS jobs FROM job"
                          " WHERE ended > ? GROUP BY 1, 2, 3, 4",
                          pack("[I]", (json_int_t)time(NULL) - DAY_SECONDS))
            : NULL;
    json_auto_t *index = json_object();
    json_t *nodes = json_array();

    if (!past)
        add_note("past jobs are not known: %s", failure());
    EACH_ITEM (node, all) {
        if (!is_wanted(report->query, node))
            continue;
        put(node, "running_jobs", json_integer(0));
        put(node, "past_jobs", past ? json_integer(0) : json_null());
        put(object_in(index, text_at(node, "cluster")), text_at(node, "name"), json_incref(node));
        append(nodes, json_incref(node));
    }
    EACH (job, &jobs)
        if (!job->ended)
            count_jobs(report, index, job, "running_jobs", 1);
    EACH_ITEM (row, past) {
        struct job_record job = {.cluster = text_at(row, "cluster"),
                                 .account = text_at(row, "account"),
                                 .nodes = text_at(row, "nodes"),
                                 .uid = (uint32_t)number_at(row, "uid")};
        count_jobs(report, index, &job, "past_jobs", number_at(row, "jobs"));
    }
    return nodes;
}

REPORT(list_nodes)
{
    json_t *nodes = chosen_nodes(report);
    return nodes ? pack("{so}", "nodes", nodes) : NULL;
}

REPORT(one_node)
{
    const char *name = query_text(report->query, "node");
    json_auto_t *nodes = chosen_nodes(report);
    json_t *node = json_array_get(nodes, 0);

    if (!node)
        return nodes ? fail_as(API_NOT_FOUND, "there is no node %s that you may see",
                               tenancy_say_text(name).text)
                     : NULL;
    json_t *jobs = report_jobs(report, &(struct job_filter){.cluster = text_at(node, "cluster"),
                                                            .node = name,
                                                            .past = true,
                                                            .limit = JOBS_OF_A_NODE});
    return jobs ? pack("{sO so}", "node", node, "jobs", jobs) : NULL;
}

SHAPE(Node, "name:string,cluster:string,state:string,up:boolean,reason:string?,partitions:string[],"
            "features:string[],architecture:string?,sockets:integer,cores_per_socket:integer,"
            "threads_per_core:integer,load:number?,total:Resources,allocated:Resources,used:number?"
            "{},gpus:Gpu[],gpu_models:string[],tags:string[],owner:string?,owner_user:string?,"
            "running_jobs:integer,past_jobs:integer?");
SHAPE(Gpu, "model:string?,percent:integer?,memory_mib:integer?,memory_total_mib:integer?");

ROUTE(nodes_route) = {
    .method = "GET",
    .path = "/nodes",
    .summary = "The nodes: state, hardware, load, tags, owner and jobs.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .parameters = {{"cluster", PARAMETER_TEXT, "only this cluster's"},
                   {"gpu", PARAMETER_TEXT, "only those with this model of GPU",
                    .argument = "MODEL"},
                   {"partition", PARAMETER_TEXT, "only this partition's"},
                   {"tag", PARAMETER_TEXT, "only those with this tag, such as rack=r1",
                    .argument = "KEY=VALUE"},
                   {"owner", PARAMETER_TEXT, "only this tenant's or user's"}},
    .answer = {"Nodes", REPORTED "nodes:Node[]"},
    .work = list_nodes,
};

ROUTE(node_route) = {
    .method = "GET",
    .path = "/nodes/{node}",
    .summary = "A node, with its running and past jobs.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .parameters = {{"node", PARAMETER_TEXT, "the node's name", true},
                   {"cluster", PARAMETER_TEXT, "its cluster, if several have that name"}},
    .answer = {"OneNode", REPORTED "node:Node,jobs:Job[]"},
    .work = one_node,
};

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

static void print_nodes(const struct call *call, json_t *nodes)
{
    static const char *const parts[][2] = {
        {"total", ""}, {"allocated", "_allocated"}, {"used", "_used"}};

    EACH_ITEM (node, nodes) {
        json_object_del(node, "gpus");
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            EACH_PAIR (resource, amount, json_object_get(node, parts[i][0])) {
                const char *key = textf("%s%s", resource, parts[i][1]);
                put(node, key, json_incref(amount));
            }
        }
        if (text_at(node, "owner_user"))
            put(node, "owner", say("user %s", text_at(node, "owner_user")));
    }
    print_rows(call, columns, nodes);
}

static void print_all(const struct call *call, json_t *data)
{
    print_nodes(call, json_object_get(data, "nodes"));
}

static void print_one(const struct call *call, json_t *data)
{
    json_auto_t *nodes = pack("[O]", json_object_get(data, "node"));

    print_nodes(call, nodes);
    print_more(call, job_columns, job_rows(call, json_object_get(data, "jobs")));
}

VERB(nodes_verb) = {
    .name = "nodes",
    .summary = "Lists the nodes with their load, tags and owner, or one node's jobs.",
    .operands = "[NODE]",
    .prints_data = true,
    .options = {CSV_OPTION},
    .forms = {{NULL, &nodes_route, print_all}, {"NODE", &node_route, print_one}},
};
