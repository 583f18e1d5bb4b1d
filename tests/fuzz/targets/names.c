/* The stored users and groups. Stored and read again, each has the same numbers and members. */
#include "../fuzz.h"

#include "names/directory.h"
#include "names/entries.h"

static struct tenancy_directory *read_bytes(char *bytes, size_t size)
{
    FILE *in = fmemopen(bytes, size, "r");

    MUST(in);
    struct tenancy_directory *directory = tenancy_directory_read(in);
    fclose(in);
    return directory;
}

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    struct tenancy_directory *first = read_bytes(text, size);
    char *stored = NULL;

    (void)arena;
    if (!first)
        return;
    FILE *out = open_memstream(&stored, &size);
    tenancy_directory_write(first, out);
    MUST(fclose(out) == 0);
    struct tenancy_directory *second = read_bytes(stored, size);
    MUST(second);
    for (const struct group_entry *entry = first->groups; entry; entry = entry->next) {
        const struct tenancy_group *group = NULL;

        MUST(tenancy_directory_group(second, entry->group.name, &group) == entry->lookup);
        if (entry->lookup != TENANCY_FOUND)
            continue;
        MUST(group->gid == entry->group.gid && group->member_count == entry->group.member_count);
        for (size_t i = 0; i < group->member_count; i++) {
            const struct tenancy_user *was = entry->group.members[i], *is = NULL;

            MUST(tenancy_directory_user(second, was->name, &is) == TENANCY_FOUND);
            MUST(is->uid == was->uid && is->group_count == was->group_count);
            MUST(tenancy_directory_uid(second, is->uid));
        }
    }
    free(stored);
    tenancy_directory_free(first);
    tenancy_directory_free(second);
}
