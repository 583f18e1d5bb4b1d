#include "model/slurm_settings.h"

#include "base/list.h"

#include <stdio.h>

const char *const *tenancy_flag_names(enum tenancy_setting_form form)
{
    static const char *const flags[TENANCY_FLAG_BITS] = {
        "PartitionMinNodes",     "PartitionMaxNodes", "PartitionTimeLimit",
        "EnforceUsageThreshold", "NoReserve",         "RequiresReservation",
        "DenyOnLimit",           "OverPartQOS",       "NoDecay",
        "UsageFactorSafe",       "Relative"};
    static const char *const modes[TENANCY_FLAG_BITS] = {
        "suspend", "requeue", [3] = "cancel", [14] = "within", "gang"};

    return form == AS_QOS_FLAGS ? flags : modes;
}

uint32_t tenancy_flags_read(enum tenancy_setting_form form, const char *list)
{
    const char *const *names = tenancy_flag_names(form);
    uint32_t bits = 0;

    for (struct span item; list_take(&list, &item);) {
        size_t spaces = strspn(item.text, " "), length = item.length - spaces, bit = 0;
        while (!names[bit] || strlen(names[bit]) != length ||
               strncasecmp(names[bit], item.text + spaces, length) != 0)
            if (++bit == TENANCY_FLAG_BITS)
                return UINT32_MAX;
        bits |= 1U << bit;
    }
    return bits;
}

const char *tenancy_flags_say(enum tenancy_setting_form form, uint32_t bits,
                              struct tenancy_arena *arena)
{
    const char *list = NULL;

    for (size_t bit = 0; bit < TENANCY_FLAG_BITS; bit++)
        if (bits >> bit & 1)
            list = list_join(arena, list, tenancy_flag_names(form)[bit]);
    return list;
}

struct tenancy_member_key tenancy_member_key(const struct tenancy_member *member)
{
    struct tenancy_member_key key;

    snprintf(key.text, sizeof(key.text), "%p", (const void *)member);
    return key;
}
