/* The one way to fail: a function leaves its reason here, and returns false or NULL. A verb prints
 * the reason, and the service answers with it. */
#ifndef STENANT_UTIL_FAILURE_H
#define STENANT_UTIL_FAILURE_H

#include "base/arena.h"
#include "base/words.h"

enum exit_status {
    EXIT_YES = 0,
    EXIT_NO = 1,      /* a faulty policy, a refused job, a failed test */
    EXIT_TROUBLE = 2, /* wrong usage, or it could not run */
};

/* The kinds of failure, by HTTP's numbers. */
enum api_status {
    API_OK = 200,
    API_BAD_REQUEST = 400,
    API_UNAUTHORIZED = 401,
    API_FORBIDDEN = 403,
    API_NOT_FOUND = 404,
    API_WRONG_METHOD = 405,
    API_CONFLICT = 409,
    API_REPEATED = 412,
    API_TOO_LARGE = 413,
    API_REFUSED = 422,
    API_TOO_MANY = 429,
    API_FAILED = 500,
    API_UNAVAILABLE = 503,
    API_TIMED_OUT = 504,
};

/* Both return NULL, and the first is API_UNAVAILABLE. An argument may be failure() itself. Pass
 * users' text through tenancy_say_text(). */
void *fail(const char *format, ...) PRINTF_LIKE(1, 2);
void *fail_as(enum api_status status, const char *format, ...) PRINTF_LIKE(2, 3);
const char *failure(void);
enum api_status failure_status(void);

struct failure {
    enum api_status status;
    char text[TENANCY_CAUSE_SIZE];
};
struct failure failure_save(void);
void failure_restore(const struct failure *saved);
/* For clearing up after a failure: at the end of this scope, that failure is the last again. */
#define KEEP_FAILURE                                                                               \
    MAYBE_UNUSED __attribute__((cleanup(failure_restore))) struct failure kept_ = failure_save()

/* Prints "stenant: MESSAGE" and returns EXIT_TROUBLE. */
enum exit_status trouble(const char *format, ...) PRINTF_LIKE(1, 2);
/* Prints failure() so. EXIT_NO after API_FORBIDDEN, API_CONFLICT and API_REFUSED. */
enum exit_status failed(void);

/* Ends the process if an allocation gave NULL. The books are written to survive that. */
void *must(void *allocated) __attribute__((returns_nonnull));

#endif
