/* The service: one thread owns the policy and the samples, and forks for all that may block.
 */
#ifndef STENANT_SERVE_SERVICE_H
#define STENANT_SERVE_SERVICE_H

#include "api/api.h"
#include "client/jobs.h"
#include "load/load.h"
#include "serve/workers.h"

#include <netinet/in.h>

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

/* listener.c: the service's socket and its TLS files. */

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

/* http.c: HTTP, on the service's own loop. */

/* Takes over the listener's socket; the rest of it must last. NULL comes with failure(). */
struct http *http_start(struct service *service, struct listener *listener);
/* No task of it may be left. */
void http_stop(struct http *http);

/* Call http_turn() when this descriptor is readable, after workers_turn(), and after at most the
 * milliseconds that http_patience() gives. */
int http_descriptor(struct http *http);
int http_patience(struct http *http);
void http_turn(struct http *http);

/* files.c: the console's files. They hold no data, and so need no login. */

struct console_file {
    int descriptor; /* the caller's to close */
    uint64_t size;
    const char *media_type;
};

/* `target` is a URL from its first slash. False with failure(). */
bool console_file_open(const char *target, struct console_file *file);

/* token.c: a login as a JSON Web Token, signed (HS256) with a key that serves for nothing else. */

#define TOKEN_SCHEME "Bearer "

/* Reads the key, which it first makes if there is none. If that fails it logs why, and the other
 * two functions give that reason. */
void tokens_start(void);

/* Both fail with failure(). */

/* A string. */
json_t *token_make(const struct login *login);

/* Sets query->login and query->user.uid. Whether the login still stands is for logins_admit(). */
bool token_read(struct query *query, const char *token);

/* recycler.c: starts the rounds of recycling, one at a time, and carries their notices from one to
 * the next. */

/* Start with a zeroed one. */
struct recycler {
    struct task task; /* first, so that the task leads back here */
    const struct service *service;
    bool running;
    uint32_t started;
    json_t *notices;
    json_t *trouble; /* as last logged */
};

void recycler_turn(struct recycler *recycler, const struct service *service);

/* lender.c: takes the steward's turns, one at a time. */

/* Start with a zeroed one. */
struct lender {
    struct task task; /* first, so that the task leads back here */
    const struct service *service;
    int64_t started_ms; /* 0: no turn is under way */
    int64_t due_ms;
    json_t *trouble; /* as last logged */
};

void lender_turn(struct lender *lender, const struct service *service);

/* keeper.c: has what the nodes measured summed into the books, at every second report. */

/* Start with a zeroed one. */
struct keeper {
    struct task task; /* first, so that the task leads back here */
    const struct service *service;
    struct readings *readings; /* those that are being kept, or to be tried again; may be NULL */
    bool running;
    uint32_t due, failures;
};

/* With `is_last`, at once. */
void keeper_turn(struct keeper *keeper, const struct service *service, bool is_last);

/* sweep.c: one round of recycling, in a worker. */

/* Judges every running job, and tells, ends and audits. `notices` (may be NULL) is what the last
 * round left: {"JOB@START": {REASON: [GIVEN, ENDS, REPORTED]}}. It answers its task with
 * {"notices": ...} for the next, or with {"trouble": TEXT} if it could judge nothing. */
void sweep(const struct service *service, const json_t *notices);

/* running.c: Slurm's running jobs, as recycling sees them and acts on them. */

/* One job, or all parts of a heterogeneous one, which end together. The first part speaks for it.
 */
struct run {
    const struct job_record **parts;
    size_t part_count;
};

typedef LIST_OF(struct run) run_list;
run_list runs_among(const job_list *jobs);

/* Slurm's list does not say how a job's CPUs are spread over its nodes. Without `exactly`, each
 * node is taken to have them all, which can only make the job look more idle than it is; with it,
 * slurmctld is asked. */
void run_describe(const struct run *run, const struct samples *samples, uint32_t now, bool exactly,
                  struct tenancy_running *job);

/* Writes the reason into the job's AdminComment, and cancels it. False, with failure(), if it is no
 * longer that same run or Slurm refuses. */
bool run_end(const struct run *run, const char *reason, const char *message);

#endif
