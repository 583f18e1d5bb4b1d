/* Puts a plan's volumes in their places. */
#ifndef TENANCY_NODE_MOUNTS_H
#define TENANCY_NODE_MOUNTS_H

#include "job.h"
#include "settings.h"
#include "walk.h"

/* In the caller's namespace, which must be the job's own. */
bool mounts_make(const struct job *job, const struct settings *settings,
                 const struct tenancy_plan *plan);

/* In a new namespace, which is then bound to the job's state. */
bool mounts_make_apart(const struct job *job, const struct settings *settings,
                       const struct tenancy_plan *plan);

/* stage.c: each volume is first mounted where only root can reach it, and gets its flags there. So
 * no user sees it half made, and no volume's target can hide another's source. */

/* The caller's namespace must not propagate mounts to any other. */
bool stage_open(void);
void stage_close(void);

/* A new, empty directory on the stage. Empty text after a failure. */
struct name stage_directory(void);

bool stage_volume(const struct job *job, const struct tenancy_mount *volume, size_t index,
                  const char *directory);

/* cover.c: makes room for a missing mount point without a change to the host: its parent is
 * covered, for this job alone, by a small tmpfs that shows the parent's entries. */

/* Leaves the walk in a cover, where the next name can be made. */
bool cover_reach(struct walk *walk);

/* Makes them all read-only, so that nothing is written there and lost. */
bool covers_seal(void);

/* spool.c: slurmd's spool directory, where a volume covers it. A step runs the batch script from
 * there and keeps its sockets there, so it is mounted again inside the volume. */

struct spool {
    int fd;               /* -1: it is not in this namespace */
    const char *paths[2]; /* as slurm.conf has it, and without links */
};

/* Before any volume is in place. */
bool spool_open(struct spool *spool, const struct settings *settings, const char *node);

/* May this volume be mounted above it? */
bool spool_may_cover(const struct tenancy_mount *volume);

/* Does a mount on `target` cover it? */
bool spool_is_below(const struct spool *spool, const char *target);

/* Once a volume is on `target`. */
bool spool_show(const struct spool *spool, const char *target);

/* What the types of volume are made from. Each has a file of its name. */

/* Opens it, after making it if the volume says so. */
int bind_source_open(const struct job *job, const struct tenancy_mount *volume);

/* Through mount.nfs, which knows how to find a server and agree on a version. */
bool nfs_mount(const struct tenancy_mount *volume, const char *directory);

/* Into an empty directory, as files that the job's user alone can read. */
bool projection_copy(const struct job *job, const struct tenancy_mount *volume, int into);

/* scratch.c: scratch directories: SOURCE/tenancy.JOB.RANDOM.CLUSTER.NODE is root's alone, and the
 * job gets the directory `files` in it. */

/* Lines of "CLUSTER NODE SOURCE". A node reads no policy, and /run does not outlast a crash. */
#define SCRATCH_RECORD_DIRECTORY "/var/spool/tenancy-volumes"
#define SCRATCH_RECORD SCRATCH_RECORD_DIRECTORY "/sources"
#define STATE_NEW_SOURCE "new-source" /* the job has used a source that was not on record */

/* The directory for the job's mount number `index`, made at the first call. For a volume with a
 * size, it is root's. */
int scratch_open(const struct job *job, size_t index, const struct tenancy_mount *volume);

/* image.c: mounts the file system in that directory, which it makes at the first call. */
bool image_mount(const struct job *job, const struct tenancy_mount *volume, int outer,
                 const char *directory);

/* Those that a job's state names. */
void scratch_remove_all(int state);

/* Is this entry of a source a scratch directory of that cluster and node, and of which job? */
bool scratch_is_ours(int source, const char *name, const char *cluster, const char *node,
                     uint32_t *job_id);

#endif
