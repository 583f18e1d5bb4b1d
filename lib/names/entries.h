/* The inside of a directory: resolve.c fills it from the name service, directory.c from a file. */
#ifndef TENANCY_NAMES_ENTRIES_H
#define TENANCY_NAMES_ENTRIES_H

#include "names/directory.h"

struct user_entry {
    struct tenancy_user user;
    enum tenancy_lookup lookup;
    bool remote; /* not from /etc/passwd */
    struct user_entry *next;
    const struct group_entry *latest_group;
};

struct membership {
    struct user_entry *user;
    struct membership *next;
};

struct group_entry {
    struct tenancy_group group;
    enum tenancy_lookup lookup;
    bool remote;
    struct membership *memberships; /* perhaps with a user twice */
    struct group_entry *next;
};

struct tenancy_directory {
    struct tenancy_arena arena;
    struct tenancy_map users_by_name;
    struct tenancy_map groups_by_name;
    struct user_entry *users; /* the latest first */
    struct group_entry *groups;
    struct user_entry **by_uid; /* a hash table */
    size_t uid_slots;
    struct group_entry **by_gid; /* sorted */
    size_t gid_count;
    size_t failures;
    bool complete;
};

/* The entry of that name, which begins as TENANCY_LOOKUP_FAILED. NULL: out of memory. */
struct user_entry *entries_user(struct tenancy_directory *directory, const char *name);
struct group_entry *entries_group(struct tenancy_directory *directory, const char *name);

void entries_join(struct tenancy_directory *directory, struct group_entry *group,
                  struct user_entry *user);

/* Once every group has its gid. Then entries_with_gid() gives the first of those that share one. */
void entries_sort_groups(struct tenancy_directory *directory);
size_t entries_with_gid(const struct tenancy_directory *directory, uint32_t gid);
#define EACH_WITH_GID(at, directory, number)                                                       \
    for (size_t at = entries_with_gid(directory, number);                                          \
         (at) < (directory)->gid_count && (directory)->by_gid[at]->group.gid == (number); (at)++)

/* Makes the lists and tables that readers use. If memory ran out, frees all and returns NULL. */
struct tenancy_directory *entries_finish(struct tenancy_directory *directory);

#endif
