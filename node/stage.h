/* Each volume is first mounted where only root can reach it, and gets its flags there. So no user
 * sees it half made, and no volume's target can hide another's source. */
#ifndef TENANCY_NODE_STAGE_H
#define TENANCY_NODE_STAGE_H

#include "walk.h"

/* The caller's namespace must not propagate mounts to any other. */
bool stage_open(void);
void stage_close(void);

/* A new, empty directory on the stage. Empty text after a failure. */
struct name stage_directory(void);

bool stage_volume(const struct job *job, const struct tenancy_mount *volume, size_t index,
                  const char *directory);

#endif
