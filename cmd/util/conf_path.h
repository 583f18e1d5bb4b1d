/* Our files beside slurm.conf. */
#ifndef STENANT_UTIL_CONF_PATH_H
#define STENANT_UTIL_CONF_PATH_H

#include <limits.h>

struct conf_path {
    char text[PATH_MAX];
};

/* In the directory of $SLURM_CONF, or else in the one that this was built for. */
struct conf_path conf_path(const char *name);

#endif
