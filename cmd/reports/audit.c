#include "api/form.h"
#include "books/events.h"
#include "policy/lookup.h"
#include "session/session.h"

enum {
    USUAL_EVENTS = 200,
    MOST_EVENTS = 100000, /* that the service holds in memory for one caller */
};

/* A hand-over is an event of the node's next owner, and names its last. */
static void hide_last_owner(json_t *event)
{
    json_t *details = json_object_get(event, "details");
    const json_t *from = json_object_get(details, "from");
    const char *tenant = text_at(event, "tenant");

    if (!text_at(details, "node") || same_text(text_at(from, "tenant"), tenant) ||
        (!text_at(from, "tenant") && !text_at(from, "user")))
        return;
    put(event, "summary",
        say("node %s passes from another owner to tenant %s", text_at(details, "node"), tenant));
    put(details, "from", json_null());
}

static json_t *find_visible(struct query *query, struct store *store, json_t *filter)
{
    if (query->is_platform_admin && !query->tenant)
        return events_find(store, filter);
    json_t *tenants = array_in(filter, "tenants");
    json_object_del(filter, "tenant");
    EACH_TENANT (tenant, query->policy)
        if (query->tenant ? tenancy_tenant_within(tenant, query->tenant)
                          : query_sight(query, tenant) == SEES_ALL)
            append(tenants, json_string(tenant->account.name));
    json_t *events = events_find(store, filter);
    EACH_ITEM (event, query->is_platform_admin ? NULL : events) {
        hide_last_owner(event);
    }
    return events;
}

/* For a reader of the books themselves. */
static void take_in_those_below(const struct call *call, json_t *filter)
{
    const char *name = text_at(filter, "tenant");
    const struct tenancy_policy *policy =
        name ? in_force_read(call->policy_path, call->policy_given).policy : NULL;
    const struct tenancy_tenant *top = policy ? tenant_named(policy, lower_case(name)) : NULL;

    if (!top)
        return;
    EACH_WITHIN (tenant, policy, top)
        append(array_in(filter, "tenants"), json_string(tenant->account.name));
    json_object_del(filter, "tenant");
}

static json_t *list_events(struct query *query)
{
    json_int_t last = query_number(query, "last", USUAL_EVENTS);
    struct session session = {0};

    if (query->tenant ? query_sight(query, query->tenant) != SEES_ALL
                      : !query_administers_any(query))
        return fail_as(API_FORBIDDEN, "only administrators may read the audit trail");
    if (last > MOST_EVENTS)
        return fail_as(API_BAD_REQUEST, "ask for at most %d events at a time", MOST_EVENTS);
    json_auto_t *filter = json_copy(query->parameters);
    put(filter, "last", json_integer(last));
    json_t *events =
        session_open(&session, NULL, NULL) ? find_visible(query, session.store, filter) : NULL;

    session_close(&session, EXIT_YES);
    return events ? pack("{so}", "events", events) : NULL;
}

SHAPE(Event,
      EVENT "id:integer,time:integer,actor:string,run_as:string,command:string,reason:string");

ROUTE(audit_route) = {
    .method = "GET",
    .path = "/audit",
    .summary =
        "Who changed what, when and why, oldest first; for the tenants that one administers.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"tenant", PARAMETER_TEXT, "only events of this tenant, and of those below it"},
                   {"account", PARAMETER_TEXT, "only events of this account or project"},
                   {"user", PARAMETER_TEXT, "only events about this user"},
                   {"actor", PARAMETER_TEXT, "only changes made by this person"},
                   {"event", PARAMETER_TEXT, "only such events: member.add, or all of member"},
                   {"since", PARAMETER_TIME, "from this time"},
                   {"until", PARAMETER_END, "up to this time"},
                   {"last", PARAMETER_NUMBER,
                    "only the newest so many; in the API, 200 if left out"}},
    .answer = {"Audit", "events:Event[]"},
    .work = list_events,
};

static const struct column columns[] = {
    {"ID", "id", COLUMN_NUMBER},
    {"WHEN", "time", COLUMN_TIME},
    {"WHO", "actor", COLUMN_TEXT},
    {"EVENT", "event", COLUMN_TEXT},
    {"WHAT", "summary", COLUMN_TEXT},
    {"WHY", "reason", COLUMN_TEXT},
    {0},
};

static enum exit_status run(const struct call *call, struct session *session)
{
    json_auto_t *filter = json_object();
    json_auto_t *data = NULL;
    enum exit_status status = read_options(call, &audit_route, filter);

    if (status != EXIT_YES)
        return status;
    /* The books need no sound policy, and hold tenants that have left it. */
    bool opened = session_open(session, NULL, NULL);
    if (!opened && geteuid() != 0) {
        if (!json_object_get(filter, "last"))
            put(filter, "last", json_integer(MOST_EVENTS));
        status = api_call(call, &audit_route, json_incref(filter), &data);
    } else {
        take_in_those_below(call, filter);
        json_t *events = opened ? events_find(session->store, filter) : NULL;
        data = pack("{so?}", "events", events);
        status = events ? EXIT_YES : failed();
    }
    return status == EXIT_YES ? print_answer(call, call->verb->forms, data) : status;
}

VERB(audit_verb) = {
    .name = "audit",
    .summary = "Show who changed what, when and why.",
    .prints_data = true,
    .forms = {{NULL, &audit_route, .rows = "events", .columns = columns}},
    .in_session = run,
};
