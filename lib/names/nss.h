/* Single questions to the name service. A call may take as long as the service does. */
#ifndef TENANCY_NAMES_NSS_H
#define TENANCY_NAMES_NSS_H

#include "names/directory.h"

#include <grp.h>
#include <pwd.h>
#include <stdio.h>

/* Holds the text of the last answer. A zeroed one is ready; free `bytes` at the end. */
struct nss_buffer {
    char *bytes;
    size_t size;
};

/* By name or, with NULL, by uid. */
enum tenancy_lookup nss_user(const char *name, uint32_t uid, struct nss_buffer *buffer,
                             struct passwd *user);
enum tenancy_lookup nss_group(const char *name, struct nss_buffer *buffer, struct group *group);

/* The next entry of a file. TENANCY_NO_SUCH_NAME at its end. */
enum tenancy_lookup nss_next_user(FILE *file, struct nss_buffer *buffer, struct passwd *user);
enum tenancy_lookup nss_next_group(FILE *file, struct nss_buffer *buffer, struct group *group);

/* All of a user's groups, from malloc. NULL: out of memory. */
gid_t *nss_groups_of(const char *name, gid_t primary, size_t *count);

/* SSSD keeps a user's groups for an hour and a half, unless they log in on this host. This has it
 * ask its server now. False if there is no SSSD, or no answer. */
bool nss_renew(const char *name, gid_t primary);

/* Users and groups for which the functions above answer where the name service knows none. */
struct nss_stand_in {
    char *name;
    uint32_t uid, gid;
    const gid_t *gids;
    size_t gid_count;
};
struct nss_stand_ins {
    struct tenancy_map users, uids; /* of struct nss_stand_in; a uid is in digits */
    struct tenancy_map groups;      /* of gid_t */
};
/* It may be NULL, and return NULL. Only a program with one thread may set it. */
extern const struct nss_stand_ins *(*nss_last_resort)(void);

/* Where nsswitch.conf in the directory `etc` sends the questions of a database. */
enum nss_sources {
    NSS_ELSEWHERE,  /* not first to the file */
    NSS_FILE_FIRST, /* to the file, then to a directory service */
    NSS_FILE_ALONE, /* to the file, and perhaps to systemd for its few users */
};
enum nss_sources nss_sources_of(const char *etc, const char *database);

FILE *nss_open(const char *etc, const char *name);

#endif
