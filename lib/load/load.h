/* From a policy's files to a policy, in two steps: read them, then parse what was read. */
#ifndef TENANCY_LOAD_LOAD_H
#define TENANCY_LOAD_LOAD_H

#include "load/yaml/tree.h"
#include "model/policy.h"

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

/* No I/O. NULL if `notes` then holds any fault. The policy points into neither argument. */
struct tenancy_policy *tenancy_policy_parse(const struct tenancy_sources *sources,
                                            struct tenancy_notes *notes);

/* Both steps. `*policy` is NULL unless the outcome is TENANCY_LOADED. */
enum tenancy_outcome tenancy_policy_read(const char *path, struct tenancy_policy **policy,
                                         struct tenancy_notes *notes);

/* NULL does nothing. */
void tenancy_policy_free(struct tenancy_policy *policy);

#endif
