/* The overlay as routes show it. */
#ifndef STENANT_OVERLAY_ROUTES_H
#define STENANT_OVERLAY_ROUTES_H

#include "api/api.h"
#include "overlay/file.h"

/* One of the file's changes, as the routes show it. `policy` was loaded from the file; it may be
 * NULL. */
json_t *overlay_row(const struct overlay_file *file, const struct tenancy_policy *policy,
                    size_t at);

/* The name of the tenant that such a row is about, or NULL. */
const char *overlay_row_tenant(const json_t *row);
/* May the caller see the changes of the tenant of that name, or with NULL those of none? */
bool overlay_shows(const struct query *query, const char *name);

#endif
