/* A policy's files, from disk into memory. */
#include "base/text.h"
#include "load/load.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool tenancy_sources_add(struct tenancy_sources *sources, const char *name, const char *text,
                         size_t size)
{
    struct tenancy_source source = {tenancy_arena_strdup(&sources->arena, name),
                                    tenancy_arena_copy(&sources->arena, size ? text : "", size),
                                    size};

    struct tenancy_source *items =
        source.name && source.text ? realloc(sources->items, (sources->count + 1) * sizeof(source))
                                   : NULL;

    if (!items)
        return false;
    sources->items = items;
    sources->items[sources->count++] = source;
    return true;
}

void tenancy_sources_clear(struct tenancy_sources *sources)
{
    free(sources->items);
    tenancy_arena_free(&sources->arena);
    *sources = (struct tenancy_sources){0};
}

struct tenancy_digest tenancy_sources_digest(const struct tenancy_sources *sources)
{
    struct tenancy_digest result = {""};
    struct sha256_ctx hash;
    uint8_t bytes[sizeof(result.text) / 2];

    sha256_init(&hash);
    for (size_t i = 0; i < sources->count; i++) {
        const char *name = i ? basename(sources->items[i].name) : "";
        sha256_update(&hash, strlen(name) + 1, (const uint8_t *)name);
        sha256_update(&hash, sizeof(size_t), (const uint8_t *)&sources->items[i].size);
        sha256_update(&hash, sources->items[i].size, (const uint8_t *)sources->items[i].text);
    }
    sha256_digest(&hash, sizeof(bytes), bytes);
    base16_encode_update(result.text, sizeof(bytes), bytes);
    return result;
}

bool tenancy_sources_is_part(const char *file_name)
{
    const char *ending = strrchr(file_name, '.');

    return ending && !strchr(".#~", file_name[0]) &&
           (strcasecmp(ending, ".yaml") == 0 || strcasecmp(ending, ".yml") == 0);
}

/* Hidden files, and such as water.yaml~ or water.yaml.dpkg-old, but not Notepad's .yaml.txt. */
static bool is_leftover(const char *name)
{
    if (strchr(".#~", name[0]) || starts_with(name, "README"))
        return true;
    return (strstr(name, ".yaml") || strstr(name, ".yml")) && !strstr(name, ".txt");
}

struct reading {
    struct tenancy_sources *sources;
    struct tenancy_notes *notes;
    size_t room;
    int error;
};

static enum tenancy_outcome unreadable(struct reading *reading, const char *path, int error)
{
    reading->error = error;
    tenancy_notes_fault(reading->notes, &(struct tenancy_place){.file = path}, "cannot read it: %s",
                        strerror(error));
    return TENANCY_UNREADABLE;
}

static enum tenancy_outcome too_large(struct reading *reading, const char *path)
{
    tenancy_notes_fault(reading->notes, &(struct tenancy_place){path, 1, 1},
                        "the policy is larger than the limit of %d MiB",
                        TENANCY_MAX_POLICY_BYTES >> 20);
    return TENANCY_FAULTY;
}

/* To the end, whatever fstat said: this may be a pipe, or a file that grows. */
static enum tenancy_outcome read_bytes(struct reading *reading, const char *path, int fd,
                                       size_t expected)
{
    char *text = NULL;
    size_t size = 0;
    size_t capacity = 0;
    int error = 0;

    while (!error && size <= reading->room) {
        if (size == capacity) {
            capacity = amount_min(capacity ? capacity * 2 : expected + 4096, reading->room + 1);
            char *grown = realloc(text, capacity);
            if (!grown) {
                error = ENOMEM;
                break;
            }
            text = grown;
        }
        ssize_t got = read(fd, text + size, capacity - size);
        if (got == 0)
            break;
        if (got > 0)
            size += (size_t)got;
        else if (errno != EINTR)
            error = errno;
    }
    if (!error && size <= reading->room && !tenancy_sources_add(reading->sources, path, text, size))
        error = ENOMEM;
    free(text);
    if (error)
        return unreadable(reading, path, error);
    if (size > reading->room)
        return too_large(reading, path);
    reading->room -= size;
    return TENANCY_LOADED;
}

static enum tenancy_outcome read_file(struct reading *reading, const char *path)
{
    /* O_NONBLOCK only for opening, where a FIFO with no writer would hang. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    enum tenancy_outcome outcome = TENANCY_LOADED;
    struct stat status;

    if (fd < 0)
        return unreadable(reading, path, errno);
    if (fstat(fd, &status) != 0 || fcntl(fd, F_SETFL, 0) != 0)
        outcome = unreadable(reading, path, errno);
    else if ((uint64_t)status.st_size > reading->room)
        outcome = too_large(reading, path);
    else
        outcome = read_bytes(reading, path, fd, (size_t)status.st_size);
    close(fd);
    return outcome;
}

static enum tenancy_outcome read_part(struct reading *reading, const char *directory,
                                      const char *name)
{
    if (!tenancy_sources_is_part(name) && is_leftover(name))
        return TENANCY_LOADED;
    const char *path = tenancy_arena_printf(&reading->sources->arena, "%s/%s", directory, name);
    if (!path)
        return unreadable(reading, directory, ENOMEM);
    if (tenancy_sources_is_part(name))
        return read_file(reading, path);
    tenancy_notes_warn(reading->notes, &(struct tenancy_place){.file = path},
                       "not read, since its name does not end in .yaml");
    return TENANCY_LOADED;
}

/* Not alphasort: the order must not depend on the locale. */
static int compare_entries(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static enum tenancy_outcome read_parts(struct reading *reading, const char *directory)
{
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, NULL, compare_entries);
    enum tenancy_outcome outcome = TENANCY_LOADED;

    if (count < 0)
        return errno == ENOENT ? outcome : unreadable(reading, directory, errno);
    for (int i = 0; i < count; i++) {
        if (outcome == TENANCY_LOADED)
            outcome = read_part(reading, directory, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return outcome;
}

enum tenancy_outcome tenancy_sources_read(struct tenancy_sources *sources, const char *path,
                                          struct tenancy_notes *notes)
{
    struct reading reading = {sources, notes, TENANCY_MAX_POLICY_BYTES, 0};
    const char *directory = tenancy_arena_printf(&sources->arena, "%.*s" TENANCY_PARTS_DIRECTORY,
                                                 (int)(basename(path) - path), path);
    enum tenancy_outcome outcome =
        directory ? read_file(&reading, path) : unreadable(&reading, path, ENOMEM);

    if (outcome == TENANCY_LOADED)
        outcome = read_parts(&reading, directory);
    tenancy_notes_sort(notes);
    errno = reading.error;
    return outcome;
}
