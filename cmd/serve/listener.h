/* The service's socket and its TLS files. */
#ifndef STENANT_SERVE_LISTENER_H
#define STENANT_SERVE_LISTENER_H

#include "serve/service.h"

#include <netinet/in.h>

enum {
    LISTENER_MAX_PROXIES = 64,
};

struct listener {
    int socket;
    char *certificate, *key; /* PEM; NULL: no TLS */
    char url[96];
    struct in6_addr proxies[LISTENER_MAX_PROXIES];
    size_t proxy_count; /* 0: any host may connect */
};

/* Beyond loopback it has TLS, unless proxies are named. False comes with failure(). */
bool listener_open(struct listener *listener, const struct listening *listening);

bool listener_admits(const struct listener *listener, const struct sockaddr *peer);

#endif
