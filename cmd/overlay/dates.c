#include "overlay/edit.h"
#include "sync/sync.h"
#include "util/calendar.h"

enum {
    MOST_TRIED = 20, /* ends, for each of which the policy is loaded */
};

const char *until_spelled(const struct tenancy_policy *policy, const char *text)
{
    time_t until = policy_time(policy, "until", text, true);

    if (until && until <= time(NULL))
        return fail_as(API_REFUSED, "until: %s has passed", say_until(policy, until).text);
    return until ? textf("%s", say_utc_time(until, "%FT%TZ").text) : NULL;
}

static bool forget_ended(struct batch *batch)
{
    const struct tenancy_overlay *overlay = batch->before ? batch->before->overlay : NULL;
    time_t followed = overlay && !overlay->holds_over ? endings_followed(batch->session.store) : 0;

    for (size_t i = followed > 0 ? overlay->count : 0; i-- > 0;) {
        const struct tenancy_change *change = &overlay->changes[i];
        if (change->from.time && change->from.time <= followed)
            json_object_del(json_array_get(batch->file.changes, i), "from");
        if (change->until.time && change->until.time <= followed)
            json_array_remove(batch->file.changes, i);
    }
    return followed >= 0;
}

bool dates_prepare(struct batch *batch)
{
    const char *until = batch->request->until;

    if (same_text(lower_case(text_or(until, "never")), "never"))
        return forget_ended(batch);
    EACH_EDIT (edit, batch)
        if (edit->action == CHANGE_DROP)
            return fail_as(API_BAD_REQUEST, "until goes with set and remove, and not with drop");
        else if (edit_is_kind(edit, TENANCY_CHANGE_ACCOUNT) ||
                 edit_has(edit, edit->length - 1, "retired"))
            return fail_as(API_BAD_REQUEST, "a tenant or project is made or retired with no end");
    return (batch->until = until_spelled(batch->before, until)) && forget_ended(batch);
}

static bool stands_alone(const struct tenancy_sources *sources, time_t at)
{
    SCRATCH_SCOPE;
    const struct tenancy_policy *policy = policy_at(sources, at);

    return policy && !(policy->overlay && policy->overlay->holds_over);
}

bool dates_check(const struct batch *batch)
{
    const struct tenancy_overlay *overlay = batch->before ? batch->after->overlay : NULL;
    json_auto_t *tried = json_object();

    for (size_t i = overlay ? overlay->count : 0;
         i-- > 0 && json_object_size(tried) < MOST_TRIED;) {
        const struct tenancy_change *change = &overlay->changes[i];
        time_t until = (time_t)change->until.time;
        if (!change->is_part || until <= batch->after->at ||
            json_object_get(tried, say_until(batch->after, until).text))
            continue;
        put(tried, say_until(batch->after, until).text, json_true());
        if (!stands_alone(&batch->file.sources, until) &&
            stands_alone(&batch->file.before.sources, until))
            return fail_as(API_REFUSED,
                           "the change of %s holds only until %s, and without it the policy would "
                           "then have a fault; give the same end to all that rests on it",
                           change->path, say_until(batch->after, until).text);
    }
    return true;
}

json_t *dates_tell(const struct edit *edit, json_t *event)
{
    const struct tenancy_policy *policy = edit->batch->after;
    const char *text =
        text_or(edit->batch->until, edit_member_name(edit) ? text_at(edit->value, "until") : NULL);
    time_t until = policy && text ? policy_time(policy, "until", text, true) : 0;

    if (until) {
        put(object_in(event, "details"), "ends", json_integer(until));
        put(event, "summary",
            say("%s, %suntil %s", text_at(event, "summary"),
                edit->batch->until && edit->value && edit_member_name(edit) ? "which is theirs "
                                                                            : "",
                say_until(policy, until).text));
    }
    return event;
}
