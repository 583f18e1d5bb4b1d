#include "requests/request.h"

#include "books/events.h"
#include "policy/lookup.h"

const char *const request_kinds[] = {"quota", "budget", "time", "join"};

static const char *const verbs[] = {"open", "grant", "decline", "withdraw"};

static size_t index_in(const char *const *names, size_t count, const char *name)
{
    size_t at = 0;

    while (at < count && !same_text(names[at], name))
        at++;
    return at;
}

static void take_in(request_list *list, const json_t *event)
{
    const json_t *details = json_object_get(event, "details");
    size_t state = index_in(verbs, COUNT_OF(verbs), text_at(event, "event") + strlen("request."));
    size_t kind = index_in(request_kinds, REQUEST_KINDS, text_at(details, "kind"));
    json_int_t id = number_at(details, "request");
    time_t ends = (time_t)number_at(details, "ends");

    if (state == REQUEST_OPEN && id == (json_int_t)list->count + 1 && kind < REQUEST_KINDS)
        PUSH(list,
             (struct request){id, kind, ends && ends <= time(NULL) ? REQUEST_EXPIRED : REQUEST_OPEN,
                              text_at(details, "asker"), text_at(event, "tenant"),
                              text_at(event, "reason"), .asked = (time_t)number_at(event, "time")});
    if (id < 1 || id > (json_int_t)list->count)
        return;
    struct request *request = &list->items[id - 1];
    request->subject = text_at(details, "subject");
    request->amount = text_at(details, "amount");
    request->until = text_at(details, "end");
    request->ends = ends;
    if (state == REQUEST_OPEN)
        return;
    request->state = state;
    request->closed = (time_t)number_at(event, "time");
    request->closed_by = text_at(event, "actor");
    request->answer = text_at(event, "reason");
}

bool requests_read(struct store *store, request_list *list)
{
    json_t *events = scratch_json(store_query(
        store,
        "SELECT time, actor, reason, event, tenant, details FROM event WHERE event IN"
        " ('request.open', 'request.grant', 'request.decline', 'request.withdraw') ORDER BY id",
        NULL));

    *list = (request_list){0};
    EACH_ITEM (event, events)
        take_in(list, event);
    return events;
}

/* The nearest who may grant it. */
static json_t *deciders_of(const struct tenancy_policy *policy, const struct wish *wish)
{
    EACH_LEVEL (level, wish->grantor) {
        json_auto_t *people = administrators_of(level);
        if (json_array_size(people))
            return json_incref(people);
    }
    json_t *people = json_array();
    EACH (name, &policy->admins)
        if (**name != '@')
            append(people, pack("{so sn}", "user", render_text(*name), "email"));
    if (!json_array_size(people))
        append(people, pack("{ss sn}", "user", "root", "email"));
    return people;
}

/* Its `user` is set where a hook is to tell the asker, and else it tells the `admins`. */
json_t *request_event(const struct session *session, const struct request *request)
{
    const struct tenancy_policy *policy = session->policy;
    bool is_answer = request->state == REQUEST_GRANTED || request->state == REQUEST_DECLINED;
    const char *words = request_say(policy, request);
    struct wish wish;

    wish_find(policy, request, &wish);
    return event_new(
        textf("request.%s", verbs[request->state]),
        (struct event_subject){session->cluster, request->tenant,
                               request->kind == ASKS_BUDGET ? request->subject : NULL,
                               is_answer ? request->user : NULL},
        say("%s request %lld of %s: %s", verbs[request->state], request->id, request->user, words),
        pack("{sI ss so so ss? ss? ss? sI so so}", "request", request->id, "kind",
             request_kinds[request->kind], "asker", render_text(request->user), "what",
             render_text(words), "subject", request->subject, "amount", request->amount, "end",
             request->until, "ends", (json_int_t)request->ends, "email",
             render_text(wish.member && !wish.member->is_group ? wish.member->email : NULL),
             "admins", deciders_of(policy, &wish)));
}
