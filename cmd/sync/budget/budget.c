#include "sync/budget/budget.h"

#include "client/accounts.h"
#include "client/settings.h"
#include "meter/meter.h"
#include "sync/plan/plan.h"

enum {
    BACKLOG_SECONDS = 10,
};

static const char memo_name[] = "tick";

struct budgets {
    struct budget *items;
    size_t count;
    time_t now;
    json_t *counters; /* Slurm's, by account */
};

static void list_budgets(const struct session *session, struct budgets *budgets)
{
    scope_keep(session->applied.memory);
    budgets->items = NEW_LIST(struct budget, session->applied.count);
    EACH (record, &session->applied) {
        if (!record->terms || !same_text(record->cluster, session->cluster))
            continue;
        struct budget *budget = &budgets->items[budgets->count++];
        *budget = (struct budget){record->account, NULL, record->tenant,
                                  .terms = terms_read(record->terms)};
        if (tenancy_allocation_rules[budget->terms.kind].traits & HAS_HIGH_PRIORITY)
            budget->high_account = textf("%s" TENANCY_HIGH_SUFFIX, budget->account);
        budget->period = terms_period(&budget->terms, budgets->now);
    }
}

/* This cluster's decaying count of billing minutes for each of the keys of `accounts`. In this
 * order, every job in the counters is in slurmdbd by the time that we read it. */
static json_t *read_counters(json_t *accounts)
{
    live_association_list live;
    uint32_t backlog = 0;

    if (!live_associations_read((struct asking){0}, NULL, accounts, &live) ||
        !backlog_read((struct asking){0}, BACKLOG_SECONDS, &backlog))
        return fail("cannot read usage from slurmctld: %s", failure());
    if (backlog)
        return fail("cannot read usage from slurmctld: it has yet to give slurmdbd %u records",
                    backlog);
    json_t *counters = NEW_OBJECT;
    EACH (one, &live)
        if (!one->user && one->billing_minutes != TENANCY_UNSET)
            put(counters, one->account, json_integer((json_int_t)one->billing_minutes));
    return counters;
}

/* Returns Slurm's counters, which are read first: what they have, the books then have too. */
static json_t *fetch_usage(struct session *session, const struct budgets *budgets)
{
    json_auto_t *needs = json_object();
    json_auto_t *clusters = pack("{sb}", session->cluster, true);

    EACH (budget, budgets) {
        const char *names[] = {budget->account, budget->high_account};
        for (size_t i = 0; i < COUNT_OF(names) && names[i]; i++) {

            put(needs, names[i],
                pack("{sI sI}", "start", (json_int_t)budget->period.start, "end",
                     (json_int_t)budget->period.end));
        }
        EACH_ITEM (cluster, budget->terms.clusters) {
            put(clusters, json_string_value(cluster), json_true());
        }
    }
    json_t *counters = read_counters(needs);
    return counters && usage_copy(session, needs, clusters, budgets->now) ? counters : NULL;
}

static int64_t within(int64_t amount, int64_t most)
{
    return amount < 0 ? 0 : amount > most ? most : amount;
}

int64_t budget_released(const struct budget *budget, struct period period)
{
    return period.month ? budget->terms.su * TENANCY_SU_SECONDS / terms_renewal(&budget->terms) *
                              period.month
                        : 0;
}

bool budget_work_out(struct store *store, struct budget *budget, time_t now)
{
    int64_t amount = budget->terms.su * TENANCY_SU_SECONDS;
    struct tenancy_balance *whole = &budget->whole, *high = &budget->high;
    struct usage standard = {0}, urgent = {0};

    if (!usage_sum(store, budget->account, budget->period, now, &standard) ||
        (budget->high_account &&
         !usage_sum(store, budget->high_account, budget->period, now, &urgent)))
        return false;
    whole->state = now < budget->period.start  ? TENANCY_NOT_STARTED
                   : now >= budget->period.end ? TENANCY_EXPIRED
                                               : TENANCY_ACTIVE;
    whole->granted = amount + standard.credited + urgent.credited;
    whole->used = standard.used + urgent.used;
    whole->reserved = standard.reserved + urgent.reserved;
    whole->left =
        whole->state == TENANCY_ACTIVE ? within(whole->granted - whole->used, INT64_MAX) : 0;
    high->granted = budget_released(budget, budget->period) + urgent.credited;
    high->used = urgent.used;
    high->reserved = urgent.reserved;
    high->left = within(high->granted - high->used, whole->left);
    return true;
}

/* Each controller opens its own balances. When a project moves, the two would both be open until
 * each had the new policy, so one opens only where all others are shut. */
static bool open_elsewhere(struct session *session, const struct budget *budget)
{
    EACH_ITEM (name, budget->terms.clusters) {
        const char *cluster = json_string_value(name);
        const struct association *other = tree_account(session->tree, cluster, budget->account);
        if (other && !same_text(cluster, session->cluster) &&
            !same_text(association_setting(other, SETTING_BUDGET), "0")) {
            add_note("project %s stays shut here while it is open on cluster %s: apply "
                     "the same policy on both",
                     budget->account, cluster);
            return true;
        }
    }
    return false;
}

/* Slurm's counter decays, and resetting it would wipe fair share too, so the limit follows it. With
 * nothing left the limit is 0, which no decay can lift. A reset still opens the whole limit until
 * the plugin has seen it, and meanwhile the second one keeps what runs within the balance. */
static void move_limit(struct plan *plan, const json_t *counters, const char *account, int64_t left)
{
    struct step *step = plan_step(plan, plan->session->cluster, account, NULL, NULL);
    json_int_t minutes = left / 60;

    step->record = record_copy(step->before);
    if (!step->actual || !step->record.kind)
        return;
    const char *whole = textf("%lld", minutes ? number_at(counters, account) + minutes : 0);
    const char *running = textf("%lld", minutes);
    step_hold(step, SETTING_BUDGET, whole);
    step_hold(step, SETTING_RUNNING_BUDGET, running);
}

static bool move_limits(struct session *session, const struct budgets *budgets)
{
    const json_t *counters = budgets->counters;
    struct plan *plan = plan_new(session, (struct plan_scope){0});

    EACH (budget, budgets) {
        if (!budget->terms.enforced)
            continue;
        bool shut = open_elsewhere(session, budget);
        move_limit(plan, counters, budget->account, shut ? 0 : budget->whole.left);
        if (budget->high_account)
            move_limit(plan, counters, budget->high_account, shut ? 0 : budget->high.left);
    }
    return plan_apply(plan);
}

static json_t *entry_of(const struct budgets *budgets, const struct budget *budget,
                        const char *account, const struct tenancy_balance *balance)
{
    return pack("{sO* ss sI sI sI sI ss ss}", "counter",
                budget->terms.enforced ? json_object_get(budgets->counters, account) : NULL,
                "state", tenancy_balance_states[balance->state], "granted",
                (json_int_t)balance->granted, "used", (json_int_t)balance->used, "reserved",
                (json_int_t)balance->reserved, "left", (json_int_t)balance->left, "first_day",
                terms_day(&budget->terms, budget->period.start).text, "last_day",
                terms_day(&budget->terms, budget->period.end - 1).text);
}

static bool publish(struct store *store, const struct budgets *budgets)
{
    json_auto_t *file = pack("{si sI s{}}", "version", TENANCY_BALANCES_VERSION, "as_of",
                             (json_int_t)budgets->now, "accounts");
    json_auto_t *memo = pack("{sI}", "time", (json_int_t)budgets->now);

    EACH (budget, budgets) {
        put(object_in(file, "accounts"), budget->account,
            entry_of(budgets, budget, budget->account, &budget->whole));
        if (budget->high_account)
            put(object_in(file, "accounts"), budget->high_account,
                entry_of(budgets, budget, budget->high_account, &budget->high));
    }
    return store_replace_file(store, TENANCY_BALANCES_FILE, file) &&
           store_remember(store, memo_name, memo);
}

static bool update(struct session *session, struct budgets *budgets, json_t *changes)
{
    json_auto_t *notices = json_array();

    if (!(budgets->counters = fetch_usage(session, budgets)))
        return false;
    bool good = store_begin(session->store);
    for (size_t i = 0; good && i < budgets->count; i++)
        good = budget_work_out(session->store, &budgets->items[i], budgets->now) &&
               notices_record(session, &budgets->items[i], budgets->now, notices);
    if (!store_end(session->store, good))
        return false;
    json_array_extend(changes, notices);
    return budgets_hold_unknown(session, budgets->items, budgets->count) &&
           move_limits(session, budgets);
}

bool budgets_update(struct session *session, json_t *changes)
{
    struct budgets budgets = {.now = time(NULL)};

    list_budgets(session, &budgets);
    return (!budgets.count || update(session, &budgets, changes)) &&
           publish(session->store, &budgets);
}

time_t budgets_last_update(struct store *store)
{
    json_auto_t *memo = store_recall(store, memo_name);
    return memo ? (time_t)number_at(memo, "time") : -1;
}
