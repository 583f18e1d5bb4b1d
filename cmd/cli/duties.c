#include "cli/duties.h"

#include "api/form.h"

enum exit_status duties_do(const struct call *call, struct session *session, enum occasion occasion,
                           const struct accepted *own)
{
    json_auto_t *changes = json_array();
    json_auto_t *troubles = json_array();
    struct round round = {occasion, own ? own->id : 0, changes, .troubles = troubles};

    reconcile(session, &round);
    if (own && occasion == FOR_CREDIT && !round.own_waits) {
        json_array_insert(changes, 0, json_array_get(own->events, 0));
        put(json_array_get(changes, 0), "status", json_string("done"));
    }
    json_auto_t *waiting =
        session->store ? accepted_waiting(session->store, &session->in_force.sources) : NULL;
    json_array_extend(changes, waiting);
    enum exit_status status = EXIT_YES;
    changes_print(call, changes, occasion == FOR_TICK || json_array_size(troubles));
    EACH_ITEM (line, troubles) {
        status = trouble("%s", json_string_value(line));
    }
    return status == EXIT_YES && changes_count(changes, "refused") ? EXIT_NO : status;
}
