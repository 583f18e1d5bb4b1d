/* From a policy's files to a policy, in two steps: read them, then parse what was read. */
#ifndef TENANCY_LOAD_LOAD_H
#define TENANCY_LOAD_LOAD_H

#include "load/yaml/tree.h"
#include "model/policy.h"

#include <stdio.h>

/* Beside the policy's main file. */
#define TENANCY_PARTS_DIRECTORY "tenancy.d"

/* Tells one set from another, wherever its directory is. It is no signature. */
struct tenancy_digest {
    char text[17];
};

enum tenancy_outcome {
    TENANCY_LOADED,
    TENANCY_FAULTY,     /* the notes say where */
    TENANCY_UNREADABLE, /* a file could not be read, or memory ran out: a note says so, and errno */
};

/* Reads `path` and the files of tenancy.d beside it into an empty set. Clear it in any case. */
enum tenancy_outcome tenancy_sources_read(struct tenancy_sources *sources, const char *path,
                                          struct tenancy_notes *notes);
/* Copies both name and text. False: out of memory. */
bool tenancy_sources_add(struct tenancy_sources *sources, const char *name, const char *text,
                         size_t size);
struct tenancy_digest tenancy_sources_digest(const struct tenancy_sources *sources);
void tenancy_sources_clear(struct tenancy_sources *sources);

/* Does a file of this name in tenancy.d count? Editors' and package managers' leftovers do not. */
bool tenancy_sources_is_part(const char *file_name);

/* The policy as it is now, or at another time: see model/ending.h. They read no file but that of
 * its time zone. NULL if `notes` then holds any fault. The policy points into neither argument. */
struct tenancy_policy *tenancy_policy_parse_at(const struct tenancy_sources *sources, int64_t at,
                                               struct tenancy_notes *notes);
struct tenancy_policy *tenancy_policy_parse(const struct tenancy_sources *sources,
                                            struct tenancy_notes *notes);

/* Both steps. `*policy` is NULL unless the outcome is TENANCY_LOADED. */
enum tenancy_outcome tenancy_policy_read(const char *path, struct tenancy_policy **policy,
                                         struct tenancy_notes *notes);

/* NULL does nothing. */
void tenancy_policy_free(struct tenancy_policy *policy);

/* stored.c: a policy's files in one stream: how the plugin keeps the last good policy, and the
 * books one that was accepted. */

/* The plugin's copy, in StateSaveLocation/tenancy. */
#define TENANCY_STORED_POLICY "policy"

bool tenancy_sources_store(const struct tenancy_sources *sources, FILE *out);
/* Into an empty set; clear it in any case. False: damaged, or out of memory. */
bool tenancy_sources_recall(struct tenancy_sources *sources, FILE *in);

/* overlay_source.c: the overlay as one of a policy's sources. It changes apart from the files that
 * people write, so it can be laid over an earlier version of those: the last good one, or the one
 * last applied. */

/* NULL if the set has none. */
const struct tenancy_source *tenancy_overlay_among(const struct tenancy_sources *sources);

/* Either may be NULL. */
bool tenancy_overlay_same(const struct tenancy_source *a, const struct tenancy_source *b);

/* Fills an empty set with a copy of `written`, in which `overlay`, or with NULL nothing, stands for
 * its own. Clear it in any case. False: out of memory. */
bool tenancy_overlay_over(struct tenancy_sources *out, const struct tenancy_sources *written,
                          const struct tenancy_source *overlay);

/* The same with the overlay that is on disk. False also if that is the one in `written`, or cannot
 * be read: a directory that has gone must not take the changes with it. */
bool tenancy_overlay_renew(struct tenancy_sources *out, const struct tenancy_sources *written,
                           const char *policy_path);

/* Where the overlay of that policy is. NULL: out of memory. */
const char *tenancy_overlay_path(struct tenancy_arena *arena, const char *policy_path);

/* stages.c: the policy's YAML before and after the overlay is laid over it, for those who edit it.
 */

struct tenancy_stages {
    struct tenancy_yaml written;
    struct tenancy_yaml platform; /* with the platform's changes */
    struct tenancy_yaml in_force; /* and with the tenants' */
};

/* For the loader, with at least one source. False if there is nothing to read on with. */
struct tenancy_reader;
bool stages_read(struct tenancy_reader *reader, const struct tenancy_sources *sources,
                 struct tenancy_stages *stages);

/* For the sources of a sound policy. The trees are in `arena`. False: out of memory. */
bool tenancy_overlay_stages(const struct tenancy_sources *sources, struct tenancy_arena *arena,
                            struct tenancy_stages *stages);

#endif
