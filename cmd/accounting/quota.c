#include "accounting/quota.h"

#include "allocation/charge.h"
#include "store/failure.h"
#include "store/values.h"

#include <ctype.h>
#include <inttypes.h>

static void add_setting(json_t *settings, const struct tenancy_amount *amount, bool per_user)
{
    struct tenancy_words tres = tenancy_say_tres(&amount->resource);
    uint64_t most = INT32_MAX;
    char name[sizeof(tres.text) + 16];

    if (amount->resource.kind == TENANCY_RUNNING_JOBS) {
        snprintf(name, sizeof(name), "%sJobs", per_user ? "Max" : "Grp");
    } else if (amount->resource.kind == TENANCY_QUEUED_JOBS) {
        snprintf(name, sizeof(name), "%sSubmitJobs", per_user ? "Max" : "Grp");
    } else if (*tres.text) {
        for (char *letter = tres.text; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        snprintf(name, sizeof(name), "GrpTRES:%s", tres.text);
        most = INT64_MAX;
    } else {
        return;
    }
    put(settings, name,
        amount->value == TENANCY_UNLIMITED ? json_null()
                                           : say("%" PRIu64, amount_min(amount->value, most)));
}

void quota_settings(json_t *settings, const struct tenancy_amounts *quota)
{
    for (size_t i = 0; i < quota->count; i++)
        add_setting(settings, &quota->items[i], false);
}

void per_user_settings(json_t *settings, const struct tenancy_layers *layers)
{
    struct tenancy_cursor cursor = {0};

    for (const struct tenancy_amount *amount;
         (amount = tenancy_layers_next(layers, LIMIT_KEY(per_user), &cursor));)
        add_setting(settings, amount, true);
}

static void add_gres(json_t *names, const struct tenancy_amounts *amounts)
{
    for (size_t i = 0; i < amounts->count; i++) {
        const struct tenancy_amount *amount = &amounts->items[i];
        if (amount->resource.kind == TENANCY_GRES && amount->value != TENANCY_UNLIMITED)
            put(names, tenancy_say_tres(&amount->resource).text, json_true());
    }
}

json_t *accounting_needed_tres(const struct tenancy_policy *policy)
{
    json_auto_t *names = must(json_object());
    json_t *list = must(json_array());

    add_gres(names, &policy->defaults.per_user);
    for (size_t i = 0; i < policy->tenant_count; i++) {
        const struct tenancy_tenant *tenant = &policy->tenants[i];
        add_gres(names, &tenant->account.quota);
        add_gres(names, &tenant->limits.per_user);
        for (size_t j = 0; j < tenant->project_count; j++)
            add_gres(names, &tenant->projects[j].quota);
        for (size_t j = 0; j < tenant->roles.count; j++)
            add_gres(names, &tenant->roles.items[j].limits.per_user);
        for (size_t j = 0; j < tenant->member_count; j++)
            if (tenant->members[j].limits)
                add_gres(names, &tenant->members[j].limits->per_user);
    }
    EACH_PAIR (name, mark, names) {
        append(list, say("%s", name));
    }
    return list;
}
