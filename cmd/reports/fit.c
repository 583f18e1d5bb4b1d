/* What a job has used, and a size that would have done. */
#include "api/form.h"
#include "reports/report.h"
#include "samples/keep.h"

/* A size is suggested only from so much of the job's time. */
#define LEAST_MEASURED 0.5
/* Samples miss short peaks, and no two runs are alike. */
#define HEADROOM 1.2

static uint64_t rounded_up(double amount, uint64_t step)
{
    uint64_t whole = (uint64_t)amount;

    return amount_max(amount_boxes(whole + ((double)whole < amount), step), 1) * step;
}

/* For each node. A tenth of a CPU more is no reason for another. */
static uint64_t enough_of(enum tenancy_measure measure, double peak)
{
    if (measure == TENANCY_MEMORY_USE)
        return rounded_up(peak * HEADROOM, peak * HEADROOM > 1024 ? 1024 : 128);
    return measure == TENANCY_CPU_USE ? rounded_up(peak - 0.1, 1) : (uint64_t)peak;
}

static const char *say_size(const json_t *size, size_t nodes)
{
    const char *text = NULL;

    if (json_object_get(size, "cpus"))
        text = textf("%s", tenancy_say_count((uint64_t)number_at(size, "cpus"), "CPU").text);
    if (json_object_get(size, "memory"))
        text = joined(
            text, ", ",
            textf("%s of memory", tenancy_say_mib((uint64_t)number_at(size, "memory")).text));
    if (json_object_get(size, "gpus"))
        text =
            joined(text, ", ",
                   textf("%s", tenancy_say_count((uint64_t)number_at(size, "gpus"), "GPU").text));
    if (text && nodes > 1)
        text = textf("%s on each node", text);
    if (json_object_get(size, "minutes"))
        text = joined(text, ", ",
                      textf("a time limit of %s",
                            tenancy_say_minutes((uint64_t)number_at(size, "minutes")).text));
    return text;
}

static json_t *describe(const json_t *job, const json_t *kept, size_t measure, double seconds,
                        size_t nodes, json_t *size)
{
    const char *name = measure_names[measure];
    json_int_t held = number_at(json_object_get(job, "resources"), name);
    double measured = (double)number_at(kept, name) / 100,
           idle = (double)number_at(kept, textf("idle_%s", name)) / 100;
    double share = measured / (double)held / (seconds > 1 ? seconds : 1);
    double peak =
        (double)number_at(kept, textf("peak_%s", name)) / (measure == TENANCY_CPU_USE ? 1000 : 1);

    if (measured <= 0)
        return pack("{ss sI sn sn si}", "resource", name, "held", held, "mean", "peak",
                    "measured_percent", 0);
    if (share >= LEAST_MEASURED &&
        !(measure == TENANCY_MEMORY_USE && same_text(text_at(job, "state"), "OUT_OF_MEMORY")))
        put(size, name,
            json_integer((json_int_t)amount_min(enough_of(measure, peak),
                                                amount_boxes((uint64_t)held, nodes))));
    return pack("{ss sI sf sf si}", "resource", name, "held", held, "mean",
                (double)(int64_t)((double)held * (1 - idle / measured) * 100 + 0.5) / 100, "peak",
                peak, "measured_percent", share < 1 ? (int)(share * 100 + 0.5) : 100);
}

void job_add_fit(struct report *report, json_t *job)
{
    time_t started = (time_t)number_at(job, "started"), ended = (time_t)number_at(job, "ended");
    size_t nodes = amount_max(hosts_in(text_at(job, "nodes")).count, 1);
    json_auto_t *rows =
        started && flag_at(job, "local") && report_books(report)
            ? store_query(report->store, "SELECT * FROM job_use WHERE started = ? AND job_id = ?",
                          pack("[II]", (json_int_t)started, number_at(job, "id")))
            : NULL;
    json_auto_t *size = json_object();
    json_t *use = array_in(job, "use");
    double seconds = (double)((ended ? ended : time(NULL)) - started);

    for (size_t i = 0; rows && i < TENANCY_MEASURES; i++)
        if (number_at(json_object_get(job, "resources"), measure_names[i]))
            append(use, describe(job, json_array_get(rows, 0), i, seconds, nodes, size));
    uint64_t minutes = rounded_up(seconds * HEADROOM / 60, 5);
    if (json_object_size(size) && same_text(text_at(job, "state"), "COMPLETED") &&
        (!number_at(job, "limit_minutes") || minutes < (uint64_t)number_at(job, "limit_minutes")))
        put(size, "minutes", json_integer((json_int_t)minutes));
    if (json_object_size(size))
        put(size, "words", render_text(say_size(size, nodes)));
    put(job, "would_have_done", ended && json_object_size(size) ? json_incref(size) : json_null());
}

SHAPE(ResourceUse,
      "resource:string,held:integer,mean:number?,peak:number?,measured_percent:integer");
SHAPE(Size, "cpus?:integer,memory?:integer,gpus?:integer,minutes?:integer,words:string");

void job_print_fit(const struct call *call, json_t *job)
{
    static const struct column columns[] = {{"RESOURCE", "resource", COLUMN_TEXT},
                                            {"HELD", "held", COLUMN_NUMBER},
                                            {"MEAN USE", "mean", COLUMN_NUMBER},
                                            {"PEAK ON A NODE", "peak", COLUMN_NUMBER},
                                            {"MEASURED", "measured_percent", COLUMN_NUMBER},
                                            {0}};
    static const char *const amounts[] = {"held", "mean", "peak"};
    json_t *use = json_object_get(job, "use");
    const char *size = text_at(json_object_get(job, "would_have_done"), "words");

    EACH_ITEM (row, use) {
        EACH_OF (key, amounts,
                 same_text(text_at(row, "resource"), "memory") ? COUNT_OF(amounts) : 0)
            if (json_is_number(json_object_get(row, *key)))
                put(row, *key,
                    json_string(
                        tenancy_say_mib((uint64_t)json_number_value(json_object_get(row, *key)))
                            .text));
        if (json_is_null(json_object_get(row, "mean")))
            put(row, "mean", json_string("unmeasured"));
        put(row, "measured_percent", say("%lld%%", number_at(row, "measured_percent")));
    }
    print_more(call, columns, use);
    if (size && !wants_csv(call))
        render_line("This would have done: %s.", size);
}
