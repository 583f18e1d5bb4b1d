#include "overlay/file.h"

#include "model/overlay.h"
#include "util/file.h"
#include "util/yaml_text.h"

#include <fcntl.h>
#include <libgen.h>
#include <sys/file.h>

/* Hidden, and so no part of the policy. */
#define DRAFT "." TENANCY_OVERLAY_FILE ".new"
#define LOCK "." TENANCY_OVERLAY_FILE ".lock"

static const char heading[] =
    "# Written by stenant, and laid over the policy. Do not edit: 'stenant overlay' lists these\n"
    "# changes, 'stenant overlay drop' takes one back, and 'stenant audit' says why each was "
    "made.\n";

/* Whoever can read the policy can read this, and nobody else. */
static bool match_policy(const struct overlay_file *file, struct stat *like)
{
    if (stat(file->policy_path, like) != 0)
        return false;
    like->st_mode = (like->st_mode & 0644) | S_IWUSR;
    return true;
}

static bool lock_directory(struct overlay_file *file, const char *directory)
{
    bool made = mkdir(directory, 0755) == 0;
    struct stat like;

    if (!made && errno != EEXIST)
        return fail("cannot make %s: %s", directory, strerror(errno));
    file->directory = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (file->directory < 0 ||
        (made && (!match_policy(file, &like) ||
                  (fchown(file->directory, like.st_uid, like.st_gid) != 0 && geteuid() == 0) ||
                  fchmod(file->directory, like.st_mode | (like.st_mode & 0444) >> 2) != 0)))
        return fail("cannot open %s: %s", directory, strerror(errno));

    /* A file that only writers can open: any reader could hold the directory's lock for ever. */
    CLOSED int lock =
        openat(file->directory, LOCK, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    return (lock >= 0 && flock(lock, LOCK_EX) == 0 &&
            (file->lock = fcntl(lock, F_DUPFD_CLOEXEC, 0)) >= 0) ||
           fail("cannot lock %s/" LOCK ": %s", directory, strerror(errno));
}

json_t *overlay_changes(const struct tenancy_source *source)
{
    if (!source)
        return NEW_ARRAY;
    json_t *content = scratch_json(yaml_text_read(source));
    json_t *changes = json_object_get(content, "changes");

    if (content && (!same_text(text_at(content, "version"), "1") || !json_is_array(changes)))
        return fail("%s is damaged, or of a later release", source->name);
    return changes;
}

/* Is the file itself what the last good policy cannot take? A change would then write over it. */
static bool is_left_out(const struct overlay_file *file)
{
    return tenancy_overlay_renew(NEW_SOURCES, &file->before.sources, file->policy_path) ||
           (access(file->path, R_OK) != 0 && errno != ENOENT);
}

bool overlay_file_open(struct overlay_file *file, const char *policy_path, bool writing)
{
    struct in_force *before = &file->before;

    file->policy_path = policy_path;
    file->path = must((char *)tenancy_overlay_path(scratch, policy_path));
    if (writing && !lock_directory(file, dirname(textf("%s", file->path))))
        return false;
    *before = in_force_read(policy_path, false);
    if (writing && before->policy && in_force_fault(before) && is_left_out(file))
        *before = in_force_read(policy_path, true);
    if (!before->sources.count)
        return fail("%s", in_force_fault(before));
    file->digest = tenancy_sources_digest(&before->sources);
    return (file->changes = overlay_changes(tenancy_overlay_among(&before->sources))) != NULL;
}

void overlay_file_close(struct overlay_file *file)
{
    if (file->directory >= 0) {
        if (file->lock >= 0)
            unlinkat(file->directory, DRAFT, 0);
        close(file->directory);
    }
    if (file->lock >= 0)
        close(file->lock);

    *file = OVERLAY_FILE_CLOSED;
}

/* During a fault, the plugin would take a missing file for part of the fault, and keep its changes.
 */
static void replace_source(struct overlay_file *file, const char *text, size_t size)
{
    const struct in_force *before = &file->before;
    bool kept = json_array_size(file->changes) || (before->policy && in_force_fault(before));
    struct tenancy_source overlay = {file->path, text, size};

    file->sources = sources_over(&before->sources, kept ? &overlay : NULL);
}

struct tenancy_policy *overlay_file_try(struct overlay_file *file)
{
    json_auto_t *content =
        pack("{si sO}", "version", TENANCY_OVERLAY_VERSION, "changes", file->changes);
    struct tenancy_notes *notes = NEW_NOTES;
    const char *text = yaml_text(content, heading, 2);

    if (!text)
        return NULL;
    replace_source(file, text, strlen(text));
    struct tenancy_policy *policy = policy_parse(&file->sources, notes);
    if (!policy)
        fail("%s", !notes->count                                   ? "out of memory"
                   : tenancy_overlay_wrote(&notes->items[0].place) ? notes->items[0].text
                                                                   : notes->items[0].line);
    return policy;
}

bool overlay_file_prepare(struct overlay_file *file)
{
    const struct tenancy_source *source = tenancy_overlay_among(&file->sources);
    struct stat like;

    return !source ||
           (match_policy(file, &like) &&
            write_draft(file->directory, DRAFT, (struct span){source->text, source->size},
                        &like)) ||
           fail("cannot write %s: %s", file->path, strerror(errno));
}

bool overlay_file_commit(struct overlay_file *file)
{
    int directory = file->directory;

    if ((tenancy_overlay_among(&file->sources)
             ? renameat(directory, DRAFT, directory, TENANCY_OVERLAY_FILE)
             : unlinkat(directory, TENANCY_OVERLAY_FILE, 0)) != 0)
        return fail("cannot replace %s: %s", file->path, strerror(errno));
    fsync(directory);
    return true;
}
