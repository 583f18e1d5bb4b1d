/* Fills a directory. getpwnam() reads /etc/passwd from its start for each name, which takes minutes
 * for 50,000, so the local files are read once and only what they lack is asked for. */
#include "names/entries.h"
#include "names/nss.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A service that fails this often in a row is down, and each try may cost a timeout. */
    MOST_FAILURES_IN_A_ROW = 10,
    /* With the files alone, a name that they lack can only be one of systemd's few. */
    MOST_NEEDLESS_LOOKUPS = 16,
    LOCAL_USERS = 1000,
};

struct resolution {
    const struct tenancy_directory_query *query;
    struct tenancy_directory *directory;
    struct tenancy_arena scratch;
    struct nss_buffer buffer;
    bool offline;
    bool users_local; /* the file has been read, and there is no other source */
    bool groups_local;
    size_t failures_in_a_row;
    size_t needless_lookups;
    size_t remote_found;
    size_t remote_lost; /* found earlier, and now said not to exist */
};

/* False if there is to be no lookup; `*lookup` then has the answer. */
static bool worth_asking(struct resolution *work, bool local, enum tenancy_lookup *lookup)
{
    if (local && (work->offline || work->needless_lookups++ >= MOST_NEEDLESS_LOOKUPS)) {
        *lookup = TENANCY_NO_SUCH_NAME;
        return false;
    }
    *lookup = TENANCY_LOOKUP_FAILED;
    return !work->offline && work->failures_in_a_row < MOST_FAILURES_IN_A_ROW;
}

static void count_answer(struct resolution *work, enum tenancy_lookup lookup, bool remote,
                         bool found_earlier)
{
    work->failures_in_a_row = lookup == TENANCY_LOOKUP_FAILED ? work->failures_in_a_row + 1 : 0;
    work->directory->failures += lookup == TENANCY_LOOKUP_FAILED;
    work->remote_found += remote && lookup == TENANCY_FOUND;
    work->remote_lost += found_earlier && lookup == TENANCY_NO_SUCH_NAME;
}

static void keep_user(struct resolution *work, const struct passwd *found, bool remote)
{
    /* Under `compat`, a line that begins with + or - is an instruction. */
    if (!found->pw_name || strchr("+-", found->pw_name[0]))
        return;
    struct user_entry *entry = entries_user(work->directory, found->pw_name);
    if (!entry || entry->lookup == TENANCY_FOUND)
        return;
    entry->lookup = TENANCY_FOUND;
    entry->user.uid = found->pw_uid;
    entry->user.gid = found->pw_gid;
    entry->remote = remote;
    work->remote_found += remote;
}

static void read_users(struct resolution *work)
{
    enum nss_sources sources = nss_sources_of(work->query->etc, "passwd");
    FILE *file = sources == NSS_ELSEWHERE ? NULL : nss_open(work->query->etc, "passwd");

    /* With room for the machine's own users, so that a large table need not grow. */
    if (work->query->users)
        tenancy_map_reserve(&work->directory->users_by_name, &work->directory->arena,
                            work->query->users->count + LOCAL_USERS);
    if (file) {
        struct passwd found;
        enum tenancy_lookup lookup = TENANCY_FOUND;
        while ((lookup = nss_next_user(file, &work->buffer, &found)) == TENANCY_FOUND)
            keep_user(work, &found, false);
        work->users_local = sources == NSS_FILE_ALONE && lookup == TENANCY_NO_SUCH_NAME;
        fclose(file);
    }
    if (work->query->enumerate && !work->users_local && !work->offline) {
        setpwent();
        for (const struct passwd *found; (found = getpwent());)
            keep_user(work, found, true);
        endpwent();
    }
}

static struct user_entry *find_user(struct resolution *work, const char *name)
{
    struct user_entry *entry = tenancy_map_find(&work->directory->users_by_name, name);
    const struct tenancy_directory *earlier = work->query->earlier;
    struct passwd found = {0};

    if (entry)
        return entry;
    entry = entries_user(work->directory, name);
    if (!entry)
        return NULL;
    const struct user_entry *old = earlier ? tenancy_map_find(&earlier->users_by_name, name) : NULL;
    if (worth_asking(work, work->users_local, &entry->lookup))
        entry->lookup = nss_user(name, 0, &work->buffer, &found);
    entry->user.uid = found.pw_uid;
    entry->user.gid = found.pw_gid;
    entry->remote = true;
    count_answer(work, entry->lookup, true,
                 !work->users_local && old && old->remote && old->lookup == TENANCY_FOUND);
    if (entry->lookup == TENANCY_LOOKUP_FAILED && old && old->remote) {
        entry->lookup = old->lookup;
        entry->user.uid = old->user.uid;
        entry->user.gid = old->user.gid;
    }
    return entry;
}

/* A copy, as the next lookup overwrites the buffer. */
static const char **copy_members(struct resolution *work, char *const *members)
{
    size_t count = 0;

    while (members && members[count])
        count++;
    const char **copy = tenancy_arena_alloc(&work->scratch, count + 1, sizeof(char *));
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = tenancy_arena_strdup(&work->scratch, members[i]);
    return copy;
}

static void join_all(struct resolution *work, struct group_entry *entry, const char **members)
{
    for (size_t i = 0; members && members[i] && !work->query->without_members; i++)
        entries_join(work->directory, entry, find_user(work, members[i]));
}

/* The first pass takes each group's gid; the second the members of every line with that gid, as a
 * long group may be spread over several. */
static void read_groups(struct resolution *work, FILE *file, bool first_pass)
{
    struct tenancy_directory *directory = work->directory;
    struct nss_buffer buffer = {0};
    enum tenancy_lookup lookup = TENANCY_FOUND;
    struct group found;

    if (fseek(file, 0, SEEK_SET) != 0)
        lookup = TENANCY_LOOKUP_FAILED;
    while (lookup == TENANCY_FOUND &&
           (lookup = nss_next_group(file, &buffer, &found)) == TENANCY_FOUND) {
        if (!first_pass) {
            EACH_WITH_GID(at, directory, found.gr_gid)
            {
                join_all(work, directory->by_gid[at], (const char **)found.gr_mem);
            }
            continue;
        }
        struct group_entry *entry = tenancy_map_find(&directory->groups_by_name, found.gr_name);
        if (entry && entry->lookup != TENANCY_FOUND) {
            entry->lookup = TENANCY_FOUND;
            entry->group.gid = found.gr_gid;
        }
    }
    if (lookup == TENANCY_LOOKUP_FAILED) {
        work->groups_local = false;
        /* The groups count as found by now, so nothing would ask for the members it missed. */
        directory->arena.failed |= !first_pass;
    }
    free(buffer.bytes);
}

static void find_group(struct resolution *work, struct group_entry *entry)
{
    const struct tenancy_directory *earlier = work->query->earlier;
    const char *name = entry->group.name;
    const struct group_entry *old =
        earlier ? tenancy_map_find(&earlier->groups_by_name, name) : NULL;
    enum tenancy_lookup lookup = TENANCY_LOOKUP_FAILED;
    struct group found = {0};

    /* A group in the file is asked for all the same, as a directory service may add members. */
    entry->remote = entry->lookup != TENANCY_FOUND;
    if (!entry->remote && work->groups_local)
        return;
    if (worth_asking(work, work->groups_local, &lookup))
        lookup = nss_group(name, &work->buffer, &found);
    count_answer(work, lookup, entry->remote,
                 !work->groups_local && old && old->remote && old->lookup == TENANCY_FOUND);
    if (lookup == TENANCY_FOUND) {
        entry->lookup = lookup;
        entry->group.gid = found.gr_gid;
        join_all(work, entry, copy_members(work, found.gr_mem));
    } else if (lookup == TENANCY_LOOKUP_FAILED && old && old->remote == entry->remote) {
        if (entry->remote) {
            entry->lookup = old->lookup;
            entry->group.gid = old->group.gid;
        }
        for (size_t i = 0; i < old->group.member_count; i++)
            entries_join(work->directory, entry, find_user(work, old->group.members[i]->name));
    } else if (entry->remote) {
        entry->lookup = lookup;
    }
}

static void join_by_gid(struct resolution *work, struct user_entry *user, uint32_t gid)
{
    EACH_WITH_GID(at, work->directory, gid)
    {
        entries_join(work->directory, work->directory->by_gid[at], user);
    }
}

static void find_users(struct resolution *work, const struct tenancy_names *names, bool with_groups)
{
    for (size_t i = 0; names && i < names->count; i++) {
        struct user_entry *user = find_user(work, names->items[i]);
        if (!with_groups || !user || user->lookup != TENANCY_FOUND)
            continue;
        size_t count = 0;
        gid_t *gids = nss_groups_of(user->user.name, user->user.gid, &count);
        work->directory->failures += !gids;
        for (size_t j = 0; gids && j < count; j++)
            join_by_gid(work, user, gids[j]);
        free(gids);
    }
}

static void resolve(struct resolution *work)
{
    const struct tenancy_directory_query *query = work->query;
    struct tenancy_directory *directory = work->directory;
    enum nss_sources sources = nss_sources_of(query->etc, "group");
    FILE *file = sources == NSS_ELSEWHERE ? NULL : nss_open(query->etc, "group");

    if (!query->without_members)
        read_users(work);
    for (size_t i = 0; query->groups && i < query->groups->count; i++)
        entries_group(directory, query->groups->items[i]);
    work->groups_local = file && sources == NSS_FILE_ALONE;
    if (file)
        read_groups(work, file, true);
    for (struct group_entry *entry = directory->groups; entry; entry = entry->next)
        find_group(work, entry);
    entries_sort_groups(directory);
    if (file && !query->without_members)
        read_groups(work, file, false);
    if (file)
        fclose(file);

    directory->complete = work->users_local && work->groups_local &&
                          nss_sources_of(query->etc, "initgroups") == NSS_FILE_ALONE;
    find_users(work, query->users, false);
    find_users(work, query->candidates,
               !directory->complete && !work->offline && directory->gid_count);
    for (struct user_entry *user = directory->users; user; user = user->next)
        join_by_gid(work, user, user->user.gid);
}

static struct tenancy_directory *attempt(const struct tenancy_directory_query *query, bool offline,
                                         bool *outage)
{
    struct resolution work = {
        .query = query, .directory = calloc(1, sizeof(*work.directory)), .offline = offline};

    if (!work.directory)
        return NULL;
    resolve(&work);
    *outage = work.remote_lost && !work.remote_found;
    work.directory->arena.failed |= work.scratch.failed;
    tenancy_arena_free(&work.scratch);
    free(work.buffer.bytes);
    return entries_finish(work.directory);
}

struct tenancy_directory *tenancy_directory_resolve(const struct tenancy_directory_query *query)
{
    bool outage = false;
    struct tenancy_directory *directory = attempt(query, query->offline, &outage);

    /* When SSSD or nslcd is down, glibc mostly reports "no such name". If every name that came from
     * such a service has gone at once, the service has. */
    if (outage) {
        tenancy_directory_free(directory);
        directory = attempt(query, true, &outage);
    }
    return directory;
}
