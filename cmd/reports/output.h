/* A batch job's output file. */
#ifndef STENANT_REPORTS_OUTPUT_H
#define STENANT_REPORTS_OUTPUT_H

#include "api/api.h"

enum {
    OUTPUT_MOST_BYTES = 1024 * 1024,
    DOWNLOAD_MOST_BYTES = 64 * 1024 * 1024,
};

/* With whose rights the caller reads it: their own, or the job's owner's if they administer the
 * platform or the written policy has admins_read_output for the job's tenant. */
uid_t output_reader(const struct query *query, const struct tenancy_tenant *tenant, uid_t owner);

/* Opens it with this process's rights. For anyone but the job's owner, it must be a file of that
 * owner's that has no other name: someone else who can write to its directory could else have any
 * file read. -1, NULL and false come with failure(). */
int output_open_for(const char *path, uid_t owner, uid_t caller, off_t *size);

/* {"text", "bytes": the file's size, "cut": whether more comes before} */
json_t *output_tail(int file, off_t size, json_int_t lines);

/* Up to DOWNLOAD_MOST_BYTES from `offset` on. With -1 it is the whole file, if that is no more. */
bool output_copy(int file, off_t size, off_t offset, FILE *out);

#endif
