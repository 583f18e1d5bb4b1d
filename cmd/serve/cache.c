#include "serve/cache.h"

#include "slurm/client.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum {
    SLOTS = 32,
};

/* Each slot is a file in memory that all workers inherit: a label, then JSON. The label is written
 * last, so a worker that is killed leaves no half answer. */
struct label {
    char name[64];
    time_t made;
    size_t size;
};

static int slots[SLOTS];
static bool is_open;

int cache_open(void)
{
    for (size_t i = 0; i < SLOTS; i++)
        if ((slots[i] = memfd_create("cache", MFD_CLOEXEC)) < 0)
            return -1;
    is_open = true;
    return slots[SLOTS - 1];
}

static time_t now(void)
{
    struct timespec time = {0};

    clock_gettime(CLOCK_BOOTTIME, &time);
    return time.tv_sec;
}

/* Record locks belong to a process, and so tell workers apart that share a descriptor. */
static bool lock(int slot, short type)
{
    struct flock whole = {.l_type = type, .l_whence = SEEK_SET};

    return fcntl(slot, F_SETLKW, &whole) == 0;
}

/* Locked, or -1. */
static int take_slot(const char *name)
{
    size_t hash = 0;

    if (!is_open || strlen(name) >= sizeof(((struct label *)NULL)->name))
        return -1;
    for (; *name; name++)
        hash = hash * 131 + (unsigned char)*name;
    return lock(slots[hash % SLOTS], F_WRLCK) ? slots[hash % SLOTS] : -1;
}

static char *recall(int slot, const char *name, int max_age)
{
    struct label label;

    if (pread(slot, &label, sizeof(label), 0) != sizeof(label) || strcmp(label.name, name) != 0 ||
        now() - label.made > max_age)
        return NULL;
    char *text = calloc(1, label.size + 1);
    if (text && pread(slot, text, label.size, sizeof(label)) == (ssize_t)label.size)
        return text;
    free(text);
    return NULL;
}

static bool keep(int slot, const char *name, const json_t *data)
{
    char *text = json_dumps(data, JSON_COMPACT | JSON_ENCODE_ANY);
    struct label label = {.made = now(), .size = text ? strlen(text) : 0};

    snprintf(label.name, sizeof(label.name), "%s", name);
    bool kept = ftruncate(slot, 0) == 0 && text &&
                pwrite(slot, text, label.size, sizeof(label)) == (ssize_t)label.size &&
                pwrite(slot, &label, sizeof(label), 0) == sizeof(label);
    free(text);
    return kept;
}

json_t *cache_ask(const char *name, int max_age,
                  json_t *(*ask)(const void *question, struct tenancy_words *why),
                  const void *question, int seconds, struct tenancy_words *why)
{
    int slot = take_slot(name);
    char *text = slot < 0 ? NULL : recall(slot, name, max_age);
    json_t *data = text ? NULL : tenancy_client_ask(ask, question, seconds, why);

    if (slot >= 0 && data)
        keep(slot, name, data);
    if (slot >= 0)
        lock(slot, F_UNLCK);
    if (text && !(data = json_loads(text, JSON_DECODE_ANY, NULL)))
        *why = (struct tenancy_words){"out of memory"};
    free(text);
    return data;
}

void cache_forget(const char *name)
{
    int slot = take_slot(name);

    if (slot < 0)
        return;
    keep(slot, "", json_null());
    lock(slot, F_UNLCK);
}
