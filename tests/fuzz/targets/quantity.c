/* A time, size or count. What is read can be written and read back; case and outer spaces do not
 * matter; and what sbatch reads means the same in a policy. */
#include "../fuzz.h"

#include "base/quantity.h"
#include "recycle/judge.h"

#include <ctype.h>
#include <inttypes.h>

static struct tenancy_words say_count(uint64_t count)
{
    struct tenancy_words words = {"unlimited"};

    if (count != TENANCY_UNLIMITED)
        snprintf(words.text, sizeof(words.text), "%" PRIu64, count);
    return words;
}

static struct tenancy_words say_percent(uint64_t hundredths)
{
    struct tenancy_words words;

    snprintf(words.text, sizeof(words.text), "%" PRIu64 ".%02" PRIu64 "%%", hundredths / 100,
             hundredths % 100);
    return words;
}

static const struct kind {
    const char *(*parse)(const char *, uint64_t *);
    struct tenancy_words (*say)(uint64_t);
    bool (*as_sbatch)(const char *, uint64_t *);
} kinds[] = {
    {tenancy_parse_minutes, tenancy_say_minutes, tenancy_option_minutes},
    {tenancy_parse_mib, tenancy_say_mib, option_mib},
    {tenancy_parse_seconds, tenancy_say_seconds, NULL},
    {tenancy_parse_count, say_count, NULL},
    {tenancy_parse_gres_count, say_count, NULL},
    {parse_percent, say_percent, NULL},
};

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    char *loud = tenancy_arena_printf(arena, " %s\t", text);

    (void)size;
    for (char *at = loud; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        uint64_t value = TENANCY_UNSET, again = TENANCY_UNSET;
        const char *complaint = kind->parse(text, &value);

        MUST(!complaint == (value != TENANCY_UNSET));
        MUST(kind->parse(loud, &again) == complaint && again == value);
        /* To sbatch a time of 0 is no limit, and so is -1. */
        if (kind->as_sbatch && kind->as_sbatch(text, &again) && again < INT32_MAX)
            MUST(!complaint && again == value);
        if (complaint || (value == TENANCY_UNLIMITED && kind->parse == tenancy_parse_seconds))
            continue;
        MUST(!kind->parse(kind->say(value).text, &again) && again == value);
    }
}
