#include "meter/tally.h"

#include "books/rows.h"
#include "util/tres.h"

/* Leaves room to add up any number of rows. */
#define MOST_COST ((wide)1 << 100)

/* One day's reading. */
struct pass {
    struct tally *tally;
    int day, side;
    const json_t *prices; /* may be NULL */
    struct tariff tariff; /* of the row */
    bool too_large;
};

struct tally_group *tally_group(struct tally *tally, const char *name)
{
    struct tally_group **group = (struct tally_group **)slot_in(&tally->groups_by_name, name);

    if (!*group) {
        *group = NEW(struct tally_group);
        **group = (struct tally_group){.name = textf("%s", name), .next = tally->groups};
        tally->groups = *group;
    }
    return *group;
}

/* With its scale and price for the day. A type without a price has that of the whole. */
static const struct tally_category *category_for(const struct pass *pass, const char *name)
{
    struct tally *tally = pass->tally;
    struct tally_category *category = tenancy_map_find(&tally->categories_by_name, name);

    if (category && category->tariff == tally->tariffs)
        return category;
    const char *whole_name = !category         ? category_whole(name)
                             : category->whole ? category->whole->name
                                               : NULL;
    const struct tally_category *whole = whole_name ? category_for(pass, whole_name) : NULL;

    if (!category) {
        category = NEW(struct tally_category);
        *category = (struct tally_category){textf("%s", name), tally->categories_by_name.count,
                                            whole, .next = tally->categories};
        *slot_in(&tally->categories_by_name, name) = tally->categories = category;
    }
    if (category->day != pass->day)
        category->scale = category_scale(name, days_in_month(pass->day));
    int64_t price = tariff_price(&pass->tariff, name);
    category->day = pass->day;
    category->tariff = tally->tariffs;
    category->price = price >= 0 ? price : whole ? whole->price : 0;
    return category;
}

static struct figures *figures_of(struct tally_group *group, const struct tally_category *category)
{
    size_t count = category->index + 1;

    if (count > group->count) {
        group->figures = must(reallocarray(group->figures, count, sizeof(*group->figures)));
        memset(group->figures + group->count, 0, (count - group->count) * sizeof(*group->figures));
        group->count = count;
    }
    return &group->figures[category->index];
}

static wide cost_of(struct pass *pass, wide usage, json_int_t price)
{
    pass->too_large |= price && usage > MOST_COST >> (64 - __builtin_clzll((uint64_t)price));
    return pass->too_large ? 0 : usage * price;
}

static void add(struct pass *pass, struct tally_group *group, const struct tally_category *category,
                json_int_t amount)
{
    struct figures *figures = figures_of(group, category);
    wide usage = (wide)amount * category->scale, cost = cost_of(pass, usage, category->price);

    figures->counted[pass->side] += amount;
    figures->usage[pass->side] += usage;
    figures->cost[pass->side] += cost;
    /* The whole has paid its own price for this part too. */
    if (category->whole)
        figures_of(group, category->whole)->cost[pass->side] +=
            cost - cost_of(pass, usage, category->whole->price);
}

static void add_amounts(struct pass *pass, struct tally_group *group, const char *list)
{
    for (struct tres tres; tres_take(&list, &tres);) {
        if (!amount_or(tres.amount, 0))
            continue;
        const struct tally_category *category = category_for(pass, tres.name);
        add(pass, &pass->tally->total, category, (json_int_t)tres.amount);
        if (group)
            add(pass, group, category, (json_int_t)tres.amount);
    }
}

static bool read_rows(struct pass *pass, sqlite3_stmt *rows)
{
    struct tally *tally = pass->tally;
    int day = pass->side == CURRENT ? pass->day : comparison_forward(tally->comparison, pass->day);

    sqlite3_bind_int(rows, 1, pass->day);
    while (sqlite3_step(rows) == SQLITE_ROW) {
        struct holding holding = {row_text(rows, 0), row_text(rows, 1), row_text(rows, 2),
                                  row_text(rows, 3), row_text(rows, 4), day};
        const char *group = NULL;
        struct tariff tariff =
            tariff_of(pass->prices, holding.tenant, row_text(rows, 6), sqlite3_column_int(rows, 7));
        tally->tariffs += memcmp(&tariff, &pass->tariff, sizeof(tariff)) != 0;
        pass->tariff = tariff;
        if (tally->place(&holding, &group, tally->context))
            add_amounts(pass, group ? tally_group(tally, group) : NULL, row_text(rows, 5));
    }
    return rows_done(rows) &&
           (!pass->too_large || fail("the cost of %s is too large", day_say(pass->day).text));
}

#define USED                                                                                       \
    "SELECT tenant, account, user, cluster, partition, amounts, qos, borrowed FROM day_used"       \
    " WHERE day = ?1 AND per_user = ?2"
#define HELD                                                                                       \
    "SELECT tenant, account, user, '', '', category || '=' || amount, '', 0 FROM day_held WHERE "  \
    "day = ?1"

static bool read_period(struct tally *tally, struct store *store, int side, struct days period)
{
    ROWS *rows = rows_prepare(store, tally->tenant ? USED " AND tenant = ?3 UNION ALL " HELD
                                                          " AND tenant = ?3"
                                                   : USED " UNION ALL " HELD);
    json_auto_t *days = store_query(store, "SELECT day, prices FROM day WHERE day BETWEEN ? AND ?",
                                    pack("[ii]", period.first, period.last));

    if (!rows || !days)
        return false;
    sqlite3_bind_int(rows, 2, tally->per_user);
    if (tally->tenant)
        sqlite3_bind_text(rows, 3, tally->tenant, -1, SQLITE_STATIC);
    EACH_ITEM (day, days) {
        struct pass pass = {.tally = tally, .day = (int)number_at(day, "day"), .side = side};
        const json_t *prices =
            pass.day == tally->today ? tally->prices : json_object_get(day, "prices");
        if (same_text(text_at(prices, "currency"), text_at(tally->prices, "currency")))
            pass.prices = prices;
        else if (json_is_object(tally->prices))
            ++*(json_is_object(prices) ? &tally->foreign_days : &tally->unpriced_days);
        if (!read_rows(&pass, rows))
            return false;
    }
    return true;
}

bool tally_run(struct tally *tally, struct store *store)
{
    return read_period(tally, store, CURRENT, tally->comparison->current) &&
           read_period(tally, store, PREVIOUS, tally->comparison->previous);
}

void tally_add(const struct tally *tally, struct tally_group *to, const struct tally_group *from)
{
    for (const struct tally_category *category = tally->categories; category;
         category = category->next)
        for (int side = 0; side < 2 && category->index < from->count; side++) {
            struct figures *sum = figures_of(to, category);
            sum->usage[side] += from->figures[category->index].usage[side];
            sum->cost[side] += from->figures[category->index].cost[side];
            sum->counted[side] += from->figures[category->index].counted[side];
        }
}

void tally_free(struct tally *tally)
{
    free(tally->total.figures);
    for (struct tally_group *group = tally->groups; group; group = group->next)
        free(group->figures);
}
