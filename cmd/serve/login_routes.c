
#include "serve/logins.h"

#include <pwd.h>

enum {
    MAX_LOGINS_PER_USER = 100,
};

static json_t *issue(struct query *query, enum login_kind kind, json_int_t seconds)
{
    struct login login = {.kind = kind, .uid = query->user.uid, .expires = time(NULL) + seconds};
    json_auto_t *others = logins_find((struct login_filter){.uid = login.uid}, false);

    if (json_array_size(others) >= MAX_LOGINS_PER_USER)
        return fail_as(API_TOO_MANY, "you have %d logins; end some with 'stenant login --end'",
                       MAX_LOGINS_PER_USER);
    snprintf(login.user, sizeof(login.user), "%s", query->user.name);
    if (!others || !logins_add(&login))
        return NULL;
    json_t *token = query->make_token(&login);
    if (!token)
        return NULL;
    trouble("%s %s for %s, good for %lld seconds", login_terms[kind].name, login.id,
            tenancy_say_text(login.user).text, seconds);
    return pack("{ss ss sI so}", "id", login.id, "kind", login_terms[kind].name, "expires",
                (json_int_t)login.expires, "token", token);
}

static json_t *login_begin(struct query *query)
{
    enum login_kind kind = login_kind_called(query_text(query, "kind"));

    if (kind == LOGIN_NONE || kind == LOGIN_SESSION)
        return fail_as(API_BAD_REQUEST, "the kind is link, token, read-token or metrics-token");
    const struct login_terms *terms = &login_terms[kind];
    json_int_t seconds = query_number(query, "seconds", terms->usual_seconds);
    if (!seconds || seconds > terms->most_seconds)
        return fail_as(API_REFUSED, "a %s lasts from 1 second to %s", terms->name,
                       tenancy_say_minutes(terms->most_seconds / 60).text);
    json_t *data = issue(query, kind, seconds);
    /* A browser sends a fragment to nobody, so it reaches no log and no Referer. */
    if (data && kind == LOGIN_LINK) {
        put(data, "link", say("%s/#login=%s", query->console_url, text_at(data, "token")));
        json_object_del(data, "token");
    }
    return data;
}

static json_t *find(struct query *query, struct login_filter filter, bool end)
{
    json_t *logins = logins_find(filter, end);

    if (!logins)
        return NULL;
    EACH_ITEM (login, logins) {
        const struct passwd *user = getpwuid((uid_t)number_at(login, "uid"));
        put(login, "user", render_text(user ? user->pw_name : NULL));
    }
    if (end)
        trouble("%s ended %s", tenancy_say_text(query->user.name).text,
                tenancy_say_count(json_array_size(logins), "login").text);
    return pack("{so}", "logins", logins);
}

static bool read_filter(struct query *query, struct login_filter *filter)
{
    const char *name = query_text(query, "user");
    struct tenancy_user subject;

    filter->everyone = query_flag(query, "everyone");
    filter->id = query_text(query, "id");
    if (name && filter->everyone)
        return fail_as(API_BAD_REQUEST, "give a user or everyone, not both");
    if (!query->is_platform_admin &&
        (filter->everyone || (name && !same_text(name, query->user.name))))
        return fail_as(API_FORBIDDEN,
                       "only the platform's administrators may see or end others' logins");
    if (!query_subject(query, name, &subject))
        return false;
    filter->uid = subject.uid;
    return true;
}

static json_t *login_list(struct query *query)
{
    struct login_filter filter;

    return read_filter(query, &filter) ? find(query, filter, false) : NULL;
}

static json_t *login_end(struct query *query)
{
    struct login_filter filter = {0};
    json_auto_t *data = read_filter(query, &filter) ? find(query, filter, true) : NULL;

    if (data && filter.id && !json_array_size(json_object_get(data, "logins")))
        return fail_as(API_NOT_FOUND, "there is no login %s", tenancy_say_text(filter.id).text);
    return json_incref(data);
}

SHAPE(NewLogin, "id:string,kind:string,expires:integer,token?:string,link?:string");
SHAPE(Logins, "logins:Login[]");
SHAPE(Login, "id:string,uid:integer,user:string?,kind:string,created:integer,expires:integer");

ROUTE(login_begin_route) = {
    .method = "POST",
    .path = "/logins",
    .summary = "Gives a one-time link to the console, or a token. No login can get another.",
    .callers = FOR_USERS,
    .proof = BY_MUNGE,
    .needs = NEEDS_SERVICE,
    .parameters = {{"kind", PARAMETER_TEXT, "link, token, read-token or metrics-token", true},
                   {"seconds", PARAMETER_NUMBER, "how long it lasts", false}},
    .answer = {"NewLogin"},
    .work = login_begin,
};

ROUTE(login_list_route) = {
    .method = "GET",
    .path = "/logins",
    .summary = "The caller's links, sessions and tokens, without their secrets.",
    .callers = FOR_USERS,
    .needs = NEEDS_SERVICE,
    .parameters = {{"user", PARAMETER_TEXT, "this user's, for the platform's administrators"},
                   {"everyone", PARAMETER_FLAG, "all users', likewise"}},
    .answer = {"Logins"},
    .work = login_list,
};

ROUTE(login_end_route) = {
    .method = "DELETE",
    .path = "/logins",
    .summary = "Ends the caller's links, sessions and tokens.",
    .callers = FOR_USERS,
    .needs = NEEDS_SERVICE,
    .parameters = {{"id", PARAMETER_TEXT, "only this one"},
                   {"user", PARAMETER_TEXT, "this user's, for the platform's administrators"},
                   {"everyone", PARAMETER_FLAG, "all users', likewise"}},
    .answer = {"Logins"},
    .work = login_end,
};

static json_t *begin_session(struct query *query)
{
    return issue(query, LOGIN_SESSION, login_terms[LOGIN_SESSION].usual_seconds);
}

ROUTE(begin_session_route) = {
    .method = "POST",
    .path = "/session",
    .summary = "Spends the secret of a link, sent as the bearer token, for a session's token.",
    .callers = FOR_USERS,
    .proof = BY_LINK,
    .needs = NEEDS_SERVICE,
    .answer = {"NewLogin"},
    .work = begin_session,
};

static json_t *end_session(struct query *query)
{
    return find(query, (struct login_filter){.uid = query->user.uid, .id = query->login.id}, true);
}

ROUTE(end_session_route) = {
    .method = "DELETE",
    .path = "/session",
    .summary = "Logs out: ends the session or token that asks.",
    .callers = FOR_USERS,
    .proof = BY_LOGIN,
    .needs = NEEDS_SERVICE,
    .answer = {"Logins"},
    .work = end_session,
};
