/* A verb's work as one function of the policy, who is asking and some parameters. It runs in the
 * verb's own process where it can, and else in the service, as a route under /api/v1.
 *
 *     static json_t *list_members(struct query *query) { ... query->tenant ... }
 *     ROUTE(members_route) = {
 *         .method = "GET",
 *         .path = "/tenants/{tenant}/members",
 *         .summary = "A tenant's members.",
 *         .callers = FOR_TENANT_ADMINS,
 *         .needs = NEEDS_POLICY,
 *         .parameters = {TENANT_PARAMETER},
 *         .answer = {"Members", "members:string[]"},
 *         .work = list_members,
 *     };
 *
 * The service forks for each request, so the work may block, fork, set TZ, change its user or
 * exit. It must print nothing on standard output, and what it changes in memory is lost. */
#ifndef STENANT_API_API_H
#define STENANT_API_API_H

#include "api/login.h"
#include "api/verb.h"
#include "model/facts.h"
#include "samples/samples.h"

#define API_PREFIX "/api/v1"

enum {
    ROUTE_MAX_PARAMETERS = 20,
};

/* Who may call. The platform's administrators may call all but FOR_ROOT. */
enum route_callers {
    FOR_ROOT, /* by munge: no login will do */
    FOR_PLATFORM_ADMINS,
    FOR_TENANT_ADMINS, /* of the tenant that the parameter `tenant` names */
    FOR_MEMBERS,       /* likewise */
    FOR_USERS,         /* anyone with a name: the work itself leaves out what is not theirs */
    FOR_ANYONE, /* a GET with no credential; its work runs in the main process, on no policy */
};

/* How the caller must prove who they are. */
enum route_proof {
    BY_MUNGE_OR_LOGIN,
    BY_MUNGE,
    BY_LOGIN, /* a session or token, whatever its scope */
    BY_LINK,
};

/* When a verb does the work itself. With --policy it always does. */
enum route_needs {
    NEEDS_BOOKS,     /* as root or SlurmUser, with the policy and StateSaveLocation in reach */
    NEEDS_POLICY,    /* if it can read the policy */
    PREFERS_SERVICE, /* only if the service is down and it can read the policy */
    NEEDS_SERVICE,   /* never */
};

enum parameter_type {
    PARAMETER_TEXT,
    PARAMETER_NUMBER, /* whole, and not negative */
    PARAMETER_TIME,   /* such a number of seconds since the epoch; a verb takes a date */
    PARAMETER_END,    /* likewise, where a date stands for its end */
    PARAMETER_FLAG,
    PARAMETER_TEXTS, /* an array; in a URL, repeated */
    PARAMETER_JSON,  /* an object or array; not for GET */
};

/* It stands in the path as {NAME}, else in the URL for GET, else in a JSON object as the body. */
struct parameter {
    const char *name;
    enum parameter_type type;
    const char *summary;
    bool required;
    const char *argument; /* its name in the help of a verb, if NAME, N or TIME will not do */
    const char *schema;   /* JSON Schema, where the type does not say enough; may be NULL */
};

struct query {
    const struct route *route;
    const struct tenancy_policy *policy;
    const char *policy_path;
    const struct tenancy_notes *faults; /* of the files, if `policy` is the last good one */
    struct tenancy_user user;           /* who is asking */
    struct login login;                 /* by which they ask */
    bool is_platform_admin;             /* root, SlurmUser or one of `admins` */
    json_t *parameters; /* only declared ones, of the declared types, and no nulls */
    /* What a parameter called `tenant` names, or NULL. On any route, it is one that the caller
     * belongs to or administers. */
    const struct tenancy_tenant *tenant;
    bool served;                   /* this is the service, with more rights than the caller */
    const struct samples *samples; /* see samples.h; NULL unless served */
    const char *console_url;       /* likewise; with no slash at its end */
    const char *key;               /* likewise; the header Idempotency-Key, or NULL */
    FILE *out;                     /* likewise; a file in memory, for a route with a `media_type` */
    /* Likewise; see serve/service.h. */
    json_t *(*make_token)(const struct login *login);
};

/* What an answer, or a part of one, looks like: for OpenAPI and the console's types.
 * Its fields are NAME:TYPE, with commas between. A type is JSON Schema's, or a shape's name.
 * After it, [] makes a list of such and {} a map; A|B is either, and a last ? allows null.
 * NAME? may be absent. In place of fields, a shape may have one type, for which it then stands. */
struct shape {
    const char *name, *fields;
};
#define SHAPE(name, fields)                                                                        \
    static const struct shape name##_shape = {#name, fields};                                      \
    static const struct shape *const name##_entry __attribute__((used, section("shapes"))) =       \
        &name##_shape
#define NOTED "notes:string[],"
#define REPORTED NOTED "as_of:integer?,"
#define EVENT                                                                                      \
    "event:string,cluster:string?,tenant:string?,account:string?,user:string?,summary:string,"     \
    "details:object,"

struct route {
    const char *method; /* GET changes nothing; POST, PUT, DELETE */
    const char *path;   /* below API_PREFIX, unless `at_root` */
    const char *summary;
    enum route_callers callers;
    enum route_needs needs;
    struct parameter parameters[ROUTE_MAX_PARAMETERS]; /* ends with a zeroed one */
    /* Without fields, it names a SHAPE(). */
    struct shape answer;
    /* An object, or NULL with failure(). */
    json_t *(*work)(struct query *query);
    /* In place of `work`, for the little that changes the service's own memory. It runs in the
     * main process and must not block; of `user` it has only the uid, and it is FOR_ROOT. */
    json_t *(*take)(struct query *query, struct samples *samples);
    /* For an answer that is not JSON: the work writes it to query->out. No verb can call it. */
    const char *media_type;
    bool at_root;
    enum route_proof proof;
};

/* Loops over a route's parameters. */
#define EACH_PARAMETER(parameter, route)                                                           \
    for (const struct parameter *(parameter) = (route)->parameters; (parameter)->name;             \
         (parameter)++)

/* Defines a route, and makes it known to the service. */
#define ROUTE(name)                                                                                \
    extern const struct route name;                                                                \
    static const struct route *const name##_entry __attribute__((used, section("routes"))) =       \
        &(name);                                                                                   \
    const struct route name

/* For a verb: does the work or has it done, and releases `parameters` (an object, in which null
 * counts as absent). Unless it returns EXIT_YES, with `*data` for
 * the caller to release, it has printed why. */
enum exit_status api_call(const struct call *call, const struct route *route, json_t *parameters,
                          json_t **data);

/* The rest is for the work. */

/* NULL, `otherwise` or false if it was not given. */
const char *query_text(const struct query *query, const char *name);
json_int_t query_number(const struct query *query, const char *name, json_int_t otherwise);
bool query_flag(const struct query *query, const char *name);

/* Is the caller known only by a session or token? Whoever they are, they must then get nothing that
 * amounts to root or SlurmUser. */
bool query_by_login(const struct query *query);

/* False, with API_REPEATED, if the books show that this very request was made already. */
bool query_is_new(const struct query *query, struct store *store);
/* Opens a session for a change in the caller's name, and asks that. */
bool query_begin_change(const struct query *query, struct session *session, const char *command,
                        const char *reason);

/* clang-format off */
#define TENANT_PARAMETER {"tenant", PARAMETER_TEXT, "the tenant's name", true}
#define REASON_PARAMETER {"reason", PARAMETER_TEXT, "why, for the audit trail; a dry run needs none", .argument = "TEXT"}
#define DRY_RUN_PARAMETER {"dry_run", PARAMETER_FLAG, "only show what would change"}
/* clang-format on */

/* How much of a tenant the caller may see. NULL, for what belongs to no tenant, is for the
 * platform's administrators alone. */
enum sight {
    SEES_NOTHING,
    SEES_TOTALS, /* a member: the tenant's totals, and what is their own */
    SEES_ALL,    /* its administrator, a department's above it, or the platform's */
};
enum sight query_sight(const struct query *query, const struct tenancy_tenant *tenant);
/* Is the caller an administrator of the platform, or of some tenant? */
bool query_administers_any(const struct query *query);

/* The user whom a --user names, or with NULL the caller. A tenant's administrator may name its
 * members, and must then be shown only the tenants for which query_shows() holds. Whoever reads the
 * policy themselves may name anyone. False with failure(). */
bool query_subject(struct query *query, const char *name, struct tenancy_user *subject);
bool query_shows(const struct query *query, const struct tenancy_user *subject,
                 const struct tenancy_tenant *tenant);

#endif
