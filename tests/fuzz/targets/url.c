/* A method, a URL and a body, with a space and a line break between. The request is refused with a
 * status and one line, or its parameters are the same after a trip through the client. */
#include "../fuzz.h"

#include "api/routes.h"

#define PARAMETERS                                                                                 \
    {"name", PARAMETER_TEXT, "", true}, {"text", PARAMETER_TEXT, "", false},                       \
        {"count", PARAMETER_NUMBER, "", false}, {"flag", PARAMETER_FLAG, "", false},               \
    {                                                                                              \
        "list", PARAMETER_TEXTS, "", false                                                         \
    }

static const struct route get = {"GET", "/things/{name}/parts", .parameters = {PARAMETERS}};
static const struct route put = {"PUT", "/things/{name}/parts/{count}",
                                 .parameters = {PARAMETERS, {"value", PARAMETER_JSON, "", false}}};
ROUTE(get);
ROUTE(put);

/* The real one comes with all of the service. */
json_t *query_fail(struct query *query, enum api_status status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(query->message, sizeof(query->message), format, arguments);
    va_end(arguments);
    query->status = status;
    return NULL;
}

static bool take(struct query *query, const char *method, const char *target, const char *body)
{
    bool taken =
        query_parse(query, method, target, body, body ? strlen(body) : 0) && query_check(query);

    MUST(taken || (query->status / 100 == 4 && is_one_line(query->message)));
    tenancy_arena_free(&query->arena);
    return taken;
}

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    const char *method = strsep(&text, " ");
    const char *url = text ? strsep(&text, "\n") : "";
    struct query first = {0}, second = {0};
    char *target = NULL, *body = NULL;

    (void)size;
    (void)arena;
    if (take(&first, method, url, text)) {
        MUST(route_format(first.route, first.parameters, &target, &body));
        MUST(is_one_line(target) && !strpbrk(target, " #") && !strstr(target, "/../"));
        MUST(take(&second, method, target, body) && second.route == first.route);
        MUST(json_equal(first.parameters, second.parameters));
    }
    json_decref(first.parameters);
    json_decref(second.parameters);
    free(target);
    free(body);
}
