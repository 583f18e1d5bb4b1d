/* A controller's nodes, partitions and reservations. False comes with failure(). */
#ifndef STENANT_CLIENT_NODES_H
#define STENANT_CLIENT_NODES_H

#include "client/ask.h"

struct node_record {
    const char *name, *cluster;
    const char *state; /* as sinfo has it */
    const char *reason, *partitions, *features, *architecture, *version;
    const char *total, *allocated; /* as lists of TRES */
    unsigned sockets, cores_per_socket, threads_per_core;
    double load; /* below 0: not known */
    time_t slurmd_started;
    bool is_up;   /* it takes jobs */
    bool is_away; /* it takes none now, if only for a reservation or a reboot */
    bool is_down, drains, is_busy, is_dynamic;
    bool answers; /* its slurmd does */
};
typedef LIST_OF(struct node_record) node_list;
bool nodes_read(struct asking how, node_list *nodes);

struct partition_record {
    const char *name, *qos;
    const char *likeness; /* equal for two that give jobs the same nodes on the same terms */
    uint32_t tier, grace_seconds;
    bool takes_jobs, starts_jobs;
    bool can_be_preempted;
    bool is_ours; /* see model/lending.h */
};
typedef LIST_OF(struct partition_record) partition_list;
bool partitions_read(struct asking how, partition_list *partitions);

struct reservation_record {
    const char *name, *nodes, *accounts, *users;
    time_t end;
    bool is_magnetic, is_flex;
};
typedef LIST_OF(struct reservation_record) reservation_list;
bool reservations_read(reservation_list *reservations);

enum presence {
    UNKNOWN,
    ABSENT,
    PRESENT,
};
/* Is there such a file on the node? It must not be a socket that somebody listens on. */
enum presence node_has_file(const char *node, const char *path, int seconds);

/* The keys of an object, as a host list. */
const char *hostlist_of(json_t *nodes);

#endif
