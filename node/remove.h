/* Deletes a tree that a user has filled. */
#ifndef TENANCY_NODE_REMOVE_H
#define TENANCY_NODE_REMOVE_H

#include <stdbool.h>

/* Removes a directory that only root can enter, with all in it, at any depth. It follows no link
 * and enters no mount, and its use of memory and descriptors is bounded. False, with errno, if
 * something had to stay. */
bool remove_tree(int parent, const char *name);

#endif
