/* The keys that the overlay may touch. A released row stays. */
#include "model/overlay.h"

#include "base/list.h"
#include "base/text.h"
#include <inttypes.h>

const char *const tenancy_authorities[] = {"platform", "tenant", "department", NULL};

static const struct tenancy_change_rule rules[] = {
    {"specs,+", .kind = TENANCY_CHANGE_SETTING, .is_part = true},
    {"volume_templates,+", .kind = TENANCY_CHANGE_SETTING,
     .is_part = true}, /* within the bounds of confine.c */
    {"clusters,+", .kind = TENANCY_CHANGE_SETTING, .is_part = true},
    {"nodes,+", .kind = TENANCY_CHANGE_SETTING, .is_part = true},
    {"prices,currency", .kind = TENANCY_CHANGE_SETTING, .is_part = true},
    {"prices,borrowed", .kind = TENANCY_CHANGE_SETTING},
    {"prices,per_hour|per_month|qos,+", .kind = TENANCY_CHANGE_SETTING},
    {"prices,per_month,storage,+", .kind = TENANCY_CHANGE_SETTING},
    {"tenants,+", .kind = TENANCY_CHANGE_ACCOUNT, .by_department = true},
    {"tenants,*,parent", .kind = TENANCY_CHANGE_SETTING, .is_part = true},
    {"tenants,*,title|department|suspended|retired", .kind = TENANCY_CHANGE_SETTING,
     .by_department = true},
    {"tenants,*,prices,per_hour,+", .kind = TENANCY_CHANGE_SETTING, .by_department = true},
    {"tenants,*,prices,borrowed", .kind = TENANCY_CHANGE_SETTING},
    {"tenants,*,prices,per_month|qos,+", .kind = TENANCY_CHANGE_SETTING},
    {"tenants,*,prices,per_month,storage,+", .kind = TENANCY_CHANGE_SETTING},
    {"tenants,*,quota,+", .kind = TENANCY_CHANGE_SETTING, .by_department = true},
    {"tenants,*,guarantee,+", .kind = TENANCY_CHANGE_SETTING, .by_department = true,
     .is_part = true},
    {"tenants,*,roles,+", .kind = TENANCY_CHANGE_SETTING, .is_part = true},
    {"tenants,*,projects,+", .kind = TENANCY_CHANGE_ACCOUNT, .by_department = true},
    {"tenants,*,projects,*,title|retired", .kind = TENANCY_CHANGE_SETTING, .by_department = true},
    {"tenants,*,projects,*,default", .kind = TENANCY_CHANGE_SETTING, .by_department = true,
     .is_part = true},
    {"tenants,*,projects,*,allocation|su|gpu_hours|su_per_quarter|gpu_hours_per_quarter|starts|"
     "lasts|cluster|carry_over|warn_at|when_spent",
     .kind = TENANCY_CHANGE_BUDGET, .by_department = true, .is_part = true},
    {"tenants,*,projects,*,per_member,su|gpu_hours", .kind = TENANCY_CHANGE_BUDGET,
     .by_department = true, .is_part = true},
    {"tenants,*,projects,*,quota,+", .kind = TENANCY_CHANGE_SETTING, .by_department = true},
    {"tenants,*,projects,*,members", .kind = TENANCY_CHANGE_ROSTER},
    {"tenants,*,members,+", .kind = TENANCY_CHANGE_MEMBER},
    {"tenants,*,volumes,+", .kind = TENANCY_CHANGE_VOLUME, .is_part = true},
    {"tenants,*,limits,+", .kind = TENANCY_CHANGE_LIMIT},
    {"tenants,*,limits,per_job,+", .kind = TENANCY_CHANGE_LIMIT},
    {"tenants,*,limits,per_user,+", .kind = TENANCY_CHANGE_LIMIT},
    {"tenants,*,roles,*,+", .kind = TENANCY_CHANGE_LIMIT},
    {"tenants,*,roles,*,per_job,+", .kind = TENANCY_CHANGE_LIMIT},
    {"tenants,*,roles,*,per_user,+", .kind = TENANCY_CHANGE_LIMIT},
    {"tenants,*,members,*,limits,+", .kind = TENANCY_CHANGE_LIMIT},
    {"tenants,*,members,*,limits,per_job,+", .kind = TENANCY_CHANGE_LIMIT},
    {"tenants,*,members,*,limits,per_user,+", .kind = TENANCY_CHANGE_LIMIT},
};

static bool is_among(struct span keys, const char *key)
{
    for (const char *at = keys.text; at < keys.text + keys.length; at += strcspn(at, "|,") + 1)
        if (span_is((struct span){at, strcspn(at, "|,")}, key))
            return true;
    return false;
}

static bool matches(const char *pattern, const char *const *path, size_t count)
{
    size_t at = 0;

    for (struct span key; list_take(&pattern, &key); at++)
        if (at == count || !(strchr("*+", *key.text) || is_among(key, path[at])))
            return false;
    return at == count;
}

const struct tenancy_change_rule *tenancy_change_rule_find(const char *const *path, size_t count)
{
    EACH_OF (rule, rules, COUNT_OF(rules))
        if (matches(rule->path, path, count))
            return rule;
    return NULL;
}

static bool is(const char *key, const char *name)
{
    return strcmp(key, name) == 0;
}

const char *tenancy_change_key(struct tenancy_arena *arena, size_t depth, const char *parent,
                               const char *key)
{
    static const char gpus[] = "gres/gpu";

    if ((depth == 1 && (is(parent, "tenants") || is(parent, "clusters"))) ||
        (depth == 3 && is(parent, "projects")))
        return text_or(text_in_lower_case(arena, key), key);
    if (depth >= 3 && starts_with(key, gpus) && strchr(":", key[strlen(gpus)]))
        return text_or(tenancy_arena_printf(arena, "gpus%s", key + strlen(gpus)), key);
    return key;
}

bool tenancy_overlay_wrote(const struct tenancy_place *place)
{
    const char *slash = place->file ? strrchr(place->file, '/') : NULL;

    return slash && is(slash + 1, TENANCY_OVERLAY_FILE);
}

void change_hides(struct tenancy_notes *notes, struct tenancy_change *outcome,
                  const struct tenancy_place *written)
{
    if (outcome->hides.line || !written->line || tenancy_overlay_wrote(written))
        return;
    outcome->hides = *written;
    tenancy_notes_warn(notes, &outcome->place,
                       "the change of %s hides what is written at %s:%" PRIu32, outcome->path,
                       written->file, written->line);
}

/* The change that holds a place in the overlay's file, or NULL. */
static struct tenancy_change *change_at(const struct tenancy_overlay *overlay,
                                        const struct tenancy_place *place)
{
    size_t low = 0;

    for (size_t high = overlay ? overlay->count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (overlay->changes[middle].place.line <= place->line)
            low = middle + 1;
        else
            high = middle;
    }
    return overlay && low ? &overlay->changes[low - 1] : NULL;
}

void overlay_hides(const struct tenancy_policy *policy, struct tenancy_notes *notes,
                   const struct tenancy_place *place, const struct tenancy_place *written)
{
    struct tenancy_change *change = change_at(policy->overlay, place);

    if (change)
        change_hides(notes, change, written);
}

enum tenancy_authority tenancy_author(const struct tenancy_policy *policy,
                                      const struct tenancy_place *place)
{
    const struct tenancy_change *change =
        policy->overlay && tenancy_overlay_wrote(place) ? change_at(policy->overlay, place) : NULL;

    return change ? change->authority : TENANCY_BY_PLATFORM;
}

bool tenancy_tenant_wrote(const struct tenancy_policy *policy, const struct tenancy_place *place)
{
    return tenancy_author(policy, place) == TENANCY_BY_TENANT;
}

bool tenancy_platform_allows(const struct tenancy_policy *policy, const struct tenancy_place *place)
{
    return !tenancy_tenant_wrote(policy, place) || change_at(policy->overlay, place)->opens_qos;
}
