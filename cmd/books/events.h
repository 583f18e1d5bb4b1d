/* The audit trail: each event goes to the books, then to syslog, then to on_change. */
#ifndef STENANT_BOOKS_EVENTS_H
#define STENANT_BOOKS_EVENTS_H

#include "books/store.h"

enum {
    EVENT_MAX_REASON = 1000, /* bytes */
};

/* Who is running `command` now, through sudo too, and why. NULL for a missing, blank or overlong
 * reason. */
json_t *event_origin(const char *command, const char *reason);

struct event_subject {
    const char *cluster, *tenant, *account, *user; /* any may be NULL */
};

/* `name` is NOUN.VERB, such as member.add. Takes over `summary` (one line; see say()) and `details`
 * (an object, or NULL). */
json_t *event_new(const char *name, struct event_subject subject, json_t *summary, json_t *details);

/* Call it in the transaction that makes the change. With `for_hook` false, on_change will not get
 * the event: for one that it has had through hook_run(). */
bool event_record(struct store *store, const json_t *origin, const json_t *event, bool for_hook);

/* An origin may have a "key", which is kept for a day with its first event. False, with
 * API_REPEATED, if that has been recorded. NULL is always new. */
bool event_key_is_new(struct store *store, const char *key);

/* For an act outside the books, which must not be done unless it can be audited. The first commits
 * an event that tells of the attempt. The second, after the act, puts `event` in its place; with
 * NULL, for an act that is known not to have happened, it takes the event back. If it never comes,
 * the first event stands. Both are called under the lock, and outside a transaction. */
bool event_announce(struct store *store, const json_t *origin, const json_t *event);
bool event_conclude(struct store *store, const json_t *event);

/* What on_change gets for an event that is not recorded yet. */
json_t *event_for_hook(const json_t *origin, const json_t *event);

/* Sends recorded events to syslog. Call it after the commit, under the lock. */
bool events_log(struct store *store);

/* Gives each event that on_change has not had to `program`, oldest first; with NULL they are
 * dropped. Call it without the lock, so that the program may run stenant. False if one failed: it
 * is kept for the next time. */
bool events_deliver(struct store *store, const char *program);

/* Oldest first. `filter` may have tenant, account, user, actor and event (a name, or its noun), the
 * times since and until, last (a count) and tenants (an array of names). */
json_t *events_find(struct store *store, const json_t *filter);

/* Appends it to the changes that a verb shows, with a status such as "done". It takes over the
 * event. */
json_t *event_show(json_t *changes, json_t *event, const char *status);

/* "LEAD 1, 2 and 7 more", or "" for no jobs. `jobs` is an array of ids, or NULL. */
const char *say_jobs(const char *lead, const json_t *jobs);

/* hook.c: runs on_change for one event. */

enum {
    HOOK_SECONDS = 60,
};

/* Is it a program, and not one that anyone can change? False comes with failure(). */
bool hook_usable(const char *program);

/* Runs `program`, with no shell and no arguments, with the event as one line on standard input and
 * its output on our standard error. True if it exits with 0 in time; else it and its children are
 * ended. */
bool hook_run(const char *program, const json_t *event, int seconds);

#endif
