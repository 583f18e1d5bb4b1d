/* Whole files. These leave errno, and no failure(). */
#ifndef STENANT_UTIL_FILE_H
#define STENANT_UTIL_FILE_H

#include "util/util.h"

#include <sys/stat.h>

void descriptor_release(const int *file);
/* Declares a descriptor, perhaps -1, that is closed at the end of its scope. errno is kept. */
#define CLOSED __attribute__((cleanup(descriptor_release)))

/* All of a file or a pipe, with a NUL after it. NULL: EFBIG past `limit` bytes. */
char *read_text_file(const char *path, size_t limit, size_t *size);

/* Makes `name` anew in a directory, or with AT_FDCWD at a path, and follows no link there. It is on
 * the disk afterwards, for the caller to give it its real name in one step. It gets the owner, the
 * group and the mode of `like`, as far as this user may give them. */
bool write_draft(int directory, const char *name, struct span content, const struct stat *like);

/* A file of ours in the directory of $SLURM_CONF, or else in the one that this was built for. */
const char *conf_path(const char *name);
/* A name or a relative path, as seen from the directory of `file`; an absolute one stays. */
const char *path_beside(const char *file, const char *name);
/* Without its domain. */
const char *host_name(void);

#endif
