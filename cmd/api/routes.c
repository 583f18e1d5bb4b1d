/* From a URL and a body to a route and its parameters, and back. */
#include "api/routes.h"

#include "base/list.h"
#include "base/words.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

static const char *const type_words[] = {
    [PARAMETER_TEXT] = "text",
    [PARAMETER_NUMBER] = "a whole number that is not negative",
    [PARAMETER_FLAG] = "true or false",
    [PARAMETER_TEXTS] = "a list of texts",
    [PARAMETER_JSON] = "an object or a list",
};

static const struct parameter *parameter_called(const struct route *route, struct span name)
{
    for (size_t i = 0; i < ROUTE_MAX_PARAMETERS && route->parameters[i].name; i++)
        if (span_is(name, route->parameters[i].name))
            return &route->parameters[i];
    return NULL;
}

const struct parameter *route_parameter(const struct route *route, const char *name)
{
    return parameter_called(route, span_of(name));
}

bool route_path_has(const struct route *route, const char *parameter)
{
    size_t length = strlen(parameter);

    for (const char *at = route->path; (at = strchr(at, '{')); at++)
        if (strncmp(at + 1, parameter, length) == 0 && at[1 + length] == '}')
            return true;
    return false;
}

bool route_has_body(const struct route *route)
{
    return strcmp(route->method, "GET") != 0;
}

/* Takes the text up to the next of `ends`. */
static struct span take(const char **text, const char *ends)
{
    struct span span = {*text, strcspn(*text, ends)};

    *text += span.length;
    return span;
}

static int hex_value(char digit)
{
    return isdigit((unsigned char)digit) ? digit - '0' : tolower((unsigned char)digit) - 'a' + 10;
}

/* NULL for a bad or zero escape. */
static const char *unescape(struct query *query, struct span span, bool plus_is_space)
{
    char *text = tenancy_arena_copy(&query->arena, span.text, span.length);
    char *to = text;

    for (const char *from = text; from && *from; from++, to++) {
        if (*from != '%') {
            *to = (char)(*from == '+' && plus_is_space ? ' ' : *from);
            continue;
        }
        if (!isxdigit((unsigned char)from[1]) || !isxdigit((unsigned char)from[2]))
            return NULL;
        *to = (char)(hex_value(from[1]) * 16 + hex_value(from[2]));
        if (!*to)
            return NULL;
        from += 2;
    }
    if (to)
        *to = '\0';
    return text;
}

/* What does not read as its type stays text, for query_check() to refuse. */
static json_t *typed(const struct parameter *parameter, const char *text)
{
    if (parameter->type == PARAMETER_NUMBER && isdigit((unsigned char)*text)) {
        char *end = NULL;
        errno = 0;
        long long number = strtoll(text, &end, 10);
        if (!*end && !errno)
            return json_integer(number);
    }
    if (parameter->type == PARAMETER_FLAG && (!*text || !strcmp(text, "true")))
        return json_true();
    if (parameter->type == PARAMETER_FLAG && !strcmp(text, "false"))
        return json_false();
    return json_string(text);
}

static bool add_from_url(struct query *query, struct span name, struct span raw, bool in_path)
{
    const struct parameter *parameter = parameter_called(query->route, name);
    const char *text = unescape(query, raw, !in_path);

    if (!parameter) {
        const char *copy = tenancy_arena_copy(&query->arena, name.text, name.length);
        return query_fail(query, API_BAD_REQUEST, "unknown parameter '%s'",
                          tenancy_say_text(copy ? copy : "").text);
    }
    json_t *earlier = json_object_get(query->parameters, parameter->name);
    if (earlier && (parameter->type != PARAMETER_TEXTS || route_has_body(query->route)))
        return query_fail(query, API_BAD_REQUEST, "parameter %s is given twice", parameter->name);
    json_t *value = text ? typed(parameter, text) : NULL;
    if (!value)
        return query_fail(query, API_BAD_REQUEST, "parameter %s is not percent-encoded UTF-8",
                          parameter->name);
    if (parameter->type == PARAMETER_TEXTS && !earlier)
        value = json_pack("[o]", value);
    if (earlier ? json_array_append_new(earlier, value)
                : json_object_set_new(query->parameters, parameter->name, value))
        return query_fail(query, API_FAILED, "out of memory");
    return true;
}

/* With a `query`, it also takes the path's parameters. */
static bool match(const char *pattern, const char *path, struct query *query)
{
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        pattern++;
        struct span name = take(&pattern, "}");
        struct span value = take(&path, "/?");
        pattern++;
        if (!value.length || (query && !add_from_url(query, name, value, true)))
            return false;
    }
    return !*path || *path == '?';
}

static const char *prefix_of(const struct route *route)
{
    return route->at_root ? "" : API_PREFIX;
}

static bool match_route(const struct route *route, const char *target, struct query *query)
{
    size_t length = strlen(prefix_of(route));

    return strncmp(target, prefix_of(route), length) == 0 &&
           match(route->path, target + length, query);
}

const struct route *route_find(const char *method, const char *target)
{
    const struct route *best = NULL;

    /* A fixed word wins over a parameter in its place, and sorts before its brace. */
    for (const struct route *const *route = routes_begin; route != routes_end; route++)
        if ((!method || strcmp((*route)->method, method) == 0) &&
            match_route(*route, target, NULL) && (!best || strcmp((*route)->path, best->path) < 0))
            best = *route;
    return best;
}

static bool find_route(struct query *query, const char *method, const char *target)
{
    query->route = route_find(method, target);
    if (query->route)
        return true;
    const struct route *other = route_find(NULL, target);
    if (other)
        return query_fail(query, API_WRONG_METHOD, "%s%s does not take %s; try %s",
                          prefix_of(other), other->path, tenancy_say_text(method).text,
                          other->method);
    return query_fail(query, API_NOT_FOUND, "the service has no route %s",
                      tenancy_say_text(target).text);
}

bool query_parse(struct query *query, const char *method, const char *target, const char *body,
                 size_t body_size)
{
    json_error_t error = {0};

    if (!find_route(query, method, target))
        return false;
    if (body_size && !route_has_body(query->route))
        return query_fail(query, API_BAD_REQUEST, "a GET has no body");
    query->parameters =
        body_size ? json_loadb(body, body_size, JSON_REJECT_DUPLICATES, &error) : json_object();
    if (!json_is_object(query->parameters))
        return query_fail(query, API_BAD_REQUEST, "the body is not a JSON object%s%s",
                          *error.text ? ": " : "", tenancy_say_text(error.text).text);
    if (!match_route(query->route, target, query))
        return false;
    for (const char *rest = target + strcspn(target, "?"); *rest;) {
        rest++;
        struct span name = take(&rest, "=&");
        rest += *rest == '=';
        struct span value = take(&rest, "&");
        if (name.length && !add_from_url(query, name, value, false))
            return false;
    }
    return true;
}

static bool has_type(const json_t *value, enum parameter_type type)
{
    switch (type) {
    case PARAMETER_TEXT:
        return json_is_string(value);
    case PARAMETER_NUMBER:
        return json_is_integer(value) && json_integer_value(value) >= 0;
    case PARAMETER_FLAG:
        return json_is_boolean(value);
    case PARAMETER_TEXTS:
        for (size_t i = 0; i < json_array_size(value); i++)
            if (!json_is_string(json_array_get(value, i)))
                return false;
        return json_is_array(value);
    case PARAMETER_JSON:
        return json_is_object(value) || json_is_array(value);
    }
    return false;
}

bool query_check(struct query *query)
{
    const struct route *route = query->route;
    const char *name = NULL;
    json_t *value = NULL;
    void *next = NULL;

    json_object_foreach_safe(query->parameters, next, name, value)
    {
        const struct parameter *parameter = route_parameter(route, name);
        if (!parameter)
            return query_fail(query, API_BAD_REQUEST, "unknown parameter '%s'",
                              tenancy_say_text(name).text);
        if (json_is_null(value))
            json_object_del(query->parameters, name);
        else if (!has_type(value, parameter->type))
            return query_fail(query, API_BAD_REQUEST, "parameter %s must be %s", name,
                              type_words[parameter->type]);
        else if (json_is_string(value) && !json_string_length(value) && route_path_has(route, name))
            return query_fail(query, API_BAD_REQUEST, "the %s is empty", name);
    }
    for (size_t i = 0; i < ROUTE_MAX_PARAMETERS && (name = route->parameters[i].name); i++)
        if ((route->parameters[i].required || route_path_has(route, name)) &&
            !json_object_get(query->parameters, name))
            return query_fail(query, API_BAD_REQUEST, "parameter %s is missing", name);
    return true;
}

static void print_escaped(FILE *out, const json_t *value)
{
    if (json_is_integer(value))
        fprintf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_boolean(value))
        fputs(json_is_true(value) ? "true" : "false", out);
    for (const char *at = json_string_value(value); at && *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte < 128 && (isalnum(byte) || byte == '-' || byte == '_'))
            fputc(byte, out);
        else
            fprintf(out, "%%%02X", byte);
    }
}

/* Takes from `rest` the parameters that it prints. */
static void print_path(FILE *out, const char *pattern, json_t *rest)
{
    while (*pattern) {
        struct span fixed = take(&pattern, "{");
        fwrite(fixed.text, 1, fixed.length, out);
        if (!*pattern)
            return;
        pattern++;
        struct span name = take(&pattern, "}");
        pattern++;
        char key[64]; /* a parameter's name */
        snprintf(key, sizeof(key), "%.*s", (int)name.length, name.text);
        print_escaped(out, json_object_get(rest, key));
        json_object_del(rest, key);
    }
}

static void print_arguments(FILE *out, json_t *parameters)
{
    const char *name = NULL;
    json_t *value = NULL;
    char separator = '?';

    json_object_foreach(parameters, name, value)
    {
        bool many = json_is_array(value);
        for (size_t i = 0; i < (many ? json_array_size(value) : 1); i++, separator = '&') {
            fprintf(out, "%c%s=", separator, name);
            print_escaped(out, many ? json_array_get(value, i) : value);
        }
    }
}

bool route_format(const struct route *route, json_t *parameters, char **target, char **body)
{
    json_auto_t *rest = json_copy(parameters);
    size_t size = 0;

    *target = *body = NULL;
    FILE *out = rest ? open_memstream(target, &size) : NULL;
    if (!out)
        return false;
    fputs(prefix_of(route), out);
    print_path(out, route->path, rest);
    if (route_has_body(route))
        *body = json_dumps(rest, JSON_COMPACT);
    else
        print_arguments(out, rest);
    return fclose(out) == 0 && (*body || !route_has_body(route));
}
