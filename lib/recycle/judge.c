#include "recycle/judge.h"

#include <stdio.h>

enum {
    USUAL_NOTICE_SECONDS = 600,
    USUAL_INTERVAL_SECONDS = 30,
    LOOKS_PER_SPAN = 6,
    WHOLE = 10000, /* in hundredths of a percent */
};

static bool has_gpu(const struct tenancy_running *job)
{
    EACH_OF (use, job->uses, job->node_count)
        if (use->allocated[TENANCY_GPU_USE])
            return true;
    return false;
}

/* The last time at which use of the node was not known to be under every threshold. */
static uint32_t last_busy(const struct tenancy_recycle_entry *entry, const struct tenancy_use *use)
{
    uint64_t last = use->from;

    for (size_t i = 0; i < TENANCY_MEASURES; i++) {
        bool is_gpu = i == TENANCY_GPU_USE;
        if (!entry->below[i].value || (is_gpu && !use->allocated[i]))
            continue;
        if (!use->allocated[i] || (is_gpu && !use->stray_gpu))
            return use->until;
        uint64_t least =
            amount_boxes(amount_times(use->allocated[i], entry->below[i].value), WHOLE);
        const struct tenancy_trace *const traces[] = {
            use->traces ? &use->traces[i] : NULL,
            use->owners_strays && !is_gpu ? &use->owners_strays[i] : NULL,
            i == TENANCY_CPU_USE ? use->stray_cpu : NULL,
            is_gpu ? use->stray_gpu : NULL,
        };
        for (size_t j = 0; j < COUNT_OF(traces); j++)
            if (traces[j])
                last = amount_max(last, tenancy_trace_last(traces[j], least));
    }
    return (uint32_t)last;
}

/* The latest stretch for which all of a job's nodes were measured to be quiet. */
struct quiet {
    uint32_t since, seconds;
};

static struct quiet quiet_of(const struct tenancy_recycle_entry *entry,
                             const struct tenancy_running *job)
{
    uint64_t since = job->resumed;
    uint64_t until = job->node_count ? UINT32_MAX : 0;

    EACH_OF (use, job->uses, job->node_count) {
        since = amount_max(since, last_busy(entry, use));
        until = amount_min(until, use->until);
    }
    return (struct quiet){(uint32_t)since, until > since ? (uint32_t)(until - since) : 0};
}

static uint64_t left_of(uint64_t span, uint64_t passed)
{
    return span - amount_min(span, passed);
}

uint64_t tenancy_usual_notice(uint64_t span_seconds)
{
    return amount_min(USUAL_NOTICE_SECONDS, span_seconds / 2);
}

enum tenancy_recycle_step tenancy_recycle_judge(const struct tenancy_recycle_entry *entry,
                                                uint64_t notice_seconds,
                                                const struct tenancy_running *job, uint32_t now,
                                                struct tenancy_notice *notice)
{
    const struct tenancy_notice earlier = *notice;
    uint64_t idle_for = entry->idle_seconds.value;
    uint64_t span = idle_for ? idle_for : entry->running_seconds.value;
    struct quiet quiet = idle_for ? quiet_of(entry, job) : (struct quiet){0};
    uint64_t left = amount_max(left_of(entry->running_seconds.value, job->running_seconds),
                               left_of(idle_for, quiet.seconds));

    notice_seconds = amount_or(notice_seconds, tenancy_usual_notice(span));
    *notice = (struct tenancy_notice){0};
    if (!(entry->kinds.value & job->kind) || (entry->below[TENANCY_GPU_USE].value && !has_gpu(job)))
        return TENANCY_LEAVE;
    /* However long the notice, a short pause earns none. */
    if (left > notice_seconds || 2 * (uint64_t)quiet.seconds < idle_for)
        return TENANCY_LEAVE;

    bool stands = earlier.given && quiet.since <= earlier.given;
    *notice =
        stands
            ? earlier
            : (struct tenancy_notice){now, (uint32_t)amount_min(now + notice_seconds, UINT32_MAX)};
    if (!left && now >= notice->ends)
        return TENANCY_END;
    return stands ? TENANCY_WAIT : TENANCY_TELL;
}

struct tenancy_words tenancy_say_seconds(uint64_t seconds)
{
    struct tenancy_words words;

    if (seconds < 60)
        return tenancy_say_count(seconds, "second");
    if (seconds % 60 == 0)
        return tenancy_say_minutes(seconds / 60);
    snprintf(words.text, sizeof(words.text), "%.90s %.20s", tenancy_say_minutes(seconds / 60).text,
             tenancy_say_count(seconds % 60, "second").text);
    return words;
}

static struct tenancy_words say_thresholds(const struct tenancy_recycle_entry *entry)
{
    static const char *const nouns[TENANCY_MEASURES] = {
        [TENANCY_CPU_USE] = "CPU", [TENANCY_MEMORY_USE] = "memory", [TENANCY_GPU_USE] = "GPU"};
    struct tenancy_words words = {""};
    size_t length = 0;

    for (size_t i = 0; i < TENANCY_MEASURES; i++) {
        unsigned share = (unsigned)amount_min(entry->below[i].value, WHOLE);
        if (share)
            length +=
                (size_t)snprintf(words.text + length, sizeof(words.text) - length,
                                 "%s%s below %g%%", length ? ", " : "", nouns[i], share / 100.0);
    }
    return words;
}

const char *tenancy_say_recycling(const struct tenancy_recycle_entry *entry,
                                  struct tenancy_arena *arena)
{
    uint64_t running = entry->running_seconds.value;

    if (!entry->idle_seconds.value)
        return tenancy_arena_printf(arena, "running for %s", tenancy_say_seconds(running).text);
    return tenancy_arena_printf(
        arena, "%s%s%sidle for %s (%s)", running ? "running for " : "",
        running ? tenancy_say_seconds(running).text : "", running ? " and " : "",
        tenancy_say_seconds(entry->idle_seconds.value).text, say_thresholds(entry).text);
}

struct tenancy_pace tenancy_recycle_pace(const struct tenancy_policy *policy)
{
    struct tenancy_pace pace = {.interval = USUAL_INTERVAL_SECONDS};

    for (const struct tenancy_recycling *list = policy->recyclings; list; list = list->next)
        EACH_OF (entry, list->entries, list->count) {
            uint64_t idle = entry->idle_seconds.value;
            uint64_t span = idle ? idle : entry->running_seconds.value;
            pace.interval =
                (uint32_t)amount_min(pace.interval, amount_max(span / LOOKS_PER_SPAN, 1));
            pace.memory = (uint32_t)amount_max(pace.memory, idle);
            pace.recycles = true;
        }
    pace.memory += 2 * USUAL_INTERVAL_SECONDS;
    return pace;
}
