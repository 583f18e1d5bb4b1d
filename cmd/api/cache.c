#include "api/cache.h"

#include "client/client.h"
#include "util/calendar.h"

#include <fcntl.h>
#include <sys/mman.h>

enum {
    SLOTS = 256,
    NAME_SIZE = 96,
};

/* One sparse file in memory, which all workers inherit. It begins with the slots' names, each given
 * once and for good, so that no answer pushes out another. A slot has a label, then JSON or the
 * reason why there is none. The label is written last: a worker that is killed leaves no half. */
#define SLOT_BYTES ((off_t)1 << 32)

struct label {
    int64_t made_ms;
    size_t size;
    bool failed;
};

static int file = -1;

int cache_open(void)
{
    return file = memfd_create("cache", MFD_CLOEXEC);
}

/* Record locks belong to a process, and so tell workers apart that share a descriptor. */
static bool lock(off_t at, short type)
{
    struct flock byte = {.l_type = type, .l_whence = SEEK_SET, .l_start = at, .l_len = 1};

    return TEMP_FAILURE_RETRY(fcntl(file, F_SETLKW, &byte)) == 0;
}

/* Where the slot begins, locked; 0 if there is none to be had. */
static off_t take_slot(const char *name)
{
    size_t size = strlen(name) + 1;
    off_t slot = 0;

    if (file < 0 || size > NAME_SIZE || !lock(0, F_WRLCK))
        return 0;
    for (off_t i = 0; !slot && i < SLOTS; i++) {
        char known[NAME_SIZE] = "";
        if (pread(file, known, sizeof(known), i * NAME_SIZE) < 0)
            break;
        if (*known ? strcmp(known, name) == 0
                   : pwrite(file, name, size, i * NAME_SIZE) == (ssize_t)size)
            slot = (i + 1) * SLOT_BYTES;
    }
    lock(0, F_UNLCK);
    return slot && lock(slot, F_WRLCK) ? slot : 0;
}

static char *recall(off_t slot, int max_age, struct label *label)
{
    if (pread(file, label, sizeof(*label), slot) != sizeof(*label) || !label->size ||
        clock_milliseconds() - label->made_ms > max_age * 1000LL)
        return NULL;
    char *text = calloc(1, label->size + 1);
    if (text &&
        pread(file, text, label->size, slot + (off_t)sizeof(*label)) == (ssize_t)label->size)
        return text;
    free(text);
    return NULL;
}

static bool empty(off_t slot)
{
    return fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, slot, SLOT_BYTES) == 0;
}

/* A failure is kept too, or each who waited for it would wait as long again. */
static bool keep(off_t slot, const json_t *data, const struct tenancy_cause *why)
{
    char *text = data ? json_dumps(data, JSON_COMPACT | JSON_ENCODE_ANY) : strdup(why->text);
    struct label label;

    memset(&label, 0, sizeof(label));
    label.made_ms = clock_milliseconds();
    label.size = text ? strlen(text) : 0;
    label.failed = !data;
    /* No write takes over 2 GiB, so none reaches the next slot. */
    bool kept =
        empty(slot) && text &&
        pwrite(file, text, label.size, slot + (off_t)sizeof(label)) == (ssize_t)label.size &&
        pwrite(file, &label, sizeof(label), slot) == sizeof(label);
    free(text);
    return kept;
}

json_t *cache_ask(const char *name, int max_age,
                  json_t *(*ask)(const void *question, struct tenancy_cause *why),
                  const void *question, int seconds, struct tenancy_cause *why)
{
    struct label label = {0};
    off_t slot = take_slot(name);
    char *text = slot ? recall(slot, max_age, &label) : NULL;
    json_t *data = text ? NULL : tenancy_client_ask(ask, question, seconds, why);

    if (slot && !text)
        keep(slot, data, why);
    if (slot)
        lock(slot, F_UNLCK);
    if (text && (label.failed || !(data = json_loads(text, JSON_DECODE_ANY, NULL))))
        snprintf(why->text, sizeof(why->text), "%s", label.failed ? text : "out of memory");
    free(text);
    return data;
}

void cache_forget(const char *name)
{
    off_t slot = take_slot(name);

    if (!slot)
        return;
    empty(slot);
    lock(slot, F_UNLCK);
}
