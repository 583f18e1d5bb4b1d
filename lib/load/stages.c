#include "load/load.h"

#include "load/lay.h"

#include <string.h>
#include <time.h>

/* Gives a map, or false. */
static bool parse_file(struct tenancy_reader *reader, struct tenancy_source source, bool is_main,
                       size_t *budget, struct tenancy_yaml *root)
{
    char *name = tenancy_arena_strdup(reader->arena, source.name);

    for (char *at = name; at && *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';
    source.name = name;
    if (!name || !tenancy_yaml_parse(&source, reader->scratch, budget, reader->notes, root))
        return false;
    if (root->kind == TENANCY_YAML_MAP)
        return true;
    if (root->kind != TENANCY_YAML_NOTHING)
        return tenancy_fault(reader, &root->place,
                             "a policy is a map of keys, such as 'version: 1' and 'tenants:'");
    if (is_main)
        return tenancy_fault(reader, &root->place,
                             "the file is empty; a policy needs 'version: 1' and 'tenants'");
    /* A file that was commented out is meant to say nothing; a blank one may be half saved. */
    if (!memchr(source.text, '#', source.size))
        return tenancy_fault(reader, &root->place,
                             "the file is empty; remove it, or leave a comment in it");
    *root = (struct tenancy_yaml){.place = root->place, .kind = TENANCY_YAML_MAP};
    return true;
}

bool stages_read(struct tenancy_reader *reader, const struct tenancy_sources *sources,
                 struct tenancy_stages *stages)
{
    struct tenancy_yaml *roots =
        tenancy_arena_alloc(reader->scratch, sources->count, sizeof(*roots));
    size_t budget = TENANCY_MAX_POLICY_BYTES;
    struct tenancy_yaml overlay = {0};
    size_t count = 0;
    bool parsed = true;

    if (!roots)
        return false;
    for (size_t i = 0; i < sources->count; i++)
        if (i && tenancy_overlay_wrote(&(struct tenancy_place){sources->items[i].name, 0, 0}))
            parsed &= parse_file(reader, sources->items[i], false, &budget, &overlay);
        else
            parsed &= parse_file(reader, sources->items[i], i == 0, &budget, &roots[count++]);
    /* Without one of its files, the rest would show faults that are none. */
    if (!parsed)
        return false;

    stages->written = stages->platform = stages->in_force = join_files(reader, roots, count);
    if (reader->scratch->failed)
        return false;
    if (!tenancy_yaml_find(&roots[0], "version") && tenancy_yaml_find(&stages->written, "version"))
        tenancy_fault(reader, &roots[0].place, "the key 'version' is missing");
    reader->timezone = tenancy_yaml_find(&stages->written, "timezone");
    if (overlay.count)
        stages->in_force = overlay_lay(reader, &stages->platform, &overlay);
    return !reader->scratch->failed;
}

bool tenancy_overlay_stages(const struct tenancy_sources *sources, struct tenancy_arena *arena,
                            struct tenancy_stages *stages)
{
    struct tenancy_notes notes = {0};
    struct tenancy_policy unread = {.at = time(NULL)};
    struct tenancy_reader reader = {
        .arena = arena, .scratch = arena, .notes = &notes, .policy = &unread};
    bool good = sources->count && stages_read(&reader, sources, stages);

    tenancy_notes_clear(&notes);
    return good;
}
