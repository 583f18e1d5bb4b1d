/* What the refresh thread keeps. Each part has a file with its turn and its status. */
#ifndef TENANCY_JOB_SUBMIT_REFRESH_STATE_H
#define TENANCY_JOB_SUBMIT_REFRESH_STATE_H

#include "base/words.h"
#include "load/load.h"
#include "names/directory.h"
#include "slurm/daemon/daemon.h"
#include "snapshot.h"
#include "watch.h"

#include <jansson.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* task.c: threads, for work that may never return. */

/* Milliseconds on a clock that never steps. */
int64_t now_ms(void);

/* A detached thread that takes none of slurmctld's signals. */
bool thread_start(const char *name, void *(*run)(void *), void *argument);

/* One piece of work at a time, for the refresh thread. A zeroed task is idle. */
struct task {
    void (*run)(void *);
    void *argument;
    bool busy;
    atomic_bool done;
};

/* What `argument` points to is the task's until task_collect() says, once, that it has ended. */
bool task_start(struct task *task, const char *name, void (*run)(void *), void *argument);
bool task_collect(struct task *task);

/* state.c */

struct policy_state {
    char path[PATH_MAX];
    struct watch watch;
    uint64_t changes_seen;
    int64_t look_at;
    bool unread;         /* the files have changed since they were last judged */
    int64_t not_before;  /* they are not to be judged earlier, unless they change again */
    uint64_t unfinished; /* their signature, while the store says that a writer has them open */
    bool writer_reported;
    struct tenancy_sources sources; /* of the policy in force */
    bool stored;                    /* those came from the store */
    uint64_t followed;              /* the stored copy's signature, when a standby last took it */
    bool unsaved;
    int64_t save_at;
    time_t loaded;
    int64_t renew_at; /* after a failure to load it for a later date */
    struct tenancy_digest seen;
    struct tenancy_notes notes; /* on the files last judged */
};

struct facts_state {
    struct task task;
    struct facts_errand {
        json_t *description;         /* the latest */
        struct tenancy_facts *facts; /* NULL: the same as before, or `why` */
        struct tenancy_cause why;
        bool saved;
    } errand;
    struct daemon_changes changes; /* as they were when it was last asked */
    time_t asked;
    int64_t asked_at;
    int64_t in_control_at;
    int64_t save_at;
    uint64_t followed; /* the stored copy's signature, when it was last taken */
    bool answered;
    struct tenancy_cause trouble;
    time_t loaded;
};

struct names_state {
    struct task task;
    struct names_errand {
        struct shared *policy;
        struct shared *earlier;
        uint64_t files;
        struct tenancy_directory *directory;
    } errand;
    struct shared *policy; /* that the directory was made for; NULL: memory ran out */
    uint64_t files;        /* the signature of /etc/passwd and the like */
    time_t configuration;
    int64_t look_at;
    int64_t ask_at;
    bool settled; /* the name service has been asked about this policy */
    size_t failures;
    time_t loaded;
};

struct balances_state {
    uint64_t signature;
    int64_t look_at;
    int64_t retry_at;
    struct tenancy_cause trouble;
    struct counter *counters; /* one for each of the balances'; NULL: not made yet */
};

struct bare_state {
    uint64_t signature;
    int64_t look_at;
};

struct state {
    struct ingredients next; /* of the next snapshot */
    bool changed;            /* they differ from the current one's */
    int64_t publish_at;      /* a new policy waits until then for its names */
    bool status_changed;
    struct policy_state policy;
    struct facts_state facts;
    struct names_state names;
    struct balances_state balances;
    struct bare_state bare;
};

/* A standby has the same turns, and writes nothing. Through the store it follows the controller in
 * what it cannot find out itself, since the first job after a takeover is judged by what it has. */

void policy_start(struct state *state);
void policy_follow(struct state *state);
void policy_take_over(struct state *state);
void policy_turn(struct state *state);
json_t *policy_status(const struct state *state);

void facts_follow(struct state *state);
void facts_turn(struct state *state);
json_t *facts_status(const struct state *state);

void names_start(struct state *state);
void names_turn(struct state *state);
json_t *names_status(const struct state *state);

void balances_turn(struct state *state);
json_t *balances_status(const struct state *state);

void bare_turn(struct state *state);

/* For the status: null for NULL, "" and 0. */
json_t *status_text(const char *text);
json_t *status_time(time_t time);

/* store.c: the files under StateSaveLocation/tenancy. */

void store_start(const char *state_save_location);

/* Changes whenever the file does; 0 if there is none. */
uint64_t store_signature(const char *name);
/* Is there such a file, and is it not as `signature` says? That is brought up to date. */
bool store_has_changed(const char *name, uint64_t *signature);

/* NULL if there is none. */
FILE *store_open(const char *name);
json_t *store_read_json(const char *name);
bool store_read_sources(const char *name, struct tenancy_sources *sources);

/* Replaces a file at once with what `write` puts out, or leaves it and logs why. Any thread may
 * call it, each for names of its own. */
bool store_write(const char *name, bool (*write)(const void *data, FILE *out), const void *data);
bool write_json(const void *json, FILE *out);
bool write_sources(const void *sources, FILE *out);

void store_remove(const char *name);
/* What an earlier slurmctld was writing when it died. */
void store_remove_drafts(void);

#endif
