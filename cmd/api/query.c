/* Who is asking, and what they may see. */
#include "api/routes.h"
#include "books/events.h"
#include "client/conf.h"
#include "policy/lookup.h"
#include "session/session.h"

#include <sys/stat.h>

const char *query_text(const struct query *query, const char *name)
{
    return text_at(query->parameters, name);
}

json_int_t query_number(const struct query *query, const char *name, json_int_t otherwise)
{
    const json_t *value = json_object_get(query->parameters, name);

    return value ? json_integer_value(value) : otherwise;
}

bool query_flag(const struct query *query, const char *name)
{
    return flag_at(query->parameters, name);
}

bool query_by_login(const struct query *query)
{
    return query->login.kind != LOGIN_NONE;
}

static const char *key_of(const struct query *query)
{
    return query->key
               ? json_string_value(scratch_json(say("%u %.200s", query->user.uid, query->key)))
               : NULL;
}

bool query_is_new(const struct query *query, struct store *store)
{
    return event_key_is_new(store, key_of(query));
}

bool query_begin_change(const struct query *query, struct session *session, const char *command,
                        const char *reason)
{
    if (!session_open(session, query->login.kind == LOGIN_SESSION ? "console" : command, reason))
        return false;
    if (query->served)
        put(session->origin, "actor", render_text(query->user.name));
    if (query->key)
        put(session->origin, "key", json_string(key_of(query)));
    return query_is_new(query, session->store);
}

enum sight query_sight(const struct query *query, const struct tenancy_tenant *tenant)
{
    if (query->is_platform_admin || administers(query->policy, &query->user, tenant))
        return SEES_ALL;
    return tenant && tenancy_member_find(query->policy, tenant, &query->user) ? SEES_TOTALS
                                                                              : SEES_NOTHING;
}

bool query_administers_any(const struct query *query)
{
    if (query->is_platform_admin)
        return true;
    EACH_MEMBERSHIP (member, query->policy, &query->user)
        if (is_administrator(member))
            return true;
    return false;
}

static bool has_own_copy(const struct query *query)
{
    return !query->served && query->route->needs != NEEDS_BOOKS;
}

bool query_shows(const struct query *query, const struct tenancy_user *subject,
                 const struct tenancy_tenant *tenant)
{
    return subject->uid == query->user.uid || has_own_copy(query) ||
           query_sight(query, tenant) == SEES_ALL;
}

static bool may_name(const struct query *query, const struct tenancy_user *subject)
{
    if (query_shows(query, subject, NULL))
        return true;
    EACH_MEMBERSHIP (member, query->policy, subject)
        if (query_shows(query, subject, member->tenant))
            return true;
    return false;
}

bool query_subject(struct query *query, const char *name, struct tenancy_user *subject)
{
    *subject = query->user;
    if (!name)
        return true;
    enum tenancy_lookup found = user_look_up(query->policy, name, 0, subject);
    if (found == TENANCY_FOUND && may_name(query, subject))
        return true;
    if (found == TENANCY_FOUND)
        fail_as(API_FORBIDDEN, "only an administrator of their tenant may ask about user %s",
                tenancy_say_text(name).text);
    else if (found == TENANCY_NO_SUCH_NAME)
        fail_as(API_NOT_FOUND, "there is no user %s", tenancy_say_text(name).text);
    else
        fail("the name service cannot look up user %s", tenancy_say_text(name).text);
    return false;
}

static bool identify(struct query *query)
{
    uint32_t uid = query->user.uid;
    enum tenancy_lookup found = user_look_up(query->policy, NULL, uid, &query->user);

    if (query_by_login(query) && found != TENANCY_LOOKUP_FAILED &&
        (found != TENANCY_FOUND || strcmp(query->user.name, query->login.user) != 0))
        return fail_as(API_UNAUTHORIZED, "the user who logged in is gone");
    if (found != TENANCY_FOUND && (query->served || found == TENANCY_LOOKUP_FAILED))
        return fail_as(found == TENANCY_NO_SUCH_NAME ? API_FORBIDDEN : API_UNAVAILABLE,
                       "the name service %s uid %u",
                       found == TENANCY_NO_SUCH_NAME ? "does not know" : "cannot look up", uid);
    query->user.uid = uid;
    /* Until Slurm has read its configuration, SlurmUser is root. */
    query->is_platform_admin =
        is_mighty(uid) || tenancy_user_listed(&query->user, &query->policy->admins);
    return true;
}

/* To others, a tenant that is not theirs and one that does not exist look the same. */
static bool find_tenant(struct query *query, const char *name)
{
    const struct tenancy_tenant *tenant = tenant_named(query->policy, lower_case(name));

    if (tenant && query_sight(query, tenant) != SEES_NOTHING)
        query->tenant = tenant;
    else if (query->is_platform_admin)
        fail_as(API_NOT_FOUND, "there is no tenant %s", tenancy_say_text(name).text);
    else
        fail_as(API_FORBIDDEN, "you belong to no tenant called %s", tenancy_say_text(name).text);
    return query->tenant != NULL;
}

static const char *who_may(const struct query *query)
{
    switch (query->route->callers) {
    case FOR_ROOT:
        return query->user.uid == 0 ? NULL : "root";
    case FOR_PLATFORM_ADMINS:
        return query->is_platform_admin ? NULL : "the platform's administrators";
    case FOR_TENANT_ADMINS:
        return query_sight(query, query->tenant) == SEES_ALL ? NULL : "the tenant's administrators";
    case FOR_MEMBERS:
        return query_sight(query, query->tenant) != SEES_NOTHING ? NULL : "the tenant's members";
    case FOR_USERS:
    case FOR_ANYONE:
        return NULL;
    }
    return "root";
}

bool query_check_proof(struct query *query)
{
    const struct route *route = query->route;
    enum login_kind kind = query->login.kind;

    if (kind == LOGIN_LINK && route->proof != BY_LINK)
        return fail_as(API_UNAUTHORIZED, "a link is good only to begin a session");
    if (route->proof == BY_LINK)
        return kind == LOGIN_LINK ||
               fail_as(API_FORBIDDEN, "only a link from 'stenant login' begins a session");
    if (route->proof == BY_LOGIN)
        return kind != LOGIN_NONE || fail_as(API_FORBIDDEN, "only a session or token can do this");
    if (kind != LOGIN_NONE && (route->proof == BY_MUNGE || route->callers == FOR_ROOT))
        return fail_as(API_FORBIDDEN,
                       "this takes munge or auth/slurm; no session or token will do");
    if (kind == LOGIN_READ_TOKEN && route_has_body(route))
        return fail_as(API_FORBIDDEN, "this token can only read");
    if (kind == LOGIN_METRICS_TOKEN && !(route->at_root && strcmp(route->path, "/metrics") == 0))
        return fail_as(API_FORBIDDEN, "this token is for /metrics alone");
    return true;
}

/* A fault quotes its file, so it is for those who could read that. */
static void name_fault(const struct query *query, json_t *data)
{
    const struct tenancy_note *fault = query->faults->count ? query->faults->items : NULL;
    struct stat file;
    bool open = fault && fault->place.file && stat(fault->place.file, &file) == 0 &&
                (file.st_mode & S_IROTH);

    put(data, "policy_fault",
        render_text(fault && (open || query->is_platform_admin)
                        ? fault->line
                        : "a file of the policy has a fault"));
}

json_t *query_run(struct query *query)
{
    if (!query_check(query) || !identify(query))
        return NULL;
    const char *tenant = query_text(query, "tenant");
    if (tenant && !find_tenant(query, tenant))
        return NULL;
    const char *others = who_may(query);
    if (others)
        return fail_as(API_FORBIDDEN, "only %s may do this", others);
    json_t *data = query->route->work(query);

    if (data && query->faults && query->faults->faults)
        name_fault(query, data);
    return data;
}
