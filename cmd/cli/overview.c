/* stenant overview: what there is, what is allocated and what is really used. */
#include "api/print.h"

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

static enum exit_status print(const struct call *call, json_t *data)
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
    json_auto_t *lines = must(json_array());

    if (json_array_size(sums) > 1 && !wants_csv(call))
        put(append(sums, json_incref(json_object_get(data, "total"))), "name",
            json_string("total"));
    EACH_ITEM (sum, sums) {
        add_lines(call, lines, sum);
    }
    enum exit_status status = print_rows(call, resource_columns, lines);
    return status == EXIT_YES ? print_more(call, count_columns, sums) : status;
}

static enum exit_status run(const struct call *call)
{
    return print_report(call, (struct printing){&overview_route, NULL, print, NULL});
}

static const struct verb overview_verb = {
    .name = "overview",
    .summary = "Shows resources in total, allocated and really used, with nodes and jobs.",
    .prints_data = true,
    .options = {{"by", "WHAT", "cluster, region or zone"},
                {"cluster", "NAME", "only this cluster"},
                CSV_OPTION},
    .run = run,
};
VERB(overview_verb);
