#include "api/print.h"

#include "base/list.h"
#include "base/quantity.h"
#include "base/words.h"

enum {
    MOST_COLUMNS = 32,
};

bool wants_csv(const struct call *call)
{
    return call_option(call, "csv") != NULL;
}

static bool is_listed(const char *list, const char *name)
{
    for (struct span item; list_take(&list, &item);)
        if (span_is(item, name))
            return true;
    return false;
}

static enum exit_status read_option(const struct call *call, const struct route *route,
                                    const char *name, json_t *parameters)
{
    const char *text = call_option(call, name);
    uint64_t number = 0;

    for (size_t i = 0; i < ROUTE_MAX_PARAMETERS && route->parameters[i].name; i++) {
        enum parameter_type type = route->parameters[i].type;
        if (!same_text(name, route->parameters[i].name))
            continue;
        if (type == PARAMETER_NUMBER && (tenancy_parse_count(text, &number) || number > INT32_MAX))
            return wrong_usage(call, "--%s: '%s' is not a count", name,
                               tenancy_say_text(text).text);
        put(parameters, name,
            type == PARAMETER_NUMBER ? json_integer((json_int_t)number)
            : type == PARAMETER_FLAG ? json_true()
                                     : render_text(text));
        return EXIT_YES;
    }
    return wrong_usage(call, "--%s does not go with the rest", name);
}

enum exit_status print_report(const struct call *call, struct printing printing)
{
    json_auto_t *parameters = must(json_object());
    json_auto_t *data = NULL;
    enum exit_status status = EXIT_YES;

    if (call->json && wants_csv(call))
        return wrong_usage(call, "give either --json or --csv");
    for (size_t i = 0; status == EXIT_YES && i < VERB_MAX_OPTIONS; i++) {
        const char *name = call->verb->options[i].name;
        if (name && call_option(call, name) && !same_text(name, "csv") &&
            !is_listed(printing.own_options, name))
            status = read_option(call, printing.route, name, parameters);
    }
    if (printing.operand)
        put(parameters, printing.operand, render_text(call->operands[call->operand_count - 1]));
    if (status == EXIT_YES)
        status = api_call(call, printing.route, json_incref(parameters), &data);
    if (status != EXIT_YES || call->json)
        return status == EXIT_YES ? render_json(data) : status;

    status = printing.print(call, data);
    fflush(stdout);
    EACH_ITEM (note, json_object_get(data, "notes")) {
        trouble("note: %s", json_string_value(note));
    }
    return status;
}

enum exit_status print_rows(const struct call *call, const struct column *columns,
                            const json_t *rows)
{
    struct column headed[MOST_COLUMNS + 1] = {{0}};
    size_t count = 0;

    if (wants_csv(call))
        return render_csv(columns, rows);
    for (; columns->key && count < MOST_COLUMNS; columns++)
        if (columns->heading)
            headed[count++] = *columns;
    return render_table(headed, rows);
}

enum exit_status print_more(const struct call *call, const struct column *columns,
                            const json_t *rows)
{
    if (wants_csv(call) || !json_array_size(rows))
        return EXIT_YES;
    putchar('\n');
    return print_rows(call, columns, rows);
}

enum exit_status print_jobs(const struct call *call, json_t *jobs)
{
    static const struct column columns[] = {
        {"JOB", "label", COLUMN_TEXT},        {NULL, "cluster", COLUMN_TEXT},
        {"NAME", "name", COLUMN_TEXT},        {"USER", "user", COLUMN_TEXT},
        {NULL, "tenant", COLUMN_TEXT},        {"ACCOUNT", "account", COLUMN_TEXT},
        {NULL, "partition", COLUMN_TEXT},     {"STATE", "state", COLUMN_TEXT},
        {"SPEC", "spec", COLUMN_TEXT},        {"CPUS", "cpus", COLUMN_NUMBER},
        {"MEMORY", "memory", COLUMN_MIB},     {"GPUS", "gpus", COLUMN_NUMBER},
        {NULL, "submitted", COLUMN_TIME},     {"STARTED", "started", COLUMN_TIME},
        {NULL, "ended", COLUMN_TIME},         {"NODES", "nodes", COLUMN_TEXT},
        {"WHY IT WAITS", "why", COLUMN_TEXT}, {0},
    };

    EACH_ITEM (job, jobs) {
        json_object_update_missing(job, json_object_get(job, "resources"));
    }
    return print_rows(call, columns, jobs);
}
