#include "reports/report.h"

#include "api/cache.h"
#include "client/client.h"
#include "client/state.h"
#include "meter/late.h"
#include "meter/metering.h"
#include "model/allocation.h"
#include "slurm/exported.h"

#include <slurm/slurm.h>

enum {
    FRESH_SECONDS = 60,
    CATCH_UP_SECONDS = 30,
    RETRY_SECONDS = 5,
    /* How old a controller's answer may be. An open page asks again as often as the second says, so
     * any number of them cause the calls of one. */
    COMMAND_AGE_SECONDS = 3,
    PAGE_AGE_SECONDS = 10,
};

static bool begin(struct report *report, struct query *query)
{
    struct tenancy_cause why;

    if (!tenancy_client_start(&why))
        return fail("%s", why.text);
    *report = (struct report){
        .query = query, .policy = query->policy, .cluster = slurm_conf.cluster_name};
    return true;
}

static void end(struct report *report)
{
    store_close(report->store);

    json_decref(report->owners);
}

json_t *report_run(struct query *query, json_t *(*work)(struct report *report))
{
    struct report report;

    if (!begin(&report, query))
        return NULL;
    json_t *data = work(&report);
    if (data) {
        if (!json_object_get(data, "as_of"))
            put(data, "as_of", json_integer(time(NULL)));
        put(data, "notes", notes_take());
    }
    end(&report);
    return data;
}

bool report_write(struct query *query, FILE *out, bool (*write)(struct report *report, FILE *out))
{
    struct report report;

    if (!begin(&report, query))
        return false;
    bool good = write(&report, out);
    end(&report);
    return good;
}

struct store *report_books(struct report *report)
{
    if (!report->books_tried)
        report->store = store_open(state_location(), STORE_READ);
    report->books_tried = true;
    return report->store;
}

/* Gives what went wrong, or "". A failure is an answer too, so that the service shares it. */
static json_t *catch_up(const void *policy, struct tenancy_cause *why)
{
    struct session session = {.cluster = slurm_conf.cluster_name, .policy = policy};

    (void)why;
    session.store = store_open(state_location(), STORE_WRITE_NOW);
    bool good = session.store && dbd_open(&session.dbd) &&
                (session.tree = tree_read(&session.dbd)) && metering_update(&session, NULL);
    json_t *answer = say("%s", good ? "" : failure());
    session_close(&session, EXIT_YES);
    return answer;
}

static struct store *with_note_of_missing(struct report *report)
{
    json_auto_t *behind = report->store ? late_clusters(report->store) : NULL;

    EACH_PAIR (cluster, state, behind) {
        json_int_t minutes = (time(NULL) - number_at(state, "until")) / 60 + 1;
        json_auto_t *span =
            number_at(state, "until") && minutes > 0
                ? say(" from the last %s", tenancy_say_minutes((uint64_t)minutes).text)
                : say("%s", "");
        add_note("jobs of cluster %s%s may be missing: %s", cluster, json_string_value(span),
                 text_at(state, "cause"));
    }
    return behind ? report->store : NULL;
}

struct store *report_fresh_books(struct report *report)
{
    struct tenancy_cause why = {""};

    if (!report_books(report) || metering_until(report->store) >= time(NULL) - FRESH_SECONDS)
        return with_note_of_missing(report);
    /* SQLite's connections do not survive a fork. */
    store_close(report->store);
    report->books_tried = false;
    json_auto_t *wrong =
        cache_ask("books", RETRY_SECONDS, catch_up, report->policy, CATCH_UP_SECONDS, &why);
    if (!report_books(report))
        return NULL;

    time_t until = metering_until(report->store), age = time(NULL) - until;
    const char *reason =
        wrong ? json_string_value(wrong) : "there is more for 'stenant tick' to read";
    if (until <= 0)
        add_note("nothing has been metered yet: %s", reason);
    else if (age > 2 * FRESH_SECONDS)
        add_note("the books are %s behind: %s", tenancy_say_minutes((uint64_t)age / 60).text,
                 reason);
    return with_note_of_missing(report);
}

const struct tenancy_tenant *report_tenant_of(struct report *report, const char *account)
{
    const struct tenancy_account *named =
        account ? tenancy_map_find(&report->policy->accounts, account) : NULL;

    if (named || !account)
        return named ? named->tenant : NULL;
    if (!report->owners) {
        json_auto_t *rows = report_books(report)
                                ? store_query(report->store, "SELECT * FROM account_tenant", NULL)
                                : NULL;
        report->owners = json_object();
        EACH_ITEM (row, rows) {
            put(report->owners, text_at(row, "account"), json_string(text_at(row, "tenant")));
        }
    }
    const char *tenant = text_at(report->owners, account);
    named = tenant ? tenancy_map_find(&report->policy->accounts, tenant) : NULL;
    return named && named == &named->tenant->account ? named->tenant : NULL;
}

const char *report_project_of(const struct report *report, const char *account)
{
    const struct tenancy_account *named =
        account ? tenancy_map_find(&report->policy->accounts, account) : NULL;

    return named && tenancy_account_is_high(named) ? named->allocation->project->name : account;
}

bool report_shows_job(struct report *report, const char *account, json_int_t uid)
{
    return report->query->is_platform_admin || uid == report->query->user.uid ||
           query_sight(report->query, report_tenant_of(report, account)) == SEES_ALL;
}

static bool shows_cluster(struct report *report, const char *name)
{
    const struct tenancy_cluster *cluster = tenancy_cluster_find(report->policy, name);
    const char *asked = query_text(report->query, "cluster");

    if (asked && strcasecmp(asked, name) != 0)
        return false;
    return !cluster || !cluster->owner ||
           query_sight(report->query, report_tenant_of(report, cluster->owner)) != SEES_NOTHING;
}

json_t *report_clusters(struct report *report)
{
    json_t *names = json_array();

    for (size_t i = 0; i <= report->policy->cluster_count; i++) {
        const char *cluster = i ? report->policy->clusters[i - 1].name : report->cluster;
        if (!(i && same_text(cluster, report->cluster)) && shows_cluster(report, cluster))
            append(names, say("%s", cluster));
    }
    return names;
}

json_t *report_read(const struct report *report, enum live_part part, const char *cluster,
                    struct tenancy_cause *why)
{
    return live_read(part, cluster,
                     query_by_login(report->query) ? PAGE_AGE_SECONDS : COMMAND_AGE_SECONDS, why);
}

json_t *report_live(struct report *report, enum live_part part)
{
    const char *asked = query_text(report->query, "cluster");
    json_auto_t *names = report_clusters(report);
    json_auto_t *all = json_array();

    if (asked && !json_array_size(names))
        return fail_as(API_NOT_FOUND, "there is no cluster %s", tenancy_say_text(asked).text);
    EACH_ITEM (name, names) {
        const char *cluster = json_string_value(name);
        struct tenancy_cause why;
        json_auto_t *items = report_read(report, part, cluster, &why);
        if (!items && (asked || same_text(cluster, report->cluster)))
            return fail("cannot ask cluster %s: %s", cluster, why.text);
        if (!items)
            add_note("cluster %s is left out: %s", cluster, why.text);
        EACH_ITEM (item, items) {
            put(append(all, json_incref(item)), "cluster", json_incref(name));
        }
    }
    return json_incref(all);
}
