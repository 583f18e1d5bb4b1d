/* The overlay on disk. What is read of it is in scratch memory. False and NULL come with failure().
 */
#ifndef STENANT_OVERLAY_FILE_H
#define STENANT_OVERLAY_FILE_H

#include "policy/load.h"

#define OVERLAY_FILE_CLOSED ((struct overlay_file){.directory = -1, .lock = -1})

struct overlay_file {
    const char *policy_path;
    const char *path;
    int directory;
    int lock;               /* clusters that share a policy do not share that of the books */
    struct in_force before; /* as it was opened; it may have no policy */
    struct tenancy_sources sources; /* as last tried */
    struct tenancy_digest digest;   /* of `before` */
    json_t *changes;                /* as the file has them; the caller edits them */
};

/* The list of changes in an overlay's text; with NULL, an empty one. */
json_t *overlay_changes(const struct tenancy_source *source);

/* Reads the policy in force. With `writing` it first waits for other writers. */
bool overlay_file_open(struct overlay_file *file, const char *policy_path, bool writing);
void overlay_file_close(struct overlay_file *file);

/* The policy as it would be with `changes`. If it is faulty, failure() is its first fault. */
struct tenancy_policy *overlay_file_try(struct overlay_file *file);

/* Two steps, so that the books can come between: the first writes what was last tried beside the
 * file, and only the second makes it count. */
bool overlay_file_prepare(struct overlay_file *file);
bool overlay_file_commit(struct overlay_file *file);

#endif
