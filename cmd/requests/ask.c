/* A user opens a request, or withdraws it; and whoever may grant it does so, or declines. */
#include "requests/request.h"

#include "base/name.h"
#include "books/events.h"
#include "model/overlay.h"
#include "overlay/change.h"
#include "policy/lookup.h"
#include "util/calendar.h"

enum {
    MOST_OPEN = 5, /* for one user */
    MOST_A_DAY = 20,
    LONGEST_AMOUNT = 40, /* bytes */
};

static bool read_terms(const struct query *query, struct request *request)
{
    const char *until = query_text(query, "until");

    request->amount = text_or(request->kind == ASKS_TO_JOIN ? NULL : query_text(query, "amount"),
                              request->amount);
    if (request->amount && strlen(request->amount) > LONGEST_AMOUNT)
        return fail_as(API_BAD_REQUEST, "an amount has at most %d bytes", LONGEST_AMOUNT);
    if (!until)
        return request->until || request->kind == ASKS_TO_JOIN ||
               fail_as(API_BAD_REQUEST,
                       "say until when it is needed: give --until, such as 2027-06-30 or 14d");
    request->until = until_spelled(query->policy, until);
    request->ends = request->until ? policy_time(query->policy, "until", request->until, true) : 0;
    return request->until;
}

static json_t *book(struct session *session, const struct request *request)
{
    json_auto_t *event = request_event(session, request);

    if (!store_begin(session->store) ||
        !store_end(session->store, event_record(session->store, session->origin, event, true)))
        return NULL;
    return pack("{sI sO}", "request", request->id, "summary", json_object_get(event, "summary"));
}

static bool has_room(const request_list *all, const struct request *request)
{
    size_t open = 0, today = 0;

    EACH (other, all) {
        if (!same_text(other->user, request->user))
            continue;
        today += other->asked > time(NULL) - DAY_SECONDS;
        open += other->state == REQUEST_OPEN;
        if (other->state == REQUEST_OPEN && other->kind == request->kind &&
            same_text(other->tenant, request->tenant) &&
            same_text(text_or(other->subject, ""), text_or(request->subject, "")))
            return fail_as(API_CONFLICT,
                           "your request %lld asks for that, and is still open; withdraw it first",
                           other->id);
    }
    if (open >= MOST_OPEN)
        return fail_as(API_REFUSED,
                       "you have %d open requests, which is the limit; withdraw one first",
                       MOST_OPEN);
    return today < MOST_A_DAY ||
           fail_as(API_REFUSED, "you have made %d requests in a day, which is the limit",
                   MOST_A_DAY);
}

static json_t *open_request(struct query *query, struct request request)
{
    struct session session = {.policy = query->policy};
    struct wish wish;
    request_list all = {0};

    request.user = query->user.name;
    if (!read_terms(query, &request))
        return NULL;
    /* To an outsider, a tenant that does not exist must look like one that does. */
    if (!wish_find(query->policy, &request, &wish) && (request.kind != ASKS_TO_JOIN || wish.member))
        return NULL;
    bool good = query_begin_change(query, &session, "request", query_text(query, "reason")) &&
                requests_read(session.store, &all) && has_room(&all, &request);
    request.id = (json_int_t)all.count + 1;
    json_t *data = good ? book(&session, &request) : NULL;
    session_close(&session, EXIT_YES);
    return data;
}

static json_t *ask_quota(struct query *query)
{
    return open_request(
        query, (struct request){.kind = ASKS_QUOTA,
                                .tenant = query->tenant->account.name,
                                .subject = tenancy_change_key(scratch, 3, "quota",
                                                              query_text(query, "resource"))});
}

static json_t *ask_budget(struct query *query)
{
    const char *name = query_text(query, "project");
    const struct tenancy_account *project = account_named(query->policy, lower_case(name));

    if (!project || !tenancy_member_find(query->policy, project->tenant, &query->user) ||
        !tenancy_account_open_to(project, &query->user))
        return fail_as(API_FORBIDDEN, "no project called %s is open to you",
                       tenancy_say_text(name).text);
    return open_request(query, (struct request){.kind = ASKS_BUDGET,
                                                .tenant = project->tenant->account.name,
                                                .subject = project->name});
}

static json_t *ask_time(struct query *query)
{
    return open_request(query,
                        (struct request){.kind = ASKS_TIME, .tenant = query->tenant->account.name});
}

static json_t *ask_to_join(struct query *query)
{
    const char *name = query_text(query, "name"),
               *trouble = tenancy_name_trouble(name, TENANCY_ACCOUNT_NAME);

    if (trouble)
        return fail_as(API_BAD_REQUEST, "'%s' is no name of a tenant", tenancy_say_text(name).text);
    return open_request(query, (struct request){.kind = ASKS_TO_JOIN, .tenant = lower_case(name)});
}

/* The open one that the query names. To others than its asker and their administrators there is
 * none. */
static bool find_open(const struct query *query, struct store *store, struct request *request)
{
    const char *id = query_text(query, "id");
    request_list all;

    if (!requests_read(store, &all))
        return false;
    EACH (one, &all) {
        if (!same_text(textf("%lld", one->id), id) ||
            (!same_text(one->user, query->user.name) &&
             query_sight(query, tenant_named(query->policy, one->tenant)) != SEES_ALL))
            continue;
        *request = *one;
        return one->state == REQUEST_OPEN ||
               fail_as(API_CONFLICT, "request %s is no longer open", id);
    }
    return fail_as(API_NOT_FOUND, "there is no request %s that you may see",
                   tenancy_say_text(id).text);
}

/* Before any lock, which nobody else should get to hold. */
static bool find_own(const struct query *query, enum request_state state, struct request *request)
{
    struct session session = {0};
    struct wish wish;
    bool found = session_open(&session, NULL, NULL) && query_is_new(query, session.store) &&
                 find_open(query, session.store, request);

    session_close(&session, EXIT_YES);
    if (!found)
        return false;
    if (state == REQUEST_WITHDRAWN)
        return same_text(request->user, query->user.name) ||
               fail_as(API_FORBIDDEN, "only %s can withdraw it; decline it", request->user);
    wish_find(query->policy, request, &wish);
    return may_decide(query, &wish) ||
           fail_as(API_FORBIDDEN, "only %s can decide on that",
                   wish.grantor ? textf("an administrator of %s", wish.grantor->account.name)
                                : "the platform's administrators");
}

static json_t *close_as(struct query *query, enum request_state state, const char *reason)
{
    struct session session = {.policy = query->policy};
    struct request request;
    bool good = find_own(query, state, &request) &&
                query_begin_change(query, &session, "request", reason) &&
                find_open(query, session.store, &request);

    request.state = state;
    json_t *data = good ? book(&session, &request) : NULL;
    session_close(&session, EXIT_YES);
    return data;
}

static json_t *decline(struct query *query)
{
    return close_as(query, REQUEST_DECLINED, query_text(query, "reason"));
}

static json_t *withdraw(struct query *query)
{
    return close_as(query, REQUEST_WITHDRAWN, "withdrawn by its asker");
}

struct granting {
    const struct query *query;
    struct request request;
};

static json_t *tell_grant(struct session *session, void *context)
{
    const struct granting *granting = context;
    struct session told = {.cluster = session->cluster, .policy = granting->query->policy};

    return find_open(granting->query, session->store, &(struct request){0})
               ? request_event(&told, &granting->request)
               : NULL;
}

/* It is a change like any other by the same person, and so can give no more than that. */
static json_t *grant(struct query *query)
{
    struct granting granting = {query, {0}};
    struct request *request = &granting.request;
    json_t *changes = NEW_ARRAY;
    struct wish wish;

    if (!find_own(query, REQUEST_GRANTED, request) || !read_terms(query, request) ||
        !wish_find(query->policy, request, &wish))
        return NULL;
    request->state = REQUEST_GRANTED;
    changes_set(changes, json_incref(wish.value), wish.path, NULL);
    return change_make(query, &(struct change_request){
                                  .changes = changes,
                                  .command = "request",
                                  .reason = text_or(query_text(query, "reason"),
                                                    textf("as request %lld asks", request->id)),
                                  .until = request->kind == ASKS_TO_JOIN ? NULL : request->until,
                                  .dry_run = query_flag(query, "dry_run"),
                                  .also = tell_grant,
                                  .context = &granting});
}

SHAPE(Booked, "request:integer,summary:string");

/* clang-format off */
#define AMOUNT_PARAMETER {"amount", PARAMETER_TEXT, "the new total", true}
#define ID_PARAMETER {"id", PARAMETER_TEXT, "the request's number", true}
#define WHY_PARAMETER {"reason", PARAMETER_TEXT, "why; the other side reads it", .argument = "TEXT"}
/* clang-format on */

ROUTE(ask_quota_route) = {
    .method = "POST",
    .path = "/requests/quota",
    .summary = "Asks for a larger quota for one's tenant, for a time.",
    .callers = FOR_MEMBERS,
    .needs = NEEDS_BOOKS,
    .parameters = {TENANT_PARAMETER,
                   {"resource", PARAMETER_TEXT, "such as gpus", true},
                   AMOUNT_PARAMETER,
                   UNTIL_PARAMETER,
                   WHY_PARAMETER},
    .answer = {"Booked"},
    .work = ask_quota,
};

ROUTE(ask_budget_route) = {
    .method = "POST",
    .path = "/requests/budget",
    .summary = "Asks for a larger budget for a project, for a time.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"project", PARAMETER_TEXT, "the project's name", true},
                   AMOUNT_PARAMETER,
                   UNTIL_PARAMETER,
                   WHY_PARAMETER},
    .answer = {"Booked"},
    .work = ask_budget,
};

ROUTE(ask_time_route) = {
    .method = "POST",
    .path = "/requests/time",
    .summary = "Asks for a longer max_time for oneself, for a time.",
    .callers = FOR_MEMBERS,
    .needs = NEEDS_BOOKS,
    .parameters = {TENANT_PARAMETER, AMOUNT_PARAMETER, UNTIL_PARAMETER, WHY_PARAMETER},
    .answer = {"Booked"},
    .work = ask_time,
};

ROUTE(ask_to_join_route) = {
    .method = "POST",
    .path = "/requests/join",
    .summary = "Asks to become a member of a tenant.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"name", PARAMETER_TEXT, "the tenant's name", true},
                   UNTIL_PARAMETER,
                   WHY_PARAMETER},
    .answer = {"Booked"},
    .work = ask_to_join,
};

ROUTE(grant_route) = {
    .method = "POST",
    .path = "/requests/{id}/grant",
    .summary = "Makes the change that a request asks for.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {ID_PARAMETER,
                   {"amount", PARAMETER_TEXT, "with grant: this, in place of what is asked",
                    .argument = "AMOUNT"},
                   UNTIL_PARAMETER,
                   WHY_PARAMETER,
                   DRY_RUN_PARAMETER},
    .answer = {"Plan"},
    .work = grant,
};

ROUTE(decline_route) = {
    .method = "POST",
    .path = "/requests/{id}/decline",
    .summary = "Declines a request.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {ID_PARAMETER, WHY_PARAMETER},
    .answer = {"Booked"},
    .work = decline,
};

ROUTE(withdraw_route) = {
    .method = "DELETE",
    .path = "/requests/{id}",
    .summary = "Withdraws a request of one's own.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {ID_PARAMETER},
    .answer = {"Booked"},
    .work = withdraw,
};
