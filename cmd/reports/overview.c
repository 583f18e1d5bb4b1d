/* What there is, what is allocated and what is really used. */
#include "api/form.h"
#include "meter/category.h"
#include "model/allocation.h"
#include "reports/report.h"

static json_t *new_sum(json_t *name)
{
    return pack("{so si si si si s{}}", "name", name, "nodes_up", 0, "nodes_down", 0,
                "running_jobs", 0, "pending_jobs", 0, "resources");
}

/* A zone is named with its region, since two regions may each have an `east`. */
static json_t *sum_for(const struct report *report, json_t *sums, const char *by, const char *name)
{
    const struct tenancy_cluster *cluster = tenancy_cluster_find(report->policy, name);
    const char *region = cluster ? cluster->region : NULL, *zone = cluster ? cluster->zone : NULL;
    json_auto_t *label = same_text(by, "cluster")  ? render_text(name)
                         : same_text(by, "region") ? render_text(region)
                         : region && zone          ? say("%s/%s", region, zone)
                                                   : render_text(zone);
    const char *key = json_is_string(label) ? json_string_value(label) : "";
    json_t *sum = json_object_get(sums, key);

    return sum ? sum : put(sums, key, new_sum(json_incref(label)));
}

static void add_node(json_t *sum, const json_t *node)
{
    count_up(sum, flag_at(node, "up") ? "nodes_up" : "nodes_down", 1);
    EACH_PAIR (name, total, json_object_get(node, "total")) {
        json_t *resource = json_object_get(object_in(sum, "resources"), name);
        const json_t *used = json_object_get(json_object_get(node, "used"), name);
        /* All GPUs of a node with one model are of that model. */
        if (starts_with(name, "gpus:") &&
            json_equal(total, json_object_get(json_object_get(node, "total"), "gpus")))
            used = json_object_get(json_object_get(node, "used"), "gpus");
        if (!resource)
            resource = put(object_in(sum, "resources"), name,
                           pack("{ss si si si sn}", "resource", name, "total", 0, "down", 0,
                                "allocated", 0, "used"));
        count_up(resource, "total", json_integer_value(total));
        count_up(resource, "down", flag_at(node, "up") ? 0 : json_integer_value(total));
        count_up(resource, "allocated", number_at(json_object_get(node, "allocated"), name));
        if (json_is_number(used)) {
            double so_far = json_number_value(json_object_get(resource, "used"));
            put(resource, "used",
                json_is_integer(used) ? json_integer((json_int_t)so_far + json_integer_value(used))
                                      : json_real(so_far + json_real_value(used)));
        }
    }
}

static void add_load(json_t *sum, const struct job_record *job)
{
    count_up(sum, job->phase == JOB_WAITS ? "pending_jobs" : "running_jobs", job->task_count);
}

/* Turns its resources into a list, in the usual order. */
static json_t *finish(json_t *sum)
{
    json_t *resources = json_object_get(sum, "resources"), *list = json_array();
    const char **names = NEW_LIST(const char *, json_object_size(resources));
    size_t count = 0;

    EACH_PAIR (name, resource, resources) {
        names[count++] = name;
    }
    qsort(names, count, sizeof(*names), category_compare);
    for (size_t i = 0; i < count; i++)
        append(list, json_incref(json_object_get(resources, names[i])));

    put(sum, "resources", list);
    return sum;
}

static void add_tenant(json_t *rows, const struct tenancy_tenant *tenant, json_t *load)
{
    json_t *row =
        append(rows, pack("{ss ss? sI sI sO s{}}", "name", tenant->account.name, "department",
                          department_name(tenant), "running_jobs", number_at(load, "running"),
                          "pending_jobs", number_at(load, "pending"), "in_use",
                          object_in(load, "in_use"), "quota"));

    EACH (amount, &tenant->account.quota)
        put(object_in(row, "quota"), category_of(&amount->resource).text,
            render_amount(amount->value));
}

static json_t *list_tenants(struct report *report, const job_list *jobs)
{
    json_auto_t *loads = loads_sum(report, jobs);
    json_t *rows = json_array();

    EACH_TENANT (tenant, report->policy)
        if (query_sight(report->query, tenant) != SEES_NOTHING)
            add_tenant(rows, tenant, object_in(loads, tenant->account.name));
    return rows;
}

REPORT(overview)
{
    const char *by = query_text(report->query, "by");

    by = by ? by : "cluster";
    bool by_tenant = same_text(by, "tenant");
    if (!list_has("cluster,region,zone,tenant", span_of(by)))
        return fail_as(API_BAD_REQUEST,
                       "the overview goes by cluster, region, zone or tenant, not by '%s'",
                       tenancy_say_text(by).text);
    json_auto_t *nodes = nodes_gather(report);
    job_list jobs;
    if (!nodes || !report_live_jobs(report, &jobs))
        return NULL;

    json_auto_t *sums = json_object();
    json_t *total = new_sum(json_null()), *rows = json_array();
    EACH_ITEM (node, nodes) {
        add_node(total, node);
        add_node(sum_for(report, sums, by, text_at(node, "cluster")), node);
    }
    EACH (job, &jobs) {
        if (job->phase == JOB_IS_OVER ||
            query_sight(report->query, report_tenant_of(report, job->account)) == SEES_NOTHING)
            continue;
        add_load(total, job);
        add_load(sum_for(report, sums, by, job->cluster), job);
    }
    EACH_PAIR (name, sum, by_tenant ? NULL : sums) {
        append(rows, json_incref(finish(sum)));
    }
    return pack("{ss so so so so*}", "by", by, "shares", report_share_rows(report, &jobs), "total",
                finish(total), "rows", rows, "tenants",
                by_tenant ? list_tenants(report, &jobs) : NULL);
}

SHAPE(Sum, "name:string?,nodes_up:integer,nodes_down:integer,running_jobs:integer,pending_jobs:"
           "integer,resources:Capacity[]");
SHAPE(TenantSum, "name:string,department:string?,running_jobs:integer,pending_jobs:integer,in_use:"
                 "Resources,quota:Ceilings");
SHAPE(
    Share,
    "tenant:string?,resource:string,guaranteed:integer,used:integer,lent:integer,borrowed:integer");
SHAPE(Capacity, "resource:string,total:number,down:number,allocated:number,used:number?");

ROUTE(overview_route) = {
    .method = "GET",
    .path = "/overview",
    .summary = "Resources in total, allocated and really used; nodes up and down; jobs.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .parameters = {{"by", PARAMETER_TEXT, "cluster, region, zone or tenant", .argument = "WHAT"},
                   {"cluster", PARAMETER_TEXT, "only this cluster"}},
    .answer = {"Overview",
               REPORTED "by:string,total:Sum,rows:Sum[],shares:Share[],tenants?:TenantSum[]"},
    .work = overview,
};

/* Memory in a table is in GiB. */
static void add_lines(const struct call *call, json_t *lines, json_t *sum)
{
    static const char *const amounts[] = {"total", "down", "allocated", "used"};

    EACH_ITEM (resource, json_object_get(sum, "resources")) {
        json_t *line = append(lines, json_copy(resource));
        bool in_gib = same_text(text_at(line, "resource"), "memory") && !wants_csv(call);
        json_object_update_missing(line, sum);
        for (size_t i = 0; in_gib && i < COUNT_OF(amounts); i++)
            if (json_is_number(json_object_get(line, amounts[i])))
                put(line, amounts[i],
                    say("%.1fG", json_number_value(json_object_get(line, amounts[i])) / 1024));
    }
}

static void print_tenants(const struct call *call, json_t *tenants)
{
    static const struct column columns[] = {
        {"TENANT", "name", COLUMN_TEXT},
        {"PART OF", "department", COLUMN_TEXT},
        {"RUNNING JOBS", "running_jobs", COLUMN_NUMBER},
        {"PENDING JOBS", "pending_jobs", COLUMN_NUMBER},
        {"CPUS", "cpus", COLUMN_NUMBER},
        {"MEMORY", "memory", COLUMN_MIB},
        {"GPUS", "gpus", COLUMN_NUMBER},
        {"QUOTA", "quota", COLUMN_TEXT},
        {0},
    };

    EACH_ITEM (tenant, tenants) {
        json_object_update_missing(tenant, json_object_get(tenant, "in_use"));
    }
    print_rows(call, columns, tenants);
}

static void print_places(const struct call *call, json_t *data)
{
    const char *by = text_at(data, "by");
    const char *heading = same_text(by, "cluster")  ? "CLUSTER"
                          : same_text(by, "region") ? "REGION"
                                                    : "ZONE";
    const struct column resource_columns[] = {
        {heading, "name", COLUMN_TEXT},
        {"RESOURCE", "resource", COLUMN_TEXT},
        {"TOTAL", "total", COLUMN_NUMBER},
        {"DOWN", "down", COLUMN_NUMBER},
        {"ALLOCATED", "allocated", COLUMN_NUMBER},
        {"USED", "used", COLUMN_NUMBER},
        {NULL, "nodes_up", COLUMN_NUMBER},
        {NULL, "nodes_down", COLUMN_NUMBER},
        {NULL, "running_jobs", COLUMN_NUMBER},
        {NULL, "pending_jobs", COLUMN_NUMBER},
        {0},
    };
    const struct column count_columns[] = {
        {heading, "name", COLUMN_TEXT},
        {"NODES UP", "nodes_up", COLUMN_NUMBER},
        {"NODES DOWN", "nodes_down", COLUMN_NUMBER},
        {"RUNNING JOBS", "running_jobs", COLUMN_NUMBER},
        {"PENDING JOBS", "pending_jobs", COLUMN_NUMBER},
        {0},
    };
    json_t *sums = json_object_get(data, "rows");
    json_auto_t *lines = json_array();

    if (json_array_size(sums) > 1 && !wants_csv(call))
        put(append(sums, json_incref(json_object_get(data, "total"))), "name",
            json_string("total"));
    EACH_ITEM (sum, sums) {
        add_lines(call, lines, sum);
    }
    print_rows(call, resource_columns, lines);
    print_more(call, count_columns, sums);
}

static void print(const struct call *call, json_t *data)
{
    if (json_object_get(data, "tenants"))
        print_tenants(call, json_object_get(data, "tenants"));
    else
        print_places(call, data);
    print_more(call, share_columns, share_rows(json_object_get(data, "shares")));
}

VERB(overview_verb) = {
    .name = "overview",
    .summary = "Shows resources in total, allocated and really used, with nodes and jobs.",
    .prints_data = true,
    .options = {CSV_OPTION},
    .forms = {{NULL, &overview_route, print}},
};
