/* Whether a verb does its work itself, or asks the service. */
#include "load.h"
#include "serve/client.h"
#include "serve/routes.h"
#include "slurm/client.h"
#include "slurm/exported.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 150, /* longer than the service lets any work run */
};

static enum exit_status outcome(const struct query *query, const json_t *data)
{
    if (data)
        return EXIT_YES;
    trouble("%s", query->message);
    return query->status == API_FORBIDDEN || query->status == API_CONFLICT ||
                   query->status == API_REFUSED
               ? EXIT_NO
               : EXIT_TROUBLE;
}

static bool books_in_reach(void)
{
    struct tenancy_words why;

    return tenancy_client_start(&why) &&
           (geteuid() == 0 || geteuid() == slurm_conf.slurm_user_id) &&
           access(slurm_conf.state_save_location, R_OK | X_OK) == 0;
}

struct reading {
    bool tried;
    enum tenancy_outcome outcome;
    struct tenancy_policy *policy;
    struct tenancy_notes notes;
};

static bool can_read(struct reading *reading, const char *path)
{
    if (!reading->tried)
        reading->outcome = tenancy_policy_read(path, &reading->policy, &reading->notes);
    reading->tried = true;
    return reading->outcome != TENANCY_UNREADABLE;
}

static enum exit_status work_here(struct query *query, struct reading *reading, json_t **data)
{
    bool readable = can_read(reading, query->policy_path);

    print_notes(&reading->notes, false);
    if (!reading->policy)
        return readable ? EXIT_NO : EXIT_TROUBLE;
    query->policy = reading->policy;
    query->status = 0;
    *data = query_run(query);
    return outcome(query, *data);
}

static enum exit_status dispatch(const struct call *call, struct query *query,
                                 struct reading *reading, json_t **data)
{
    enum route_needs needs = query->route->needs;
    const char *path = query->policy_path;
    bool reached = false;

    if (needs != NEEDS_SERVICE && call->policy_given)
        return work_here(query, reading, data);
    if ((needs == NEEDS_POLICY || (needs == NEEDS_BOOKS && books_in_reach())) &&
        can_read(reading, path))
        return work_here(query, reading, data);

    /* A change that may have been made must not be made again. */
    *data = client_ask(query, PATIENCE_SECONDS, &reached);
    if (*data || query->status != API_UNAVAILABLE || (reached && route_has_body(query->route)))
        return outcome(query, *data);
    if (needs == PREFERS_SERVICE && can_read(reading, path))
        return work_here(query, reading, data);
    if (reached)
        return outcome(query, NULL);
    print_notes(&reading->notes, false);
    trouble("%s", query->message);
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
    struct reading reading = {0};

    *data = NULL;
    enum exit_status status =
        parameters ? dispatch(call, &query, &reading, data) : trouble("out of memory");
    query_clear(&query);
    tenancy_policy_free(reading.policy);
    tenancy_notes_clear(&reading.notes);
    return status;
}
