#include "config.h"

#include "util/conf_path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct conf_path conf_path(const char *name)
{
    const char *given = getenv("SLURM_CONF");
    const char *conf = given && *given ? given : SLURM_CONF_DIR "/slurm.conf";
    const char *slash = strrchr(conf, '/');
    struct conf_path path;

    snprintf(path.text, sizeof(path.text), "%.*s%s", slash ? (int)(slash - conf + 1) : 0, conf,
             name);
    return path;
}
