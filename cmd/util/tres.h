/* Slurm's lists of resources, such as "cpu=4,mem=16G,gres/gpu=2" or, by ids, "1=4,2=16000". */
#ifndef STENANT_UTIL_TRES_H
#define STENANT_UTIL_TRES_H

#include "util/util.h"

struct tres {
    char name[256];
    uint64_t amount; /* memory in MiB. TENANCY_UNSET: it cannot be read, or is a cleared limit */
};

/* Takes the next from `*list`, which may be NULL. */
bool tres_take(const char **list, struct tres *tres);
/* 0 if the list lacks it. The name may be in any case. */
uint64_t tres_amount(const char *list, const char *name);

#endif
