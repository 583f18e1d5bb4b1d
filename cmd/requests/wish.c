#include "requests/request.h"

#include "base/quantity.h"
#include "model/overlay.h"
#include "policy/lookup.h"

static bool read_amount(const struct request *request,
                        const char *(*parse)(const char *, uint64_t *), uint64_t present,
                        struct wish *wish)
{
    const char *complaint = parse(request->amount, &wish->amount);

    wish->value = scratch_json(render_text(request->amount));
    if (complaint)
        return fail_as(API_BAD_REQUEST, "'%s' %s", tenancy_say_text(request->amount).text,
                       complaint);
    if (wish->amount == TENANCY_UNLIMITED)
        return fail_as(API_BAD_REQUEST, "ask for an amount, and not for no limit");
    return wish->amount > present ||
           fail_as(API_REFUSED, "%s is allowed already; name the new total, with its unit",
                   wish->present);
}

static bool find_quota(const struct request *request, struct wish *wish)
{
    const struct tenancy_amount *quota = NULL;
    const char *all = NULL;

    EACH (amount, &wish->tenant->account.quota) {
        struct tenancy_words key = tenancy_say_resource(&amount->resource);
        all = joined(all, ", ", key.text);
        quota = same_text(key.text, request->subject) ? amount : quota;
    }
    if (!quota)
        return fail_as(API_REFUSED, "tenant %s has no quota of %s; it has %s", request->tenant,
                       tenancy_say_text(request->subject).text, text_or(all, "none"));
    wish->present = textf("%s", tenancy_say_amount(&quota->resource, quota->value).text);
    wish->path =
        scratch_json(pack("[ssss]", "tenants", request->tenant, "quota", request->subject));
    if (!read_amount(request,
                     quota->resource.kind == TENANCY_MEMORY_MIB ? tenancy_parse_mib
                                                                : tenancy_parse_count,
                     quota->value, wish))
        return false;
    EACH_LEVEL (level, wish->tenant->department) {
        const struct tenancy_amount *whole =
            tenancy_amounts_find(&level->account.quota, &quota->resource);
        if (!wish->grantor && whole && whole->value != TENANCY_UNLIMITED &&
            whole->value >= wish->amount)
            wish->grantor = level;
        else if (whole && whole->value < wish->amount)
            wish->grantor = NULL;
    }
    return true;
}

static bool find_budget(const struct tenancy_policy *policy, const struct request *request,
                        struct wish *wish)
{
    const struct tenancy_account *project = account_named(policy, request->subject);

    if (!project || project->retired || !tenancy_account_metered(project) ||
        tenancy_account_is_high(project))
        return fail_as(API_REFUSED, "project %s has no budget", request->subject);
    const struct tenancy_hours *hours = &project->allocation->amounts[project->allocation->kind];
    wish->present = textf("%" PRIu64 " %s", hours->number.value, tenancy_units[hours->unit].word);
    wish->path = scratch_json(
        pack("[sssss]", "tenants", request->tenant, "projects", project->name, hours->key));
    if (!has_given_allocation(policy, wish->tenant) &&
        tenancy_author(policy, &hours->number.place) == TENANCY_BY_DEPARTMENT)
        wish->grantor = wish->tenant->department;
    return read_amount(request, tenancy_parse_count, hours->number.value, wish);
}

/* A tenant's administrators can lift only what they have tightened. */
static bool find_time(const struct tenancy_policy *policy, const struct request *request,
                      struct wish *wish)
{
    struct tenancy_layers layers = layers_of(policy, wish->tenant, wish->member);
    enum tenancy_level level = TENANCY_OF_DEFAULTS;
    const struct tenancy_number *limit = tenancy_layers_number(&layers, LIMIT_MAX_TIME, &level);

    if (!limit || limit->value == TENANCY_UNLIMITED)
        return fail_as(API_REFUSED, "the policy sets %s no max_time in tenant %s", request->user,
                       request->tenant);
    wish->present = textf("%s", tenancy_say_minutes(limit->value).text);
    wish->path = scratch_json(pack("[ssssss]", "tenants", request->tenant, "members", request->user,
                                   "limits", "max_time"));
    if (tenancy_tenant_wrote(policy, &limit->place))
        wish->grantor = level >= TENANCY_OF_DEPARTMENT ? NULL : wish->tenant;
    return read_amount(request, tenancy_parse_minutes, limit->value, wish);
}

bool wish_find(const struct tenancy_policy *policy, const struct request *request,
               struct wish *wish)
{
    struct tenancy_user user = {.name = request->user};

    *wish = (struct wish){.tenant = tenant_named(policy, request->tenant)};
    if (!wish->tenant || wish->tenant->account.retired)
        return fail_as(API_REFUSED, "there is no tenant %s, or it is retired", request->tenant);
    user_look_up(policy, request->user, 0, &user);
    wish->member = tenancy_member_find(policy, wish->tenant, &user);
    if (request->kind == ASKS_TO_JOIN) {
        wish->grantor = wish->tenant;
        wish->path =
            scratch_json(pack("[ssss]", "tenants", request->tenant, "members", request->user));
        wish->value = scratch_json(
            pack("{ss ss}", "role", "member", "until", text_or(request->until, "never")));
        return !wish->member ||
               fail_as(API_REFUSED, "%s is a member of %s already", request->user, request->tenant);
    }
    if (!wish->member)
        return fail_as(API_REFUSED, "%s is no member of %s", request->user, request->tenant);
    if (request->kind == ASKS_QUOTA)
        return find_quota(request, wish);
    return request->kind == ASKS_BUDGET ? find_budget(policy, request, wish)
                                        : find_time(policy, request, wish);
}

bool may_decide(const struct query *query, const struct wish *wish)
{
    return query->is_platform_admin || administers(query->policy, &query->user, wish->grantor);
}

const char *request_say(const struct tenancy_policy *policy, const struct request *request)
{
    const char *until =
        request->ends ? textf(" until %s", say_until(policy, request->ends).text) : "";
    const struct tenancy_account *project =
        request->kind == ASKS_BUDGET ? account_named(policy, request->subject) : NULL;

    switch (request->kind) {
    case ASKS_QUOTA:
        return textf("a quota of %s %s for %s%s", request->amount, request->subject,
                     request->tenant, until);
    case ASKS_BUDGET:
        return textf("a budget of %s %s for %s%s", request->amount,
                     project && tenancy_account_metered(project)
                         ? tenancy_units[tenancy_account_unit(project)].word
                         : "hours",
                     request->subject, until);
    case ASKS_TIME:
        return textf("jobs of up to %s in %s%s", request->amount, request->tenant, until);
    default:
        return textf("membership of %s%s", request->tenant, until);
    }
}
