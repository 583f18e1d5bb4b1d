/* A node's GRES as Slurm shows them: gpu:a100:4(S:0-1),shard:16,bandwidth:lustre:no_consume:4G. */
#include "base/text.h"
#include "slurm/cluster.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* False for a type, which may begin with a digit too, as 1g.5gb and 2080ti do. */
static bool read_count(const char *text, size_t length, uint64_t *count)
{
    static const char suffixes[] = "KMGTP";
    size_t digits = strspn(text, "0123456789");

    if (!digits || digits + 1 < length)
        return false;
    const char *suffix =
        digits < length ? strchr(suffixes, toupper((unsigned char)text[digits])) : NULL;
    if (digits < length && !suffix)
        return false;
    *count = amount_times(strtoull(text, NULL, 10),
                          suffix ? UINT64_C(1) << (10 * (suffix - suffixes + 1)) : 1);
    return true;
}

/* How many there are in a list such as 0-1,3. */
static uint64_t count_sockets(const char *list)
{
    uint64_t count = 0;

    while (isdigit((unsigned char)*list)) {
        char *end = NULL;
        uint64_t first = strtoull(list, &end, 10);
        uint64_t last = *end == '-' ? strtoull(end + 1, &end, 10) : first;
        count = amount_plus(count, last >= first ? last - first + 1 : 0);
        list = end + (*end == ',');
    }
    return count;
}

/* Moves `*text` to the next item. */
static json_t *describe_item(const char **text)
{
    const char *name = *text;
    size_t name_length = strcspn(name, ":,(");
    const char *at = name + name_length;
    const char *type = NULL;
    size_t type_length = 0;
    uint64_t count = 1;
    uint64_t sockets = 0;

    while (*at == ':') {
        size_t length = strcspn(++at, ":,(");
        bool is_count = at[length] != ':' && read_count(at, length, &count);
        if (!is_count && length && !starts_with(at, "no_consume")) {
            type = at;
            type_length = length;
        }
        at += length;
    }
    while (*at == '(') {
        if (strncmp(at, "(S:", 3) == 0)
            sockets = count_sockets(at + 3);
        at = strchrnul(at, ')');
        at += *at == ')';
    }
    at = strchrnul(at, ',');
    *text = at + (*at == ',');
    return json_pack("{ss% so sI sI}", "name", name, name_length, "type",
                     type ? json_stringn(type, type_length) : json_null(), "count",
                     (json_int_t)count, "sockets", (json_int_t)sockets);
}

json_t *tenancy_describe_gres(const char *text)
{
    json_auto_t *items = json_array();

    while (text && *text && strcmp(text, "(null)") != 0)
        if (json_array_append_new(items, describe_item(&text)))
            return NULL;
    return json_incref(items);
}
