#include "reports/report.h"

#include "meter/meter.h"

enum {
    FRESH_SECONDS = 60,
    PATIENCE_SECONDS = 20,
    CATCH_UP_SECONDS = 30,
    RETRY_SECONDS = 5,
    /* How old a controller's answer may be. An open page asks again as often as the second says, so
     * any number of them cause the calls of one. */
    COMMAND_AGE_SECONDS = 3,
    PAGE_AGE_SECONDS = 10,
};

json_t *report_run(struct query *query, json_t *(*work)(struct report *report))
{
    if (!client_start())
        return NULL;
    struct report report = {.query = query, .policy = query->policy, .cluster = site_conf.cluster};
    json_t *data = work(&report);

    store_close(report.store);
    if (data && !json_object_get(data, "as_of"))
        put(data, "as_of", json_integer(time(NULL)));
    if (data)
        put(data, "notes", notes_take());
    return data;
}

struct store *report_books(struct report *report)
{
    if (!report->books_tried)
        report->store = store_open(state_location(), STORE_READ);
    report->books_tried = true;
    return report->store;
}

/* A failure is an answer too, so that the service shares it. */
static bool catch_up(const void *policy)
{
    struct session session = {.cluster = site_conf.cluster,
                              .policy = policy,
                              .store = store_open(state_location(), STORE_WRITE_NOW)};
    bool good = session.store && dbd_open(&session.dbd) &&
                (session.tree = tree_read(&session.dbd)) && metering_update(&session, NULL);

    answer_with(&(const char *){good ? "" : failure()});
    session_close(&session, EXIT_YES);
    return true;
}

static struct store *with_note_of_missing(struct report *report)
{
    json_auto_t *behind = report->store ? late_clusters(report->store) : NULL;

    EACH_PAIR (cluster, state, behind) {
        json_int_t minutes = (time(NULL) - number_at(state, "until")) / 60 + 1;
        const char *span =
            number_at(state, "until") && minutes > 0
                ? textf(" from the last %s", tenancy_say_minutes((uint64_t)minutes).text)
                : "";
        add_note("jobs of cluster %s%s may be missing: %s", cluster, span, text_at(state, "cause"));
    }
    return behind ? report->store : NULL;
}

struct store *report_fresh_books(struct report *report)
{
    if (!report_books(report) || metering_until(report->store) >= time(NULL) - FRESH_SECONDS)
        return with_note_of_missing(report);
    /* SQLite's connections do not survive a fork. */
    store_close(report->store);
    report->books_tried = false;
    const char *wrong = client_text((struct question){ONE_TEXT, catch_up, report->policy, "books"},
                                    (struct asking){NULL, CATCH_UP_SECONDS, RETRY_SECONDS});
    if (!report_books(report))
        return NULL;

    time_t until = metering_until(report->store), age = time(NULL) - until;
    const char *reason = wrong ? wrong : "there is more for 'stenant tick' to read";
    if (until <= 0)
        add_note("nothing has been metered yet: %s", reason);
    else if (age > 2 * FRESH_SECONDS)
        add_note("the books are %s behind: %s", tenancy_say_minutes((uint64_t)age / 60).text,
                 reason);
    return with_note_of_missing(report);
}

const struct tenancy_tenant *report_tenant_of(struct report *report, const char *account)
{
    const struct tenancy_account *named = account_named(report->policy, account);

    if (named || !account)
        return named ? named->tenant : NULL;
    if (!report->owners) {
        json_auto_t *rows = report_books(report)
                                ? store_query(report->store, "SELECT * FROM account_tenant", NULL)
                                : NULL;
        report->owners = NEW_OBJECT;
        EACH_ITEM (row, rows) {
            put(report->owners, text_at(row, "account"), json_string(text_at(row, "tenant")));
        }
    }
    return tenant_named(report->policy, text_at(report->owners, account));
}

const char *report_project_of(const struct report *report, const char *account)
{
    const struct tenancy_account *named = account_named(report->policy, account);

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

struct asking report_asking(const struct report *report, const char *cluster)
{
    return (struct asking){cluster, PATIENCE_SECONDS,
                           report->wants_latest            ? 1
                           : query_by_login(report->query) ? PAGE_AGE_SECONDS
                                                           : COMMAND_AGE_SECONDS};
}

static void *joined_records(void *first, size_t *count, void *second, size_t more, size_t size)
{
    char *all = *count ? NEW_LIST(char, (*count + more) * size) : second;

    if (*count && more)
        memcpy(mempcpy(all, first, *count * size), second, more * size);
    else if (*count)
        all = first;
    *count += more;
    return all;
}

/* One of the lists is NULL. */
static bool gather(struct report *report, job_list *jobs, node_list *nodes)
{
    const char *asked = query_text(report->query, "cluster");
    json_auto_t *names = report_clusters(report);

    if (asked && !json_array_size(names))
        return fail_as(API_NOT_FOUND, "there is no cluster %s", tenancy_say_text(asked).text);
    EACH_ITEM (name, names) {
        struct asking how = report_asking(report, json_string_value(name));
        job_list more_jobs;
        node_list more_nodes;
        if (jobs && jobs_read(how, JOBS_NAMED, &more_jobs))
            jobs->items = joined_records(jobs->items, &jobs->count, more_jobs.items,
                                         more_jobs.count, sizeof(*jobs->items));
        else if (nodes && nodes_read(how, &more_nodes))
            nodes->items = joined_records(nodes->items, &nodes->count, more_nodes.items,
                                          more_nodes.count, sizeof(*nodes->items));
        else if (asked || same_text(how.cluster, report->cluster))
            return fail("cannot ask cluster %s: %s", how.cluster, failure());
        else
            add_note("cluster %s is left out: %s", how.cluster, failure());
    }
    return true;
}

bool report_live_jobs(struct report *report, job_list *jobs)
{
    *jobs = (job_list){0};
    return gather(report, jobs, NULL);
}

bool report_live_nodes(struct report *report, node_list *nodes)
{
    *nodes = (node_list){0};
    return gather(report, NULL, nodes);
}
