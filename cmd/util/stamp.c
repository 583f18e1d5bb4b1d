#include "util/stamp.h"

#include "util/failure.h"
#include "util/render.h"

#include <stdlib.h>
#include <string.h>

/* The comma before that field of the last stamp, or else the stamp's end. NULL: there is none. */
static const char *find(const char *comment, const char *key)
{
    const char *at = NULL;
    size_t length = strlen(key);

    for (const char *next = comment; next && (next = strstr(next, "tenancy:v=")); next++)
        at = next;
    while (at && *(at += strcspn(at, ", ")) == ',' &&
           (strncmp(at + 1, key, length) != 0 || at[1 + length] != '='))
        at++;
    return at;
}

/* A value has semicolons in place of commas. The copy is to be freed. */
static char *swapped(const char *text, size_t length, char from, char to)
{
    char *copy = must(strndup(text, length));

    for (char *at = copy; (at = strchr(at, from));)
        *at = to;
    return copy;
}

json_t *stamp_field(const char *comment, const char *key)
{
    const char *at = find(comment, key);

    if (!at || *at != ',')
        return json_null();
    at += strlen(key) + 2;
    char *value = swapped(at, strcspn(at, ", "), ';', ',');
    json_t *field = must(render_text(value));
    free(value);
    return field;
}

char *stamp_with_field(const char *comment, const char *key, const char *value)
{
    const char *at = find(comment, key);
    const char *rest = *at == ',' ? at + 1 + strcspn(at + 1, ", ") : at;
    char *written = value ? swapped(value, strlen(value), ',', ';') : NULL;
    int kept = (int)(at - comment);
    char *whole = NULL;

    int length = written ? asprintf(&whole, "%.*s,%s=%s%s", kept, comment, key, written, rest)
                         : asprintf(&whole, "%.*s%s", kept, comment, rest);
    free(written);
    return must(length < 0 ? NULL : whole);
}
