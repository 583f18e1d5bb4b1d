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
    budget_list all;
    time_t now;
    struct tenancy_map counters; /* an association's key, to what slurmctld has of it */
};

static void add_association(struct budget *budget, struct tenancy_map *places,
                            const struct record *record)
{
    const char *user = lower_case(record->user);
    size_t **place = (size_t **)slot_in(places, textf("%s/%s", budget->account, user));

    if (!*place) {
        *place = NEW(size_t);
        **place = budget->shares.count;
        PUSH(&budget->shares, (struct share_of_budget){user, .open = record});
    }
    struct share_of_budget *share = &budget->shares.items[**place];
    PUSH(&share->associations, record);
    if (!same_text(share->open->account, budget->account))
        share->open = record;
}

static void list_budgets(const struct session *session, struct budgets *budgets)
{
    struct tenancy_map with_shares = {0}, places = {0};

    scope_keep(session->applied.memory);
    budgets->all.items = NEW_LIST(struct budget, session->applied.count);
    EACH (record, &session->applied) {
        if (!record->terms || !same_text(record->cluster, session->cluster))
            continue;
        struct budget *budget = &budgets->all.items[budgets->all.count++];
        *budget = (struct budget){record->account, NULL, record->tenant,
                                  .terms = terms_read(record->terms)};
        if (tenancy_allocation_rules[budget->terms.kind].traits & HAS_HIGH_PRIORITY)
            budget->high_account = textf("%s" TENANCY_HIGH_SUFFIX, budget->account);
        budget->period = terms_period(&budget->terms, budgets->now);
        if (budget->terms.has_shares) {
            map_set(&with_shares, budget->account, budget);
            map_set(&with_shares, text_or(budget->high_account, budget->account), budget);
        }
    }
    EACH (record, &session->applied) {
        struct budget *budget =
            record->user ? tenancy_map_find(&with_shares, record->account) : NULL;
        if (budget && same_text(record->cluster, session->cluster))
            add_association(budget, &places, record);
    }
}

/* This cluster's decaying counts of minutes, in the accounts that are the keys of an object. In
 * this order, every job in the counters is in slurmdbd by the time that we read it. */
static bool read_counters(json_t *accounts, struct tenancy_map *counters)
{
    live_association_list live;
    uint32_t backlog = 0;

    if (!live_associations_read((struct asking){0}, NULL, accounts, &live) ||
        !backlog_read((struct asking){0}, BACKLOG_SECONDS, &backlog))
        return fail("cannot read usage from slurmctld: %s", failure());
    if (backlog)
        return fail("cannot read usage from slurmctld: it has yet to give slurmdbd %u records",
                    backlog);
    EACH (one, &live)
        map_set(counters,
                association_key(site_conf.cluster, one->account, one->user, one->partition), one);
    return true;
}

/* Slurm's counters are read first: what they have, the books then have too. */
static bool fetch_usage(struct session *session, struct budgets *budgets)
{
    json_auto_t *needs = json_object();
    json_auto_t *clusters = pack("{sb}", session->cluster, true);

    EACH (budget, &budgets->all) {
        const char *names[] = {budget->account, budget->high_account};
        struct period span = budget_span(budget);
        for (size_t i = 0; i < COUNT_OF(names) && names[i]; i++)
            put(needs, names[i],
                pack("{sI sI}", "start", (json_int_t)span.start, "end", (json_int_t)span.end));
        EACH_ITEM (cluster, budget->terms.clusters) {
            put(clusters, json_string_value(cluster), json_true());
        }
    }
    return read_counters(needs, &budgets->counters) &&
           usage_copy(session, needs, clusters, budgets->now);
}

/* Each controller opens its own balances. When a project moves, the two would both be open until
 * each had the new policy, so one opens only where all others are shut. */
static bool open_elsewhere(struct session *session, const struct budget *budget)
{
    EACH_ITEM (name, budget->terms.clusters) {
        const char *cluster = json_string_value(name);
        const struct association *other = tree_account(session->tree, cluster, budget->account);
        if (other && !same_text(cluster, session->cluster) &&
            !same_text(association_setting(other, budget_settings[budget->terms.unit].whole),
                       "0")) {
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
static void move_limit(const struct budgets *budgets, struct step *step, enum tenancy_unit unit,
                       int64_t left, bool is_lifted)
{
    const struct live_association *live = tenancy_map_find(&budgets->counters, step->key);
    uint64_t minutes = left > 0 ? (uint64_t)left / 60 : 0;
    uint64_t whole = minutes && live ? amount_or(live->minutes[unit], 0) + minutes : minutes;

    step->record = record_copy(step->before);
    step->budget = &budget_settings[unit];
    if (!step->actual || !step->record.kind)
        return;
    step_hold(step, step->budget->whole, is_lifted ? NULL : textf("%" PRIu64, whole));
    step_hold(step, step->budget->running, is_lifted ? NULL : textf("%" PRIu64, minutes));
}

static bool move_limits(struct session *session, const struct budgets *budgets)
{
    struct plan *plan = plan_new(session, (struct plan_scope){0});
    const char *cluster = session->cluster;

    EACH (budget, &budgets->all) {
        if (!budget->terms.enforced)
            continue;
        bool shut = open_elsewhere(session, budget);
        move_limit(budgets, plan_step(plan, cluster, budget->account, NULL, NULL),
                   budget->terms.unit, shut ? 0 : budget->whole.left, !shut && budget->is_lifted);
        if (budget->high_account)
            move_limit(budgets, plan_step(plan, cluster, budget->high_account, NULL, NULL),
                       budget->terms.unit, shut ? 0 : budget->high.left, false);
        EACH (share, &budget->shares)
            EACH (own, &share->associations)
                move_limit(
                    budgets,
                    plan_step(plan, cluster, (*own)->account, (*own)->user, (*own)->partition),
                    share->balance.unit,
                    *own == share->open ? share->balance.left - share->held_elsewhere : 0, false);
    }
    return plan_apply(plan);
}

/* `key` is that of the association whose limit follows the balance. */
static json_t *entry_of(const struct budgets *budgets, const struct budget *budget, const char *key,
                        const struct tenancy_balance *balance)
{
    const struct live_association *live = tenancy_map_find(&budgets->counters, key);
    json_t *entry =
        pack("{ss ss sI sI sI sI sI ss ss ss* sb}", "state", tenancy_balance_states[balance->state],
             "unit", tenancy_units[balance->unit].key, "granted", (json_int_t)balance->granted,
             "carried", (json_int_t)balance->carried, "used", (json_int_t)balance->used, "reserved",
             (json_int_t)balance->reserved, "left", (json_int_t)balance->left, "first_day",
             terms_day(&budget->terms, budget->period.start).text, "last_day",
             terms_day(&budget->terms, budget->period.end - 1).text, "runs_out", balance->runs_out,
             "borrowing", balance->borrowing);

    if (!budget->terms.enforced || !live || live->minutes[balance->unit] == TENANCY_UNSET)
        return entry;
    put(entry, "counter", json_integer((json_int_t)live->minutes[balance->unit]));
    if (live->user)
        put(entry, "association", json_integer(live->id));
    return entry;
}

static bool publish(const struct session *session, const struct budgets *budgets)
{
    json_auto_t *file = pack("{si sI s{}}", "version", TENANCY_BALANCES_VERSION, "as_of",
                             (json_int_t)budgets->now, "accounts");
    json_auto_t *memo = pack("{sI}", "time", (json_int_t)budgets->now);
    json_t *accounts = object_in(file, "accounts");

    EACH (budget, &budgets->all) {
        json_t *entry = put(accounts, budget->account,
                            entry_of(budgets, budget,
                                     association_key(session->cluster, budget->account, NULL, NULL),
                                     &budget->whole));
        EACH (share, &budget->shares)
            put(object_in(entry, "members"), share->user,
                entry_of(budgets, budget, share->open->key, &share->balance));
        if (budget->high_account)
            put(accounts, budget->high_account,
                entry_of(budgets, budget,
                         association_key(session->cluster, budget->high_account, NULL, NULL),
                         &budget->high));
    }
    return store_replace_file(session->store, TENANCY_BALANCES_FILE, file) &&
           store_remember(session->store, memo_name, memo);
}

static bool update(struct session *session, struct budgets *budgets, const json_t *published,
                   json_t *changes)
{
    json_auto_t *notices = json_array();

    if (!fetch_usage(session, budgets))
        return false;
    bool good = store_begin(session->store);
    EACH (budget, &budgets->all)
        good = good && budget_work_out(session->store, budget, budgets->now) &&
               (budget->terms.retired || notices_record(session, budget, budgets->now, notices));
    if (!store_end(session->store, good))
        return false;
    json_array_extend(changes, notices);
    return budgets_hold_unknown(session, &budgets->all, published) &&
           budgets_see_to_waiting(session, &budgets->all, published, changes) &&
           move_limits(session, budgets);
}

bool budgets_update(struct session *session, json_t *changes)
{
    json_auto_t *published = store_read_file(session->store, TENANCY_BALANCES_FILE);
    struct budgets budgets = {.now = time(NULL)};

    list_budgets(session, &budgets);
    return (!budgets.all.count || update(session, &budgets, published, changes)) &&
           budgets_release_waiting(session, &budgets.all, published, changes) &&
           publish(session, &budgets);
}

time_t budgets_last_update(struct store *store)
{
    json_auto_t *memo = store_recall(store, memo_name);
    return memo ? (time_t)number_at(memo, "time") : -1;
}
