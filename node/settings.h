/* What slurmd said of itself when it started. */
#ifndef TENANCY_NODE_SETTINGS_H
#define TENANCY_NODE_SETTINGS_H

#include "job.h"

enum {
    SETTINGS_FIELDS = 8,
};

struct settings {
    const char *slurm_conf;
    uint32_t slurm_user;
    bool slurm_makes_namespaces;
    const char *spool_directory;    /* perhaps with %n and %h */
    const char *plugin_directories; /* with colons between */
    const char *slurmd;
    const char *cluster;
    uint32_t prolog_seconds; /* after which slurmd drains the node */
};

/* `fields` are in the order of the struct, with the namespace plugin's name for the third. */
bool settings_store(int states, char *const fields[SETTINGS_FIELDS]);
bool settings_load(struct settings *settings);

/* The spool directory of this node. NULL: out of memory. */
const char *settings_spool(const struct settings *settings, const char *node);

/* Fails for a target that lies in one of Slurm's directories, or hides one. The spool directory,
 * with what is in it, does not count as hidden if the caller keeps it in sight. */
bool settings_check_target(const struct settings *settings, const char *node, const char *target,
                           bool spool_is_kept);

/* tenancy.key beside slurm.conf. NULL: out of memory. */
const char *settings_key_path(const struct settings *settings);

/* controller.c: what the node asks of slurmctld. Slurm's library may wait for minutes or end the
 * process, so this is for detached processes only. */

enum job_standing {
    JOB_STANDING_UNKNOWN, /* no answer */
    JOB_STANDING_HERE,
    JOB_STANDING_GONE,
};

/* Does the job hold this node? With NULL for `node`: any node. */
enum job_standing controller_ask(const struct settings *settings, uint32_t job_id,
                                 const char *node);

/* Tells the user and ends the job, unless it fails by itself first. */
void controller_end_job(const struct settings *settings, uint32_t job_id, const char *node,
                        const char *reason);

#endif
