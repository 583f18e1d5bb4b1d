#include "client/conf.h"

#include "slurm/exported.h"
#include "util/file.h"

#include <slurm/slurm.h>

enum {
    MOST_DEPTH = 8,
};

static void read_conf(const char *path, int depth, bool *drains);

/* In its name, %c is the cluster's. */
static void read_included(const char *from, char *name, int depth, bool *drains)
{
    name[strcspn(name, " \t\r\n")] = '\0';
    const char *mark = strstr(name, "%c");

    read_conf(path_beside(from, mark ? textf("%.*s%s%s", (int)(mark - name), name,
                                             site_conf.cluster, mark + 2)
                                     : name),
              depth + 1, drains);
}

/* Sets `*drains` by the last default that has a State. */
static void read_conf(const char *path, int depth, bool *drains)
{
    char *text = depth < MOST_DEPTH ? read_text_file(path, SIZE_MAX, &(size_t){0}) : NULL;

    for (char *line; (line = strsep(&text, "\n"));) {
        line[strcspn(line, "#")] = '\0';
        char *start = line + strspn(line, " \t");
        const char *state = strcasestr(start, "State=");
        if (strncasecmp(start, "Include", strlen("Include")) == 0)
            read_included(path,
                          start + strlen("Include") + strspn(start + strlen("Include"), " \t"),
                          depth, drains);
        else if (state && strncasecmp(start, "NodeName=DEFAULT", strlen("NodeName=DEFAULT")) == 0)
            *drains = strncasecmp(state, "State=DRAIN", strlen("State=DRAIN")) == 0;
    }
}

bool gate_is_missing(void)
{
    bool drains = false;

    if (!site_conf.has_dynamic_nodes)
        return false;
    read_conf(slurm_conf.slurm_conf, 0, &drains);
    return !drains;
}
