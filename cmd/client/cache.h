/* Answers that the service's requests share, so that many callers cost Slurm one call. */
#ifndef STENANT_CLIENT_CACHE_H
#define STENANT_CLIENT_CACHE_H

#include "util/util.h"

/* What stands before an answer's bytes. It is written last, so that a killed writer leaves no half.
 */
struct parcel {
    int64_t made_ms; /* 0 outside the cache */
    int64_t status;  /* unless API_OK, the bytes are the failure; 0: there is no parcel */
    size_t size, count;
};

/* Returns its bytes, or NULL. */
const char *parcel_read(int file, off_t at, struct parcel *parcel);

/* For the service, before it forks. Returns the descriptor that it took, or -1. */
int cache_open(void);

/* Waits for the slot of that kind of answer, and keeps others out until it is returned. 0: there is
 * none. */
off_t cache_take(const char *cluster, const char *kind);
const char *cache_recall(off_t slot, int max_age, struct parcel *parcel);
/* With NULL, it is emptied. */
void cache_return(off_t slot, struct parcel *parcel, const char *bytes);

#endif
