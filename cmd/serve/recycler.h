/* Starts the rounds of recycling, one at a time, and carries their notices from one to the next. */
#ifndef STENANT_SERVE_RECYCLER_H
#define STENANT_SERVE_RECYCLER_H

#include "serve/service.h"
#include "serve/workers.h"

/* Start with a zeroed one. */
struct recycler {
    struct task task; /* first, so that the task leads back here */
    const struct service *service;
    bool running;
    uint32_t started;
    json_t *notices;
    json_t *trouble; /* as last logged */
};

void recycler_turn(struct recycler *recycler, const struct service *service);

#endif
