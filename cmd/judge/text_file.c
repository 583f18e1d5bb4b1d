#include "judge/text_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

char *read_text_file(const char *path, size_t limit, struct tenancy_arena *arena, size_t *size)
{
    FILE *in = fopen(path, "re");

    if (!in)
        return NULL;
    char *bytes = malloc(limit + 1); /* pages that are never touched cost nothing */
    *size = bytes ? fread(bytes, 1, limit + 1, in) : 0;
    int error = ferror(in) ? errno : 0;
    if (*size > limit)
        error = EFBIG;
    char *text = bytes && !error ? tenancy_arena_copy(arena, bytes, *size) : NULL;
    free(bytes);
    fclose(in);
    errno = error ? error : ENOMEM;
    return text;
}
