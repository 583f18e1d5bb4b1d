/* The service: one thread that owns the policy and the samples, and forks for all that may block.
 */
#ifndef STENANT_SERVE_SERVICE_H
#define STENANT_SERVE_SERVICE_H

#include "api/verb.h"
#include "load/load.h"
#include "recycle/judge.h"
#include "samples/samples.h"

struct service {
    const char *policy_path;
    struct tenancy_policy *policy; /* the last good one; replaced between turns of the loop */
    struct tenancy_digest seen;    /* of the files when they were last read */
    struct tenancy_notes notes;    /* of those files */
    struct tenancy_pace pace;      /* of that policy */
    struct samples *samples;
    const char *console_url; /* as given; NULL: the one that each caller used */
};

struct listening {
    const char *address;                     /* HOST:PORT */
    const char *certificate_path, *key_path; /* both NULL: its own, where TLS is needed */
    const char *proxies;                     /* hosts, with commas between; may be NULL */
    const char *console_url;                 /* may be NULL */
};

/* Until SIGTERM or SIGINT. */
enum exit_status service_run(const struct call *call, const struct listening *listening);

#endif
