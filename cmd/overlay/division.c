/* What a department's administrators may give to the tenants below it. The loader sees to it that
 * some quota of the platform's binds the result; who asks is known only here. */
#include "overlay/edit.h"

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

bool division_check(const struct edit *edit)
{
    const struct batch *batch = edit->batch;

    if (edit->authority == TENANCY_BY_DEPARTMENT && same_text(edit->path[2], "guarantee"))
        return check_guarantee(edit);
    if (edit->authority != TENANCY_BY_DEPARTMENT || edit->action == CHANGE_DROP ||
        !same_text(edit->path[edit->length - 2], "quota"))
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
