#include "judge/setting.h"
#include "model/ending.h"
#include "policy/load.h"
#include "policy/lookup.h"

/* `committed` is below 0 if it is not known. */
static json_t *put_figures(json_t *row, const struct tenancy_balance *balance, int64_t committed)
{
    const struct tenancy_balance *of = balance ? balance : &(struct tenancy_balance){0};
    const struct {
        const char *name;
        int64_t seconds;
        bool is_known;
    } figures[] = {{"granted", of->granted, true},
                   {"carried", of->carried, true},
                   {"used", of->used, true},
                   {"reserved", of->reserved, true},
                   {"committed", committed, committed >= 0},
                   {"left", of->left, true}};

    put(row, "unit", render_text(balance ? tenancy_units[of->unit].key : NULL));
    put(row, "state", render_text(balance ? tenancy_balance_states[of->state] : NULL));
    for (enum tenancy_unit unit = 0; unit < TENANCY_UNITS; unit++)
        EACH_OF (figure, figures, COUNT_OF(figures))
            put(row, key_in(figure->name, unit),
                balance && unit == of->unit && figure->is_known ? hours_json(figure->seconds)
                                                                : json_null());
    put(row, "last_day", render_text(of->last_day));
    put(row, "runs_out", render_text(of->runs_out));
    return row;
}

static void warn(json_t *warnings, const char *whose, const struct tenancy_allocation *allocation,
                 const struct tenancy_balance *balance)
{
    if (balance->borrowing)
        append(
            warnings,
            say("%s is spent, or held by its jobs: new ones borrow, and can be preempted.", whose));
    else if (balance->state == TENANCY_ACTIVE && !balance->left)
        append(warnings, say("%s is spent.", whose));
    else if (threshold_reached(&allocation->warn_at, balance))
        append(warnings, say("%s is %d%% used, and has %s left.", whose,
                             (int)(100.0 * (double)balance->used / (double)balance->granted),
                             tenancy_say_hours(balance->left, balance->unit).text));
    if (balance->runs_out)
        append(warnings, say("%s runs out on %s at the present rate.", whose, balance->runs_out));
}

void describe_budget(struct setting *setting, const struct tenancy_account *account, json_t *row,
                     json_t *warnings)
{
    const struct tenancy_balance *balance =
        account->allocation ? tenancy_balance_of(setting->balances, account->name) : NULL;
    const struct tenancy_balance *own =
        tenancy_balance_of_member(balance, setting->user.name, scratch);
    const job_list *jobs = balance ? setting_jobs(setting) : NULL;

    if (balance && !jobs)
        add_note("what waiting jobs have committed is not known: %s.", failure());
    put_figures(row, balance, jobs ? jobs_committed(jobs, account, balance->unit, NULL) : -1);
    put(row, "borrowing", json_boolean(balance && balance->borrowing));
    put(row, "as_of", balance ? json_integer(setting->balances->as_of) : json_null());
    put(row, "own",
        own ? put_figures(json_object(), own,
                          jobs ? jobs_committed(jobs, account, own->unit, &setting->user.uid) : -1)
            : json_null());
    if (balance && !tenancy_account_is_high(account))
        warn(warnings, textf("The budget of %s", account->name), account->allocation, balance);
    if (own)
        warn(warnings, textf("Your share of %s", account->name), account->allocation, own);
}

/* Those of a department hold for the tenants below it. Another member's are for administrators. */
static bool bears_on(const struct setting *setting, const struct tenancy_ending *ending)
{
    const struct tenancy_policy *policy = setting->policy;
    const struct tenancy_user *user = &setting->user;
    const struct tenancy_tenant *tenant = tenant_named(policy, ending->tenant);
    const char *member = ending->member;

    if (setting->wants_all && setting->query->is_platform_admin)
        return true;
    if (!ending->tenant)
        return ending->kind == ENDING_OF_RULE;
    if (!tenant || !query_shows(setting->query, user, tenant))
        return false;
    if (administers(policy, user, tenant))
        return true;
    if (member)
        return tenancy_user_listed(user, &(struct tenancy_names){&member, .count = 1});
    EACH_MEMBERSHIP (own, policy, user)
        if (tenancy_tenant_within(own->tenant, tenant))
            return true;
    return false;
}

static int by_time(const void *a, const void *b)
{
    int64_t first = ((const struct tenancy_ending *)a)->until.time,
            second = ((const struct tenancy_ending *)b)->until.time;

    return (first > second) - (first < second);
}

json_t *describe_endings(const struct setting *setting)
{
    const struct tenancy_policy *policy = setting->policy;
    LIST_OF(struct tenancy_ending) found = {0};
    json_t *rows = json_array();

    EACH_ENDING (ending, policy)
        if (ending->until.time > policy->at && bears_on(setting, ending))
            PUSH(&found, *ending);
    if (found.count)
        qsort(found.items, found.count, sizeof(*found.items), by_time);
    EACH (ending, &found)
        append(rows,
               pack("{so ss? sI ss}", "what", render_text(tenancy_say_ending(scratch, ending)),
                    "tenant", ending->tenant, "ends", (json_int_t)ending->until.time, "until",
                    say_until(policy, (time_t)ending->until.time).text));
    return rows;
}

static json_t *list_endings(struct query *query)
{
    return pack(
        "{so}", "endings",
        describe_endings(&(struct setting){query, query->policy, query->user, .wants_all = true}));
}

ROUTE(endings_route) = {
    .method = "GET",
    .path = "/endings",
    .summary = "The memberships, exceptions and rules that are to end, soonest first.",
    .callers = FOR_USERS,
    .needs = NEEDS_POLICY,
    .answer = {"Endings", "endings:Ending[]"},
    .work = list_endings,
};
