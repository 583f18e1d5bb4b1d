/* A request's fields as people are shown them, named after sbatch's options. */
#ifndef STENANT_POLICY_JOB_FIELDS_H
#define STENANT_POLICY_JOB_FIELDS_H

#include "model/request.h"
#include "util/util.h"

enum job_field_kind {
    FIELD_TEXT,
    FIELD_COUNT,
    FIELD_MINUTES,
    FIELD_MIB,
    FIELD_SHARING,
    FIELD_CHOICE,
};

struct job_field {
    const char *name;
    enum job_field_kind kind;
    size_t offset;
};

extern const struct job_field job_fields[];
extern const size_t job_field_count;

bool job_field_differs(const struct tenancy_request *a, const struct tenancy_request *b,
                       const struct job_field *field);

/* "unset" if it is. */
const char *job_say(const struct tenancy_request *job, const struct job_field *field);
json_t *job_value(const struct tenancy_request *job, const struct job_field *field);

#endif
