#include "config.h"

#include "settings.h"

#include "base/path.h"
#include "plan/state.h"
#include "process.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SETTINGS_FILE TENANCY_NODE_STATE "/slurmd"

bool settings_store(int states, char *const fields[SETTINGS_FIELDS])
{
    const char *text = "";
    for (int i = 0; text && i < SETTINGS_FIELDS; i++)
        text = tenancy_arena_printf(&memory, "%s%s\n", text, fields[i]);
    return (text && state_write(states, SETTINGS_FILE, text, strlen(text))) ||
           fail("cannot write " SETTINGS_FILE ": %m");
}

/* Is one of these namespace plugins neither ours nor "none"? */
static bool has_others(const char *plugins)
{
    return strchr(plugins, ',') ||
           (*plugins && !strstr(plugins, "none") && !strstr(plugins, "tenancy"));
}

bool settings_load(struct settings *settings)
{
    char *rest = state_text(AT_FDCWD, SETTINGS_FILE);
    const char *fields[SETTINGS_FIELDS];
    for (int i = 0; i < SETTINGS_FIELDS; i++)
        fields[i] = strsep(&rest, "\n");
    if (!rest || !parse_number(fields[1], &settings->slurm_user) ||
        !parse_number(fields[7], &settings->prolog_seconds))
        return fail(SETTINGS_FILE " is missing; restart slurmd on this node");
    settings->slurm_conf = fields[0];
    settings->slurm_makes_namespaces = has_others(fields[2]);
    settings->spool_directory = fields[3];
    settings->plugin_directories = fields[4];
    settings->slurmd = fields[5];
    settings->cluster = fields[6];
    return true;
}

static const char *parent_of(const char *path)
{
    char *copy = tenancy_arena_strdup(&memory, path);
    return copy ? dirname(copy) : NULL;
}

const char *settings_key_path(const struct settings *settings)
{
    const char *directory = parent_of(settings->slurm_conf);
    if (!directory)
        return NULL;
    /* A configless node is sent Slurm's own files only. */
    if (strcmp(strrchr(directory, '/') ? strrchr(directory, '/') : "", "/conf-cache") == 0)
        directory = SLURM_CONF_DIR;
    return tenancy_arena_printf(&memory, "%s/" TENANCY_KEY_FILE, directory);
}

static const char *replace(const char *text, const char *mark, const char *value)
{
    const char *at = text ? strstr(text, mark) : NULL;
    return at ? tenancy_arena_printf(&memory, "%.*s%s%s", (int)(at - text), text, value,
                                     at + strlen(mark))
              : text;
}

const char *settings_spool(const struct settings *settings, const char *node)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof(host) - 1);
    host[strcspn(host, ".")] = '\0';
    const char *path = replace(replace(settings->spool_directory, "%n", node), "%h", host);
    char *tidy = tenancy_arena_strdup(&memory, path);
    return tidy && path_tidy(tidy) ? tidy : path;
}

static bool in_the_way(const char *target, const char *directory, bool is_kept)
{
    return tenancy_path_within(target, directory) ||
           (!is_kept && tenancy_path_within(directory, target));
}

/* `kept` stays in sight; it may be NULL. */
static bool keeps_clear(const char *target, const char *directory, const char *kept)
{
    char real[PATH_MAX];
    if (!directory)
        return fail("out of memory");
    if (*directory != '/' || !directory[1])
        return true;
    bool is_kept = kept && tenancy_path_within(directory, kept);
    if (in_the_way(target, directory, is_kept) ||
        (realpath(directory, real) && in_the_way(target, real, is_kept)))
        return fail("cannot be mounted on %s: %s belongs to Slurm", target, directory);
    return true;
}

bool settings_check_target(const struct settings *settings, const char *node, const char *target,
                           bool spool_is_kept)
{
    const char *spool = settings_spool(settings, node);
    const char *kept = spool_is_kept ? spool : NULL;
    char *plugins = tenancy_arena_strdup(&memory, settings->plugin_directories);
    if (!plugins)
        return fail("out of memory");

    /* Slurm's libraries lie beside its plugin directory. */
    while (plugins) {
        const char *directory = strsep(&plugins, ":");
        if (!keeps_clear(target, directory, NULL) ||
            !keeps_clear(target, parent_of(directory), NULL))
            return false;
    }
    /* A configless node has its slurm.conf in the spool directory. */
    return keeps_clear(target, parent_of(settings->slurm_conf), kept) &&
           keeps_clear(target, parent_of(settings->slurmd), NULL) &&
           keeps_clear(target, PKGLIBEXECDIR, NULL) && keeps_clear(target, spool, kept);
}
