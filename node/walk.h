/* Goes down a path one name at a time, by descriptors. It follows no symbolic link, and what it
 * has opened cannot be swapped for something else. */
#ifndef TENANCY_NODE_WALK_H
#define TENANCY_NODE_WALK_H

#include "job.h"

#include <limits.h>
#include <sys/stat.h>

struct walk {
    const struct job *job;
    const char *path;
    const char *rest;      /* the names still to go; empty at the end */
    const char *user_from; /* from this name on, the user's rights count and not root's */
    int fd;                /* O_PATH, of the directory reached */
};

#define WALKING __attribute__((cleanup(walk_end)))
void walk_end(struct walk *walk);

/* Goes as far as there are directories. A missing one is no failure; a link or a file is.
 * `job` may be NULL if no name is the user's. */
bool walk_existing(struct walk *walk, const struct job *job, const struct tenancy_path *path);

/* All the way. Returns an O_PATH descriptor. */
int walk_open(const struct job *job, const struct tenancy_path *path);

struct name {
    char text[NAME_MAX + 1];
};

bool walk_next_is_users(const struct walk *walk);

/* Goes into the next name, making it first if it is missing, with the caller's rights. `made` may
 * be NULL. */
bool walk_make(struct walk *walk, mode_t mode, bool *made);

/* Can nobody but root rename or remove root's entries in this directory? */
bool is_roots_to_arrange(const struct stat *directory);

/* From here on, files are reached with the user's rights; or with root's again. */
bool act_as_user(const struct job *job);
void act_as_root(void);

/* A path by which mount() reaches just what the descriptor holds. */
struct name fd_path(int fd);

#endif
