/* The table of routes, and what happens before and after any route's work. */
#ifndef STENANT_API_ROUTES_H
#define STENANT_API_ROUTES_H

#include "api/api.h"

/* The linker gathers every ROUTE() between these two. */
extern const struct route *const routes_begin[] __asm__("__start_routes");
extern const struct route *const routes_end[] __asm__("__stop_routes");

const struct parameter *route_parameter(const struct route *route, const char *name);
bool route_path_has(const struct route *route, const char *parameter);
bool route_has_body(const struct route *route);

/* The route for a request, or with NULL for `method` one for its path; NULL if there is none. */
const struct route *route_find(const char *method, const char *target);

/* Sets query->route and query->parameters from a request. `target` is the URL as it was sent, from
 * its first slash. False with failure(). */
bool query_parse(struct query *query, const char *method, const char *target, const char *body,
                 size_t body_size);

/* The reverse: it returns the target. `*body` may be NULL. */
const char *route_format(const struct route *route, json_t *parameters, const char **body);

/* Drops nulls from query->parameters, and holds the rest against the route's. */
bool query_check(struct query *query);

/* Is query->login, or munge if there is none, good for the route? False with failure(). */
bool query_check_proof(struct query *query);

/* Checks the parameters, finds out who query->user.uid is and whether they may call, and does the
 * work. NULL with failure(). */
json_t *query_run(struct query *query);

/* answers.c: the shapes by name, for OpenAPI's components.schemas. */
json_t *answer_schemas(void);

#endif
