/* A name service like SSSD with ignore_group_members: it lists neither users nor a group's members,
 * and answers only about one name or number. Its data are in /etc/unlisted: `passwd` and `group`,
 * and the switches `hang` and `down`. */
#include <grp.h>
#include <nss.h>
#include <pwd.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): glibc chooses the names */
nss_getpwnam_r _nss_unlisted_getpwnam_r;
nss_getpwuid_r _nss_unlisted_getpwuid_r;
nss_getgrnam_r _nss_unlisted_getgrnam_r;
nss_initgroups_dyn _nss_unlisted_initgroups_dyn;

/* Only the plugin's threads hang: slurmctld itself asks about each job's user. */
static FILE *open_data(const char *path)
{
    char thread[32] = "";
    FILE *name = fopen("/proc/thread-self/comm", "re");

    if (name && !fgets(thread, sizeof(thread), name))
        thread[0] = '\0';
    if (name)
        fclose(name);
    bool ours = strncmp(thread, "tenancy", strlen("tenancy")) == 0;
    while (ours && access("/etc/unlisted/hang", F_OK) == 0)
        usleep(20000);
    return ours && access("/etc/unlisted/down", F_OK) == 0 ? NULL : fopen(path, "re");
}

static enum nss_status find_user(const char *name, uid_t uid, struct passwd *user, char *buffer,
                                 size_t size)
{
    FILE *file = open_data("/etc/unlisted/passwd");
    struct passwd *found = NULL;

    while (file && fgetpwent_r(file, user, buffer, size, &found) == 0)
        if (name ? strcmp(user->pw_name, name) == 0 : user->pw_uid == uid)
            break;
    if (file)
        fclose(file);
    return found ? NSS_STATUS_SUCCESS : NSS_STATUS_NOTFOUND;
}

enum nss_status _nss_unlisted_getpwnam_r(const char *name, struct passwd *user, char *buffer,
                                         size_t size, int *error)
{
    *error = 0;
    return find_user(name, 0, user, buffer, size);
}

enum nss_status _nss_unlisted_getpwuid_r(uid_t uid, struct passwd *user, char *buffer, size_t size,
                                         int *error)
{
    *error = 0;
    return find_user(NULL, uid, user, buffer, size);
}

enum nss_status _nss_unlisted_getgrnam_r(const char *name, struct group *group, char *buffer,
                                         size_t size, int *error)
{
    FILE *file = open_data("/etc/unlisted/group");
    struct group *found = NULL;

    *error = 0;
    while (file && fgetgrent_r(file, group, buffer, size, &found) == 0)
        if (strcmp(group->gr_name, name) == 0)
            break;
    if (file)
        fclose(file);
    if (found)
        found->gr_mem[0] = NULL;
    return found ? NSS_STATUS_SUCCESS : NSS_STATUS_NOTFOUND;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
enum nss_status _nss_unlisted_initgroups_dyn(const char *name, gid_t primary, long *count,
                                             long *room, gid_t **gids, long limit, int *error)
{
    FILE *file = open_data("/etc/unlisted/group");
    struct group group;
    struct group *found = NULL;
    char buffer[1024];

    (void)limit;
    *error = 0;
    while (file && fgetgrent_r(file, &group, buffer, sizeof(buffer), &found) == 0)
        for (char **member = group.gr_mem; *member; member++)
            if (strcmp(*member, name) == 0 && group.gr_gid != primary && *count < *room)
                (*gids)[(*count)++] = group.gr_gid;
    if (file)
        fclose(file);
    return NSS_STATUS_SUCCESS;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
