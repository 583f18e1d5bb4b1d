#include "api/form.h"

#include "api/routes.h"
#include "base/quantity.h"
#include "util/calendar.h"

#define EACH_FORM(form, verb)                                                                      \
    for (const struct form *(form) = (verb)->forms; (form)->route; (form)++)

static const struct verb_option *find_option(const struct verb_option *options, const char *name)
{
    while (options->name && !same_text(options->name, name))
        options++;
    return options;
}

const char *call_option(const struct call *call, const char *name)
{
    return call->values[find_option(call->options, name) - call->options];
}

void list_options(struct call *call)
{
    static const char *const arguments[PARAMETER_JSON + 1] = {[PARAMETER_TEXT] = "NAME",
                                                              [PARAMETER_NUMBER] = "N",
                                                              [PARAMETER_TIME] = "TIME",
                                                              [PARAMETER_END] = "TIME"};
    struct verb_option *next = call->options;

    EACH_FORM (form, call->verb) {
        EACH_PARAMETER (parameter, form->route) {
            const char *name = swapped(parameter->name, '_', '-');
            if (!parameter->required && !find_option(call->options, name)->name)
                *next++ = (struct verb_option){
                    name, parameter->argument ? parameter->argument : arguments[parameter->type],
                    parameter->summary};
        }
    }
    for (const struct verb_option *own = call->verb->options; own->name; own++)
        *next++ = *own;
}

/* NULL comes with failure(). */
static json_t *read_value(enum parameter_type type, const char *text)
{
    uint64_t number = 0;
    time_t when = 0;

    if (type == PARAMETER_NUMBER)
        return !tenancy_parse_count(text, &number) && number <= INT32_MAX
                   ? json_integer((json_int_t)number)
                   : fail("is not a count");
    if (type == PARAMETER_TIME || type == PARAMETER_END)
        return moment_parse(text, type == PARAMETER_END, &when)
                   ? json_integer(when)
                   : fail("is not a time; write it like " MOMENT_EXAMPLES);
    return type == PARAMETER_FLAG ? json_true() : render_text(text);
}

enum exit_status read_options(const struct call *call, const struct route *route,
                              json_t *parameters)
{
    for (const struct verb_option *option = call->options; option->name; option++) {
        const char *text = call_option(call, option->name);
        if (!text || find_option(call->verb->options, option->name)->name)
            continue;
        const struct parameter *parameter = route_parameter(route, swapped(option->name, '-', '_'));
        if (!parameter || parameter->required)
            return wrong_usage(call, "--%s does not go with the rest", option->name);
        json_t *value = parameter->type == PARAMETER_TEXTS
                            ? json_incref(call->all_values[option - call->options])
                            : read_value(parameter->type, text);
        if (!value)
            return wrong_usage(call, "--%s: '%s' %s", option->name, tenancy_say_text(text).text,
                               failure());
        put(parameters, parameter->name, value);
    }
    return EXIT_YES;
}

/* The parameters that the operands give; NULL if they are not of this form. */
static json_t *read_operands(const struct form *form, char *const *operands)
{
    const char *words = form->operands ? swapped(form->operands, ' ', ',') : NULL;
    json_auto_t *parameters = json_object();

    for (struct span word; list_take(&words, &word); operands++) {
        const char *name = lower_case(span_text(word));
        if (!*operands || (span_is(word, name) && !span_is(word, *operands)))
            return NULL;
        if (!span_is(word, name))
            put(parameters, name, render_text(*operands));
    }
    return *operands ? NULL : json_incref(parameters);
}

enum exit_status print_answer(const struct call *call, const struct form *form, json_t *data)
{
    if (call->json) {
        render_json(data);
    } else {
        if (form->print)
            form->print(call, data);
        else
            print_rows(call, form->columns, json_object_get(data, form->rows));
        notes_adopt(data);
        notes_print();
    }
    return form->status ? form->status(call, data) : EXIT_YES;
}

enum exit_status run_form(const struct call *call)
{
    if (call->json && wants_csv(call))
        return wrong_usage(call, "give either --json or --csv");
    EACH_FORM (form, call->verb) {
        json_auto_t *parameters = read_operands(form, call->operands);
        json_auto_t *data = NULL;
        if (!parameters)
            continue;
        enum exit_status status = read_options(call, form->route, parameters);
        if (status == EXIT_YES)
            status = api_call(call, form->route, json_incref(parameters), &data);
        return status == EXIT_YES ? print_answer(call, form, data) : status;
    }
    return wrong_usage(call, "%s takes %s", call->verb->name, call->verb->operands);
}

bool wants_csv(const struct call *call)
{
    return call_option(call, "csv") != NULL;
}

void print_rows(const struct call *call, const struct column *columns, const json_t *rows)
{
    (wants_csv(call) ? render_csv : render_table)(columns, rows);
}

void print_more(const struct call *call, const struct column *columns, const json_t *rows)
{
    if (wants_csv(call) || !json_array_size(rows))
        return;
    putchar('\n');
    render_table(columns, rows);
}

void print_remarks(json_t *data)
{
    EACH_ITEM (note, json_object_get(data, "notes")) {
        render_line("Note: %s", json_string_value(note));
    }
    json_object_del(data, "notes");
}

void changes_print(const struct call *call, json_t *changes, bool quiet)
{
    if (call->json) {
        json_auto_t *data = pack("{sO so}", "changes", changes, "notes", notes_take());
        render_json(data);
        return;
    }
    EACH_ITEM (change, changes) {
        const char *status = text_at(change, "status");
        const char *verb = strrchr(text_at(change, "event"), '.');
        bool held = !same_text(status, "due") && !same_text(status, "done");
        render_line("%c %s%s%s%s",
                    same_text(verb, ".add") || same_text(verb, ".create") ? '+'
                    : same_text(verb, ".remove")                          ? '-'
                                                                          : '~',
                    text_at(change, "summary"), held ? " (" : "", held ? status : "",
                    held ? ")" : "");
    }
    if (!json_array_size(changes) && !quiet)
        puts("No changes.");
    notes_print();
}
