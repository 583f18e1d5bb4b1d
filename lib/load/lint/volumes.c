/* Volumes that every job gets, and that cannot be mounted together. */
#include "load/lint/checks.h"

#include "base/path.h"
#include "base/text.h"
#include "model/variable.h"

/* Where it goes unless its user says otherwise; NULL if they must. */
static const char *usual_target(struct lint *lint, const struct tenancy_tenant *tenant,
                                const struct tenancy_volume *volume)
{
    const struct tenancy_pattern *target = &volume->template->target;
    struct values values;

    for (size_t i = 0; i < TENANCY_BUILTINS; i++)
        values.slots[i] = (struct value){tenancy_builtins[i].name, NOT_CHOSEN};
    values.slots[TENANCY_BUILTIN_TENANT].text = tenant->account.name;
    tenancy_values_preset(&values, volume);
    char *text = tenancy_pattern_lacks(target, &values) < 0
                     ? tenancy_pattern_expand(&lint->arena, target, &values, NULL)
                     : NULL;
    return text && path_tidy(text) ? text : NULL;
}

void lint_volumes(struct lint *lint, const struct tenancy_tenant *tenant)
{
    const struct tenancy_volumes *volumes = tenant->volumes;

    EACH_OF (role, tenant->roles.items, volumes ? tenant->roles.count : 0) {
        struct tenancy_map targets = {0};
        for (size_t i = 0; i < volumes->count && lint_may_go_on(lint, 20); i++) {
            const struct tenancy_volume *volume = &volumes->items[i];
            const char *target = volume->always && tenancy_volume_open_to(volume, role)
                                     ? usual_target(lint, tenant, volume)
                                     : NULL;
            const struct tenancy_volume *other =
                target ? tenancy_map_claim(&targets, &lint->arena, target, (void *)volume) : NULL;
            if (other)
                tenancy_notes_warn(
                    lint->notes, &volume->place,
                    "every job of tenant %s gets volumes %s and %s, which would both "
                    "be mounted on %s, so it is refused",
                    tenant->account.name, other->name, volume->name, tenancy_say_text(target).text);
        }
    }
}
