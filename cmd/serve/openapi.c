/* The table of routes as an OpenAPI description. */
#include "config.h"

#include "serve/routes.h"

#include <ctype.h>
#include <string.h>

static const char *const caller_words[] = {
    [FOR_ROOT] = "root",
    [FOR_PLATFORM_ADMINS] = "platform-admins",
    [FOR_TENANT_ADMINS] = "tenant-admins",
    [FOR_MEMBERS] = "members",
    [FOR_USERS] = "users",
};

static json_t *schema_of(const struct parameter *parameter)
{
    switch (parameter->type) {
    case PARAMETER_TEXT:
        return json_pack("{ss}", "type", "string");
    case PARAMETER_NUMBER:
        return json_pack("{ss si}", "type", "integer", "minimum", 0);
    case PARAMETER_FLAG:
        return json_pack("{ss}", "type", "boolean");
    case PARAMETER_TEXTS:
        return json_pack("{ss s{ss}}", "type", "array", "items", "type", "string");
    case PARAMETER_JSON:
        break;
    }
    return json_pack("{s[ss]}", "type", "object", "array");
}

static json_t *describe_route(const struct route *route)
{
    json_t *in_url = json_array();
    json_auto_t *in_body = json_object();
    json_auto_t *required = json_array();
    json_t *body = NULL;

    for (size_t i = 0; i < ROUTE_MAX_PARAMETERS && route->parameters[i].name; i++) {
        const struct parameter *parameter = &route->parameters[i];
        bool in_path = route_path_has(route, parameter->name);
        json_t *schema = schema_of(parameter);
        json_object_set_new(schema, "description", json_string(parameter->summary));
        if (in_path || !route_has_body(route)) {
            json_array_append_new(in_url,
                                  json_pack("{ss ss sb so}", "name", parameter->name, "in",
                                            in_path ? "path" : "query", "required",
                                            in_path || parameter->required, "schema", schema));
            continue;
        }
        json_object_set_new(in_body, parameter->name, schema);
        if (parameter->required)
            json_array_append_new(required, json_string(parameter->name));
    }
    if (json_object_size(in_body))
        body = json_pack("{s{s{s{ss sO sO}}}}", "content", "application/json", "schema", "type",
                         "object", "properties", in_body, "required", required);
    /* clang-format off */
    return json_pack("{ss ss so so* s{s{ss} s{ss}}}",
        "summary", route->summary,
        "x-callers", caller_words[route->callers],
        "parameters", in_url,
        "requestBody", body,
        "responses",
            "200", "description", "A JSON object.",
            "default", "description", "A JSON object with the reason in `error`.");
    /* clang-format on */
}

static json_t *describe_api(struct query *query)
{
    json_t *paths = json_object();

    (void)query;
    for (const struct route *const *route = routes_begin; route != routes_end; route++) {
        char method[8] = "";
        for (size_t i = 0; (*route)->method[i] && i + 1 < sizeof(method); i++)
            method[i] = (char)tolower((unsigned char)(*route)->method[i]);
        if (!json_object_get(paths, (*route)->path))
            json_object_set_new(paths, (*route)->path, json_object());
        json_object_set_new(json_object_get(paths, (*route)->path), method, describe_route(*route));
    }
    /* clang-format off */
    return json_pack("{ss s{ss ss} s[{ss}] s{s{s{ss ss}}} s[{s[]}] so}",
        "openapi", "3.1.0",
        "info", "title", PACKAGE_NAME, "version", PACKAGE_VERSION,
        "servers", "url", API_PREFIX,
        "components", "securitySchemes", "munge", "type", "http", "scheme", "Munge",
        "security", "munge",
        "paths", paths);
    /* clang-format on */
}

static const struct route openapi_route = {
    .method = "GET",
    .path = "/openapi.json",
    .summary = "This description of the API.",
    .callers = FOR_USERS,
    .needs = NEEDS_SERVICE,
    .work = describe_api,
};
ROUTE(openapi_route);
