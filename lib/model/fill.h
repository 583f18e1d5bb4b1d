/* Fills in a template. The loader tries it with stand-in values, admission with a job's. */
#ifndef TENANCY_MODEL_FILL_H
#define TENANCY_MODEL_FILL_H

#include "model/variable.h"

struct fill_problem {
    const char *text; /* to follow "volume NAME " */
    const struct tenancy_place *place;
};

/* Sets all of `mount` but its name. */
bool volume_fill(struct tenancy_arena *arena, const struct tenancy_template *template,
                 const struct values *values, struct tenancy_mount *mount,
                 struct fill_problem *problem);

#endif
