/* The clusters that a caller may see, whether they answer or not. */
#include "meter/category.h"
#include "model/allocation.h"
#include "reports/report.h"

static json_t *describe(struct report *report, const char *name)
{
    const struct tenancy_cluster *written = tenancy_cluster_find(report->policy, name);
    const struct tenancy_cluster cluster = written ? *written : (struct tenancy_cluster){0};
    node_list nodes;
    bool reachable = nodes_read(report_asking(report, name), &nodes);
    json_t *count = reachable ? json_integer(0) : json_null();
    json_t *row = pack("{so so so so so sb sb so so}", "name", render_text(name), "title",
                       render_text(cluster.title), "region", render_text(cluster.region), "zone",
                       render_text(cluster.zone), "owner", render_text(cluster.owner), "local",
                       same_text(name, report->cluster), "reachable", reachable, "nodes_up",
                       json_copy(count), "nodes_down", count);

    if (!reachable)
        add_note("cannot ask cluster %s: %s", name, failure());
    EACH (node, &nodes)
        if (node_is_shown(report, node))
            count_up(row, node->is_up ? "nodes_up" : "nodes_down", 1);
    return row;
}

REPORT(clusters)
{
    json_auto_t *names = report_clusters(report);
    json_t *list = json_array();

    EACH_ITEM (name, names) {
        append(list, describe(report, json_string_value(name)));
    }
    return pack("{so}", "clusters", list);
}

SHAPE(Cluster, "name:string,title?:string?,region:string?,zone:string?,owner:string?,local:boolean,"
               "reachable:boolean,nodes_up:integer?,nodes_down:integer?");

ROUTE(clusters_route) = {
    .method = "GET",
    .path = "/clusters",
    .summary = "The clusters: where each is, whether it answers, and its nodes up and down.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .answer = {"Clusters", REPORTED "clusters:Cluster[]"},
    .work = clusters,
};
