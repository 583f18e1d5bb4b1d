/* Generated years, lived through day by day, against sums that know nothing of days or books. */
#include "books.h"
#include "parse.h"

#include "books/events.h"
#include "meter/invoice.h"
#include "sync/budget/budget.h"
#include "util/calendar.h"

enum {
    HOUR = 3600,
    JOBS = 400,
    CREDITS = 12,
    QUARTER_HOURS = 6000,
    MOST_LATE_DAYS = 45,
};

static const char *const zones[] = {"Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"};
static const char *const tenants[] = {"water", "fire"};
static const char *const users[] = {"ann", "ben", "cy"};

struct run {
    time_t started, ended, arrives;
    int tenant, user, gpus, cpus;
    bool borrows, is_debug, has_arrived;
};

static struct run runs[JOBS];
static unsigned seed;

static int below(int limit)
{
    return rand_r(&seed) % limit;
}

/* Months count from January 2026. Within a gap of the clocks, a day begins at the gap's end. */
static time_t month_begins(int month)
{
    return mktime(&(struct tm){.tm_year = 126, .tm_mon = month, .tm_mday = 1, .tm_isdst = -1});
}

static void generate(void)
{
    EACH_OF (run, runs, JOBS) {
        time_t started = month_begins(-1) + below(400) * DAY_SECONDS + below(DAY_SECONDS);
        time_t ended = started + 1 + below(below(10) ? 30 * HOUR : 12 * DAY_SECONDS);
        *run = (struct run){started, ended, .arrives = below(8) ? started : ended};
        run->arrives += run->arrives == ended ? below(MOST_LATE_DAYS * DAY_SECONDS) : 0;
        run->tenant = below(2);
        run->user = below(3);
        run->gpus = below(9);
        run->cpus = 1 + below(32);
        run->borrows = !below(4);
        run->is_debug = !below(6);
    }
}

static int64_t seconds_between(const struct run *run, time_t from, time_t to)
{
    time_t first = run->started > from ? run->started : from;
    time_t last = run->ended < to ? run->ended : to;

    return last > first ? last - first : 0;
}

static void book(const struct run *run, time_t now)
{
    SCRATCH_SCOPE;
    const char *held = textf("cpu=%d,gres/gpu=%d", run->cpus, run->gpus);

    ck_assert_msg(
        store_run(books,
                  "REPLACE INTO job (cluster, job_id, submitted, started, ended, account, user,"
                  " partition, suspended_seconds, limit_seconds, billing, gpus, qos, resources)"
                  " VALUES ('c', ?1, ?2, ?2, ?3, ?4, ?5, 'gpu', 0, 0, ?6, ?7, ?8, ?9)",
                  pack("[iIIssiiss]", (int)(run - runs) + 1, (json_int_t)run->started,
                       (json_int_t)(run->ended <= now ? run->ended : 0), tenants[run->tenant],
                       users[run->user], run->cpus, run->gpus, run->is_debug ? "debug" : "normal",
                       run->borrows ? textf("%s,borrowed/cpu=%d", held, run->cpus) : held)),
        "%s", failure());
}

/* Balances. */

struct grant {
    time_t time;
    int64_t seconds;
};

static int64_t gpu_seconds(int user, time_t from, time_t to)
{
    int64_t sum = 0;

    EACH_OF (run, runs, JOBS)
        if (run->has_arrived && !run->tenant && (user < 0 || run->user == user))
            sum += run->gpus * seconds_between(run, from, to);
    return sum;
}

/* The policy's words: what is left of a quarter goes to the next, up to 25% of its amount. */
static int64_t granted_in(int quarter, const struct grant *credits, time_t now)
{
    const int64_t amount = (int64_t)QUARTER_HOURS * HOUR;
    time_t from = month_begins(3 * quarter), to = month_begins(3 * quarter + 3);
    int64_t granted = amount;

    if (quarter) {
        int64_t left = granted_in(quarter - 1, credits, now) -
                       gpu_seconds(-1, month_begins(3 * quarter - 3), from);
        granted += left < 0 ? 0 : left > amount / 4 ? amount / 4 : left;
    }
    EACH_OF (credit, credits, CREDITS)
        granted +=
            credit->time >= from && credit->time < to && credit->time <= now ? credit->seconds : 0;
    return granted;
}

static int check_balances(struct terms terms, const struct grant *credits, time_t now)
{
    SCRATCH_SCOPE;
    struct budget budget = {"water", .terms = terms, .period = terms_period(&terms, now)};
    int quarter = 0;

    while (month_begins(3 * quarter + 3) <= now)
        quarter++;
    EACH_OF (user, users, COUNT_OF(users))
        PUSH(&budget.shares, (struct share_of_budget){.user = *user});
    ck_assert_msg(budget_work_out(books, &budget, now), "%s", failure());
    int64_t granted = granted_in(quarter, credits, now);
    int64_t used = gpu_seconds(-1, month_begins(3 * quarter), now);
    ck_assert_int_eq(budget.whole.granted, granted);
    ck_assert_int_eq(budget.whole.used, used);
    ck_assert_int_eq(budget.whole.left, granted > used ? granted - used : 0);
    for (int user = 0; user < 3; user++)
        ck_assert_int_eq(budget.shares.items[user].balance.used,
                         gpu_seconds(user, month_begins(3 * quarter), now));
    return !budget.whole.carried ? 1 : budget.whole.carried < QUARTER_HOURS * HOUR / 4 ? 2 : 4;
}

static int live_balances(const char *zone)
{
    IN_ZONE(zone);
    struct terms terms = {TENANCY_COOP,
                          QUARTER_HOURS,
                          day_from(126, 0, 1),
                          .timezone = zone,
                          .unit = TENANCY_GPU_HOURS,
                          .member_unit = TENANCY_GPU_HOURS,
                          .carry_over = 2500};
    struct grant credits[CREDITS];
    int seen = 0;

    generate();
    EACH_OF (credit, credits, CREDITS)
        *credit = (struct grant){month_begins(0) + below(365 * DAY_SECONDS),
                                 (int64_t)(below(900) - 300) * HOUR};
    ck_assert(store_begin(books) && store_run(books, "DELETE FROM job", NULL) &&
              store_run(books, "DELETE FROM credit", NULL) &&
              store_run(books, "DELETE FROM period", NULL));
    for (time_t before = 0, now = month_begins(0); now < month_begins(13);
         before = now, now += 1 + below(4 * DAY_SECONDS)) {
        EACH_OF (run, runs, JOBS)
            if (run->arrives <= now && (!run->has_arrived || run->ended > before)) {
                book(run, now);
                run->has_arrived = true;
            }
        EACH_OF (credit, credits, CREDITS)
            if (credit->time > before && credit->time <= now)
                ck_assert(store_run(
                    books, "INSERT INTO credit VALUES (NULL, 'water', ?, ?, 'gpu_hours', '')",
                    pack("[II]", (json_int_t)credit->time, (json_int_t)credit->seconds)));
        seen |= check_balances(terms, credits, now);
    }
    ck_assert(store_end(books, true));
    return seen;
}

START_TEST(balances_equal_a_simple_sum)
{
    int seen = 0;

    books_begin();
    for (unsigned year = 0; year < 6; year++) {
        seed = year;
        seen |= live_balances(zones[year % COUNT_OF(zones)]);
    }
    ck_assert_msg(seen == 7, "nothing, a part and the most must each be carried over: %d", seen);
}
END_TEST

/* Invoices. */

static const char site[] =
    "version: 1\n"
    "prices: {currency: USD, per_hour: {gpus: 2, cpus: 0.013}, borrowed: 0.3, qos: {debug: 0.5}}\n"
    "tenants: {science: {}, water: {parent: science, prices: {per_hour: {gpus: 1.5}}}, fire: {}}\n";

static long double cost_of(const struct run *run, time_t from, time_t to)
{
    return (run->gpus * (run->tenant ? 2 : 1.5L) + run->cpus * 0.013L) * (run->borrows ? 0.3L : 1) *
           (run->is_debug ? 0.5L : 1) * seconds_between(run, from, to) / HOUR;
}

static void count_day(const struct tenancy_policy *policy, int number, time_t now)
{
    SCRATCH_SCOPE;
    struct summing summing = {books, scratch_json(pack("{sb}", "c", true)), .now = now};
    struct day day = {number, day_begins(number), day_begins(number + 1)};

    ck_assert(store_begin(books) &&
              store_run(books,
                        "INSERT OR IGNORE INTO day (day, starts, ends, prices) VALUES (?, ?, ?, ?)",
                        pack("[iIIo]", number, (json_int_t)day.starts, (json_int_t)day.ends,
                             prices_json(policy))));
    ck_assert_msg(store_end(books, sums_renew(&summing, &day)), "%s", failure());
}

/* Shortly after midnight or later in the day, as a tick would. */
static void tick(struct session *session, int today)
{
    time_t now = day_begins(today) + (below(2) ? below(HOUR) : below(22 * HOUR));
    int first = today - 1;

    EACH_OF (run, runs, JOBS)
        if (run->arrives <= now && (!run->has_arrived || run->ended >= day_begins(today - 1))) {
            for (int day = day_of(run->started); !run->has_arrived && day < first; day++) {
                book(run, now);
                if (day <= day_of(run->ended))
                    count_day(session->policy, day, now);
            }
            book(run, now);
            run->has_arrived = true;
        }
    count_day(session->policy, first, now);
    count_day(session->policy, today, now);
    json_auto_t *memo = pack("{sI}", "until", (json_int_t)now);
    ck_assert_msg(store_remember(books, "metered", memo) && months_close(session, now), "%s",
                  failure());
}

static const char *say_invoice(const struct invoicing *invoicing, int month, time_t *closed)
{
    line_list lines = {0};
    job_line_list jobs = {0};
    const char *text = "";

    ck_assert_msg(invoice_lines(invoicing, month, &lines, closed) &&
                      invoice_itemise(invoicing, &lines, &jobs),
                  "%s", failure());
    EACH (line, &lines)
        text = textf("%s%s %s %" PRId64 "\n", text, line->tenant, line->category, line->cents);
    EACH (job, &jobs)
        text = textf("%s%u %" PRId64 "\n", text, job->id, job->cents);
    return text;
}

static void check_year(const struct tenancy_policy *policy, int tenant)
{
    struct invoicing invoicing = {books, policy, 0, tenant ? "fire" : "science"};
    int64_t gpus = 0, cents = 0, line_count = 0, late_count = 0, seconds[JOBS] = {0};
    long double cost = 0;
    line_list lines = {0};
    job_line_list jobs = {0};
    time_t closed;

    for (int month = 0; month < 16; month++)
        ck_assert(invoice_lines(&invoicing, day_from(126, month, 1), &lines, &closed));
    ck_assert(invoice_itemise(&invoicing, &lines, &jobs));
    EACH (line, &lines)
        if (date_of(line->of_month).tm_year == 126) {
            gpus += same_text(line->category, "gpus") ? line->counted : 0;
            cents += line->cents;
            line_count++;
            late_count += line->of_month != line->month;
        }
    int64_t itemised = 0;
    EACH (job, &jobs) {
        ck_assert(job->id);
        if (date_of(job->line->of_month).tm_year == 126) {
            seconds[job->id - 1] += job->seconds;
            itemised += job->cents;
        }
    }
    EACH_OF (run, runs, JOBS)
        if (run->tenant == tenant) {
            int64_t ran = seconds_between(run, month_begins(0), month_begins(12));
            ck_assert_int_eq(seconds[run - runs], ran);
            gpus -= run->gpus * ran;
            cost += cost_of(run, month_begins(0), month_begins(12));
        }
    ck_assert_int_gt(late_count, 0);
    ck_assert_int_eq(gpus, 0);
    ck_assert_int_eq(itemised, cents);
    ck_assert_ldouble_eq_tol(cents, cost * 100, line_count / 2.0L);
}

static void live_invoices(unsigned year)
{
    IN_ZONE(zones[year]);
    struct tenancy_policy *policy = parse_good(site);
    json_auto_t *origin = event_origin("tick", "test");
    struct session session = {"c", books_begin(), origin, .policy = policy};
    struct invoicing invoicing = {books, policy, 0, NULL};
    const char *when_closed[12] = {0};
    time_t closed;

    seed = year;
    generate();
    ck_assert(store_run(books, "PRAGMA synchronous = OFF", NULL) &&
              store_run(books,
                        "INSERT INTO account_tenant VALUES ('water', 'water'), ('fire', 'fire')",
                        NULL));
    for (int today = day_from(126, -1, 1); today < day_from(126, 15, 3); today++) {
        struct tm date = date_of(today);
        int last = (date.tm_year - 126) * 12 + date.tm_mon - 1;
        tick(&session, today);
        if (date.tm_mday == 2 && last >= 0 && last < 12) {
            when_closed[last] = say_invoice(&invoicing, day_from(126, last, 1), &closed);
            ck_assert_int_gt(closed, 0);
        }
    }
    for (int month = 0; month < 12; month++)
        ck_assert(same_text(say_invoice(&invoicing, day_from(126, month, 1), &closed),
                            when_closed[month]));
    check_year(policy, 0);
    check_year(policy, 1);
    tenancy_policy_free(policy);
}

START_TEST(the_invoices_of_a_year_equal_its_usage_and_never_change)
{
    live_invoices(0);
}
END_TEST

START_TEST(so_they_do_where_summer_time_begins_at_midnight)
{
    live_invoices(1);
}
END_TEST

UNIT_MAIN("years", balances_equal_a_simple_sum,
          the_invoices_of_a_year_equal_its_usage_and_never_change,
          so_they_do_where_summer_time_begins_at_midnight)
