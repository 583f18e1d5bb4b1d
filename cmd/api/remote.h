/* Asks the service, at $STENANT_SERVER or else on each SlurmctldHost in turn. Nothing is sent
 * without TLS but over loopback. */
#ifndef STENANT_API_REMOTE_H
#define STENANT_API_REMOTE_H

#include "api/api.h"

#include <netinet/in.h>

#define SERVICE_PORT "6825"
#define CERTIFICATE_FILE "tenancy-tls.crt"

/* The answer to query->route and query->parameters, or NULL with failure(). `*reached` is false
 * if no service can have seen the request. */
json_t *service_ask(struct query *query, int seconds, bool *reached);

/* loopback.c: loopback: the one network that a login may cross without TLS. */

/* One of IPv4 as IPv6 maps it, so that both compare alike. */
struct in6_addr address_of(const struct sockaddr *address);

bool address_is_loopback(const struct in6_addr *address);

/* Does that name or address, which may be in brackets, lead there and nowhere else? */
bool host_is_loopback(const char *host);

/* What a connection to a port on loopback would find. */
struct port_holder {
    bool exists;
    bool is_public;  /* it listens on every address */
    bool is_foreign; /* a socket there is neither root's nor the expected user's */
    uid_t uid;       /* of that socket */
};
struct port_holder loopback_holder(unsigned port, uid_t expected);

#endif
