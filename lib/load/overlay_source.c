#include "load/load.h"

#include "model/overlay.h"

#include <string.h>

const struct tenancy_source *tenancy_overlay_among(const struct tenancy_sources *sources)
{
    for (size_t i = 1; i < sources->count; i++)
        if (tenancy_overlay_wrote(&(struct tenancy_place){.file = sources->items[i].name}))
            return &sources->items[i];
    return NULL;
}

bool tenancy_overlay_same(const struct tenancy_source *a, const struct tenancy_source *b)
{
    return a && b ? a->size == b->size && memcmp(a->text, b->text, a->size) == 0 : a == b;
}

static bool add(struct tenancy_sources *sources, const struct tenancy_source *source)
{
    return tenancy_sources_add(sources, source->name, source->text, source->size);
}

/* In the order in which they would be read: the digest depends on it. */
bool tenancy_overlay_over(struct tenancy_sources *out, const struct tenancy_sources *written,
                          const struct tenancy_source *overlay)
{
    const struct tenancy_source *old = tenancy_overlay_among(written);
    bool good = true;

    for (size_t i = 0; good && i < written->count; i++) {
        const struct tenancy_source *source = &written->items[i];
        if (i && overlay && strcmp(basename(source->name), TENANCY_OVERLAY_FILE) > 0) {
            good = add(out, overlay);
            overlay = NULL;
        }
        good = good && (source == old || add(out, source));
    }
    return good && (!overlay || add(out, overlay));
}

const char *tenancy_overlay_path(struct tenancy_arena *arena, const char *policy_path)
{
    return tenancy_arena_printf(arena, "%.*s" TENANCY_PARTS_DIRECTORY "/" TENANCY_OVERLAY_FILE,
                                (int)(basename(policy_path) - policy_path), policy_path);
}

bool tenancy_overlay_renew(struct tenancy_sources *out, const struct tenancy_sources *written,
                           const char *policy_path)
{
    struct tenancy_sources file = {0};
    struct tenancy_notes notes = {0};
    const char *path = tenancy_overlay_path(&file.arena, policy_path);
    bool renewed = written->count && path &&
                   tenancy_sources_read(&file, path, &notes) == TENANCY_LOADED &&
                   !tenancy_overlay_same(file.items, tenancy_overlay_among(written)) &&
                   tenancy_overlay_over(out, written, file.items);

    tenancy_notes_clear(&notes);
    tenancy_sources_clear(&file);
    return renewed;
}
