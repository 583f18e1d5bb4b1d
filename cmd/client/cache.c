#include "client/cache.h"

#include "client/conf.h"
#include "util/calendar.h"

#include <fcntl.h>
#include <sys/mman.h>

enum {
    SLOTS = 256,
    NAME_SIZE = 96,
};

/* One sparse file in memory, which all workers inherit. It begins with the slots' names, each given
 * once and for good, so that no answer pushes out another. */
#define SLOT_BYTES ((off_t)1 << 32)

static int shared = -1;

int cache_open(void)
{
    return shared = memfd_create("cache", MFD_CLOEXEC);
}

const char *parcel_read(int file, off_t at, struct parcel *parcel)
{
    if (pread(file, parcel, sizeof(*parcel), at) != sizeof(*parcel) || !parcel->status)
        return NULL;
    char *bytes = NEW_LIST(char, parcel->size);
    return pread(file, bytes, parcel->size, at + (off_t)sizeof(*parcel)) == (ssize_t)parcel->size
               ? bytes
               : NULL;
}

/* Record locks belong to a process, and so tell workers apart that share a descriptor. */
static bool lock(off_t at, short type)
{
    struct flock byte = {.l_type = type, .l_whence = SEEK_SET, .l_start = at, .l_len = 1};

    return TEMP_FAILURE_RETRY(fcntl(shared, F_SETLKW, &byte)) == 0;
}

off_t cache_take(const char *cluster, const char *kind)
{
    const char *name = textf("%s/%s", cluster ? cluster : site_conf.cluster, kind);
    size_t size = strlen(name) + 1;
    off_t slot = 0;

    if (shared < 0 || size > NAME_SIZE || !lock(0, F_WRLCK))
        return 0;
    for (off_t i = 0; !slot && i < SLOTS; i++) {
        char known[NAME_SIZE] = "";
        if (pread(shared, known, sizeof(known), i * NAME_SIZE) < 0)
            break;
        if (*known ? strcmp(known, name) == 0
                   : pwrite(shared, name, size, i * NAME_SIZE) == (ssize_t)size)
            slot = (i + 1) * SLOT_BYTES;
    }
    lock(0, F_UNLCK);
    return slot && lock(slot, F_WRLCK) ? slot : 0;
}

const char *cache_recall(off_t slot, int max_age, struct parcel *parcel)
{
    bool is_fresh = pread(shared, parcel, sizeof(*parcel), slot) == sizeof(*parcel) &&
                    clock_milliseconds() - parcel->made_ms <= max_age * 1000LL;

    return is_fresh ? parcel_read(shared, slot, parcel) : NULL;
}

/* A failure is kept too, or each who waited for it would wait as long again. No write takes over
 * 2 GiB, so none reaches the next slot. */
void cache_return(off_t slot, struct parcel *parcel, const char *bytes)
{
    if ((!parcel || !parcel->made_ms) &&
        fallocate(shared, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, slot, SLOT_BYTES) == 0 &&
        parcel) {
        parcel->made_ms = clock_milliseconds();
        if (pwrite(shared, bytes, parcel->size, slot + (off_t)sizeof(*parcel)) !=
                (ssize_t)parcel->size ||
            pwrite(shared, parcel, sizeof(*parcel), slot) < 0)
            trouble("there is no memory to share an answer");
    }
    lock(slot, F_UNLCK);
}
