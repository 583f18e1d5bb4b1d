/* The table of routes as an OpenAPI description. */
#include "config.h"

#include "api/routes.h"

#include <ctype.h>

static const char *const caller_words[] = {
    [FOR_ROOT] = "root",
    [FOR_PLATFORM_ADMINS] = "platform-admins",
    [FOR_TENANT_ADMINS] = "tenant-admins",
    [FOR_MEMBERS] = "members",
    [FOR_USERS] = "users",
    [FOR_ANYONE] = "anyone",
};

static const struct {
    const char *status, *name, *description;
    bool of_changes; /* a GET never ends so */
} failures[] = {
    {"400", "BadRequest", "A parameter is unknown, missing, given twice or of the wrong type.",
     false},
    {"401", "Unauthorized", "The token or credential is missing, spent, expired or not good.",
     false},
    {"403", "Forbidden", "The caller may not, or not with this kind of token.", false},
    {"404", "NotFound", "There is no such thing.", false},
    {"409", "Conflict", "It conflicts with what is there now.", false},
    {"412", "Repeated", "A request with this Idempotency-Key was made already.", true},
    {"413", "TooLarge", "The request, or the change, is too large.", true},
    {"422", "Refused", "The change is refused, and nothing has changed.", true},
    {"429", "TooMany", "The caller has too many requests waiting, or too many logins.", false},
    {"default", "Failed", "The service or Slurm failed (500), is away (503) or is slow (504).",
     false},
};

static json_t *reference(const char *section, const char *name)
{
    return pack("{so}", "$ref", say("#/components/%s/%s", section, name));
}

static json_t *content_of(const char *media_type, json_t *schema)
{
    return pack("{s{so}}", media_type, "schema", schema);
}

static json_t *schema_of(const struct parameter *parameter)
{
    if (parameter->schema)
        return must(json_loads(parameter->schema, 0, NULL));
    switch (parameter->type) {
    case PARAMETER_TEXT:
        return pack("{ss}", "type", "string");
    case PARAMETER_NUMBER:

        return pack("{ss si}", "type", "integer", "minimum", 0);
    case PARAMETER_TIME:
    case PARAMETER_END:
        return pack("{ss si ss}", "type", "integer", "minimum", 0, "description",
                    "Seconds since the epoch.");
    case PARAMETER_FLAG:
        return pack("{ss}", "type", "boolean");
    case PARAMETER_TEXTS:
        return pack("{ss s{ss}}", "type", "array", "items", "type", "string");
    case PARAMETER_JSON:
        break;
    }
    return pack("{s[{ss} {ss s{}}]}", "oneOf", "type", "object", "type", "array", "items");
}

static void describe_parameters(const struct route *route, json_t *operation)
{
    json_auto_t *body = pack("{ss sb}", "type", "object", "additionalProperties", false);

    EACH_PARAMETER (parameter, route) {
        bool in_path = route_path_has(route, parameter->name);
        json_t *schema = schema_of(parameter);
        if (in_path || !route_has_body(route)) {
            append(array_in(operation, "parameters"),
                   pack("{ss ss ss sb so}", "name", parameter->name, "description",
                        parameter->summary, "in", in_path ? "path" : "query", "required",
                        in_path || parameter->required, "schema", schema));
            continue;
        }
        put(schema, "description", json_string(parameter->summary));
        put(object_in(body, "properties"), parameter->name, schema);
        if (parameter->required)
            append(array_in(body, "required"), json_string(parameter->name));
    }
    if (json_object_get(body, "properties"))
        put(operation, "requestBody",
            pack("{sb so}", "required", json_object_get(body, "required") != NULL, "content",
                 content_of("application/json", json_incref(body))));
}

static json_t *responses_of(const struct route *route)
{
    const char *answer = route->answer.name;
    json_t *content =
        content_of(route->media_type ? route->media_type : "application/json",
                   answer ? reference("schemas", answer)
                          : pack("{ss}", "type", route->media_type ? "string" : "object"));
    json_t *responses =
        pack("{s{ss so}}", "200", "description", route->summary, "content", content);

    for (size_t i = 0; route->callers != FOR_ANYONE && i < COUNT_OF(failures); i++)
        if (!failures[i].of_changes || route_has_body(route))
            put(responses, failures[i].status, reference("responses", failures[i].name));
    return responses;
}

static json_t *security_of(const struct route *route)
{
    json_t *schemes = json_array();

    if (route->callers == FOR_ANYONE)
        return schemes;
    if (route->proof != BY_MUNGE && route->callers != FOR_ROOT)
        append(schemes, pack("{s[]}", "bearer"));
    if (route->proof == BY_MUNGE || route->proof == BY_MUNGE_OR_LOGIN)
        append(schemes, pack("{s[]}", "munge"));
    return schemes;
}

/* GET /jobs/{job}/output is get_jobs_job_output. */
static json_t *name_of(const char *method, const char *path)
{
    const char *name = method;

    for (; *path; path++)
        if (!strchr("{}", *path))
            name = textf("%s%c", name, isalnum((unsigned char)*path) ? *path : '_');
    return json_string(name);
}

static void describe_route(const struct route *route, json_t *paths)
{
    json_t *item = object_in(paths, route->path);
    const char *method = lower_case(route->method);
    if (route->at_root)
        put(item, "servers", pack("[{ss}]", "url", "/"));
    /* clang-format off */
    describe_parameters(route, put(item, method, pack("{so ss ss so so}",
        "operationId", name_of(method, route->path),
        "summary", route->summary,
        "x-callers", caller_words[route->callers],
        "security", security_of(route),
        "responses", responses_of(route))));
    /* clang-format on */
}

static json_t *components(void)
{
    json_t *responses = json_object();

    for (size_t i = 0; i < COUNT_OF(failures); i++)
        put(responses, failures[i].name,
            pack("{ss so}", "description", failures[i].description, "content",
                 content_of("application/json", reference("schemas", "Error"))));
    /* clang-format off */
    return pack("{s{s{ss ss ss ss} s{ss ss ss}} so so}",
        "securitySchemes",
            "bearer", "type", "http", "scheme", "bearer", "bearerFormat", "JWT",
                "description", "From `stenant login --token`.",
            "munge", "type", "http", "scheme", "Munge",
                "description", "A new credential, restricted to the service's user. Its payload is "
                    "the SHA-256, in hex, of the method, a space, the URL from its first slash, a "
                    "newline and the body.",
        "schemas", answer_schemas(),
        "responses", responses);
    /* clang-format on */
}

static json_t *describe_api(struct query *query)
{
    json_t *paths = json_object();

    (void)query;
    for (const struct route *const *route = routes_begin; route != routes_end; route++)
        describe_route(*route, paths);
    /* clang-format off */
    return pack("{ss s{ss ss} s[{ss}] so so}",
        "openapi", "3.1.0",
        "info", "title", PACKAGE_NAME, "version", PACKAGE_VERSION,
        "servers", "url", API_PREFIX,
        "components", components(),
        "paths", paths);
    /* clang-format on */
}

ROUTE(openapi_route) = {
    .method = "GET",
    .path = "/openapi.json",
    .summary = "This description of the API.",
    .callers = FOR_ANYONE,
    .needs = NEEDS_SERVICE,
    .answer = {"Description", "openapi:string,paths:object"},
    .work = describe_api,
};
