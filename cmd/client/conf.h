/* Slurm's configuration. False and NULL come with failure(). */
#ifndef STENANT_CLIENT_CONF_H
#define STENANT_CLIENT_CONF_H

#include "util/util.h"

/* The words of AccountingStorageEnforce, by their bits, which are in no public header. */
enum {
    ENFORCES_ASSOCIATIONS = 1 << 0,
    ENFORCES_LIMITS = 1 << 1,
    ENFORCES_QOS = 1 << 3,
    ENFORCES_SAFE = 1 << 4,
    ENFORCES_NO_JOBS = 1 << 5,
};

/* The words of PrivateData that bear on tenants. */
#define PRIVATE_WORDS "accounts,jobs,reservations,usage,users"

/* A text that is not set is "". */
struct site_conf {
    const char *cluster; /* in lower case */
    const char *path, *plugin_dir, *plugstack, *state_dir, *spool_dir;
    const char *job_submit, *namespaces, *priority, *proctrack, *tres;
    const char *auth_type, *auth_info, *preempt_type, *licenses;
    uid_t slurm_uid; /* until Slurm has read its configuration, root's */
    time_t started;
    unsigned enforce;
    char hidden[sizeof(PRIVATE_WORDS)]; /* those of them that are set */
    bool has_slurmdbd, has_burst_buffers, prolog_alloc, prolog_in_job;
    bool gangs, sends_user_signal; /* to a job that is preempted */
    bool has_dynamic_nodes;        /* it lets them in */
    bool enforces_part_limits;     /* a job over them is refused, and does not wait */
    bool checks_prefer;            /* a job is refused if no nodes are as it prefers */
};

/* What slurm.conf says on this host, after client_start(). */
extern struct site_conf site_conf;
/* As the controller has it. */
const struct site_conf *conf_running(int seconds);

struct dbd_conf {
    const char *hidden; /* NULL from 26.05, which does not tell */
    const char *qos;    /* their names, with commas between */
    size_t qos_count;
};
const struct dbd_conf *dbd_conf_read(int seconds);

/* Each SlurmctldHost in turn; false past the last. Either may be NULL. */
bool controller_at(size_t index, const char **host, const char **address);
/* As slurmd finds it, unless that was given -N. */
const char *node_of_this_host(void);
/* Is it root or SlurmUser? */
bool is_mighty(uid_t uid);

/* Of the Slurm that this was built for: 2205 for 22.05, and how it names its plugins for
 * namespaces. */
extern const unsigned slurm_release;
extern const char namespace_key[], namespace_type[];
/* Of the library that is loaded, as a plugin's `plugin_version`. */
uint32_t library_version(void);

/* conf_text.c: slurm.conf as it is written, with the files that it includes. It is for after
 * client_start(). */

struct conf_word {
    const char *key, *value; /* with its quotes */
};

struct conf_line {
    struct conf_word *items;
    size_t count;
};

typedef LIST_OF(struct conf_line) conf_lines;

conf_lines conf_lines_read(void);

/* The key may be in any case. NULL if the line lacks it. */
const char *conf_line_value(const struct conf_line *line, const char *key);

/* A node that `slurmd -Z` adds takes waiting jobs at once, whatever its tags and owner,
 * unless slurm.conf has it arrive drained. */

#define GATE_REASON "tenancy: new node"
#define GATE_FIX                                                                                   \
    "put 'NodeName=DEFAULT State=DRAIN Reason=\"" GATE_REASON "\"' after the last NodeName line "  \
    "of slurm.conf, and restart slurmctld"

/* Does slurm.conf let dynamic nodes in, without that line? */
bool gate_is_missing(void);

/* state.c: the way into StateSaveLocation, for after client_start(). */

/* That directory. Where NFS shuts root out of it, root from here on opens files as SlurmUser. */
const char *state_location(void);

/* Of a file in our own directory there. */
const char *state_path(const char *name);

/* sack.c: credentials of auth/slurm. A Slurm daemon on each host makes and checks them, with a key
 * that we never see. */
bool sack_is_used(void);
/* For `decoder` alone. NULL comes with failure(). */
const char *sack_sign(uid_t decoder, void *data, size_t size);
bool sack_vouches_for(const char *token);

#endif
