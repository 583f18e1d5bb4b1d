#include "hooks.h"

#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <slurm/slurm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The notes. Slurm passes on names that begin with SLURM_, whatever --export says. */
#define AT_START "SLURM_TENANCY_AT_START" /* a digest of each variable at the script's start */
#define GIVEN "SLURM_TENANCY_GIVEN_"      /* before a name: what a volume set it to */
#define HIDDEN "SLURM_TENANCY_HIDDEN_"    /* before a name: the value that this replaced */

enum {
    DIGEST_DIGITS = 8,
};

struct digest {
    char text[DIGEST_DIGITS + 2];
};

/* FNV-1a of NAME=VALUE, with a dot after it. */
static struct digest digest_of(const char *entry)
{
    struct digest digest;
    uint32_t hash = 2166136261U;

    for (; *entry; entry++)
        hash = (hash ^ (unsigned char)*entry) * 16777619U;
    (void)snprintf(digest.text, sizeof(digest.text), "%08x.", hash);
    return digest;
}

static size_t count_of(char *const *environment)
{
    size_t count = 0;

    while (environment && environment[count])
        count++;
    return count;
}

/* To be freed. `more` is a further entry, or NULL. */
static char *digests_of(char *const *environment, const char *more)
{
    size_t count = count_of(environment);
    char *text = calloc(count + 1, sizeof(digest_of("").text));
    char *end = text;

    for (size_t i = 0; end && i < count; i++)
        end = stpcpy(end, digest_of(environment[i]).text);
    if (end && more)
        stpcpy(end, digest_of(more).text);
    return text;
}

/* The script of salloc starts here, where the job's volumes are not known. */
bool variables_begin_job(void)
{
    unsetenv(AT_START);
    if (strcmp(program_invocation_short_name, "salloc") != 0)
        return true;
    char *digests = digests_of(environ, NULL);
    bool noted = digests && setenv(AT_START, digests, 1) == 0;
    free(digests);
    return noted;
}

/* Good until the next change. NULL if the step has none. */
static char **environment_of(spank_t spank)
{
    char **environment = NULL;

    spank_get_item(spank, S_JOB_ENV, &environment);
    return environment;
}

/* The whole entry, good until that variable is changed; or NULL. */
static const char *entry_of(spank_t spank, const char *prefix, const char *name)
{
    size_t skipped = strlen(prefix), length = strlen(name);

    for (char **entry = environment_of(spank); entry && *entry; entry++)
        if (strncmp(*entry, prefix, skipped) == 0 && strncmp(*entry + skipped, name, length) == 0 &&
            (*entry)[skipped + length] == '=')
            return *entry;
    return NULL;
}

static const char *value_of(spank_t spank, const char *prefix, const char *name)
{
    const char *entry = entry_of(spank, prefix, name);

    return entry ? entry + strlen(prefix) + strlen(name) + 1 : NULL;
}

/* NULL unsets it. */
static bool put(spank_t spank, const char *prefix, const char *name, const char *value)
{
    char *whole = NULL;

    if (asprintf(&whole, "%s%s", prefix, name) < 0)
        return false;
    spank_err_t result =
        value ? spank_setenv(spank, whole, value, 1) : spank_unsetenv(spank, whole);
    free(whole);
    return result == ESPANK_SUCCESS;
}

/* Has this job's script set it? */
static bool is_own(spank_t spank, const char *name)
{
    const char *at_start = value_of(spank, "", AT_START);
    const char *entry = entry_of(spank, "", name);
    const char *given = value_of(spank, GIVEN, name);

    return at_start && entry && !strstr(at_start, digest_of(entry).text) &&
           !(given && strcmp(given, value_of(spank, "", name)) == 0);
}

static bool is_among(const char *name, const char *entries, size_t length)
{
    for (size_t at = 0; at < length; at += strlen(entries + at) + 1)
        if (starts_with(entries + at, name) && entries[at + strlen(name)] == '=')
            return true;
    return false;
}

static void take_back(spank_t spank, const char *name)
{
    const char *value = value_of(spank, "", name);
    const char *given = value_of(spank, GIVEN, name);

    if (!given || is_own(spank, name))
        return;
    /* A directory that another job made in its volume is as absent as the volume. */
    if (value && (*given == '/' ? tenancy_path_within(value, given) : strcmp(value, given) == 0))
        put(spank, "", name, value_of(spank, HIDDEN, name));
    put(spank, HIDDEN, name, NULL);
    put(spank, GIVEN, name, NULL);
}

static void take_back_others(spank_t spank, const char *entries, size_t length)
{
    char **environment = environment_of(spank);
    size_t size = count_of(environment), count = 0;
    char **names = calloc(size + 1, sizeof(*names));
    for (size_t i = 0; names && i < size; i++)
        if (starts_with(environment[i], GIVEN)) {
            const char *name = environment[i] + strlen(GIVEN);
            names[count] = strndup(name, strcspn(name, "="));
            count += names[count] != NULL;
        }
    for (size_t i = 0; i < count; i++) {
        if (!is_among(names[i], entries, length))
            take_back(spank, names[i]);
        free(names[i]);
    }
    free(names);
}

static bool give(spank_t spank, const char *name, const char *value)
{
    if (is_own(spank, name))
        return true;
    take_back(spank, name);
    const char *hidden = value_of(spank, "", name);
    return (!hidden || put(spank, HIDDEN, name, hidden)) && put(spank, GIVEN, name, value) &&
           put(spank, "", name, value);
}

static bool note_start(spank_t spank)
{
    /* Slurm fills in a missing TMPDIR after us. */
    char *digests =
        digests_of(environment_of(spank), entry_of(spank, "", "TMPDIR") ? NULL : "TMPDIR=/tmp");
    bool noted = digests && put(spank, "", AT_START, digests);

    free(digests);
    return noted;
}

bool variables_settle(spank_t spank, char *entries, size_t length)
{
    uint32_t step_id = 0;

    /* No client of ours has seen a job that came through slurmrestd. */
    if (spank_get_item(spank, S_JOB_STEPID, &step_id) == ESPANK_SUCCESS &&
        step_id == SLURM_BATCH_SCRIPT && entry_of(spank, "", AT_START))
        put(spank, "", AT_START, NULL);
    take_back_others(spank, entries, length);
    if (!entries)
        return true;
    for (char *entry = entries; entry < entries + length; entry += strlen(entry) + 1) {
        const char *name = strsep(&entry, "=");
        if (!entry || !give(spank, name, entry))
            return false;
    }
    return entry_of(spank, "", AT_START) || note_start(spank);
}
