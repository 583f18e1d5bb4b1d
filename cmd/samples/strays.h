/* The use of a node that its `watch` could tie to no job, by user. */
#ifndef STENANT_SAMPLES_STRAYS_H
#define STENANT_SAMPLES_STRAYS_H

#include "recycle/judge.h"
#include "util/util.h"

/* A zeroed one knows of none. */
struct stray_record {
    struct stray_user *users; /* those seen of late; to be freed */
    size_t count;
    struct tenancy_trace orphans_cpu;
};

/* Takes a report's `strays`, which may be NULL, and forgets what is older than `memory` seconds.
 * `*forgotten` rises to the last time of that.  */
void stray_record_add(struct stray_record *record, const json_t *strays, uint32_t now,
                      uint32_t memory, uint32_t *forgotten);

/* The most of a host measure that a job of a report may have used: with no cgroup, also what may be
 * its owner's among the `strays`. TENANCY_NOT_MEASURED if the report does not say. */
uint32_t strays_with(const json_t *strays, const json_t *job, enum tenancy_measure measure);

/* Fills in the traces of `use` for a job of that user. */
void stray_record_use(const struct stray_record *record, uint32_t uid, struct tenancy_use *use);

#endif
