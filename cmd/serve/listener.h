/* The service's socket and its TLS files. */
#ifndef STENANT_SERVE_LISTENER_H
#define STENANT_SERVE_LISTENER_H

#include "serve/service.h"

struct listener {
    int socket;
    char *certificate, *key; /* PEM; NULL: no TLS */
    char url[96];
    bool is_loopback;
};

/* False, after a message. Close it in any case. */
bool listener_open(struct listener *listener, const struct listening *listening);
void listener_close(struct listener *listener);

#endif
