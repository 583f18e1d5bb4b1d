#include "mounts.h"

#include "process.h"

bool nfs_mount(const struct tenancy_mount *volume, const char *directory)
{
    /* Of two options the later counts. */
    const char *options = "retry=0";
    for (size_t i = 0; options && i < volume->option_count; i++)
        options = tenancy_arena_printf(&memory, "%s,%s", options, volume->options[i]);
    if (options)
        options = tenancy_arena_printf(&memory, "%s,fg,nosuid,nodev%s", options,
                                       volume->read_only ? ",ro" : "");
    const char *words[] = {
        "/sbin/mount.nfs", volume->sources->text, directory, "-n", "-o", options, NULL};
    return options ? program_run(words, "mount", volume->sources->text) : fail("out of memory");
}
