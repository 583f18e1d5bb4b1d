/* What a department's administrators may give to the tenants below it. The loader sees to it that
 * some quota of the platform's binds the result; who asks is known only here. */
#include "overlay/edit.h"

#include "base/quantity.h"
#include "model/lending.h"
#include "model/resources.h"
#include "policy/lookup.h"

/* The amount that the edit's path names in that account; NULL if it has no finite one. */
static const struct tenancy_amount *amount_of(const struct edit *edit,
                                              const struct tenancy_account *account)
{
    if (account)
        EACH (amount, &account->quota)
            if (amount->value != TENANCY_UNLIMITED &&
                same_text(tenancy_say_resource(&amount->resource).text,
                          edit->path[edit->length - 1]))
                return amount;
    return NULL;
}

/* The loader keeps the guarantees below a department within its own. */
static bool check_guarantee(const struct edit *edit)
{
    const struct batch *batch = edit->batch;
    const struct tenancy_tenant *tenant = edit_tenant(edit, batch->after);

    return (tenant && administers(batch->after, &batch->query->user,
                                  tenancy_share_holder(tenant->department))) ||
           fail_as(API_REFUSED, "your department has no guarantee to divide");
}

/* The loader holds an amount to the platform's, where that has one. */
static bool only_narrows(const struct edit *edit)
{
    const struct tenancy_policy *before = edit->batch->before;
    const struct tenancy_account *was = account_named(before, edit_account_name(edit));
    const char *key = edit->path[edit->length - 1];
    uint64_t had = 0, has = 0;

    if (!edit_is_kind(edit, TENANCY_CHANGE_BUDGET))
        return false;
    if (same_text(key, "warn_at") || edit_has(edit, 4, "per_member"))
        return true;
    if (!(starts_with(key, "su") || starts_with(key, "gpu_hours")) || !json_is_string(edit->was) ||
        !json_is_string(edit->is) || tenancy_parse_count(json_string_value(edit->was), &had) ||
        tenancy_parse_count(json_string_value(edit->is), &has))
        return false;
    return has <= had || tenancy_author(before, &was->allocation->place) == TENANCY_BY_PLATFORM;
}

/* Where nothing is metered, a budget can only narrow what the department had. */
static bool check_time(const struct edit *edit)
{
    const struct tenancy_policy *before = edit->batch->before;
    const struct tenancy_tenant *tenant = edit_tenant(edit, before);
    const struct tenancy_allocation_types *types = before->allocation_types;

    if (edit->value && edit_has(edit, 4, "allocation") && types &&
        types->of[TENANCY_GRANT].qos.count)
        return fail_as(
            API_FORBIDDEN,
            "a grant comes with a QOS here, so only the platform's administrators can give one");
    return !has_given_allocation(before, tenant ? tenant : edit_department(edit)) ||
           only_narrows(edit) ||
           fail_as(API_REFUSED,
                   "the platform has given the allocations of %s, so a department can lower them "
                   "and add none",
                   tenant ? tenant->account.name : edit_department(edit)->account.name);
}

static bool check_clusters(const struct edit *edit)
{
    const struct tenancy_policy *after = edit->batch->after;
    const struct tenancy_tenant *tenant = edit_tenant(edit, after);

    EACH_OF (cluster, after->clusters, edit->length == 2 ? after->cluster_count : 0)
        if (tenancy_account_on_cluster(after, &tenant->account, cluster->name) &&
            !tenancy_account_on_cluster(after, &tenant->department->account, cluster->name))
            return fail_as(API_REFUSED,
                           "tenant %s is not on cluster %s, so no tenant that it makes can be",
                           tenant->department->account.name, cluster->name);
    return true;
}

bool division_check(const struct edit *edit)
{
    const struct batch *batch = edit->batch;

    if (edit->authority != TENANCY_BY_DEPARTMENT)
        return true;
    if (edit_is_kind(edit, TENANCY_CHANGE_ACCOUNT))
        return check_time(edit) && check_clusters(edit);
    if (edit_is_kind(edit, TENANCY_CHANGE_BUDGET))
        return check_time(edit);
    if (edit_has(edit, 2, "guarantee"))
        return check_guarantee(edit);
    if (edit->action == CHANGE_DROP || !edit_is_quota(edit))
        return true;
    const char *name = edit->path[edit->length - 3];
    const struct tenancy_amount *was = amount_of(edit, account_named(batch->before, name));
    const struct tenancy_amount *is = amount_of(edit, account_named(batch->after, name));
    const struct tenancy_tenant *tenant = edit_tenant(edit, batch->after);
    bool has_some = false;

    EACH_LEVEL (department, tenant ? tenant->department : NULL) {
        const struct tenancy_amount *all = amount_of(edit, &department->account);
        if (!all || !administers(batch->after, &batch->query->user, department))
            continue;
        if (is && is->value > all->value)
            return fail_as(API_REFUSED, "tenant %s has only %s to divide", department->account.name,
                           tenancy_say_amount(&all->resource, all->value).text);
        has_some = true;
    }
    return has_some || !was || (is && is->value <= was->value) ||
           fail_as(API_REFUSED,
                   "your department has no quota of %s to divide, so you can only lower that of %s",
                   tenancy_say_resource(&was->resource).text, name);
}
