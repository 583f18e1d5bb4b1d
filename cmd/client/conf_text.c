/* slurm.conf as it is written, for what Slurm's library does not hand out. */
#include "client/conf.h"

#include "slurm/exported.h"
#include "util/file.h"

#include <glob.h>
#include <slurm/slurm.h>

enum {
    MOST_DEPTH = 8,
};

#define BLANKS " \t\r"

static void read_conf(const char *path, int depth, conf_lines *lines);

/* In its name, %c is the cluster's. */
static void read_included(const char *from, const char *name, int depth, conf_lines *lines)
{
    const char *mark = strstr(name, "%c");
    glob_t found;

    if (mark)
        name = textf("%.*s%s%s", (int)(mark - name), name, site_conf.cluster, mark + 2);
    if (glob(path_beside(from, name), GLOB_NOCHECK, NULL, &found) == 0)
        EACH_OF (path, found.gl_pathv, found.gl_pathc)
            read_conf(*path, depth + 1, lines);
    globfree(&found);
}

/* Without its comment, and with the lines that a backslash joins to it. */
static const char *take_line(char **text)
{
    const char *whole = "";

    for (char *line; (line = strsep(text, "\n"));) {
        size_t length = 0;
        while (line[length] && line[length] != '#')
            length += line[length] == '\\' && line[length + 1] ? 2 : 1;
        while (length && strchr(BLANKS, line[length - 1]))
            length--;
        bool goes_on = length && line[length - 1] == '\\';
        whole = textf("%s%.*s", whole, (int)length - goes_on, line);
        if (!goes_on)
            break;
    }
    return whole;
}

static struct conf_line split(const char *text)
{
    struct conf_line line = {0};

    while (*(text += strspn(text, BLANKS))) {
        struct span key = {text, strcspn(text, BLANKS "=")};
        text += key.length + strspn(text + key.length, BLANKS);
        text += *text == '=' ? 1 + strspn(text + 1, BLANKS) : 0;
        struct span value = {text, strcspn(text, BLANKS)};
        if (*text == '"' && strchr(text + 1, '"'))
            value.length = strcspn(text + 1, "\"") + 2;
        text += value.length;
        PUSH(&line, (struct conf_word){span_text(key), span_text(value)});
    }
    return line;
}

static void read_conf(const char *path, int depth, conf_lines *lines)
{
    char *text = depth < MOST_DEPTH ? read_text_file(path, SIZE_MAX, &(size_t){0}) : NULL;

    while (text) {
        struct conf_line line = split(take_line(&text));
        if (line.count && strcasecmp(line.items->key, "Include") == 0)
            read_included(path, line.items->value, depth, lines);
        else if (line.count)
            PUSH(lines, line);
    }
}

conf_lines conf_lines_read(void)
{
    conf_lines lines = {0};

    read_conf(slurm_conf.slurm_conf, 0, &lines);
    return lines;
}

const char *conf_line_value(const struct conf_line *line, const char *key)
{
    const char *value = NULL;

    EACH (word, line)
        value = strcasecmp(word->key, key) == 0 ? word->value : value;
    return value;
}

bool gate_is_missing(void)
{
    conf_lines lines = site_conf.has_dynamic_nodes ? conf_lines_read() : (conf_lines){0};
    bool drains = false;

    EACH (line, &lines) {
        const char *state = conf_line_value(line, "State");
        if (state && strcasecmp(text_or(conf_line_value(line, "NodeName"), ""), "DEFAULT") == 0)
            drains = strncasecmp(state, "DRAIN", strlen("DRAIN")) == 0;
    }
    return site_conf.has_dynamic_nodes && !drains;
}
