/* A request's fields as people are shown them, named after sbatch's options. */
#ifndef STENANT_POLICY_JOB_FIELDS_H
#define STENANT_POLICY_JOB_FIELDS_H

#include "model/verdict.h"
#include "util/util.h"

enum job_field_kind {
    FIELD_TEXT,
    FIELD_COUNT,
    FIELD_MINUTES,
    FIELD_MIB,
    FIELD_SHARING,
};

struct job_field {
    const char *name;
    enum job_field_kind kind;
    size_t offset;
};

extern const struct job_field job_fields[];
extern const size_t job_field_count;

/* For a FIELD_TEXT, and for a number. */
const char *job_text(const struct tenancy_request *job, const struct job_field *field);
uint64_t job_number(const struct tenancy_request *job, const struct job_field *field);

bool job_field_differs(const struct tenancy_request *a, const struct tenancy_request *b,
                       const struct job_field *field);

/* "unset" if it is. The result may lie in `words`. */
const char *job_say(const struct tenancy_request *job, const struct job_field *field,
                    struct tenancy_words *words);
json_t *job_value(const struct tenancy_request *job, const struct job_field *field);

/* The name and target of each of the verdict's volumes. */
json_t *job_volumes(const struct tenancy_verdict *verdict);

#endif
