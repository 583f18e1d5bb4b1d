/* A directory's tables, its readers and its stored form. */
#include "names/entries.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define STORED_HEADING "slurm-tenancy names 1\n"

struct user_entry *entries_user(struct tenancy_directory *directory, const char *name)
{
    struct user_entry *entry = tenancy_map_find(&directory->users_by_name, name);

    if (entry)
        return entry;
    entry = tenancy_arena_alloc(&directory->arena, 1, sizeof(*entry));
    name = tenancy_arena_strdup(&directory->arena, name);
    if (!tenancy_map_put(&directory->users_by_name, &directory->arena, name, entry))
        return NULL;
    *entry = (struct user_entry){
        .user.name = name, .lookup = TENANCY_LOOKUP_FAILED, .next = directory->users};
    return directory->users = entry;
}

struct group_entry *entries_group(struct tenancy_directory *directory, const char *name)
{
    struct group_entry *entry = tenancy_map_find(&directory->groups_by_name, name);

    if (entry)
        return entry;
    entry = tenancy_arena_alloc(&directory->arena, 1, sizeof(*entry));
    name = tenancy_arena_strdup(&directory->arena, name);
    if (!tenancy_map_put(&directory->groups_by_name, &directory->arena, name, entry))
        return NULL;
    *entry = (struct group_entry){
        .group.name = name, .lookup = TENANCY_LOOKUP_FAILED, .next = directory->groups};
    return directory->groups = entry;
}

void entries_join(struct tenancy_directory *directory, struct group_entry *group,
                  struct user_entry *user)
{
    if (!user || user->lookup != TENANCY_FOUND)
        return;
    struct membership *link = tenancy_arena_alloc(&directory->arena, 1, sizeof(*link));
    if (link) {
        *link = (struct membership){user, group->memberships};
        group->memberships = link;
    }
}

static int compare_gids(const void *a, const void *b)
{
    uint32_t first = (*(struct group_entry *const *)a)->group.gid;
    uint32_t second = (*(struct group_entry *const *)b)->group.gid;

    return (first > second) - (first < second);
}

void entries_sort_groups(struct tenancy_directory *directory)
{
    directory->by_gid = tenancy_arena_alloc(&directory->arena, directory->groups_by_name.count + 1,
                                            sizeof(struct group_entry *));
    if (!directory->by_gid)
        return;
    for (struct group_entry *entry = directory->groups; entry; entry = entry->next)
        if (entry->lookup == TENANCY_FOUND)
            directory->by_gid[directory->gid_count++] = entry;
    qsort((void *)directory->by_gid, directory->gid_count, sizeof(struct group_entry *),
          compare_gids);
}

size_t entries_with_gid(const struct tenancy_directory *directory, uint32_t gid)
{
    size_t low = 0;

    for (size_t high = directory->gid_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (directory->by_gid[middle]->group.gid < gid)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct user_entry **uid_slot(const struct tenancy_directory *directory, uint32_t uid)
{
    size_t at = (uint64_t)(uid * 0x9e3779b9U) * directory->uid_slots >> 32;

    while (directory->by_uid[at] && directory->by_uid[at]->user.uid != uid)
        at = at + 1 < directory->uid_slots ? at + 1 : 0;
    return &directory->by_uid[at];
}

/* Drops doubles, and counts each group's members and each user's groups. */
static void count_members(struct group_entry *entry)
{
    for (struct membership **link = &entry->memberships; *link;) {
        struct user_entry *user = (*link)->user;
        if (user->latest_group == entry) {
            *link = (*link)->next;
            continue;
        }
        user->latest_group = entry;
        user->user.group_count++;
        entry->group.member_count++;
        link = &(*link)->next;
    }
}

static bool list_members(struct tenancy_arena *arena, struct group_entry *entry)
{
    size_t at = entry->group.member_count;

    entry->group.members = tenancy_arena_alloc(arena, at + 1, sizeof(struct tenancy_user *));
    if (!entry->group.members)
        return false;
    for (struct membership *link = entry->memberships; link; link = link->next) {
        struct tenancy_user *user = &link->user->user;
        if (!user->groups) {
            user->groups = tenancy_arena_alloc(arena, user->group_count, sizeof(char *));
            user->group_count = 0;
        }
        if (!user->groups)
            return false;
        ((const char **)user->groups)[user->group_count++] = entry->group.name;
        entry->group.members[--at] = user;
    }
    return true;
}

struct tenancy_directory *entries_finish(struct tenancy_directory *directory)
{
    for (struct group_entry *entry = directory->groups; entry; entry = entry->next) {
        entry->group.complete = directory->complete;
        count_members(entry);
    }
    for (struct group_entry *entry = directory->groups; entry; entry = entry->next)
        if (!list_members(&directory->arena, entry))
            break;
    directory->uid_slots = directory->users_by_name.count * 3 / 2 + 1;
    directory->by_uid =
        tenancy_arena_alloc(&directory->arena, directory->uid_slots, sizeof(struct user_entry *));
    if (!directory->by_uid || directory->arena.failed) {
        tenancy_directory_free(directory);
        return NULL;
    }
    /* Of two names with one uid the earlier wins, as with getpwuid(). */
    for (struct user_entry *entry = directory->users; entry; entry = entry->next)
        if (entry->lookup == TENANCY_FOUND)
            *uid_slot(directory, entry->user.uid) = entry;
    return directory;
}

void tenancy_directory_free(struct tenancy_directory *directory)
{
    if (directory)
        tenancy_arena_free(&directory->arena);
    free(directory);
}

enum tenancy_lookup tenancy_directory_user(const struct tenancy_directory *directory,
                                           const char *name, const struct tenancy_user **user)
{
    const struct user_entry *entry = tenancy_map_find(&directory->users_by_name, name);
    enum tenancy_lookup lookup = entry ? entry->lookup : TENANCY_LOOKUP_FAILED;

    if (user)
        *user = lookup == TENANCY_FOUND ? &entry->user : NULL;
    return lookup;
}

enum tenancy_lookup tenancy_directory_group(const struct tenancy_directory *directory,
                                            const char *name, const struct tenancy_group **group)
{
    const struct group_entry *entry = tenancy_map_find(&directory->groups_by_name, name);
    enum tenancy_lookup lookup = entry ? entry->lookup : TENANCY_LOOKUP_FAILED;

    if (group)
        *group = lookup == TENANCY_FOUND ? &entry->group : NULL;
    return lookup;
}

const struct tenancy_user *tenancy_directory_uid(const struct tenancy_directory *directory,
                                                 uint32_t uid)
{
    const struct user_entry *entry = *uid_slot(directory, uid);

    return entry ? &entry->user : NULL;
}

size_t tenancy_directory_failures(const struct tenancy_directory *directory)
{
    return directory->failures;
}

bool tenancy_directory_complete(const struct tenancy_directory *directory)
{
    return directory->complete;
}

const char *tenancy_directory_remote_group(const struct tenancy_directory *directory)
{
    for (size_t i = 0; !directory->complete && i < directory->gid_count; i++)
        if (directory->by_gid[i]->remote)
            return directory->by_gid[i]->group.name;
    return NULL;
}

bool tenancy_directory_add_gid(const struct tenancy_directory *directory, uint32_t gid,
                               struct tenancy_arena *arena, struct tenancy_user *user)
{
    EACH_WITH_GID(at, directory, gid)
    {
        const char *name = directory->by_gid[at]->group.name;
        size_t i = 0;
        while (i < user->group_count && user->groups[i] != name)
            i++;
        if (i < user->group_count)
            continue;
        const char **groups = tenancy_arena_alloc(arena, i + 1, sizeof(char *));
        if (!groups)
            return false;
        for (i = 0; i < user->group_count; i++)
            groups[i] = user->groups[i];
        groups[user->group_count++] = name;
        user->groups = groups;
    }
    return true;
}

/* A line for each user, "u UID GID NAME", and each group, "g GID 0 NAME", which its members follow
 * as "m 0 0 NAME". U and G stand for those from the local files, and n for a group that does not
 * exist. */
void tenancy_directory_write(const struct tenancy_directory *directory, FILE *out)
{
    fputs(STORED_HEADING, out);
    if (directory->complete)
        return;
    for (const struct user_entry *entry = directory->users; entry; entry = entry->next)
        if (entry->lookup == TENANCY_FOUND && (entry->remote || entry->user.group_count) &&
            !strchr(entry->user.name, '\n'))
            fprintf(out, "%c %" PRIu32 " %" PRIu32 " %s\n", entry->remote ? 'u' : 'U',
                    entry->user.uid, entry->user.gid, entry->user.name);
    for (size_t i = 0; i < directory->gid_count; i++) {
        const struct group_entry *entry = directory->by_gid[i];
        fprintf(out, "%c %" PRIu32 " 0 %s\n", entry->remote ? 'g' : 'G', entry->group.gid,
                entry->group.name);
        for (const struct membership *link = entry->memberships; link; link = link->next)
            if (!strchr(link->user->user.name, '\n'))
                fprintf(out, "m 0 0 %s\n", link->user->user.name);
    }
    for (const struct group_entry *entry = directory->groups; entry; entry = entry->next)
        if (entry->lookup == TENANCY_NO_SUCH_NAME)
            fprintf(out, "n 0 0 %s\n", entry->group.name);
}

static bool read_line(struct tenancy_directory *directory, char *line, struct group_entry **group)
{
    char *end = line + 1;
    uint32_t id = (uint32_t)strtoul(end, &end, 10);
    uint32_t gid = (uint32_t)strtoul(end, &end, 10);
    char *newline = strchr(end, '\n');

    if (*end++ != ' ' || !newline)
        return false;
    *newline = '\0';
    if (line[0] == 'u' || line[0] == 'U') {
        struct user_entry *user = entries_user(directory, end);
        if (!user)
            return false;
        user->user.uid = id;
        user->user.gid = gid;
        user->lookup = TENANCY_FOUND;
        user->remote = line[0] == 'u';
    } else if (line[0] == 'g' || line[0] == 'G' || line[0] == 'n') {
        *group = entries_group(directory, end);
        if (!*group || (*group)->lookup != TENANCY_LOOKUP_FAILED) /* it is named twice */
            return false;
        (*group)->group.gid = id;
        (*group)->lookup = line[0] == 'n' ? TENANCY_NO_SUCH_NAME : TENANCY_FOUND;
        (*group)->remote = line[0] != 'G';
    } else if (line[0] == 'm' && *group && (*group)->lookup == TENANCY_FOUND) {
        entries_join(directory, *group, tenancy_map_find(&directory->users_by_name, end));
    } else {
        return false;
    }
    return true;
}

struct tenancy_directory *tenancy_directory_read(FILE *in)
{
    struct tenancy_directory *directory = calloc(1, sizeof(*directory));
    struct group_entry *group = NULL;
    char *line = NULL;
    size_t room = 0;
    bool whole = directory && getline(&line, &room, in) > 0 && strcmp(line, STORED_HEADING) == 0;

    while (whole && getline(&line, &room, in) > 0)
        whole = read_line(directory, line, &group);
    free(line);
    /* When getline() lacks memory, it sets neither of the stream's flags. */
    if (!whole || !feof(in)) {
        tenancy_directory_free(directory);
        return NULL;
    }
    entries_sort_groups(directory);
    return entries_finish(directory);
}
