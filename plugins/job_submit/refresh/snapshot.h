/* The refresh thread's side of snapshots. Only that thread calls these. */
#ifndef TENANCY_REFRESH_SNAPSHOT_H
#define TENANCY_REFRESH_SNAPSHOT_H

#include "refresh.h"

/* Something that several snapshots may share: a policy, facts, a directory or balances. */
struct shared {
    void *data;
    void (*destroy)(void *data);
    size_t holders;
};

/* Makes `*holder` let go of what it has, and hold `shared`. Either may be NULL. */
void shared_set(struct shared **holder, struct shared *shared);
/* Likewise for new data. False, and no change, for NULL or when memory runs out: then it has
 * destroyed the data. */
bool shared_adopt(struct shared **holder, void *data, void (*destroy)(void *data));

static inline void *shared_data(const struct shared *shared)
{
    return shared ? shared->data : NULL;
}

struct ingredients {
    struct shared *policy;
    struct shared *facts;
    struct shared *directory;
    struct shared *balances;
    struct shared *bare; /* a host list */
    bool groups_unasked; /* the name service has yet to speak of one of the policy's groups */
    struct tenancy_signing_key key;
    struct tenancy_cause key_trouble; /* empty: the key is good */
};

/* False: out of memory, and the earlier snapshot stays. */
bool snapshot_publish(const struct ingredients *ingredients);

/* Frees the snapshots that have been replaced and have no reader left. */
void snapshot_sweep(void);

#endif
