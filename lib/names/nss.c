#include "names/nss.h"
#include "base/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BUFFER = 16 * 1024,
    LARGEST_BUFFER = 256 * 1024 * 1024,
    MOST_GROUPS = 1024 * 1024,
    RENEW_MS = 5 * 1000,
    SSSD_NO_CACHE = 1,
};

const struct nss_stand_ins *(*nss_last_resort)(void);

static const struct nss_stand_ins *stand_ins(void)
{
    return nss_last_resort ? nss_last_resort() : NULL;
}

static const struct nss_stand_in *stand_in_for(const char *name, uint32_t uid)
{
    const struct nss_stand_ins *known = stand_ins();
    char digits[16];

    if (!known)
        return NULL;
    snprintf(digits, sizeof(digits), "%u", uid);
    return name ? tenancy_map_find(&known->users, name) : tenancy_map_find(&known->uids, digits);
}

/* True while a call is to be made: at first, and after each that found the buffer too small. */
static bool try_again(struct nss_buffer *buffer, int *error)
{
    if (*error == -1 && buffer->bytes)
        return true;
    if ((*error != -1 && *error != ERANGE) || buffer->size >= LARGEST_BUFFER)
        return false;
    size_t size = buffer->size ? buffer->size * 4 : FIRST_BUFFER;
    char *bytes = realloc(buffer->bytes, size);
    if (!bytes) {
        *error = ENOMEM;
        return false;
    }
    *buffer = (struct nss_buffer){bytes, size};
    return true;
}

static enum tenancy_lookup outcome(int error, const void *found)
{
    if (error)
        return TENANCY_LOOKUP_FAILED;
    return found ? TENANCY_FOUND : TENANCY_NO_SUCH_NAME;
}

enum tenancy_lookup nss_user(const char *name, uint32_t uid, struct nss_buffer *buffer,
                             struct passwd *user)
{
    struct passwd *found = NULL;
    int error = -1;

    while (try_again(buffer, &error))
        error = name ? getpwnam_r(name, user, buffer->bytes, buffer->size, &found)
                     : getpwuid_r(uid, user, buffer->bytes, buffer->size, &found);
    const struct nss_stand_in *other = error || found ? NULL : stand_in_for(name, uid);
    if (!other)
        return outcome(error, found);
    snprintf(buffer->bytes, buffer->size, "%s", other->name);
    *user = (struct passwd){.pw_name = buffer->bytes, .pw_uid = other->uid, .pw_gid = other->gid};
    return TENANCY_FOUND;
}

enum tenancy_lookup nss_group(const char *name, struct nss_buffer *buffer, struct group *group)
{
    struct group *found = NULL;
    int error = -1;

    while (try_again(buffer, &error))
        error = getgrnam_r(name, group, buffer->bytes, buffer->size, &found);
    const struct nss_stand_ins *known = error || found ? NULL : stand_ins();
    const gid_t *gid = known ? tenancy_map_find(&known->groups, name) : NULL;
    if (!gid)
        return outcome(error, found);
    *group = (struct group){.gr_gid = *gid};
    return TENANCY_FOUND;
}

/* glibc steps back over an entry that did not fit. */
enum tenancy_lookup nss_next_user(FILE *file, struct nss_buffer *buffer, struct passwd *user)
{
    struct passwd *found = NULL;
    int error = -1;

    while (try_again(buffer, &error))
        error = fgetpwent_r(file, user, buffer->bytes, buffer->size, &found);
    return outcome(error == ENOENT ? 0 : error, found);
}

enum tenancy_lookup nss_next_group(FILE *file, struct nss_buffer *buffer, struct group *group)
{
    struct group *found = NULL;
    int error = -1;

    while (try_again(buffer, &error))
        error = fgetgrent_r(file, group, buffer->bytes, buffer->size, &found);
    return outcome(error == ENOENT ? 0 : error, found);
}

gid_t *nss_groups_of(const char *name, gid_t primary, size_t *count)
{
    const struct nss_stand_in *other = stand_in_for(name, 0);
    size_t more = other ? other->gid_count : 0;

    for (int room = 128; room <= MOST_GROUPS;) {
        gid_t *gids = calloc((size_t)room + more, sizeof(*gids));
        int found = room;
        if (!gids)
            return NULL;
        if (getgrouplist(name, primary, gids, &found) >= 0) {
            if (other)
                memcpy(gids + found, other->gids, more * sizeof(*gids));
            *count = (size_t)found + more;
            return gids;
        }
        free(gids);
        room = found > room ? found : room * 2;
    }
    return NULL;
}

bool nss_renew(const char *name, gid_t primary)
{
    void *library = dlopen("libsss_nss_idmap.so.0", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    int (*list_groups)(const char *, gid_t, gid_t *, int *, uint32_t, unsigned) = NULL;
    gid_t first = 0;
    int count = 1;

    if (!library)
        return false;
    *(void **)&list_groups = dlsym(library, "sss_nss_getgrouplist_timeout");
    int error =
        list_groups ? list_groups(name, primary, &first, &count, SSSD_NO_CACHE, RENEW_MS) : ENOSYS;
    dlclose(library);
    return !error || error == ERANGE;
}

FILE *nss_open(const char *etc, const char *name)
{
    char path[PATH_MAX];

    snprintf(path, sizeof(path), "%s/%s", etc ? etc : "/etc", name);
    return fopen(path, "re");
}

static enum nss_sources read_sources(char *list)
{
    enum nss_sources sources = NSS_ELSEWHERE;
    char *rest = NULL;

    list[strcspn(list, "#")] = '\0';
    for (char *word = strtok_r(list, " \t\r\n", &rest); word;
         word = strtok_r(NULL, " \t\r\n", &rest)) {
        if (sources == NSS_ELSEWHERE) {
            /* `compat` reads the file too, but a line in it may bring in NIS. */
            if (strcmp(word, "files") != 0)
                return strcmp(word, "compat") == 0 ? NSS_FILE_FIRST : NSS_ELSEWHERE;
            sources = NSS_FILE_ALONE;
        } else if (strcmp(word, "systemd") != 0 && !strpbrk(word, "[=]")) {
            return NSS_FILE_FIRST;
        }
    }
    return sources;
}

enum nss_sources nss_sources_of(const char *etc, const char *database)
{
    enum nss_sources sources = NSS_FILE_ALONE; /* glibc's default */
    FILE *file = nss_open(etc, "nsswitch.conf");
    char *line = NULL;
    size_t room = 0;

    if (!file)
        return errno == ENOENT ? sources : NSS_ELSEWHERE;
    while (getline(&line, &room, file) > 0) {
        char *at = line + strspn(line, " \t");
        if (!starts_with(at, database))
            continue;
        at += strlen(database);
        at += strspn(at, " \t");
        if (*at == ':')
            sources = read_sources(at + 1);
    }
    /* A line that was not read may name a directory service. */
    if (!feof(file))
        sources = NSS_ELSEWHERE;
    free(line);
    fclose(file);
    return sources == NSS_FILE_ALONE && stand_ins() ? NSS_FILE_FIRST : sources;
}
