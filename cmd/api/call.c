/* Whether a verb does its work itself, or asks the service. */
#include "api/remote.h"
#include "api/routes.h"
#include "client/ask.h"
#include "client/conf.h"
#include "policy/load.h"

#include <fcntl.h>

enum {
    PATIENCE_SECONDS = 150, /* longer than the service lets any work run */
};

/* access() would ask NFS as root. */
static bool can_list(const char *directory)
{
    int file = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    return file >= 0 && close(file) == 0;
}

static bool books_in_reach(void)
{
    return client_start() && is_mighty(geteuid()) && can_list(state_location());
}

struct reading {
    const struct call *call;
    bool tried;
    struct in_force in_force;
};

static bool has_policy(struct reading *reading)
{
    KEEP_FAILURE;
    if (!reading->tried)
        reading->in_force = in_force_read(reading->call->policy_path, reading->call->policy_given);
    reading->tried = true;
    return reading->in_force.policy != NULL;
}

static enum exit_status work_here(struct query *query, struct reading *reading, json_t **data)
{
    const struct in_force *in_force = &reading->in_force;

    has_policy(reading);
    enum exit_status status = in_force_tell(in_force);
    if (status != EXIT_YES)
        return status;
    query->policy = in_force->policy;
    query->faults = &in_force->notes;

    *data = query_run(query);
    return *data ? EXIT_YES : failed();
}

/* During a fault, only root, SlurmUser and the service can read the policy in force. */
static enum exit_status dispatch(struct query *query, struct reading *reading, json_t **data)
{
    enum route_needs needs = query->route->needs;
    bool reached = false;

    if (needs != NEEDS_SERVICE && reading->call->policy_given)
        return work_here(query, reading, data);
    if ((needs == NEEDS_POLICY || (needs == NEEDS_BOOKS && books_in_reach())) &&
        has_policy(reading))
        return work_here(query, reading, data);

    /* A change that may have been made must not be made again. */
    *data = service_ask(query, PATIENCE_SECONDS, &reached);
    if (text_at(*data, "policy_fault")) {
        trouble("%s", text_at(*data, "policy_fault"));
        trouble(LAST_GOOD_POLICY_USED);
    }
    if (*data || failure_status() != API_UNAVAILABLE || (reached && route_has_body(query->route)))
        return *data ? EXIT_YES : failed();
    if (needs == PREFERS_SERVICE && has_policy(reading))
        return work_here(query, reading, data);
    if (reached)
        return failed();
    if (reading->in_force.outcome == TENANCY_FAULTY)
        return in_force_tell(&reading->in_force);
    print_notes(&reading->in_force.notes, false);
    failed();
    return trouble(
        "an administrator starts it with 'stenant serve'; STENANT_SERVER names its host");
}

enum exit_status api_call(const struct call *call, const struct route *route, json_t *parameters,
                          json_t **data)
{
    struct query query = {.route = route,
                          .policy_path = call->policy_path,
                          .parameters = parameters,
                          .user.uid = geteuid()};
    struct reading reading = {.call = call};

    *data = NULL;
    enum exit_status status = dispatch(&query, &reading, data);
    json_decref(query.parameters);
    return status;
}
