#include "model/verdict.h"

#include <string.h>

void tenancy_verdict_init(struct tenancy_verdict *verdict, bool trace)
{
    memset(verdict, 0, offsetof(struct tenancy_verdict, buffer));
    verdict->trace = trace;
    verdict->last = &verdict->messages;
    tenancy_arena_init(&verdict->arena, verdict->buffer, sizeof(verdict->buffer));
}

void tenancy_verdict_clear(struct tenancy_verdict *verdict)
{
    tenancy_arena_free(&verdict->arena);
    tenancy_verdict_init(verdict, verdict->trace);
}

static void say(struct tenancy_verdict *verdict, enum tenancy_tone tone, const char *rule,
                const struct tenancy_place *place, const char *format, va_list arguments)
    PRINTF_LIKE(5, 0);
static void say(struct tenancy_verdict *verdict, enum tenancy_tone tone, const char *rule,
                const struct tenancy_place *place, const char *format, va_list arguments)
{
    if (tone == TENANCY_DETAIL && !verdict->trace)
        return;
    if (tone == TENANCY_REFUSAL)
        verdict->admitted = false;

    const char *text = tenancy_arena_vprintf(&verdict->arena, format, arguments);
    if (!text)
        return;
    /* One limit can be met once for each partition of a job. */
    for (const struct tenancy_message *said = verdict->messages; said; said = said->next)
        if (said->tone == tone && strcmp(said->text, text) == 0)
            return;

    struct tenancy_message *message = tenancy_arena_alloc(&verdict->arena, 1, sizeof(*message));
    if (!message)
        return;
    *message = (struct tenancy_message){.tone = tone, .rule = rule, .text = text};
    if (place)
        message->place = *place;
    *verdict->last = message;
    verdict->last = &message->next;
}

#define DEFINE_SAYING(name, tone)                                                                  \
    void name(struct tenancy_verdict *verdict, const char *rule,                                   \
              const struct tenancy_place *place, const char *format, ...)                          \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        say(verdict, tone, rule, place, format, arguments);                                        \
        va_end(arguments);                                                                         \
    }

DEFINE_SAYING(tenancy_verdict_refuse, verdict->warn_only ? TENANCY_WARNING : TENANCY_REFUSAL)
DEFINE_SAYING(tenancy_verdict_refuse_always, TENANCY_REFUSAL)
DEFINE_SAYING(tenancy_verdict_warn, TENANCY_WARNING)
DEFINE_SAYING(tenancy_verdict_detail, TENANCY_DETAIL)
