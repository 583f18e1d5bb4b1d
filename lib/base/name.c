/* Names end up in Slurm's accounting, in paths, in messages and as arguments of hooks. */
#include "base/name.h"

#include <stdbool.h>
#include <string.h>

enum {
    LONGEST_NAME = 64,
    LONGEST_PERSON = 255,
};

static bool is_plain(unsigned char c)
{
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || c == '_' ||
           c == '-' || c == '.';
}

/* Curly quotes, dashes, and spaces and controls that cannot be seen: U+0080 to U+00BF, U+2000 to
 * U+207F, and U+FEFF. They come with pasted text, and would make a name that matches nobody. */
static bool is_typography(const unsigned char *at)
{
    return at[0] == 0xc2 || (at[0] == 0xe2 && at[1] <= 0x81) ||
           (at[0] == 0xef && at[1] == 0xbb && at[2] == 0xbf);
}

const char *tenancy_name_trouble(const char *text, enum tenancy_name_kind kind)
{
    bool is_person = kind == TENANCY_USER_NAME || kind == TENANCY_GROUP_NAME;
    const unsigned char *at = (const unsigned char *)text;

    if (!*at)
        return "is empty";
    if (kind != TENANCY_QOS_NAME && (*at == '.' || *at == '-' || *at == ' ' || *at == '@'))
        return "must begin with a letter, a digit or _";
    for (; *at; at++) {
        if (is_plain(*at))
            continue;
        if (*at == ',')
            return "holds a comma; write a list as [a, b]";
        if (is_typography(at))
            return "holds a curly quote, a dash or an invisible character; type it again";
        if (kind == TENANCY_QOS_NAME && *at >= ' ' && *at != 0x7f)
            continue;
        if (!is_person)
            return "may hold only letters, digits, . _ and -";
        if (*at < 0x80 && !strchr("@$+\\", *at) &&
            !(*at == ' ' && at[1] && kind == TENANCY_GROUP_NAME))
            return "may hold only letters, digits and . _ - @ $ + \\";
    }
    if ((const char *)at - text > (is_person ? LONGEST_PERSON : LONGEST_NAME))
        return is_person ? "is longer than 255 bytes" : "is longer than 64 characters";
    return NULL;
}
