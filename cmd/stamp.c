#include "stamp.h"

#include "store/values.h"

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

/* A value has semicolons in place of commas. */
static json_t *swapped(json_t *text, char from, char to)
{
    for (char *at = (char *)json_string_value(text); (at = strchr(at, from));)
        *at = to;
    return text;
}

json_t *stamp_field(const char *comment, const char *key)
{
    const char *at = find(comment, key);

    if (!at || *at != ',')
        return json_null();
    at += strlen(key) + 2;
    return swapped(say("%.*s", (int)strcspn(at, ", "), at), ';', ',');
}

json_t *stamp_with_field(const char *comment, const char *key, const char *value)
{
    const char *at = find(comment, key);
    const char *rest = *at == ',' ? at + 1 + strcspn(at + 1, ", ") : at;
    json_auto_t *written = swapped(say("%s", value ? value : ""), ',', ';');

    if (!value)
        return say("%.*s%s", (int)(at - comment), comment, rest);
    return say("%.*s,%s=%s%s", (int)(at - comment), comment, key, json_string_value(written), rest);
}
