/* From a URL and a body to a route and its parameters, and back. */
#include "api/routes.h"

#include <ctype.h>
#include <curl/curl.h>

static const char *const type_words[] = {
    [PARAMETER_TEXT] = "text",
    [PARAMETER_NUMBER] = "a whole number that is not negative",
    [PARAMETER_TIME] = "a whole number that is not negative",
    [PARAMETER_END] = "a whole number that is not negative",
    [PARAMETER_FLAG] = "true or false",
    [PARAMETER_TEXTS] = "a list of texts",
    [PARAMETER_JSON] = "an object or a list",
};

const struct parameter *route_parameter(const struct route *route, const char *name)
{
    EACH_PARAMETER (parameter, route) {
        if (same_text(name, parameter->name))
            return parameter;
    }
    return NULL;
}

bool route_path_has(const struct route *route, const char *parameter)
{
    return strstr(route->path, textf("{%s}", parameter));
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

/* NULL for a bad or zero escape. */
static const char *unescape(struct span span, bool plus_is_space)
{
    const char *raw = swapped(span_text(span), '+', plus_is_space ? ' ' : '+');
    int length = 0;

    for (const char *at = raw; (at = strchr(at, '%')); at++)
        if (!isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2]))
            return NULL;
    char *bytes = must(curl_easy_unescape(NULL, raw, 0, &length));
    const char *text = strlen(bytes) == (size_t)length ? textf("%s", bytes) : NULL;
    curl_free(bytes);
    return text;
}

/* What does not read as its type stays text, for query_check() to refuse. */
static json_t *typed(const struct parameter *parameter, const char *text)
{
    bool has_digits = parameter->type >= PARAMETER_NUMBER && parameter->type <= PARAMETER_END;
    if (has_digits && is_digit(*text)) {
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
    const struct parameter *parameter = route_parameter(query->route, span_text(name));
    const char *text = unescape(raw, !in_path);

    if (!parameter)
        return fail_as(API_BAD_REQUEST, "unknown parameter '%s'",
                       tenancy_say_text(span_text(name)).text);
    json_t *earlier = json_object_get(query->parameters, parameter->name);
    if (earlier && (parameter->type != PARAMETER_TEXTS || route_has_body(query->route)))
        return fail_as(API_BAD_REQUEST, "parameter %s is given twice", parameter->name);
    json_t *value = text ? typed(parameter, text) : NULL;
    if (!value)
        return fail_as(API_BAD_REQUEST, "parameter %s is not percent-encoded UTF-8",
                       parameter->name);
    if (parameter->type == PARAMETER_TEXTS)
        append(array_in(query->parameters, parameter->name), value);
    else
        put(query->parameters, parameter->name, value);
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
        return fail_as(API_WRONG_METHOD, "%s%s does not take %s; try %s", prefix_of(other),
                       other->path, tenancy_say_text(method).text, other->method);
    return fail_as(API_NOT_FOUND, "the service has no route %s", tenancy_say_text(target).text);
}

bool query_parse(struct query *query, const char *method, const char *target, const char *body,
                 size_t body_size)
{
    json_error_t error = {0};

    if (!find_route(query, method, target))
        return false;
    if (body_size && !route_has_body(query->route))
        return fail_as(API_BAD_REQUEST, "a GET has no body");
    query->parameters =
        body_size ? json_loadb(body, body_size, JSON_REJECT_DUPLICATES, &error) : json_object();
    if (!json_is_object(query->parameters))
        return fail_as(API_BAD_REQUEST, "the body is not a JSON object%s%s",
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
    case PARAMETER_TIME:
    case PARAMETER_END:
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
            return fail_as(API_BAD_REQUEST, "unknown parameter '%s'", tenancy_say_text(name).text);
        if (json_is_null(value))
            json_object_del(query->parameters, name);
        else if (!has_type(value, parameter->type))
            return fail_as(API_BAD_REQUEST, "parameter %s must be %s", name,
                           type_words[parameter->type]);
        else if (json_is_string(value) && !json_string_length(value) && route_path_has(route, name))
            return fail_as(API_BAD_REQUEST, "the %s is empty", name);
    }
    EACH_PARAMETER (parameter, route) {
        if (parameter->required && !json_object_get(query->parameters, parameter->name))
            return fail_as(API_BAD_REQUEST, "parameter %s is missing", parameter->name);
    }
    return true;
}

static void print_escaped(FILE *out, const json_t *value)
{
    char *escaped = must(curl_easy_escape(
        NULL, json_is_string(value) ? json_string_value(value) : json_text(value, 0), 0));

    /* Nobody on the way must take ".." for a step up. */
    for (const char *at = escaped; *at; at++)
        fprintf(out, *at == '.' ? "%%%02X" : "%c", *at);
    curl_free(escaped);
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
        const char *key = span_text(take(&pattern, "}"));
        pattern++;
        print_escaped(out, json_object_get(rest, key));
        json_object_del(rest, key);
    }
}

static void print_arguments(FILE *out, json_t *parameters)
{
    char separator = '?';

    EACH_PAIR (name, value, parameters) {
        bool many = json_is_array(value);
        for (size_t i = 0; i < (many ? json_array_size(value) : 1); i++, separator = '&') {
            fprintf(out, "%c%s=", separator, name);
            print_escaped(out, many ? json_array_get(value, i) : value);
        }
    }
}

const char *route_format(const struct route *route, json_t *parameters, const char **body)
{
    json_auto_t *rest = json_copy(parameters);
    struct writing target;

    fputs(prefix_of(route), writing_begin(&target));
    print_path(target.out, route->path, rest);
    *body = route_has_body(route) ? json_text(rest, JSON_COMPACT) : NULL;
    if (!*body)
        print_arguments(target.out, rest);
    return writing_end(&target);
}
