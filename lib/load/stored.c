/* For each file a line with the sizes of its name and its text, then both, and a newline. */
#include "load/load.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define SOURCES_HEADING "slurm-tenancy policy 1\n"
#define SOURCES_END "end\n"

bool tenancy_sources_store(const struct tenancy_sources *sources, FILE *out)
{
    fputs(SOURCES_HEADING, out);
    EACH (item, sources) {
        fprintf(out, "%zu %zu\n%s\n", strlen(item->name), item->size, item->name);
        fwrite(item->text, 1, item->size, out);
        fputc('\n', out);
    }
    return fputs(SOURCES_END, out) != EOF;
}

static bool read_source(FILE *in, const char *sizes, struct tenancy_sources *sources)
{
    char *end = NULL;
    size_t name_size = strtoul(sizes, &end, 10);
    size_t text_size = strtoul(end, &end, 10);

    if (*end != '\n' || name_size > PATH_MAX || text_size > TENANCY_MAX_POLICY_BYTES)
        return false;
    size_t size = name_size + text_size + 2;
    char *bytes = malloc(size);
    bool whole = bytes && fread(bytes, 1, size, in) == size;
    if (whole) {
        bytes[name_size] = '\0';
        whole = tenancy_sources_add(sources, bytes, bytes + name_size + 1, text_size);
    }
    free(bytes);
    return whole;
}

bool tenancy_sources_recall(struct tenancy_sources *sources, FILE *in)
{
    char line[64];
    bool whole = fgets(line, sizeof(line), in) && strcmp(line, SOURCES_HEADING) == 0;

    while (whole && (whole = fgets(line, sizeof(line), in)) && strcmp(line, SOURCES_END) != 0)
        whole = read_source(in, line, sources);
    return whole;
}
