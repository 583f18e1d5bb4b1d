/* Slurm's accounting as slurmctld has it in memory: what the plugin goes by, and what any user may
 * ask for. False comes with failure(). */
#ifndef STENANT_CLIENT_ACCOUNTS_H
#define STENANT_CLIENT_ACCOUNTS_H

#include "client/ask.h"
#include "model/allocation.h"

struct live_association {
    const char *account, *partition;
    const char *user;                /* NULL: the account's own */
    const char *default_account;     /* of the user who was asked for */
    const char *default_qos, *qos;   /* the second has names, with commas between */
    const char *in_use;              /* as TRES, with running_jobs and queued_jobs; NULL: private */
    uint64_t max_minutes;            /* or TENANCY_UNLIMITED */
    uint64_t minutes[TENANCY_UNITS]; /* counts that decay; or TENANCY_UNSET */
    uint32_t id;
};
typedef LIST_OF(struct live_association) live_association_list;

/* A user's, with their accounts' own; or those in `accounts`, the keys of an object; or all. */
bool live_associations_read(struct asking how, const char *user, json_t *accounts,
                            live_association_list *list);

struct live_qos {
    struct tenancy_slurm_qos rules;
    uint64_t max_minutes;
};
typedef LIST_OF(struct live_qos) live_qos_list;
bool live_qos_read(struct asking how, live_qos_list *list);
/* In any case. NULL if there is none, or `name` is NULL. */
const struct live_qos *live_qos_find(const live_qos_list *list, const char *name);

/* How many records a controller has yet to give slurmdbd, after some seconds' wait for none. */
bool backlog_read(struct asking how, int wait_seconds, uint32_t *records);

#endif
