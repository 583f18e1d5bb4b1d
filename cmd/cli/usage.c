/* stenant usage: usage or cost in a period, beside the one before. */
#include "api/print.h"

#include <ctype.h>
#include <string.h>

/* In a table a trend has its sign; in CSV it stays a number. */
static void add_line(const struct call *call, json_t *lines, json_t *group, json_t *figures,
                     const json_t *data)
{
    static const char *const trends[] = {"usage_trend", "cost_trend"};
    static const char *const amounts[] = {"usage", "previous_usage"};
    json_t *line = append(lines, json_copy(figures));
    json_t *name = json_object_get(group, "name");

    if (name)
        put(line, text_at(data, "by"), json_incref(name));
    if (text_at(data, "currency"))
        put(line, "currency", json_string(text_at(data, "currency")));
    if (!text_at(line, "category"))
        put(line, "category", json_string("total"));
    for (size_t i = 0; i < 2; i++) {
        const json_t *trend = json_object_get(line, trends[i]),
                     *amount = json_object_get(line, amounts[i]);
        if (json_is_number(trend) && !wants_csv(call))
            put(line, trends[i], say("%+.1f%%", json_number_value(trend)));
        if (amount && !same_text(text_at(line, "unit"), "jobs"))
            put(line, amounts[i], say("%.*f", wants_csv(call) ? 6 : 2, json_number_value(amount)));
    }
}

static bool costs_something(const json_t *figures)
{
    return !same_text(text_at(figures, "cost"), "0.00") ||
           !same_text(text_at(figures, "previous_cost"), "0.00");
}

static json_t *list_lines(const struct call *call, json_t *data, bool cost, bool grouped)
{
    json_t *total = json_object_get(data, "total"), *lines = must(json_array());
    json_auto_t *groups = grouped ? json_incref(json_object_get(data, "rows")) : pack("[O]", total);

    EACH_ITEM (group, groups) {
        if (cost && grouped) {
            add_line(call, lines, group, group, data);
            continue;
        }
        EACH_ITEM (figures, json_object_get(group, "categories")) {
            if (!cost || costs_something(figures))
                add_line(call, lines, group, figures, data);
        }
    }
    if (cost && !wants_csv(call)) {
        json_auto_t *name = pack("{ss}", "name", "total");
        add_line(call, lines, name, total, data);
    }
    return lines;
}

static enum exit_status print(const struct call *call, json_t *data)
{
    const char *by = text_at(data, "by"), *currency = text_at(data, "currency");
    const json_t *period = json_object_get(data, "period"),
                 *previous = json_object_get(data, "previous");
    bool cost = call_option(call, "cost"), grouped = !same_text(by, "category");
    struct column columns[12] = {{0}}, *next = columns;
    char heading[16] = "";

    if (cost && !currency)
        return trouble("the policy has no prices, so there is no cost to show");
    for (size_t i = 0; by[i] && i < sizeof(heading) - 1; i++)
        heading[i] = (char)toupper((unsigned char)by[i]);
    if (grouped)
        *next++ = (struct column){heading, by, COLUMN_TEXT};
    if (!grouped || !cost) {
        *next++ = (struct column){"CATEGORY", "category", COLUMN_TEXT};
        *next++ = (struct column){NULL, "part_of", COLUMN_TEXT};
    }
    if (!cost)
        *next++ = (struct column){"UNIT", "unit", COLUMN_TEXT};
    *next++ = (struct column){cost ? "COST" : "USAGE", cost ? "cost" : "usage", COLUMN_NUMBER};
    *next++ = (struct column){"BEFORE", cost ? "previous_cost" : "previous_usage", COLUMN_NUMBER};
    *next++ = (struct column){"TREND", cost ? "cost_trend" : "usage_trend", COLUMN_NUMBER};
    if (cost)
        *next = (struct column){NULL, "currency", COLUMN_TEXT};

    if (!wants_csv(call))
        render_line("%s to %s, beside %s to %s%s%s", text_at(period, "from"), text_at(period, "to"),
                    text_at(previous, "from"), text_at(previous, "to"), cost ? ", in " : "",
                    cost ? currency : "");
    json_auto_t *lines = list_lines(call, data, cost, grouped);
    return print_rows(call, columns, lines);
}

static enum exit_status run(const struct call *call)
{
    return print_report(call, (struct printing){&usage_route, NULL, print, "cost"});
}

static const struct verb usage_verb = {
    .name = "usage",
    .summary = "Shows usage or cost in a period, beside the one before.",
    .prints_data = true,
    .options = {{"period", "NAME",
                 "week, last-month, 30d, 2026-09, 2026-Q3...; this month if left out"},
                {"from", "DAY", "in place of a period: its first day"},
                {"to", "DAY", "its last day; today if left out"},
                {"by", "WHAT",
                 "category, tenant, project, user, cluster, partition, day, week, month"},
                {"cost", NULL, "show cost instead of usage"},
                {"tenant", "NAME", "only this tenant"},
                {"project", "NAME", "only this project"},
                {"user", "NAME", "only this user"},
                {"cluster", "NAME", "only this cluster"},
                {"partition", "NAME", "only this partition"},
                {"category", "NAME", "only this, such as cpus or gpus:a100"},
                CSV_OPTION},
    .run = run,
};
VERB(usage_verb);
