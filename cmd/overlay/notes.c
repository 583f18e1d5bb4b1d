#include "overlay/notes.h"

#include "model/overlay.h"

void overlay_note(struct session *session)
{
    const struct tenancy_overlay *overlay = session->policy->overlay;

    for (size_t i = 0; overlay && i < overlay->count; i++) {
        const struct tenancy_change *change = &overlay->changes[i];
        if (change->hides.line)
            add_note("the change of %s hides what is written at %s:%" PRIu32, change->path,
                     change->hides.file, change->hides.line);
        if (change->idle)
            add_note("the change of %s is not in force: %s", change->path, change->idle);
    }
}
