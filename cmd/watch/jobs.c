#include "watch/watch.h"

#include "util/file.h"

#include <ctype.h>
#include <fcntl.h>

void *grow(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = *capacity ? 2 * *capacity : 16;
    return must(reallocarray(items, *capacity, size));
}

static size_t place_of(const struct jobs *jobs, uint32_t id)
{
    size_t low = 0;

    for (size_t high = jobs->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (jobs->items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct job *jobs_find(const struct jobs *jobs, uint32_t id)
{
    size_t place = place_of(jobs, id);

    return place < jobs->count && jobs->items[place].id == id ? &jobs->items[place] : NULL;
}

struct job *jobs_get(struct jobs *jobs, uint32_t id)
{
    struct job *job = jobs_find(jobs, id);

    if (job)
        return job;
    size_t place = place_of(jobs, id);
    jobs->items = grow(jobs->items, jobs->count, &jobs->capacity, sizeof(*job));
    job = &jobs->items[place];
    memmove(job + 1, job, (jobs->count++ - place) * sizeof(*job));
    *job = (struct job){.id = id, .gpu_percent = TENANCY_UNSET, .gpu_memory_mib = TENANCY_UNSET};
    return job;
}

bool read_text(int directory, const char *path, char *text, size_t size)
{
    CLOSED int file = openat(directory, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t length = file < 0 ? -1 : read(file, text, size - 1);

    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

uint64_t number_after(const char *text, const char *label)
{
    size_t length = strlen(label);

    for (const char *line = text; line; line = strchr(line, '\n'), line += line != NULL)
        if (strncmp(line, label, length) == 0 && isdigit((unsigned char)line[length]))
            return amount_min(strtoull(line + length, NULL, 10), TENANCY_HUGE);
    return TENANCY_UNSET;
}
