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

ROUTE(get) = {"GET", "/things/{name}/parts", .parameters = {PARAMETERS}};
ROUTE(change) = {"PUT", "/things/{name}/parts/{count}",
                 .parameters = {PARAMETERS, {"value", PARAMETER_JSON, "", false}}};

static bool take(struct query *query, const char *method, const char *target, const char *body)
{
    bool taken =
        query_parse(query, method, target, body, body ? strlen(body) : 0) && query_check(query);

    MUST(taken || (failure_status() / 100 == 4 && is_one_line(failure())));

    return taken;
}

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    const char *method = strsep(&text, " ");
    const char *url = text ? strsep(&text, "\n") : "";
    struct query first = {0}, second = {0};
    const char *body = NULL;

    (void)size;
    (void)arena;
    if (take(&first, method, url, text)) {
        const char *target = route_format(first.route, first.parameters, &body);
        MUST(is_one_line(target) && !strpbrk(target, " #") && !strstr(target, "/../"));
        MUST(take(&second, method, target, body) && second.route == first.route);
        MUST(json_equal(first.parameters, second.parameters));
    }
    json_decref(first.parameters);
    json_decref(second.parameters);
}
