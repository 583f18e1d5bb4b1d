/* Parameters on their way through a URL and a body. */
#include "unit.h"

#include "api/routes.h"

#define PARAMETERS                                                                                 \
    {                                                                                              \
        {"name", PARAMETER_TEXT, "", true}, {"text", PARAMETER_TEXT, "", false},                   \
            {"count", PARAMETER_NUMBER, "", false}, {"flag", PARAMETER_FLAG, "", false},           \
            {"list", PARAMETER_TEXTS, "", false},                                                  \
    }

ROUTE(get) = {"GET", "/things/{name}/parts", .parameters = PARAMETERS};
ROUTE(post) = {"POST", "/things/{name}/parts", .parameters = PARAMETERS};
ROUTE(fixed) = {"GET", .path = "/things/all/parts"};

static json_t *awkward_text(unsigned *seed)
{
    static const char *const pieces[] = {"a", "/", "..", "?",    "&", "=",  "%",     "%00",
                                         "+", " ", "#",  "\r\n", "é", "\"", "{name}"};
    char text[64];
    char *end = text;

    for (int i = rand_r(seed) % 5; i >= 0; i--)
        end = stpcpy(end, pieces[(size_t)rand_r(seed) % COUNT_OF(pieces)]);
    return json_string(text);
}

START_TEST(any_text_arrives_as_it_was_sent)
{
    unsigned seed = 1;

    for (int i = 0; i < 2000; i++) {
        const struct route *route = i % 2 ? &get : &post;
        json_auto_t *sent = json_pack("{so so si sb s[oo]}", "name", awkward_text(&seed), "text",
                                      awkward_text(&seed), "count", i, "flag", i % 3, "list",
                                      awkward_text(&seed), awkward_text(&seed));
        struct query query = {0};
        const char *body = NULL, *target = route_format(route, sent, &body);
        ck_assert_ptr_null(strpbrk(target, " \r\n#"));
        ck_assert(query_parse(&query, route->method, target, body, body ? strlen(body) : 0));
        ck_assert(query_check(&query) && query.route == route &&
                  json_equal(query.parameters, sent));
        json_decref(query.parameters);
    }
}

START_TEST(a_fixed_word_wins_over_a_parameter)
{
    struct query query = {0};

    ck_assert(query_parse(&query, "GET", API_PREFIX "/things/all/parts?", NULL, 0));
    ck_assert(query.route == &fixed);
    json_decref(query.parameters);
}

START_TEST(a_plus_is_a_space_only_after_the_path)
{
    struct query query = {0};

    ck_assert(query_parse(&query, "GET", API_PREFIX "/things/12+1/parts?text=a+b", NULL, 0));
    ck_assert_str_eq(query_text(&query, "name"), "12+1");
    ck_assert_str_eq(query_text(&query, "text"), "a b");
    json_decref(query.parameters);
}

START_TEST(a_bad_request_names_its_fault)
{
    static const char *const cases[][4] = {
        {"GET", "/api/v1/things//parts", "", "no route"},
        {"GET", "/api/v1/things/a/parts/", "", "no route"},
        {"GET", "/api", "", "no route"},
        {"PUT", "/api/v1/things/a/parts", "", "does not take PUT"},
        {"GET", "/api/v1/things/a/parts", "{}", "has no body"},
        {"GET", "/api/v1/things/a%/parts", "", "not percent-encoded"},
        {"GET", "/api/v1/things/a/parts?text=%4", "", "not percent-encoded"},
        {"GET", "/api/v1/things/a/parts?count=-1", "", "whole number"},
        {"GET", "/api/v1/things/a/parts?count=99999999999999999999", "", "whole number"},
        {"GET", "/api/v1/things/a/parts?flag=maybe", "", "true or false"},
        {"GET", "/api/v1/things/a/parts?text=1&text=2", "", "given twice"},
        {"POST", "/api/v1/things/a/parts", "{\"name\": \"b\"}", "given twice"},
        {"POST", "/api/v1/things/a/parts", "{\"text\": \"\", \"text\": \"\"}", "duplicate"},
        {"POST", "/api/v1/things/a/parts", "{\"text\": \"\\u0000\"}", "not a JSON object"},
        {"POST", "/api/v1/things/a/parts", "{\"list\": [1]}", "a list of texts"},
        {"POST", "/api/v1/things/a/parts", "[]", "not a JSON object"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct query query = {0};
        ck_assert(
            !query_parse(&query, cases[i][0], cases[i][1], cases[i][2], strlen(cases[i][2])) ||
            !query_check(&query));
        assert_has(failure(), cases[i][3]);
        json_decref(query.parameters);
    }
}

UNIT_MAIN("routes", any_text_arrives_as_it_was_sent, a_fixed_word_wins_over_a_parameter,
          a_plus_is_a_space_only_after_the_path, a_bad_request_names_its_fault)
