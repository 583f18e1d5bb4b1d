/* Which of the overlay's changes Slurm has yet to show. */
#ifndef STENANT_OVERLAY_WAITING_H
#define STENANT_OVERLAY_WAITING_H

#include "api/api.h"
#include "books/store.h"
#include "overlay/file.h"

/* Gives each of `rows` (see overlay_row()) its "waiting": null, or why. Returns all that waits and
 * that the caller may see, as a plan's changes: a drop has no row. */
json_t *waiting_mark(const struct query *query, const struct overlay_file *file, json_t *rows);

/* Is any of the nodes that are keys of `nodes` being handed over? */
bool nodes_are_moving(struct store *store, json_t *nodes);

#endif
