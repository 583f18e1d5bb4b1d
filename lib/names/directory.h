/* What the name service says of a policy's users and groups. Nothing here needs Slurm. */
#ifndef TENANCY_NAMES_DIRECTORY_H
#define TENANCY_NAMES_DIRECTORY_H

#include "model/facts.h"
#include "model/policy.h"

#include <stdio.h>

enum tenancy_lookup {
    TENANCY_FOUND,
    TENANCY_NO_SUCH_NAME,
    TENANCY_LOOKUP_FAILED, /* or it was never asked for: conclude nothing */
};

struct tenancy_group {
    const char *name;
    uint32_t gid;
    const struct tenancy_user **members; /* primary and secondary; only users who exist */
    size_t member_count;
    bool complete; /* false: it may have members whom the name service does not list */
};

struct tenancy_directory_query {
    const struct tenancy_names *users;  /* a policy's `users`; may be NULL */
    const struct tenancy_names *groups; /* its `groups` */
    /* More users to ask one by one for their groups, which finds members whom the name service does
     * not list: those of Slurm's accounting, say. May be NULL. */
    const struct tenancy_names *candidates;
    /* Also list all users, to find primary members. Never inside slurmctld: a process has one
     * position in that list, and Slurm uses it. */
    bool enumerate;
    bool offline;         /* read the local files only, and take every other lookup as failed */
    bool without_members; /* only the gids of the groups are wanted */
    const char *etc;      /* where nsswitch.conf, passwd and group are; NULL: /etc */
    /* Its answers are kept where a lookup fails now. May be NULL. */
    const struct tenancy_directory *earlier;
};

/* It never changes, and keeps nothing of the query. NULL: memory ran out. */
struct tenancy_directory *tenancy_directory_resolve(const struct tenancy_directory_query *query);
void tenancy_directory_free(struct tenancy_directory *directory);

/* A user or a group of the query, or a member of one. The last argument may be NULL. */
enum tenancy_lookup tenancy_directory_user(const struct tenancy_directory *directory,
                                           const char *name, const struct tenancy_user **user);
enum tenancy_lookup tenancy_directory_group(const struct tenancy_directory *directory,
                                            const char *name, const struct tenancy_group **group);
/* NULL: not among them. */
const struct tenancy_user *tenancy_directory_uid(const struct tenancy_directory *directory,
                                                 uint32_t uid);

/* How many lookups failed, whether or not an earlier answer stands in. */
size_t tenancy_directory_failures(const struct tenancy_directory *directory);
/* Does it have every user, with all their groups? So it is with local files alone. */
bool tenancy_directory_complete(const struct tenancy_directory *directory);
/* Some group that came from a directory service, or NULL. */
const char *tenancy_directory_remote_group(const struct tenancy_directory *directory);

/* Adds the groups with this gid to a copy of one of its users, or to a new one. False: out of
 * memory. */
bool tenancy_directory_add_gid(const struct tenancy_directory *directory, uint32_t gid,
                               struct tenancy_arena *arena, struct tenancy_user *user);

/* The stored form, which serves as `earlier` after a restart. NULL: damaged, or out of memory. */
void tenancy_directory_write(const struct tenancy_directory *directory, FILE *out);
struct tenancy_directory *tenancy_directory_read(FILE *in);

#endif
