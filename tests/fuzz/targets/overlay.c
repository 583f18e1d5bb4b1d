/* An overlay on the site's policy. With only tenants' changes in it, no limit of a role is lifted,
 * and nothing that is the platform's moves. */
#include "../fuzz.h"

#include "model/limits.h"
#include "model/overlay.h"

static struct tenancy_policy *load(const char *overlay, size_t size)
{
    struct tenancy_sources sources = {0};
    struct tenancy_notes notes = {0};

    for (size_t i = 0; i < site()->sources.count; i++) {
        const struct tenancy_source *source = &site()->sources.items[i];
        if (!strstr(source->name, TENANCY_OVERLAY_FILE))
            MUST(tenancy_sources_add(&sources, source->name, source->text, source->size));
    }
    MUST(!overlay || tenancy_sources_add(&sources, "d/" TENANCY_OVERLAY_FILE, overlay, size));
    struct tenancy_policy *policy = tenancy_policy_parse(&sources, &notes);
    check_notes(&notes);
    tenancy_notes_clear(&notes);
    tenancy_sources_clear(&sources);
    return policy;
}

static uint64_t amount_in(const struct tenancy_layers *layers, enum tenancy_limit key,
                          const struct tenancy_resource *resource)
{
    struct tenancy_cursor cursor = {0};

    for (const struct tenancy_amount *amount; (amount = tenancy_layers_next(layers, key, &cursor));)
        if (tenancy_resource_equal(&amount->resource, resource))
            return amount->value;
    return TENANCY_UNLIMITED;
}

static void check_no_looser(const struct tenancy_layers *was, const struct tenancy_layers *is)
{
    static const enum tenancy_limit amounts[] = {LIMIT_PER_JOB, LIMIT_PER_USER};
    static const enum tenancy_limit numbers[] = {LIMIT_MAX_TIME, LIMIT_MAX_PRIORITY};

    for (size_t i = 0; i < 2; i++) {
        struct tenancy_cursor cursor = {0};
        for (const struct tenancy_amount *old;
             (old = tenancy_layers_next(was, amounts[i], &cursor));)
            MUST(amount_in(is, amounts[i], &old->resource) <= old->value);
        MUST(tenancy_layers_number(is, numbers[i], NULL)->value <=
             tenancy_layers_number(was, numbers[i], NULL)->value);
    }
    const struct tenancy_names *allowed = tenancy_layers_names(was, LIMIT_QOS, NULL);
    const struct tenancy_names *now = tenancy_layers_names(is, LIMIT_QOS, NULL);
    for (size_t i = 0; allowed && i < now->count; i++)
        MUST(tenancy_names_have(allowed, now->items[i]));
}

static void compare(const struct tenancy_policy *written, const struct tenancy_policy *laid)
{
    MUST(laid->tenant_count == written->tenant_count && laid->spec_count == written->spec_count);
    for (size_t i = 0; i < written->tenant_count; i++) {
        const struct tenancy_tenant *was = &written->tenants[i], *is = &laid->tenants[i];

        MUST(is->suspended == was->suspended && is->roles.count == was->roles.count);
        MUST(is->account.quota.count == was->account.quota.count);
        for (size_t j = 0; j < was->account.quota.count; j++)
            MUST(is->account.quota.items[j].value == was->account.quota.items[j].value);
        for (size_t j = 0; j < was->roles.count; j++) {
            const struct tenancy_role *role = is->roles.items;
            struct tenancy_layers before, after;

            while (strcmp(role->name, was->roles.items[j].name) != 0)
                MUST(++role < is->roles.items + is->roles.count);
            tenancy_layers_of_user(&before, written, was, &was->roles.items[j], NULL);
            tenancy_layers_of_user(&after, laid, is, role, NULL);
            check_no_looser(&before, &after);
        }
    }
}

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    static struct tenancy_policy *written;
    struct tenancy_policy *laid = load(text, size);

    (void)arena;
    if (!written)
        written = load(NULL, 0);
    /* An escape or UTF-16 could spell the word too. */
    if (laid && !strcasestr(text, "platform") && !strcasestr(text, "department") &&
        !strchr(text, '\\') && strlen(text) == size)
        compare(written, laid);
    tenancy_policy_free(laid);
}
