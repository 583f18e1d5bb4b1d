/* The books' record of what was last applied to each association. It is what tells our limits from
 * the site's own. */
#ifndef STENANT_SESSION_RECORD_H
#define STENANT_SESSION_RECORD_H

#include "util/util.h"

enum record_kind {
    NO_RECORD,
    FOR_TENANT,
    FOR_PROJECT,
    FOR_HIGH,   /* a coop's NAME-hi */
    FOR_PARENT, /* an account that we made only to put a tenant below it */
    FOR_MEMBER,
    FOR_GUEST,
    FOR_QOS, /* see tree_qos() */
    FOR_ROOT_ACCOUNT,
    FOR_LICENSE, /* see model/licenses.h */
};

/* A zeroed one is none. */
struct record {
    enum record_kind kind;
    const char *key, *cluster, *account, *user, *partition, *tenant;
    bool made;        /* the association is there because of us */
    json_t *settings; /* as in tree.h; null: cleared */
    json_t *earlier;  /* the site's value of each that we have overwritten or taken over */
    json_t *adopted;  /* true where the policy began by saying what Slurm had, as import does */
    json_t *terms;    /* of an allocation: see terms.h. May be NULL */
    const char *holder, *resource; /* of a licence: whose per_user it keeps, and of what */
};

struct records {
    struct scope *memory;
    struct record *items;
    size_t count;
    struct tenancy_map by_key;
};

/* From the table `applied`, as {KEY: record}, which they keep. */
struct records records_read(json_t *stored);
struct record record_find(const struct records *records, const char *key);

/* With settings of its own, in scratch memory. */
struct record record_copy(struct record record);
/* As it is stored; null for none. */
json_t *record_json(const struct record *record);

#endif
