/* How a verb gets its policy. While the files have a fault, the one in force is the plugin's last
 * good one, with the overlay as it is on disk. */
#ifndef STENANT_POLICY_LOAD_H
#define STENANT_POLICY_LOAD_H

#include "load/load.h"
#include "util/util.h"

#define LAST_GOOD_POLICY_USED                                                                      \
    "until that is mended, the last good policy stays in force, and is used"

/* All that these functions give is in scratch memory. */
struct in_force {
    struct tenancy_sources sources; /* of the policy; without one, what could be read */
    struct tenancy_policy *policy; /* NULL: the files have a fault, and no earlier one is at hand */
    enum tenancy_outcome outcome;  /* of the files */
    struct tenancy_notes notes;    /* likewise */
};

/* It prints nothing. With `files_only`, as for --policy, it leaves out the last good policy. */
struct in_force in_force_read(const char *path, bool files_only);

/* The sources of the last good policy at `path`. There are none if this user cannot read the
 * plugin's copy, or that is of another policy. */
struct tenancy_sources last_good_sources(const char *path);

/* The files' first fault; NULL if they have none. */
const char *in_force_fault(const struct in_force *in_force);

/* Prints the files' faults on standard error. EXIT_YES if there is a policy; else EXIT_NO for a
 * faulty one, and EXIT_TROUBLE for one that cannot be read. Warnings are left to `stenant check`.
 */
enum exit_status in_force_tell(const struct in_force *in_force);

/* Reads and tells. */
enum exit_status load_policy(const char *path, bool files_only, struct tenancy_policy **policy);

/* NULL if it is faulty. `notes` may be NULL. */
struct tenancy_policy *policy_parse(const struct tenancy_sources *sources,
                                    struct tenancy_notes *notes);

/* Likewise, as it is at another time. NULL comes with failure(). */
struct tenancy_policy *policy_at(const struct tenancy_sources *sources, time_t at);

/* A day or a time in the policy's zone, or how long from now. With `whole_day`, a day stands for
 * its end. 0 comes with failure(), which names `what`. */
time_t policy_time(const struct tenancy_policy *policy, const char *what, const char *text,
                   bool whole_day);
/* An end, as `until` would have it. */
struct tenancy_words say_until(const struct tenancy_policy *policy, time_t until);

/* Those sources with that overlay in place of their own; with NULL, with none. */
struct tenancy_sources sources_over(const struct tenancy_sources *sources,
                                    const struct tenancy_source *overlay);

SCRATCH_OWNS(scratch_sources, struct tenancy_sources *, tenancy_sources_clear)
SCRATCH_OWNS(scratch_notes, struct tenancy_notes *, tenancy_notes_clear)
#define NEW_SOURCES scratch_sources(NEW(struct tenancy_sources))
#define NEW_NOTES scratch_notes(NEW(struct tenancy_notes))

/* One to a line, on standard error. */
void print_notes(const struct tenancy_notes *notes, bool with_warnings);

#endif
