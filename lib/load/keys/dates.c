/* `from` and `until`, against the moment for which the policy is loaded. */
#include "load/keys/sections.h"

#include "base/date.h"
#include "base/text.h"

#include "model/overlay.h"
#include <strings.h>

static const struct tenancy_zone *zone_of(struct tenancy_reader *reader,
                                          const struct tenancy_place *place)
{
    struct tenancy_policy *policy = reader->policy;
    const struct tenancy_yaml *name = reader->timezone;

    if (name && name->kind != TENANCY_YAML_TEXT)
        return NULL;
    if (!policy->zone)
        policy->zone = tenancy_zone_open(reader->arena, name ? name->text : NULL);
    if (!policy->zone && !reader->arena->failed)
        tenancy_fault(reader, place, "this date needs the time zone %s, which cannot be read here",
                      name ? tenancy_say_text(name->text).text : "of this host");
    return policy->zone;
}

static TENANCY_READS(read_moment)
{
    const char *text = tenancy_expect_text(reader, node);
    struct tenancy_written_time written;

    if (!text || (type == &until_type && strcasecmp(text, "never") == 0))
        return text;
    const char *complaint = tenancy_parse_time(text, &written);
    if (complaint)
        return tenancy_fault(reader, &node->place, "%s: '%s' %s", reader->key,
                             tenancy_say_text(text).text, complaint);
    const struct tenancy_zone *zone = zone_of(reader, &node->place);
    if (zone)
        *(struct tenancy_moment *)field = (struct tenancy_moment){
            tenancy_time_in(zone, written, type == &until_type), node->place};
    return zone;
}

const struct tenancy_type from_type = {TENANCY_SCALAR, .read = read_moment};
const struct tenancy_type until_type = {TENANCY_SCALAR, .read = read_moment};

bool moment_has_come(struct tenancy_reader *reader, const struct tenancy_moment *moment)
{
    struct tenancy_policy *policy = reader->policy;

    if (moment->time <= policy->at && moment->time > policy->holds_from)
        policy->holds_from = moment->time;
    if (moment->time > policy->at && (!policy->holds_until || moment->time < policy->holds_until))
        policy->holds_until = moment->time;
    return moment->time <= policy->at;
}

bool has_ended(struct tenancy_reader *reader, struct tenancy_ending ending)
{
    struct tenancy_policy *policy = reader->policy;
    struct tenancy_ending *kept =
        ending.until.time ? tenancy_arena_alloc(reader->arena, 1, sizeof(*kept)) : NULL;

    if (!kept)
        return false;
    *kept = ending;
    if (reader->tenant)
        kept->tenant = reader->tenant->account.name;
    kept->next = policy->endings;
    policy->endings = kept;
    if (!moment_has_come(reader, &ending.until))
        return false;
    if (!tenancy_overlay_wrote(&ending.until.place))
        tenancy_notes_warn(reader->notes, &ending.until.place, "%s has ended; it held until %s",
                           text_or(tenancy_say_ending(reader->scratch, kept), ""),
                           tenancy_say_time(policy->zone, ending.until.time, true).text);
    return true;
}
