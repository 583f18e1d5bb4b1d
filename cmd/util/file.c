#include "util/file.h"

#include "base/amount.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

char *read_text_file(const char *path, size_t limit, struct tenancy_arena *arena, size_t *size)
{
    FILE *in = fopen(path, "re");

    if (!in)
        return NULL;
    char *bytes = NULL;
    int error = 0;
    *size = 0;
    for (size_t room = BUFSIZ; !error && !feof(in); room = amount_min(room * 2, limit + 1)) {
        char *grown = realloc(bytes, room);
        if (!grown) {
            error = ENOMEM;
            break;
        }
        bytes = grown;
        *size += fread(bytes + *size, 1, room - *size, in);
        if (ferror(in))
            error = errno;
        else if (*size > limit)
            error = EFBIG;
    }
    char *text = bytes && !error ? tenancy_arena_copy(arena, bytes, *size) : NULL;
    free(bytes);
    fclose(in);
    errno = error ? error : ENOMEM;
    return text;
}
