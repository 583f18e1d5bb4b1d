/* --tenant-priority. */
#include "admit/admission.h"
#include "model/allocation.h"
#include "model/terms.h"

#include <inttypes.h>

enum {
    LOWEST = 1,
    HIGHEST = 9,
};

struct bound {
    const struct tenancy_number *number;
    const struct tenancy_layers *layers;
    enum tenancy_level level;
};

static struct bound least(const struct admission *admission, enum tenancy_limit key)
{
    struct bound found = {0};
    struct bound next = {0};

    for (size_t i = 0; (next.layers = admission_layers(admission, i)); i++) {
        next.number = tenancy_layers_number(next.layers, key, &next.level);
        if (next.number && (!found.number || next.number->value < found.number->value))
            found = next;
    }
    return found;
}

static uint64_t asked_priority(struct admission *admission, uint64_t preset)
{
    const char *text = admission->job->priority;

    if (!text)
        return preset;
    if (text[0] >= '0' + LOWEST && text[0] <= '0' + HIGHEST && !text[1])
        return (uint64_t)(text[0] - '0');
    tenancy_verdict_refuse_always(admission->verdict, "max_priority", NULL,
                                  "--tenant-priority takes a number from %d to %d, not '%s'.",
                                  LOWEST, HIGHEST, tenancy_say_text(text).text);
    return preset;
}

static uint64_t judge(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    struct bound preset = least(admission, LIMIT_DEFAULT_PRIORITY);
    struct bound cap = least(admission, LIMIT_MAX_PRIORITY);
    uint64_t by_default = preset.number ? preset.number->value : LOWEST;
    /* A level counts across the cluster, so nobody has one that the policy did not give. */
    uint64_t most = verdict->exempt ? HIGHEST : cap.number ? cap.number->value : by_default;
    uint64_t asked = asked_priority(admission, amount_min(by_default, most));

    if (asked > most && cap.number)
        tenancy_verdict_refuse(verdict, "max_priority", &cap.number->place,
                               "priority %" PRIu64 " is over the %" PRIu64 " that %s allows.",
                               asked, most, tenancy_say_level(cap.layers, cap.level).text);
    else if (asked > most)
        tenancy_verdict_refuse(verdict, "max_priority", NULL,
                               "priority %" PRIu64 " is over your %" PRIu64
                               ": the policy gives you no max_priority.",
                               asked, most);
    else if (cap.number && verdict->trace && !verdict->exempt)
        tenancy_verdict_detail(verdict, "max_priority", &cap.number->place,
                               "%s allows priority %" PRIu64 "; this job has %" PRIu64 ".",
                               tenancy_say_level(cap.layers, cap.level).text, most, asked);

    return amount_min(asked, most);
}

void priority_settle(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_terms *terms = admission->terms;

    verdict->priority =
        terms ? amount_min(amount_or(terms->of[LIMIT_DEFAULT_PRIORITY].number, LOWEST),
                           terms->of[LIMIT_MAX_PRIORITY].number)
              : judge(admission);
    uint64_t levels = verdict->priority - LOWEST;
    if (verdict->account && verdict->account->allocation)
        levels = amount_plus(levels, tenancy_allocation_boost(verdict->account));
    verdict->site_factor = amount_times(levels, admission->policy->priority_step);
}
