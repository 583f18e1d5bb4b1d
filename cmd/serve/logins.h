/* The logins that stand: an empty file each, in StateSaveLocation/tenancy/logins. A token is good
 * only while its file is there. False and NULL come with failure(). */
#ifndef STENANT_SERVE_LOGINS_H
#define STENANT_SERVE_LOGINS_H

#include "api/api.h"

struct login_terms {
    const char *name;
    uint32_t usual_seconds, most_seconds;
};

/* By enum login_kind. */
extern const struct login_terms login_terms[LOGIN_KINDS];
/* LOGIN_NONE if there is no such kind, or `name` is NULL. */
enum login_kind login_kind_called(const char *name);

/* Makes the directory. */
bool logins_prepare(void);

/* Gives it an id, and records it. */
bool logins_add(struct login *login);

/* Does query->login stand? A link is spent by asking. False with failure(). */
bool logins_admit(struct query *query);

struct login_filter {
    bool everyone;
    uint32_t uid;   /* unless `everyone` */
    const char *id; /* NULL: any */
};

/* Those that have not expired, as [{"id", "uid", "kind", "created", "expires"}]. With `end`, they
 * are ended. */
json_t *logins_find(struct login_filter filter, bool end);

#endif
