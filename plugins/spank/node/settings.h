/* What slurmd said of itself when it started. */
#ifndef NODE_SETTINGS_H
#define NODE_SETTINGS_H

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

/* Fails for a target that hides one of Slurm's directories, or lies in one. */
bool settings_check_target(const struct settings *settings, const char *node, const char *target);

/* tenancy.key beside slurm.conf. NULL: out of memory. */
const char *settings_key_path(const struct settings *settings);

#endif
