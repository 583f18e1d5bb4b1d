#include "meter/invoice.h"

#include "books/events.h"
#include "books/rows.h"
#include "policy/lookup.h"
#include "util/calendar.h"

enum {
    /* After a month's end, for the records that are on their way. */
    CLOSING_SECONDS = 60 * 60,
};
#define MOST_CENTS 1e15

struct tenancy_words month_say(int month)
{
    struct tenancy_words words = day_say(month);

    words.text[strlen("2026-09")] = '\0';
    return words;
}

int month_after_closed(struct store *store)
{
    int last = (int)store_number(store, "SELECT max(month) FROM closed", NULL);

    return last > 0 ? add_months(last, 1) : last;
}

wide counted_usage(const char *category, int month, wide counted)
{
    return counted * category_scale(category, days_in_month(month));
}

const json_t *prices_of_day(const struct invoicing *invoicing, int day, const char *stored)
{
    return scratch_json(day == invoicing->today ? prices_json(invoicing->policy)
                                                : json_loads(stored, JSON_DECODE_ANY, NULL));
}

static const char *departments_of(const struct tenancy_policy *policy, const char *name)
{
    const struct tenancy_tenant *tenant = tenant_named(policy, name);
    const char *list = "";

    EACH_LEVEL (department, tenant ? tenant->department : NULL)
        list = joined(list, ",", department->account.name);
    return list;
}

static bool is_asked_for(const struct invoicing *invoicing, const char *tenant, const char *above)
{
    return *tenant && (!invoicing->tenant || same_text(tenant, invoicing->tenant) ||
                       list_has(above, span_of(invoicing->tenant)));
}

/* An open month, as it is summed. */
struct draft {
    const struct invoicing *invoicing;
    struct invoice_line like; /* what the lines of a row share */
    const json_t *prices;
    struct tenancy_map by_key, above;
    LIST_OF(struct invoice_line *) lines;
};

static void add_part(struct draft *draft, const struct priced *part, int64_t sign)
{
    struct invoice_line *like = &draft->like;
    const char *key =
        textf("%d %d %" PRId64 " %s %s %s %s %s", like->of_month, like->borrowed, part->price,
              like->tenant, like->account, part->of.name, like->qos, like->currency);
    struct invoice_line **line = (struct invoice_line **)slot_in(&draft->by_key, key);
    if (!*line) {
        PUSH(&draft->lines, *line = NEW(struct invoice_line));
        **line = *like;
        (*line)->tenant = textf("%s", like->tenant);
        (*line)->account = textf("%s", like->account);
        (*line)->category = textf("%s", part->of.name);
        (*line)->qos = textf("%s", like->qos);
        (*line)->price = part->price;
    }
    wide counted = (wide)(*line)->counted + (wide)sign * part->of.amount;
    (*line)->counted = counted > INT64_MAX ? INT64_MAX : (int64_t)counted;
}

enum {
    TENANT,
    ACCOUNT,
    QOS,
    BORROWED,
    AMOUNTS,
    SIGN,
};

static void add_row(struct draft *draft, sqlite3_stmt *row)
{
    struct invoice_line *like = &draft->like;
    const char **above =
        (const char **)slot_in(&draft->above, like->tenant = row_text(row, TENANT));
    struct priced parts[MOST_PRICED];

    like->above = *above = *above ? *above : departments_of(draft->invoicing->policy, like->tenant);
    if (!is_asked_for(draft->invoicing, like->tenant, like->above))
        return;
    struct tariff tariff = tariff_of(draft->prices, like->tenant, row_text(row, QOS),
                                     sqlite3_column_int(row, BORROWED));
    size_t count = tariff_split(&tariff, row_text(row, AMOUNTS), parts);
    like->account = row_text(row, ACCOUNT);
    like->qos = tariff.by_qos < 0 ? "" : row_text(row, QOS);
    like->borrowed = tariff.by_borrowing >= 0;
    EACH_OF (part, parts, count)
        add_part(draft, part, sqlite3_column_int(row, SIGN));
}

static bool sum_days(struct draft *draft)
{
    struct store *store = draft->invoicing->store;
    int month = draft->like.month;
    ROWS *days = rows_prepare(store, "SELECT day, prices FROM day WHERE day >= ?1 AND day < ?2"
                                     " OR day IN (SELECT day FROM day_late WHERE month = ?1)");
    ROWS *rows = rows_prepare(
        store,
        "SELECT tenant, account, qos, borrowed, amounts, 1 FROM day_used"
        "  WHERE per_user = 0 AND day = ?2 AND ?2 >= ?1"
        " UNION ALL SELECT tenant, account, '', 0, category || '=' || amount, 1 FROM day_held"
        "  WHERE day = ?2 AND ?2 >= ?1"
        " UNION ALL SELECT tenant, account, qos, borrowed, amounts, sign FROM day_late"
        "  WHERE month = ?1 AND day = ?2");
    bool good = days && rows;

    if (!good)
        return false;
    sqlite3_bind_int(days, 1, month);
    sqlite3_bind_int(days, 2, add_months(month, 1));
    sqlite3_bind_int(rows, 1, month);
    while (good && sqlite3_step(days) == SQLITE_ROW) {
        int day = sqlite3_column_int(days, 0);
        draft->prices = prices_of_day(draft->invoicing, day, row_text(days, 1));
        draft->like.currency = text_at(draft->prices, "currency");
        draft->like.of_month = month_start(day);
        sqlite3_bind_int(rows, 2, day);
        while (draft->like.currency && sqlite3_step(rows) == SQLITE_ROW)
            add_row(draft, rows);
        good = rows_done(rows);
    }
    return good && rows_done(days);
}

static bool add_corrections(struct draft *draft)
{
    const struct invoicing *invoicing = draft->invoicing;
    json_t *rows =
        scratch_json(store_query(invoicing->store, "SELECT * FROM correction WHERE month = ?",
                                 pack("[i]", draft->like.month)));

    EACH_ITEM (row, rows) {
        struct invoice_line *line = NEW(struct invoice_line);
        const char *tenant = text_at(row, "tenant");
        *line = (struct invoice_line){draft->like.month,
                                      draft->like.month,
                                      tenant,
                                      departments_of(invoicing->policy, tenant),
                                      "",
                                      "",
                                      "",
                                      .price = number_at(row, "id"),
                                      .currency = text_at(row, "currency"),
                                      .cents = number_at(row, "cents"),
                                      .text = text_at(row, "text")};
        if (is_asked_for(invoicing, tenant, line->above))
            PUSH(&draft->lines, line);
    }
    return rows;
}

/* The lines of one account, month and currency stand together. Corrections come last, by their
 * `price`, which is their number. */
static int in_order(const void *a, const void *b)
{
    const struct invoice_line *one = *(struct invoice_line *const *)a,
                              *other = *(struct invoice_line *const *)b;
    const int orders[] = {
        strcmp(one->tenant, other->tenant),     !*one->category - !*other->category,
        other->of_month - one->of_month,        strcmp(one->account, other->account),
        strcmp(one->currency, other->currency), category_compare(&one->category, &other->category),
        strcmp(one->qos, other->qos),           one->borrowed - other->borrowed};

    EACH_OF (order, orders, COUNT_OF(orders))
        if (*order)
            return *order;
    return (one->price > other->price) - (one->price < other->price);
}

static bool work_out(const struct invoicing *invoicing, int month, line_list *lines)
{
    struct draft draft = {invoicing, .like = {month, .text = ""}};

    if (!sum_days(&draft) || !add_corrections(&draft))
        return false;
    if (draft.lines.count)
        qsort((void *)draft.lines.items, draft.lines.count, sizeof(*draft.lines.items), in_order);
    EACH (item, &draft.lines) {
        struct invoice_line line = **item;
        wide usage = counted_usage(line.category, line.of_month, line.counted);
        if ((double)usage / (double)counted_usage(CATEGORY_JOBS, month, 1) * (double)line.price >
            MOST_CENTS * 1e4)
            return fail("the cost of %s in %s is too large", line.category, month_say(month).text);
        if (*line.category)
            line.cents = (int64_t)cost_in_cents(usage * line.price);
        else
            line.price = 0;
        if (line.counted || !*line.category)
            PUSH(lines, line);
    }
    return true;
}

static bool read_closed(const struct invoicing *invoicing, int month, line_list *lines)
{
    ROWS *row = rows_prepare(
        invoicing->store,
        "SELECT of_month, tenant, above, account, category, qos, borrowed, price,"
        " counted, currency, cents, text FROM invoice_line WHERE month = ? ORDER BY id");

    if (!row)
        return false;
    sqlite3_bind_int(row, 1, month);
    while (sqlite3_step(row) == SQLITE_ROW)
        if (is_asked_for(invoicing, row_text(row, 1), row_text(row, 2)))
            PUSH(lines, (struct invoice_line){month, sqlite3_column_int(row, 0), row_copy(row, 1),
                                              row_copy(row, 2), row_copy(row, 3), row_copy(row, 4),
                                              row_copy(row, 5), sqlite3_column_int(row, 6),
                                              sqlite3_column_int64(row, 7),
                                              sqlite3_column_int64(row, 8), row_copy(row, 9),
                                              sqlite3_column_int64(row, 10), row_copy(row, 11)});
    return rows_done(row);
}

bool invoice_lines(const struct invoicing *invoicing, int month, line_list *lines, time_t *closed)
{
    *closed = store_number(invoicing->store, "SELECT time FROM closed WHERE month = ?",
                           pack("[i]", month));
    return *closed >= 0 && (*closed ? read_closed : work_out)(invoicing, month, lines);
}

static bool close_month(struct session *session, int month, time_t now)
{
    SCRATCH_SCOPE;
    struct store *store = session->store;
    json_t *tenants = NEW_OBJECT;
    line_list lines = {0};
    bool good =
        work_out(&(struct invoicing){store, session->policy, 0, NULL}, month, &lines) &&
        store_run(store, "INSERT INTO closed VALUES (?, ?)", pack("[iI]", month, (json_int_t)now));

    EACH (line, &lines) {
        put(tenants, line->tenant, json_true());
        good = good &&
               store_run(
                   store,
                   "INSERT INTO invoice_line VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                   pack("[isssissiIIsIs]", month, line->tenant, line->above, line->account,
                        line->of_month, line->category, line->qos, line->borrowed,
                        (json_int_t)line->price, (json_int_t)line->counted, line->currency,
                        (json_int_t)line->cents, line->text));
    }
    json_auto_t *event =
        event_new("invoice.close", (struct event_subject){.cluster = session->cluster},
                  say("close the invoices of %s, for %s", month_say(month).text,
                      tenancy_say_count(json_object_size(tenants), "tenant").text),
                  pack("{ss so}", "month", month_say(month).text, "tenants", keys_of(tenants)));
    return good && (!lines.count || event_record(store, session->origin, event, true));
}

bool months_close(struct session *session, time_t now)
{
    struct store *store = session->store;
    json_auto_t *days =
        session->policy->prices
            ? store_query(store, "SELECT day FROM day WHERE NOT billed ORDER BY day", NULL)
            : json_array();
    bool good = days != NULL;
    int last = 0;

    EACH_ITEM (row, days) {
        int month = month_start((int)number_at(row, "day")), next = add_months(month, 1);
        if (!good || month == last || day_begins(next) + CLOSING_SECONDS > now)
            continue;
        last = month;
        json_int_t closed =
            store_number(store, "SELECT time FROM closed WHERE month = ?", pack("[i]", month));
        good =
            closed >= 0 && store_begin(store) &&
            store_end(store,
                      (closed || close_month(session, month, now)) &&
                          store_run(store, "UPDATE day SET billed = 1 WHERE day >= ? AND day < ?",
                                    pack("[ii]", month, next)));
    }
    return good;
}
