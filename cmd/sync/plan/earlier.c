#include "sync/plan/plan.h"

#include "client/settings.h"

static bool was_ours(const struct step *step, const char *name)
{
    return json_object_get(step->before.settings, name) ||
           json_object_get(step->before.earlier, name);
}

const char *step_site_value(const struct step *step, const char *name)
{
    if (was_ours(step, name))
        return text_at(step->before.earlier, name);
    return step->actual ? association_setting(step->actual, name) : NULL;
}

static void forget(struct step *step, const char *name)
{
    json_object_del(step->record.earlier, name);
    json_object_del(step->record.adopted, name);
}

static void take_over(struct step *step, const char *name, const char *wanted)
{
    const char *actual = step_site_value(step, name);

    if (was_ours(step, name) || !actual || same_text(actual, setting_default(name)))
        return;
    /* Another controller's apply shuts an account until its own opens the balance. */
    if (step->shared && setting_is_budget(name) && same_text(actual, "0"))
        return;
    forget(step, name);
    put(step->record.earlier, name, render_text(actual));
    /* What shuts an association or counts a balance is not written in the policy. */
    if (same_text(actual, wanted) && !step->leaving && !step_follows_balance(step, name))
        put(step->record.adopted, name, json_true());
}

static void let_go(struct step *step, const char *name)
{
    const char *ours = text_at(step->before.settings, name);
    const char *earlier = text_at(step->before.earlier, name);
    const char *actual = association_setting(step->actual, name);
    const char *cleared = same_text(name, "Description") ? step->account : NULL;
    bool adopted = json_object_get(step->before.adopted, name);

    /* A setting that someone has changed since we made it is theirs. But where several controllers
     * apply, each that came later took our value for the site's, and may have given that back. */
    if (!same_text(actual, ours      ? ours
                           : cleared ? cleared
                                     : setting_default(name)) &&
        !(step->backs_out && step->shared && !adopted)) {
        forget(step, name);
        return;
    }
    bool gives_back = step->backs_out || !adopted || !step->record.kind;
    step_set(step, name, gives_back && earlier ? earlier : cleared);
    if (!adopted)
        forget(step, name);
    else if (gives_back && earlier && step->record.kind)
        put(step->record.settings, name, render_text(earlier));
}

static void carry_over(struct step *step)
{
    json_object_update_missing(step->record.earlier, step->before.earlier);
    json_object_update_missing(step->record.adopted, step->before.adopted);
    step->record.made |= step->before.kind ? step->before.made : !step->actual;
}

void step_keep_earlier(struct step *step)
{
    json_t *wanted = step->record.settings;
    json_auto_t *held = json_object();

    if (step->record.kind)
        carry_over(step);
    if (!step->actual)
        return;
    EACH_PAIR (name, value, wanted) {
        take_over(step, name, json_string_value(value));
    }
    json_object_update(held, step->before.settings);
    json_object_update(held, step->before.earlier);
    EACH_PAIR (name, value, held) {
        if (!json_object_get(wanted, name))
            let_go(step, name);
    }
}

void step_hold(struct step *step, const char *name, const char *value)
{
    take_over(step, name, value);
    put(step->record.settings, name, render_text(value));
    step_set(step, name, value);
    if (json_object_size(step->set))
        step->action = ACTION_CHANGE;
}
