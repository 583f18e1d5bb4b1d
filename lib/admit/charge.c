#include "admit/admission.h"

#include "model/limits.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A weight such as 0.25G is per that much of the resource; memory is counted in M. */
static double weight_of(const char *weights, const struct tenancy_resource *resource)
{
    static const char units[] = "KMGTP";
    struct tenancy_words name = tenancy_say_tres(resource);
    size_t length = strlen(name.text);

    for (const char *item = weights; *item; item += strcspn(item, ",")) {
        item += strspn(item, ", \"");
        if (strncasecmp(item, name.text, length) != 0 || item[length] != '=')
            continue;
        char *end = NULL;
        double weight = strtod(item + length + 1, &end);
        const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
        const char *first = resource->kind == TENANCY_MEMORY_MIB ? units + 2 : units;
        for (const char *step = first; unit && step <= unit; step++)
            weight /= 1024;
        return weight;
    }
    return 0;
}

uint64_t tenancy_billing_seconds(const char *weights, enum tenancy_billing kind,
                                 const struct tenancy_amounts *least, uint64_t minutes)
{
    double billing = 0, largest = 0;

    if (!weights || !*weights)
        weights = "cpu=1";
    for (size_t i = 0; i < least->count; i++) {
        double part = (double)least->items[i].value * weight_of(weights, &least->items[i].resource);
        if (kind == TENANCY_BILL_ALL || (kind == TENANCY_BILL_LARGEST_AND_GRES &&
                                         least->items[i].resource.kind == TENANCY_GRES))
            billing += part;
        else if (part > largest)
            largest = part;
    }
    billing += largest;
    if (!(billing >= 1)) /* Slurm drops the fraction */
        return 0;
    uint64_t whole = billing < (double)TENANCY_HUGE ? (uint64_t)billing : TENANCY_HUGE;
    return amount_times(whole, amount_times(minutes, 60));
}
