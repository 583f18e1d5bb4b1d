#include "overlay/file.h"

#include "load/overlay_source.h"
#include "model/overlay.h"
#include "util/failure.h"
#include "util/values.h"
#include "util/yaml_text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Hidden, and so no part of the policy. */
#define DRAFT "." TENANCY_OVERLAY_FILE ".new"
#define LOCK "." TENANCY_OVERLAY_FILE ".lock"

static const char heading[] =
    "# Written by stenant, and laid over the policy. Do not edit: 'stenant overlay' lists these\n"
    "# changes, 'stenant overlay drop' takes one back, and 'stenant audit' says why each was "
    "made.\n";

/* Whoever can read the policy can read this, and nobody else. */
static bool match_policy(const struct overlay_file *file, int fd, bool is_directory)
{
    struct stat policy;

    if (stat(file->policy_path, &policy) != 0)
        return false;
    mode_t mode = (policy.st_mode & 0644) | S_IWUSR;
    if (fchown(fd, policy.st_uid, policy.st_gid) != 0 && geteuid() == 0)
        return false;
    return fchmod(fd, is_directory ? mode | (mode & 0444) >> 2 : mode) == 0;
}

static bool lock_directory(struct overlay_file *file, const char *directory)
{
    bool made = mkdir(directory, 0755) == 0;

    if (!made && errno != EEXIST)
        return fail("cannot make %s: %s", directory, strerror(errno));
    file->directory = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (file->directory < 0 || (made && !match_policy(file, file->directory, true)))
        return fail("cannot open %s: %s", directory, strerror(errno));
    /* A file that only writers can open: any reader could hold the directory's lock for ever. */
    int lock = openat(file->directory, LOCK, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (lock >= 0 && flock(lock, LOCK_EX) == 0) {
        file->lock = lock;
        return true;
    }
    fail("cannot lock %s/" LOCK ": %s", directory, strerror(errno));
    if (lock >= 0)
        close(lock);
    return false;
}

static bool read_changes(struct overlay_file *file)
{
    const struct tenancy_source *source = tenancy_overlay_among(&file->before.sources);
    json_auto_t *content = source ? yaml_text_read(source) : NULL;
    json_t *changes = json_object_get(content, "changes");

    if (source && !content)
        return false;
    if (source && (!same_text(text_at(content, "version"), "1") || !json_is_array(changes)))
        return fail("%s is damaged, or of a later release", file->path);
    file->changes = source ? json_incref(changes) : must(json_array());
    return true;
}

/* Is the file itself what the last good policy cannot take? A change would then write over it. */
static bool is_left_out(const struct overlay_file *file)
{
    struct tenancy_sources renewed = {0};
    bool differs = tenancy_overlay_renew(&renewed, &file->before.sources, file->policy_path);

    tenancy_sources_clear(&renewed);
    return differs || (access(file->path, R_OK) != 0 && errno != ENOENT);
}

bool overlay_file_open(struct overlay_file *file, const char *policy_path, bool writing)
{
    struct in_force *before = &file->before;

    file->policy_path = policy_path;
    file->path = must((char *)tenancy_overlay_path(&file->arena, policy_path));
    if (writing &&
        !lock_directory(file, dirname(must(tenancy_arena_strdup(&file->arena, file->path)))))
        return false;
    in_force_read(before, policy_path);
    if (writing && before->policy && in_force_fault(before) && is_left_out(file)) {
        in_force_clear(before);
        in_force_read_files(before, policy_path);
    }
    if (!before->sources.count)
        return fail("%s", in_force_fault(before));
    file->digest = tenancy_sources_digest(&before->sources);
    return read_changes(file);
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
    tenancy_sources_clear(&file->sources);
    in_force_clear(&file->before);
    tenancy_arena_free(&file->arena);
    json_decref(file->changes);
    *file = OVERLAY_FILE_CLOSED;
}

/* During a fault, the plugin would take a missing file for part of the fault, and keep its changes.
 */
static void replace_source(struct overlay_file *file, const char *text, size_t size)
{
    const struct in_force *before = &file->before;
    bool kept = json_array_size(file->changes) || (before->policy && in_force_fault(before));
    struct tenancy_source overlay = {file->path, text, size};

    tenancy_sources_clear(&file->sources);
    must(tenancy_overlay_over(&file->sources, &before->sources, kept ? &overlay : NULL) ? file
                                                                                        : NULL);
}

struct tenancy_policy *overlay_file_try(struct overlay_file *file)
{
    json_auto_t *content =
        pack("{si sO}", "version", TENANCY_OVERLAY_VERSION, "changes", file->changes);
    struct tenancy_notes notes = {0};
    char *text = NULL;
    size_t size = 0;
    FILE *out = must(open_memstream(&text, &size));

    fputs(heading, out);
    bool good = yaml_text_write(out, content, 2);
    must(fclose(out) == 0 ? text : NULL);
    if (good)
        replace_source(file, text, size);
    free(text);
    struct tenancy_policy *policy = good ? tenancy_policy_parse(&file->sources, &notes) : NULL;
    if (good && !policy && notes.count)
        fail("%s", tenancy_overlay_wrote(&notes.items[0].place) ? notes.items[0].text
                                                                : notes.items[0].line);
    else if (good && !policy)
        fail("out of memory");
    tenancy_notes_clear(&notes);
    return policy;
}

bool overlay_file_prepare(struct overlay_file *file)
{
    const struct tenancy_source *source = tenancy_overlay_among(&file->sources);

    if (!source)
        return true;
    unlinkat(file->directory, DRAFT, 0);
    int fd = openat(file->directory, DRAFT, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    FILE *out = fd >= 0 ? must(fdopen(fd, "w")) : NULL;
    bool good = out && match_policy(file, fd, false) &&
                fwrite(source->text, 1, source->size, out) == source->size && fflush(out) == 0 &&
                fsync(fd) == 0;
    if (!good)
        fail("cannot write %s: %s", file->path, strerror(errno));
    if (out)
        fclose(out);
    return good;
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
