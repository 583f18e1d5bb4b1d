/* stenant login: a link to the console, or a token for the API. */
#include "api/form.h"
#include "base/quantity.h"
#include "util/calendar.h"

extern const struct route login_begin_route, login_list_route, login_end_route;

static const struct column columns[] = {
    {"ID", "id", COLUMN_TEXT},           {"USER", "user", COLUMN_TEXT},
    {"KIND", "kind", COLUMN_TEXT},       {"CREATED", "created", COLUMN_TIME},
    {"EXPIRES", "expires", COLUMN_TIME}, {0},
};

static enum exit_status list_or_end(const struct call *call, const char *end)
{
    json_t *parameters = pack("{so sb}", "user", render_text(call_option(call, "user")), "everyone",
                              call_option(call, "everyone") != NULL);
    json_auto_t *data = NULL;

    if (end && !same_text(end, "all"))
        put(parameters, "id", render_text(end));
    enum exit_status status =
        api_call(call, end ? &login_end_route : &login_list_route, parameters, &data);
    if (status != EXIT_YES)
        return status;
    if (!end || call->json)
        return print_answer(call, &(struct form){.rows = "logins", .columns = columns}, data);
    render_line("Ended %s.",
                tenancy_say_count(json_array_size(json_object_get(data, "logins")), "login").text);
    return EXIT_YES;
}

static const char *kind_of_token(const char *scope)
{
    if (!scope || same_text(scope, "all"))
        return "token";
    if (same_text(scope, "read"))
        return "read-token";
    return same_text(scope, "metrics") ? "metrics-token" : NULL;
}

static enum exit_status begin(const struct call *call)
{
    bool is_token = call_option(call, "token");
    const char *kind = is_token ? kind_of_token(call_option(call, "scope")) : "link";
    const char *lifetime = call_option(call, "lifetime");
    uint64_t seconds = 0;
    const char *wrong = lifetime ? tenancy_parse_seconds(lifetime, &seconds) : NULL;
    json_auto_t *data = NULL;

    if (!kind)
        return wrong_usage(call, "--scope is all, read or metrics");
    if (wrong)
        return wrong_usage(call, "--lifetime: '%s' %s", tenancy_say_text(lifetime).text, wrong);
    json_t *parameters = pack("{ss}", "kind", kind);
    if (lifetime)
        put(parameters, "seconds", json_integer((json_int_t)amount_min(seconds, INT32_MAX)));
    enum exit_status status = api_call(call, &login_begin_route, parameters, &data);
    if (status != EXIT_YES || call->json)
        return status == EXIT_YES ? print_answer(call, &(struct form){0}, data) : status;

    const char *secret = text_at(data, is_token ? "token" : "link");
    time_t expires = (time_t)number_at(data, "expires");

    if (!secret)
        return trouble("the service's answer has no %s", is_token ? "token" : "link");

    if (isatty(STDOUT_FILENO))
        fprintf(stderr,
                is_token ? "Send this as 'Authorization: Bearer TOKEN', until %s:\n"
                         : "Open this link in a browser. It works once, until %s:\n",
                say_local_time(expires, "%F %R").text);
    render_line("%s", secret);
    return EXIT_YES;
}

static enum exit_status run(const struct call *call)
{
    const char *end = call_option(call, "end");
    bool lists = call_option(call, "list");
    bool is_token = call_option(call, "token");

    if ((end != NULL) + lists + (is_token || call_option(call, "lifetime")) > 1)
        return wrong_usage(call, "--list and --end each stand alone");
    if (call_option(call, "scope") && !is_token)
        return wrong_usage(call, "--scope goes with --token");
    if (end || lists)
        return list_or_end(call, end);
    if (call_option(call, "user") || call_option(call, "everyone"))
        return wrong_usage(call, "--user and --everyone go with --list or --end; you can log in "
                                 "only as yourself");
    return begin(call);
}

VERB(login_verb) = {
    .name = "login",
    .summary = "Prints a one-time link to the console, or a token for the API.",
    .prints_data = true,
    .options = {{"token", NULL, "a bearer token, in place of a link"},
                {"scope", "SCOPE", "what the token is good for: all, read or metrics"},
                {"lifetime", "TIME", "how long it lasts, such as 8h or 30d"},
                {"list", NULL, "list your links, sessions and tokens"},
                {"end", "ID|all", "end one of them, or all"},
                {"user", "NAME", "list or end this user's"},
                {"everyone", NULL, "list or end all users'"}},
    .run = run,
};
