#include "load/load.h"
#include "slurm/exported.h"
#include "state.h"
#include "watch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define DRAFT_MARK ".new."

enum {
    COMPLAINT_SECONDS = 300,
};

struct path {
    char text[PATH_MAX + 64];
};

static char directory[PATH_MAX];

void store_start(const char *state_save_location)
{
    snprintf(directory, sizeof(directory), "%s/tenancy", state_save_location);
}

static struct path path_of(const char *name, const char *suffix)
{
    struct path path;

    snprintf(path.text, sizeof(path.text), "%s/%s%s", directory, name, suffix);
    return path;
}

FILE *store_open(const char *name)
{
    return fopen(path_of(name, "").text, "re");
}

uint64_t store_signature(const char *name)
{
    struct path path = path_of(name, "");

    return access(path.text, F_OK) != 0 && errno == ENOENT ? 0 : file_signature(path.text, 0);
}

bool store_has_changed(const char *name, uint64_t *signature)
{
    uint64_t before = *signature;

    *signature = store_signature(name);
    return *signature && *signature != before;
}

void store_remove(const char *name)
{
    unlink(path_of(name, "").text);
}

/* Two slurmctld overlap in a failover, and in a reconfigure from 23.11 on. With one name for their
 * drafts, one could put the other's half into place. */
static struct path draft_of(const char *name)
{
    char suffix[32];

    snprintf(suffix, sizeof(suffix), DRAFT_MARK "%d", (int)getpid());
    return path_of(name, suffix);
}

void store_remove_drafts(void)
{
    DIR *listing = opendir(directory);

    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *mark = strstr(entry->d_name, DRAFT_MARK);
        char *end = NULL;
        long writer = mark ? strtol(mark + strlen(DRAFT_MARK), &end, 10) : 0;
        if (writer > 0 && !*end && writer != getpid())
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    closedir(listing);
}

static void complain(const char *name)
{
    static _Atomic time_t quiet_until;
    int error = errno;
    time_t now = time(NULL);

    if (now < quiet_until)
        return;
    quiet_until = now + COMPLAINT_SECONDS;
    errno = error;
    slurm_error("tenancy: cannot write %s: %m", path_of(name, "").text);
}

bool store_write(const char *name, bool (*write)(const void *data, FILE *out), const void *data)
{
    struct path fresh = draft_of(name);

    mkdir(directory, 0750);
    unlink(fresh.text);
    int file = open(fresh.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0640);
    FILE *out = file < 0 ? NULL : fdopen(file, "w");
    bool written = out && write(data, out) && fflush(out) == 0 && !ferror(out) &&
                   fsync(file) == 0 && rename(fresh.text, path_of(name, "").text) == 0;
    if (!written) {
        complain(name);
        unlink(fresh.text);
    }
    if (out)
        fclose(out);
    else if (file >= 0)
        close(file);
    return written;
}

json_t *store_read_json(const char *name)
{
    FILE *in = store_open(name);
    json_t *json = in ? json_loadf(in, 0, NULL) : NULL;

    if (in)
        fclose(in);
    return json;
}

bool write_json(const void *json, FILE *out)
{
    return json && json_dumpf(json, out, JSON_COMPACT) == 0 && fputc('\n', out) != EOF;
}

bool write_sources(const void *sources, FILE *out)
{
    return tenancy_sources_store(sources, out);
}

bool store_read_sources(const char *name, struct tenancy_sources *sources)
{
    FILE *in = store_open(name);

    if (!in)
        return false;
    bool whole = tenancy_sources_recall(sources, in);
    fclose(in);
    if (whole && sources->count)
        return true;
    slurm_error("tenancy: %s is damaged, and ignored", path_of(name, "").text);
    tenancy_sources_clear(sources);
    return false;
}
