/* HTTP, on the service's own loop. */
#ifndef STENANT_SERVE_HTTP_H
#define STENANT_SERVE_HTTP_H

#include "serve/listener.h"

/* Takes over the listener's socket; the rest of it must last. NULL comes with failure(). */
struct http *http_start(struct service *service, struct listener *listener);
/* No task of it may be left. */
void http_stop(struct http *http);

/* Call http_turn() when this descriptor is readable, after workers_turn(), and after at most the
 * milliseconds that http_patience() gives. */
int http_descriptor(struct http *http);
int http_patience(struct http *http);
void http_turn(struct http *http);

#endif
