/* A limit in Slurm holds all of an account's jobs, and so borrowers too. For `when_spent: borrow`
 * it is therefore lifted, in two ticks. The first tells the plugin, which lets new jobs only
 * borrow. The second finds the waiting ones rerouted by the steward, holds the rest, and lifts the
 * limit. */
#include "model/lending.h"
#include "session/hold.h"
#include "sync/budget/budget.h"

#define CAUSE "budget"

static const struct record *association_of(const struct session *session,
                                           const struct share_of_budget *share,
                                           const struct job_record *job)
{
    EACH (record, &share->associations) {
        const struct association *actual = tenancy_map_find(&session->tree->by_key, (*record)->key);
        if (actual && actual->id == job->association)
            return *record;
    }
    return NULL;
}

/* That of their oldest job that is free to start, and that their share can pay for. */
static void open_for_waiting(const struct session *session, struct share_of_budget *share,
                             const job_list *jobs, time_t now)
{
    const struct tenancy_balance *balance = &share->balance;
    time_t oldest = 0;

    EACH (job, jobs) {
        const struct record *record = association_of(session, share, job);
        if (record && job->phase == JOB_WAITS && job->hold == NOT_HELD &&
            !starts_with(text_or(job->reason, ""), "Dependency") &&
            !same_text(job->reason, "BeginTime") &&
            job_may_cost(job, balance->unit, now) <= balance->left &&
            (!oldest || job->submitted < oldest)) {
            oldest = job->submitted;
            share->open = record;
        }
    }
    EACH (job, jobs) {
        const struct record *record = association_of(session, share, job);
        if (record && record != share->open && job->phase != JOB_WAITS && job->phase != JOB_IS_OVER)
            share->held_elsewhere = (int64_t)amount_plus(
                (uint64_t)share->held_elsewhere, (uint64_t)job_may_cost(job, balance->unit, now));
    }
}

/* Is nothing free, or can it pay for none of the jobs in line, of which one could borrow? */
static bool is_spent(const struct budget *budget, const job_list *jobs)
{
    int64_t free = budget->whole.left - budget->whole.reserved;
    bool has_borrower = false;

    EACH (job, jobs) {
        int64_t cost = job->phase == JOB_WAITS && same_text(job->account, budget->account)
                           ? job_may_cost(job, budget->whole.unit, 0)
                           : 0;
        if (cost && cost <= free &&
            (job->is_in_line || strstr(text_or(job->comment, ""), "held=" CAUSE)))
            return false;
        has_borrower |= cost && cost > free && job->borrows && job->hold == NOT_HELD;
    }
    return has_borrower || free < 60;
}

static bool only_borrows(const struct job_record *job)
{
    const char *list = job->routed;
    bool only = job->borrows;

    for (struct span name; list_take(&list, &name);)
        only = only && strstr(span_text(name), "@" TENANCY_BORROW);
    return only;
}

/* `units` has the key of the unit of each account whose jobs must borrow. */
static const char *why_held(const struct job_record *job, void *units)
{
    const char *unit = job->account ? text_at(units, job->account) : NULL;

    return unit && job_may_cost(job, tenancy_unit_named(unit), 0) && !only_borrows(job)
               ? textf("the budget of account %s is spent, and this job does not borrow",
                       job->account)
               : NULL;
}

static json_t *were_borrowing(const json_t *published)
{
    json_t *units = NEW_OBJECT;

    EACH_PAIR (account, balance, json_object_get(published, "accounts"))
        if (flag_at(balance, "borrowing"))
            put(units, account, json_string(text_or_empty(balance, "unit")));
    return units;
}

static bool plugin_has(const json_t *published)
{
    json_auto_t *status = json_load_file(state_path("status.json"), 0, NULL);

    return number_at(json_object_get(status, "balances"), "as_of") == number_at(published, "as_of");
}

static bool needs_jobs(const struct budget *budget)
{
    bool needs = budget->terms.borrows;

    EACH (share, &budget->shares)
        needs |= share->associations.count > 1;
    return needs && budget->terms.enforced && budget->whole.state == TENANCY_ACTIVE;
}

bool budgets_see_to_waiting(struct session *session, budget_list *budgets, const json_t *published,
                            json_t *changes)
{
    json_t *borrowing = were_borrowing(published);
    bool is_told = json_object_size(borrowing) && plugin_has(published);
    job_list jobs = {0};

    EACH (budget, budgets) {
        if (!needs_jobs(budget))
            continue;
        if (!jobs.items && !jobs_read((struct asking){0}, JOBS_PLAIN, &jobs))
            return fail("cannot list the jobs that wait for a budget: %s", failure());
        job_list own = {0};
        EACH (job, &jobs)
            if (same_text(job->account, budget->account) ||
                same_text(job->account, text_or(budget->high_account, "")))
                PUSH(&own, *job);
        EACH (share, &budget->shares)
            open_for_waiting(session, share, &own, time(NULL));
        budget->whole.borrowing = budget->terms.borrows && is_spent(budget, &own);
        budget->is_lifted =
            budget->whole.borrowing && is_told && json_object_get(borrowing, budget->account);
        if (budget->whole.borrowing)
            budget->high.left = 0;
    }
    return !json_object_size(borrowing) ||
           holds_update(session, &(struct hold_cause){CAUSE, why_held, borrowing}, changes);
}

bool budgets_release_waiting(struct session *session, const budget_list *budgets,
                             const json_t *published, json_t *changes)
{
    json_t *before = were_borrowing(published), *still = NEW_OBJECT;

    EACH (budget, budgets)
        if (budget->whole.borrowing && json_object_get(before, budget->account))
            put(still, budget->account, json_incref(json_object_get(before, budget->account)));
    return json_equal(before, still) ||
           holds_update(session, &(struct hold_cause){CAUSE, why_held, still}, changes);
}
