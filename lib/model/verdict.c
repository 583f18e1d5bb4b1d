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

void tenancy_verdict_say(struct tenancy_verdict *verdict, enum tenancy_tone tone, const char *rule,
                         const struct tenancy_place *place, const char *format, ...)
{
    va_list arguments;

    if (tone == TENANCY_DETAIL && !verdict->trace)
        return;
    if (tone == TENANCY_REFUSAL)
        verdict->admitted = false;

    va_start(arguments, format);
    const char *text = tenancy_arena_vprintf(&verdict->arena, format, arguments);
    va_end(arguments);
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
