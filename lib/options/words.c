/* Words from a command line, and from a script's #SBATCH lines. */
#include "base/text.h"
#include "options/table.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\v\f"

struct splitter {
    const char **words;
    size_t count;
    char *next; /* where the next word's text goes */
};

/* With room for all the words that `size` bytes can hold. */
static bool splitter_init(struct splitter *splitter, size_t size, struct tenancy_arena *arena)
{
    *splitter = (struct splitter){.words = tenancy_arena_alloc(arena, size / 2 + 2, sizeof(char *)),
                                  .next = tenancy_arena_alloc(arena, size + 1, 1)};
    return splitter->words && splitter->next;
}

/* In a directive a backslash works between any quotes, and # begins a comment in mid-word too. */
static bool split(struct splitter *splitter, const char *at, const char *end, bool directive)
{
    char quote = '\0';
    bool in_word = false;

    for (; at < end; at++) {
        if (!quote && *at == '#' && (directive || !in_word))
            break;
        if (!quote && !directive && at[0] == '\\' && at[1] == '\n') {
            at++;
            continue;
        }
        if (!quote && isspace((unsigned char)*at)) {
            splitter->next += in_word;
            in_word = false;
            continue;
        }
        if (!in_word)
            splitter->words[splitter->count++] = splitter->next;
        in_word = true;
        bool escapes = *at == '\\' && at + 1 < end &&
                       (directive || !quote || (quote == '"' && strchr("\"\\$`", at[1])));
        if (escapes)
            *splitter->next++ = *++at;
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            *splitter->next++ = *at;
    }
    splitter->next += in_word;
    return !quote;
}

const char **tenancy_command_split(const char *line, struct tenancy_arena *arena)
{
    struct splitter splitter;
    size_t size = strlen(line);

    if (!splitter_init(&splitter, size, arena) || !split(&splitter, line, line + size, false))
        return NULL;
    return splitter.words;
}

static bool take_word(const char **at, const char *word)
{
    size_t length = strlen(word);

    if (strncasecmp(*at, word, length) != 0 || !strchr(BLANKS "\n", (*at)[length]))
        return false;
    *at += length;
    return true;
}

size_t tenancy_script_head(const char *script)
{
    const char *line = script;

    while (*line && strchr("#\n", line[strspn(line, BLANKS)])) {
        line = strchrnul(line, '\n');
        line += *line == '\n';
    }
    return (size_t)(line - script);
}

bool script_has_buffer(const char *script)
{
    size_t head = tenancy_script_head(script);

    return memmem(script, head, "\n#BB", strlen("\n#BB")) ||
           memmem(script, head, "\n#DW", strlen("\n#DW"));
}

const char *script_words(const char *script, size_t component, struct tenancy_arena *arena,
                         const char ***words, bool *more)
{
    const char *last = script + tenancy_script_head(script);
    struct splitter splitter;
    size_t current = 0;
    size_t number = 1;

    if (!splitter_init(&splitter, (size_t)(last - script), arena))
        return "out of memory";
    for (const char *line = script; line < last && current <= component; number++) {
        const char *end = strchrnul(line, '\n');
        const char *at = NULL;

        if (starts_with(line, "#SBATCH"))
            at = line + strlen("#SBATCH");
        else if (starts_with(line, "#SLURM"))
            at = line + strlen("#SLURM");
        line = end + (*end == '\n');
        if (!at)
            continue;
        at += strspn(at, BLANKS);
        current += take_word(&at, "hetjob") || take_word(&at, "packjob");
        if (current == component && !split(&splitter, at, end, true))
            return options_trouble(arena, "line %zu of the script has an open quote", number);
    }
    *words = splitter.words;
    *more = current > component;
    return NULL;
}
