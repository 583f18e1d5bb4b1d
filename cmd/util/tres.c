#include "util/tres.h"

#include "base/quantity.h"

bool tres_take(const char **list, struct tres *tres)
{
    struct span item;
    char *end = NULL;

    if (!list_take(list, &item))
        return false;
    size_t length = amount_min(item.length, sizeof(tres->name) - 1);
    *(char *)mempcpy(tres->name, item.text, length) = '\0';
    char *value = strchrnul(tres->name, '=');
    if (*value)
        *value++ = '\0';
    tres->amount = strtoull(value, &end, 10);
    bool is_read =
        is_digit(*value) && length == item.length &&
        (!*end || !(same_text(tres->name, "mem") ? tenancy_parse_mib
                                                 : tenancy_parse_gres_count)(value, &tres->amount));
    if (!is_read || tres->amount > INT64_MAX)
        tres->amount = TENANCY_UNSET;
    return true;
}

uint64_t tres_amount(const char *list, const char *name)
{
    for (struct tres tres; tres_take(&list, &tres);)
        if (strcasecmp(tres.name, name) == 0)
            return amount_or(tres.amount, 0);
    return 0;
}
