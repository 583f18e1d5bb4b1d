/* The generic resources that a request asks for. */
#ifndef TENANCY_ADMIT_SIZE_GRES_H
#define TENANCY_ADMIT_SIZE_GRES_H

#include "base/list.h"
#include "model/request.h"

/* One item of a list such as gres/gpu:a100:2,cpu=4. */
struct tenancy_gres_item {
    struct span name;
    struct span type; /* of length 0: none */
    uint64_t count;
    char prefix; /* what follows "gres": ':', '/' or '?' for neither; 0 without it */
};

/* False for an item that some release of Slurm might read otherwise than we do. */
bool tenancy_gres_item_read(struct span text, struct tenancy_gres_item *item);

/* Is it a GRES, and not one of the CPUs or licences that share its lists? */
bool tenancy_gres_item_is_gres(const struct tenancy_gres_item *item);

/* What to write before a name and a type, which may be NULL: one such as egress needs the prefix,
 * or a part of it is taken for that. */
const char *tenancy_gres_prefix(const char *name, const char *type);

struct tenancy_ask {
    const char *name;
    const char *type;              /* NULL: any */
    uint64_t per[TENANCY_SCOPES];  /* 0: not asked */
    char prefixes[TENANCY_SCOPES]; /* of the items that gave them */
};

struct tenancy_asks {
    struct tenancy_ask *items;
    size_t count;
    uint64_t cpus_per_task; /* as in --tres-per-task=cpu=4; 0: not asked */
};

/* Returns NULL, or the item that it cannot read or has no room for. */
const char *tenancy_asks_read(struct tenancy_asks *asks, const struct tenancy_request *request,
                              struct tenancy_arena *arena);

/* Adds an ask for nothing yet, or finds it. NULL if there is no room. */
struct tenancy_ask *tenancy_asks_add(struct tenancy_asks *asks, struct span name, struct span type,
                                     struct tenancy_arena *arena);

/* The items of `list` that are not about `name`; NULL for none. The list itself if none is. */
const char *gres_without(const char *list, const char *name, struct tenancy_arena *arena);

/* Rewrites the request's lists so that they ask for `ask`, and for nothing else of its name. */
void tenancy_ask_write(const struct tenancy_ask *ask, struct tenancy_request *request,
                       struct tenancy_arena *arena);

#endif
