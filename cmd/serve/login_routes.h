/* The routes that begin, list and end logins. */
#ifndef STENANT_SERVE_LOGIN_ROUTES_H
#define STENANT_SERVE_LOGIN_ROUTES_H

#include "api/api.h"

extern const struct route login_begin_route, login_list_route, login_end_route;

#endif
