/* The plugin's stamp in a job's AdminComment, which may be NULL: see job_submit_tenancy(8). */
#ifndef STENANT_UTIL_STAMP_H
#define STENANT_UTIL_STAMP_H

#include "util/util.h"

/* Recycling ends the comment with this, and its reason. */
#define RECYCLED_MARK "tenancy-recycled:"

/* NULL if there is no such field. */
const char *stamp_field(const char *comment, const char *key);
/* The whole comment, with that field set or, for NULL, taken out. It must have a stamp. */
const char *stamp_with_field(const char *comment, const char *key, const char *value);

#endif
