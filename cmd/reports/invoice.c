/* stenant invoice: what a tenant owes, and for what. */
#include "meter/invoice.h"
#include "api/form.h"
#include "model/prices.h"
#include "reports/report.h"
#include "util/calendar.h"

enum {
    MOST_JOB_LINES = 100000, /* in one answer */
};

extern const struct route correction_route;

static const char *say_item(const struct invoice_line *line)
{
    const char *item = *line->category ? line->category : textf("correction: %s", line->text);

    if (*line->qos)
        item = textf("%s, QOS %s", item, line->qos);
    return line->borrowed ? textf("%s, borrowed", item) : item;
}

static json_t *describe(const struct invoice_line *line, const char *item, int64_t cents)
{
    bool is_late = line->of_month != line->month;

    return pack("{ss ss ss? so ss? so ss}", "month", month_say(line->month).text, "tenant",
                line->tenant, "account", *line->account ? line->account : NULL, "item",
                is_late ? say("%s, late for %s", item, month_say(line->of_month).text)
                        : render_text(item),
                "late_for", is_late ? month_say(line->of_month).text : NULL, "amount",
                cents_json(cents), "currency", line->currency);
}

static json_t *describe_line(const struct invoice_line *line)
{
    json_t *row = describe(line, say_item(line), line->cents);
    char *price = textf("%" PRId64 ".%06" PRId64, line->price / 1000000, line->price % 1000000);

    for (char *end = price + strlen(price) - 1; *end == '0' && end[-2] != '.'; end--)
        *end = '\0';
    if (*line->category)
        json_object_update_new(
            row, pack("{ss ss? sb so ss ss}", "category", line->category, "qos",
                      *line->qos ? line->qos : NULL, "borrowed", line->borrowed, "quantity",
                      usage_json(counted_usage(line->category, line->of_month, line->counted)),
                      "unit", category_unit(line->category), "price", price));
    return row;
}

static json_t *describe_job(const struct job_line *job)
{
    if (!job->id)
        return job->is_rest
                   ? describe(job->line,
                              job->cents < 0 ? "less what of these jobs is not counted yet"
                                             : "jobs that the books do not have one by one",
                              job->cents)
                   : describe_line(job->line);
    json_t *row = describe(job->line, textf("job %u", job->id), job->cents);
    json_t *resources = resources_from_tres(job->resources, false);
    bool borrowed = json_object_del(resources, "borrowed/cpus") == 0;

    json_object_del(resources, "borrowed/gpus");
    json_object_update_new(
        row, pack("{sI so so so ss so sb so so}", "job", (json_int_t)job->id, "cluster",
                  render_text(job->cluster), "user", render_text(job->user), "name",
                  render_text(job->name), "day", day_say(job->first_day).text, "qos",
                  render_text(*job->qos ? job->qos : NULL), "borrowed", borrowed, "hours",
                  usage_json(counted_usage(CATEGORY_RUN_TIME, job->line->of_month, job->seconds)),
                  "resources", resources));
    return row;
}

static json_t *list_jobs(const struct query *query, const struct invoicing *invoicing,
                         const line_list *lines)
{
    size_t first = (size_t)query_number(query, "offset", 0);
    job_line_list jobs = {0};

    if (!invoice_itemise(invoicing, lines, &jobs))
        return NULL;
    json_t *rows = json_array();
    for (size_t i = first; i < jobs.count && i - first < MOST_JOB_LINES; i++) {
        SCRATCH_SCOPE;
        append(rows, describe_job(&jobs.items[i]));
    }
    if (jobs.count > first && jobs.count - first > MOST_JOB_LINES)
        add_note("these are %d of %zu lines; the next have the offset %zu", MOST_JOB_LINES,
                 jobs.count, first + MOST_JOB_LINES);
    return rows;
}

/* {NAME: {CURRENCY: cents}} */
static void add_cents(json_t *sums, const char *name, const struct invoice_line *line)
{
    json_t *own = object_in(sums, name);

    put(own, line->currency, json_integer(number_at(own, line->currency) + line->cents));
}

/* A department's has those below it. */
static json_t *list_tenants(const struct query *query, const line_list *lines)
{
    json_t *sums = NEW_OBJECT, *departments = NEW_OBJECT, *rows = json_array();

    EACH (line, lines) {
        const char *below = line->tenant,
                   *above = query->tenant && same_text(below, query->tenant->account.name)
                                ? NULL
                                : line->above;
        add_cents(sums, below, line);
        for (struct span name;
             list_take(&above, &name) &&
             query_sight(query, tenant_named(query->policy, span_text(name))) == SEES_ALL;) {
            put(departments, below, json_string(span_text(name)));
            add_cents(sums, below = span_text(name), line);
            above = query->tenant && same_text(below, query->tenant->account.name) ? NULL : above;
        }
    }
    EACH_PAIR (name, own, sums)
        EACH_PAIR (currency, cents, own)
            append(rows,
                   pack("{ss ss? so ss}", "tenant", name, "department", text_at(departments, name),
                        "amount", cents_json(json_integer_value(cents)), "currency", currency));
    return rows;
}

static void put_totals(json_t *data, const struct tenancy_policy *policy, const line_list *lines)
{
    json_t *sums = NEW_OBJECT, *totals = array_in(data, "totals");

    EACH (line, lines)
        add_cents(sums, "", line);
    EACH_PAIR (currency, cents, object_in(sums, ""))
        append(totals, pack("{so ss}", "amount", cents_json(json_integer_value(cents)), "currency",
                            currency));
    if (!lines->count)
        append(totals, pack("{so so}", "amount", cents_json(0), "currency",
                            say("%s", policy->prices->currency)));
}

static bool read_months(const struct query *query, int today, struct days *months)
{
    struct comparison period;
    const char *wrong = comparison_parse(query_text(query, "period"), NULL, NULL, today, &period);

    if (wrong || !period.months)
        return fail_as(API_BAD_REQUEST, "%s",
                       wrong ? wrong
                             : "an invoice is for whole months; write month, last-month, 2026-09, "
                               "2026-Q3 or 2026");
    *months = period.current;
    return true;
}

static bool read_lines(const struct query *query, const struct invoicing *invoicing,
                       struct days period, json_t *data, line_list *shown)
{
    line_list lines = {0};
    time_t closed = 0;
    bool all_closed = true;

    for (int month = period.first; month <= period.last; month = add_months(month, 1)) {
        if (!invoice_lines(invoicing, month, &lines, &closed))
            return false;
        append(array_in(data, "months"), pack("{ss so}", "month", month_say(month).text, "closed",
                                              closed ? json_integer(closed) : json_null()));
        all_closed &= closed != 0;
    }
    put(data, "closed", json_boolean(all_closed));
    EACH (line, &lines)
        if (query->tenant ||
            query_sight(query, tenant_named(query->policy, line->tenant)) == SEES_ALL)
            PUSH(shown, *line);
    return true;
}

REPORT(invoice)
{
    const struct query *query = report->query;
    const struct tenancy_policy *policy = report->policy;
    struct days period = {0};
    line_list lines = {0};

    if (!query_administers_any(query))
        return fail_as(API_FORBIDDEN, "you administer no tenant");
    if (!timezone_exists(policy->timezone))
        return NULL;
    IN_ZONE(policy->timezone);
    struct invoicing invoicing = {NULL, policy, day_of(time(NULL)),
                                  query->tenant ? query->tenant->account.name : NULL};
    json_auto_t *data = pack("{ss? so}", "tenant", invoicing.tenant, "title",
                             render_text(query->tenant ? query->tenant->account.title : NULL));
    if (!read_months(query, invoicing.today, &period) ||
        !(invoicing.store = report_fresh_books(report)) ||
        !read_lines(query, &invoicing, period, data, &lines))
        return NULL;
    if (!lines.count && !policy->prices)
        return fail_as(API_REFUSED, "the policy has no prices, so there is nothing to invoice");

    json_t *rows = query_flag(query, "jobs") ? list_jobs(query, &invoicing, &lines) : json_array();
    EACH_OF (line, lines.items, query_flag(query, "jobs") ? 0 : lines.count)
        append(rows, describe_line(line));
    if (!rows)
        return NULL;
    put_totals(data, policy, &lines);
    json_object_update_new(data, pack("{sI ss ss so so}", "as_of",
                                      (json_int_t)metering_until(invoicing.store), "from",
                                      day_say(period.first).text, "to", day_say(period.last).text,
                                      "tenants", list_tenants(query, &lines), "lines", rows));
    return json_incref(data);
}

SHAPE(InvoiceMonth, "month:string,closed:integer?");
SHAPE(Money, "amount:string,currency:string");
SHAPE(InvoiceSum, "tenant:string,department:string?,amount:string,currency:string");
SHAPE(InvoiceLine,
      "month:string,tenant:string,account:string?,item:string,late_for:string?,amount:string,"
      "currency:string,"
      "category?:string,qos?:string?,borrowed?:boolean,quantity?:number,unit?:string,price?:string,"
      "job?:integer,"
      "cluster?:string,user?:string,name?:string,day?:string,hours?:number,resources?:Resources");
SHAPE(Invoice, REPORTED
      "tenant:string?,title:string?,from:string,to:string,closed:boolean,months:InvoiceMonth[],"
      "totals:Money[],tenants:InvoiceSum[],lines:InvoiceLine[]");

/* clang-format off */
#define PERIOD {"period", PARAMETER_TEXT, "such as last-month, 2026-09, 2026-Q3 or 2026; this month if left out"}
/* clang-format on */

ROUTE(invoices_route) = {
    .method = "GET",
    .path = "/invoices",
    .summary = "What each tenant that the caller administers owes.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {PERIOD},
    .answer = {"Invoice"},
    .work = invoice,
};

ROUTE(invoice_route) = {
    .method = "GET",
    .path = "/tenants/{tenant}/invoice",
    .summary = "What a tenant owes, with those below it, and for what.",
    .callers = FOR_TENANT_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {TENANT_PARAMETER,
                   PERIOD,
                   {"jobs", PARAMETER_FLAG, "a line for each job"},
                   {"offset", PARAMETER_NUMBER,
                    "of those, which come 100000 at a time, leave out so many"}},
    .answer = {"Invoice"},
    .work = invoice,
};

static const struct column sum_columns[] = {{"TENANT", "tenant", COLUMN_TEXT},
                                            {"PART OF", "department", COLUMN_TEXT},
                                            {"AMOUNT", "amount", COLUMN_DECIMAL},
                                            {0}};

static const struct column line_columns[] = {
    {"MONTH", "month", COLUMN_TEXT},          {NULL, "tenant", COLUMN_TEXT},
    {"ACCOUNT", "account", COLUMN_TEXT},      {"ITEM", "item", COLUMN_TEXT},
    {NULL, "category", COLUMN_TEXT},          {NULL, "qos", COLUMN_TEXT},
    {NULL, "borrowed", COLUMN_TEXT},          {NULL, "late_for", COLUMN_TEXT},
    {"QUANTITY", "quantity", COLUMN_DECIMAL}, {"UNIT", "unit", COLUMN_TEXT},
    {"PRICE", "price", COLUMN_DECIMAL},       {"AMOUNT", "amount", COLUMN_DECIMAL},
    {NULL, "currency", COLUMN_TEXT},          {0}};

static const struct column run_columns[] = {{NULL, "month", COLUMN_TEXT},
                                            {NULL, "tenant", COLUMN_TEXT},
                                            {"ACCOUNT", "account", COLUMN_TEXT},
                                            {"ITEM", "item", COLUMN_TEXT},
                                            {NULL, "job", COLUMN_NUMBER},
                                            {NULL, "cluster", COLUMN_TEXT},
                                            {"DAY", "day", COLUMN_TEXT},
                                            {"USER", "user", COLUMN_TEXT},
                                            {"NAME", "name", COLUMN_TEXT},
                                            {"QOS", "qos", COLUMN_TEXT},
                                            {"BORROWED", "borrowed", COLUMN_TEXT},
                                            {NULL, "late_for", COLUMN_TEXT},
                                            {"CPUS", "cpus", COLUMN_NUMBER},
                                            {"MEMORY", "memory", COLUMN_MIB},
                                            {"GPUS", "gpus", COLUMN_NUMBER},
                                            {"HOURS", "hours", COLUMN_DECIMAL},
                                            {"AMOUNT", "amount", COLUMN_DECIMAL},
                                            {NULL, "currency", COLUMN_TEXT},
                                            {0}};

static void print(const struct call *call, json_t *data)
{
    const char *tenant = text_at(data, "tenant"), *title = text_at(data, "title");
    const struct column *columns = call_option(call, "jobs") ? run_columns : line_columns;
    json_t *lines = json_object_get(data, "lines"), *tenants = json_object_get(data, "tenants");

    EACH_ITEM (line, lines)
        json_object_update_missing(line, json_object_get(line, "resources"));
    if (wants_csv(call)) {
        render_csv(columns, lines);
        return;
    }
    render_line("%s%s, %s to %s, %s.", tenant ? textf("Invoice for %s", tenant) : "Invoices",
                title ? textf(" (%s)", title) : "", text_at(data, "from"), text_at(data, "to"),
                flag_at(data, "closed") ? "closed" : "still open");
    if (tenant)
        print_more(call, columns, lines);
    if (!tenant || json_array_size(tenants) > 1)
        print_more(call, sum_columns, tenants);
    putchar('\n');
    EACH_ITEM (total, json_object_get(data, "totals"))
        render_line("Total: %s %s", text_at(total, "amount"), text_at(total, "currency"));
}

static void print_correction(MAYBE_UNUSED const struct call *call, json_t *data)
{
    render_line("~ %s", text_at(data, "summary"));
}

VERB(invoice_verb) = {
    .name = "invoice",
    .summary = "Shows what tenants owe, and for what; or adds a correction.",
    .operands = "[TENANT | correct TENANT AMOUNT]",
    .prints_data = true,
    .options = {CSV_OPTION},
    .forms = {{NULL, &invoices_route, print},
              {"TENANT", &invoice_route, print},
              {"correct TENANT AMOUNT", &correction_route, print_correction}},
};
