/* Our entries in a job's SPANK environment, which is `spank_environment` in slurmrestd. */
#ifndef TENANCY_PLAN_ENTRIES_H
#define TENANCY_PLAN_ENTRIES_H

/* Written by users. */
#define TENANCY_SPEC_ENTRY "TENANCY_SPEC"
#define TENANCY_PRIORITY_ENTRY "TENANCY_PRIORITY"
#define TENANCY_BORROW_ENTRY "TENANCY_BORROW"
#define TENANCY_VOLUMES_ENTRY "TENANCY_VOLUMES" /* every --volume, with newlines between */

/* Written by the controller. */
#define TENANCY_PLAN_ENTRY "TENANCY_PLAN"

enum {
    TENANCY_MAX_OPTION_BYTES = 8192, /* of --spec, or of all --volume together */
};

/* On a node, it holds a directory for each job that has a plan, named by the job's id. */
#define TENANCY_NODE_STATE "/run/tenancy-volumes"
/* Beside the books: {"version": 1, "nodes": a host list of those without the SPANK plugin}. */
#define TENANCY_BARE_FILE "bare-nodes.json"

#endif
