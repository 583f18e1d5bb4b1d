#include "load/stages.h"

#include "load/join.h"
#include "load/keys/sections.h"
#include "load/lay.h"

bool tenancy_overlay_stages(const struct tenancy_sources *sources, struct tenancy_arena *arena,
                            struct tenancy_stages *stages)
{
    struct tenancy_notes notes = {0};
    struct tenancy_policy unread = {0};
    struct tenancy_reader reader = {
        .arena = arena, .scratch = arena, .notes = &notes, .policy = &unread};
    struct tenancy_yaml *roots = tenancy_arena_alloc(arena, sources->count, sizeof(*roots));
    struct tenancy_yaml overlay = {0};
    size_t budget = TENANCY_MAX_POLICY_BYTES;
    size_t count = 0;
    bool good = roots && sources->count;

    for (size_t i = 0; good && i < sources->count; i++) {
        const struct tenancy_source *source = &sources->items[i];
        bool is_overlay = i && tenancy_overlay_wrote(&(struct tenancy_place){source->name, 0, 0});
        struct tenancy_yaml *root = is_overlay ? &overlay : &roots[count++];
        good = tenancy_yaml_parse(source, arena, &budget, &notes, root);
        if (root->kind != TENANCY_YAML_MAP)
            *root = (struct tenancy_yaml){.kind = TENANCY_YAML_MAP};
    }
    if (good)
        stages->written = stages->platform = stages->in_force = join_files(&reader, roots, count);
    if (good && overlay.count && !arena->failed)
        stages->in_force = overlay_lay_in_stages(&reader, &stages->platform, &overlay);
    tenancy_notes_clear(&notes);
    return good && !arena->failed;
}
