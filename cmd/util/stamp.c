#include "util/stamp.h"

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

/* A value has semicolons in place of commas. */
const char *stamp_field(const char *comment, const char *key)
{
    const char *at = find(comment, key);

    if (!at || *at != ',')
        return NULL;
    at += strlen(key) + 2;
    return swapped(textf("%.*s", (int)strcspn(at, ", "), at), ';', ',');
}

const char *stamp_with_field(const char *comment, const char *key, const char *value)
{
    const char *at = find(comment, key);
    const char *rest = *at == ',' ? at + 1 + strcspn(at + 1, ", ") : at;

    return textf("%.*s%s%s", (int)(at - comment), comment,
                 value ? textf(",%s=%s", key, swapped(value, ',', ';')) : "", rest);
}
