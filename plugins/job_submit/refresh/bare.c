/* Picks up the nodes that `stenant tick` has found without the SPANK plugin. */
#include "plan/entries.h"
#include "state.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOOK_MS = 300,
};

void bare_turn(struct state *state)
{
    struct bare_state *own = &state->bare;

    if (now_ms() < own->look_at)
        return;
    own->look_at = now_ms() + LOOK_MS;
    uint64_t signature = store_signature(TENANCY_BARE_FILE);
    if (signature == own->signature)
        return;
    json_auto_t *file = signature ? store_read_json(TENANCY_BARE_FILE) : NULL;
    const char *nodes = signature ? json_string_value(json_object_get(file, "nodes")) : "";
    if (nodes && shared_adopt(&state->next.bare, strdup(nodes), free)) {
        own->signature = signature;
        state->changed = true;
    }
}
