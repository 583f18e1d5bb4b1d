#include "admit/admission.h"

#include "base/path.h"
#include "base/words.h"

#include <string.h>

/* Of sbatch's patterns, those that a volume's target can hold too, as they stand in a plan. */
static const char *pattern_value(char letter, const struct tenancy_user *user)
{
    switch (letter) {
    case 'j':
        return TENANCY_JOB_ID_MARK;
    case 'N':
        return TENANCY_NODE_MARK;
    case 'u':
        return user ? user->name : NULL;
    default:
        return NULL;
    }
}

/* Returns the length. `out` may be NULL. */
static size_t fill_patterns(const char *path, const struct tenancy_user *user, char *out)
{
    size_t length = 0;

    for (; *path; path++) {
        const char *value = *path == '%' ? pattern_value(path[1], user) : NULL;
        size_t size = value ? strlen(value) : 1;
        if (out)
            out = mempcpy(out, value ? value : path, size);
        length += size;
        path += value != NULL;
    }
    return length;
}

/* Takes out . and .. and doubled slashes, as if there were no links. */
static void straighten(char *path)
{
    char *end = path;

    for (const char *name = path; *(name += strspn(name, "/"));) {
        size_t length = strcspn(name, "/");
        if (length > 2 || strspn(name, ".") < length) {
            *end++ = '/';
            memmove(end, name, length);
            end += length;
        } else if (length == 2 && end > path) {
            end = memrchr(path, '/', (size_t)(end - path));
        }
        name += length;
    }
    *end = '\0';
}

/* The innermost. */
static const struct tenancy_mount *volume_of(const struct tenancy_plan *plan, const char *path)
{
    for (size_t i = plan->mount_count; i-- > 0;)
        if (tenancy_path_within(path, plan->mounts[i].target.text))
            return &plan->mounts[i];
    return NULL;
}

static void check_file(const struct tenancy_plan *plan, const struct tenancy_request *job,
                       const char *option, const char *file, struct tenancy_verdict *verdict)
{
    struct tenancy_arena *arena = &verdict->arena;

    if (*file != '/' && (!job->workdir || *job->workdir != '/'))
        return;
    const char *path =
        *file == '/' ? file : tenancy_arena_printf(arena, "%s/%s", job->workdir, file);
    char *filled =
        path ? tenancy_arena_alloc(arena, fill_patterns(path, job->user, NULL) + 1, 1) : NULL;
    if (!filled) {
        tenancy_verdict_refuse_always(verdict, "volumes", NULL, "out of memory.");
        return;
    }
    fill_patterns(path, job->user, filled);
    straighten(filled);

    const struct tenancy_mount *volume = volume_of(plan, filled);
    if (volume && (volume->type == TENANCY_SCRATCH || volume->type == TENANCY_TMPFS))
        tenancy_verdict_refuse_always(verdict, "volumes", NULL,
                                      "this job's output %s is in volume %s, and would be deleted "
                                      "when the job ends; give --%s a path outside %s.",
                                      tenancy_say_text(path).text, volume->name, option,
                                      tenancy_say_text(volume->target.text).text);
}

void tenancy_volumes_check_output(const struct tenancy_plan *plan,
                                  const struct tenancy_request *job,
                                  struct tenancy_verdict *verdict)
{
    if (job->kind != TENANCY_BATCH)
        return;
    check_file(plan, job, "output", job->output && *job->output ? job->output : "slurm-%j.out",
               verdict);
    if (job->error && *job->error)
        check_file(plan, job, "error", job->error, verdict);
}
