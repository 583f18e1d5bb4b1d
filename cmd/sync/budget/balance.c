#include "meter/meter.h"
#include "sync/budget/budget.h"
#include "util/calendar.h"

enum {
    RATE_SECONDS = 7 * DAY_SECONDS, /* the present rate is that of so long, and of at least a day */
};

static int64_t within(int64_t amount, int64_t most)
{
    return amount < 0 ? 0 : amount > most ? most : amount;
}

int64_t budget_released(const struct budget *budget, struct period period)
{
    return period.month ? budget->terms.hours * TENANCY_SU_SECONDS / terms_renewal(&budget->terms) *
                              period.month
                        : 0;
}

/* Is something carried over from the period before? Nothing is from before it was first applied. */
static bool carries(const struct budget *budget)
{
    return budget->terms.carry_over && terms_month(&budget->terms, 0) < budget->period.start;
}

struct period budget_span(const struct budget *budget)
{
    time_t start = budget->period.start;

    return (struct period){carries(budget) ? terms_period(&budget->terms, start - 1).start : start,
                           budget->period.end, 0};
}

static bool sum_both(struct store *store, const struct budget *budget,
                     const struct usage_question *question, struct tenancy_map *sums)
{
    return usage_sum(store, budget->account, question, sums) &&
           (!budget->high_account || usage_sum(store, budget->high_account, question, sums));
}

/* What was carried into a period is spent first, and goes no further. The amount is the one that
 * held then; a period in which no tick ran had the present one. */
static bool find_carried(struct store *store, struct budget *budget, time_t now)
{
    const struct terms *terms = &budget->terms;
    struct usage_question before = {terms->unit, terms_period(terms, budget->period.start - 1), now,
                                    now, false};
    struct tenancy_map sums = {0};
    json_auto_t *rows = store_query(store, "SELECT * FROM period WHERE account = ? AND starts = ?",
                                    pack("[sI]", budget->account, (json_int_t)before.period.start));
    const json_t *row = json_array_get(rows, 0);

    if (!rows || !sum_both(store, budget, &before, &sums))
        return false;
    int64_t hours = !row ? terms->hours
                    : tenancy_unit_named(text_at(row, "unit")) == terms->unit
                        ? number_at(row, "hours")
                        : 0;
    struct usage usage = usage_of_user(&sums, "");
    budget->whole.carried =
        within(hours * TENANCY_SU_SECONDS + number_at(row, "carried") + usage.credited - usage.used,
               hours * terms->carry_over * (TENANCY_SU_SECONDS / 100) / 100);
    return true;
}

static bool note_period(struct store *store, const struct budget *budget)
{
    return store_run(store, "REPLACE INTO period SELECT ?, ?, ?, ?, ? EXCEPT SELECT * FROM period",
                     pack("[sIsII]", budget->account, (json_int_t)budget->period.start,
                          tenancy_units[budget->terms.unit].key, (json_int_t)budget->terms.hours,
                          (json_int_t)budget->whole.carried));
}

static void settle(const struct budget *budget, const struct usage_question *question,
                   int64_t amount, struct usage usage, struct tenancy_balance *balance)
{
    time_t now = question->now, span = now - question->recent_from;

    balance->state = now < budget->period.start  ? TENANCY_NOT_STARTED
                     : now >= budget->period.end ? TENANCY_EXPIRED
                                                 : TENANCY_ACTIVE;
    balance->unit = question->unit;
    balance->granted = amount + usage.credited;
    balance->used = usage.used;
    balance->reserved = usage.reserved;
    balance->left =
        balance->state == TENANCY_ACTIVE ? within(balance->granted - balance->used, INT64_MAX) : 0;
    if (!balance->left || usage.recent <= 0)
        return;
    double lasts = (double)balance->left / (double)usage.recent *
                   (double)(span > DAY_SECONDS ? span : DAY_SECONDS);
    if (lasts < (double)(budget->period.end - now))
        balance->runs_out = textf("%s", terms_day(&budget->terms, now + (time_t)lasts).text);
}

static bool work_out_shares(struct store *store, struct budget *budget,
                            struct usage_question question)
{
    struct tenancy_map sums = {0};

    question.unit = budget->terms.member_unit;
    question.by_user = true;
    if (budget->shares.count && !sum_both(store, budget, &question, &sums))
        return false;
    EACH (share, &budget->shares)
        settle(budget, &question, budget->terms.member_hours * TENANCY_SU_SECONDS,
               usage_of_user(&sums, share->user), &share->balance);
    return true;
}

bool budget_work_out(struct store *store, struct budget *budget, time_t now)
{
    const struct terms *terms = &budget->terms;
    time_t start = budget->period.start;
    struct usage_question question = {terms->unit, budget->period,
                                      now - RATE_SECONDS > start ? now - RATE_SECONDS : start, now,
                                      false};
    struct tenancy_map sums = {0};

    if ((carries(budget) && !find_carried(store, budget, now)) ||
        (terms_renewal(terms) && !note_period(store, budget)) ||
        (budget->high_account && !usage_sum(store, budget->high_account, &question, &sums)))
        return false;
    settle(budget, &question, budget_released(budget, budget->period), usage_of_user(&sums, ""),
           &budget->high);
    if (!usage_sum(store, budget->account, &question, &sums))
        return false;
    settle(budget, &question, terms->hours * TENANCY_SU_SECONDS + budget->whole.carried,
           usage_of_user(&sums, ""), &budget->whole);
    budget->high.left = within(budget->high.left, budget->whole.left);
    budget->high.runs_out = NULL; /* more is released each month */
    return work_out_shares(store, budget, question);
}
