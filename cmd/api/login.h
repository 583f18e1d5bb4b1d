/* A login: what a bearer token stands for. It names a user, and carries none of their rights. */
#ifndef STENANT_API_LOGIN_H
#define STENANT_API_LOGIN_H

#include "util/util.h"

enum login_kind {
    LOGIN_NONE,    /* the caller is known by munge, or is this process */
    LOGIN_LINK,    /* good for one thing, once: to begin a session */
    LOGIN_SESSION, /* of the console */
    LOGIN_TOKEN,
    LOGIN_READ_TOKEN,    /* for GET alone */
    LOGIN_METRICS_TOKEN, /* for /metrics alone */
    LOGIN_KINDS,
};

enum {
    LOGIN_ID_DIGITS = 32,
    LOGIN_MAX_NAME = 256,
};

struct login {
    enum login_kind kind;
    char id[LOGIN_ID_DIGITS + 1];
    uint32_t uid;
    char user[LOGIN_MAX_NAME + 1]; /* so that a uid which is given out again inherits no login */
    time_t expires;
};

#endif
