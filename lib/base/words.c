#include "base/words.h"

#include "base/amount.h"
#include "base/arena.h"

#include <inttypes.h>
#include <stdio.h>

struct tenancy_words tenancy_say_count(uint64_t count, const char *noun)
{
    struct tenancy_words words;
    snprintf(words.text, sizeof(words.text), "%" PRIu64 " %s%s", count, noun,
             count == 1 ? "" : "s");
    return words;
}

struct tenancy_words tenancy_say_minutes(uint64_t minutes)
{
    static const struct {
        const char *name;
        uint64_t minutes;
    } units[] = {{"day", 1440}, {"hour", 60}, {"minute", 1}};

    if (minutes == TENANCY_UNLIMITED)
        return (struct tenancy_words){"unlimited"};

    struct tenancy_words words = {"0 minutes"};
    size_t used = 0;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        uint64_t count = minutes / units[i].minutes;
        minutes %= units[i].minutes;
        if (count)
            used += (size_t)snprintf(words.text + used, sizeof(words.text) - used, "%s%.32s",
                                     used ? " " : "", tenancy_say_count(count, units[i].name).text);
    }
    return words;
}

struct tenancy_words tenancy_say_mib(uint64_t mib)
{
    struct tenancy_words words = {"unlimited"};
    const char *unit = "MGT";

    if (mib == TENANCY_UNLIMITED)
        return words;
    for (; unit[1] && mib && mib % 1024 == 0; unit++)
        mib /= 1024;
    snprintf(words.text, sizeof(words.text), "%" PRIu64 "%c", mib, *unit);
    return words;
}

static void escape(char *out, size_t size, const char *text)
{
    size_t used = 0;

    for (; text && *text && used < size - sizeof("\\xNN..."); text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte >= ' ' && byte <= '~')
            out[used++] = (char)byte;
        else
            used += (size_t)snprintf(out + used, sizeof("\\xNN"), "\\x%02x", byte);
    }
    snprintf(out + used, size - used, "%s", text && *text ? "..." : "");
}

struct tenancy_words tenancy_say_text(const char *text)
{
    struct tenancy_words words;

    escape(words.text, sizeof(words.text), text);
    return words;
}

struct tenancy_cause tenancy_say_whole(const char *text)
{
    struct tenancy_cause cause;

    escape(cause.text, sizeof(cause.text), text);
    return cause;
}
