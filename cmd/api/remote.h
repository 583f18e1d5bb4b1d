/* Asks the service, at $STENANT_SERVER or else on each SlurmctldHost in turn. Nothing is sent
 * without TLS but over loopback. */
#ifndef STENANT_API_REMOTE_H
#define STENANT_API_REMOTE_H

#include "api/api.h"

#define SERVICE_PORT "6825"
#define CERTIFICATE_FILE "tenancy-tls.crt"

/* The answer to query->route and query->parameters, or NULL with failure(). `*reached` is false
 * if no service can have seen the request. */
json_t *service_ask(struct query *query, int seconds, bool *reached);

#endif
