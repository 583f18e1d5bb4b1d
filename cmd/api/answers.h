/* What the routes answer, as JSON Schemas for the OpenAPI description. */
#ifndef STENANT_API_ANSWERS_H
#define STENANT_API_ANSWERS_H

#include "api/api.h"

/* By name, for components.schemas. */
json_t *answer_schemas(void);

/* The name of the one that a route answers with, or NULL. */
const char *answer_of(const struct route *route);

#endif
