#include "sync/nodes/survey.h"

#include "base/hostlist.h"
#include "client/client.h"
#include "client/gate.h"
#include "client/releases.h"
#include "model/allocation.h"
#include "sync/nodes/owner.h"

#include <slurm/slurm_errno.h>

#define DRAIN_PREFIX "tenancy: "
#define RESERVATION_PREFIX "tenancy-"

enum {
    ANSWER_SECONDS = 120,
    YEAR_SECONDS = 365 * 24 * 60 * 60,
    /* Slurm's "infinite" is one year. A tick renews a reservation when half is left. */
    RESERVATION_YEARS = 10,
    ENFORCES_ASSOCIATIONS = 0x0001, /* in slurm_conf.accounting_storage_enforce */
    ACCOUNT_POLLS = 50,
    POLL_MICROSECONDS = 100 * 1000,
};

struct visit {
    json_t *nodes;
    json_t *value;
};

static bool add_job(const char *name, void *context)
{
    struct visit *visit = context;
    json_t *node = json_object_get(visit->nodes, name);

    if (node) {
        append(array_in(node, "jobs"), json_incref(visit->value));
        put(node, "busy", json_true());
    }
    return true;
}

static bool add_key(const char *name, void *context)
{
    put(context, name, json_true());
    return true;
}

static void survey_nodes(const node_info_msg_t *message, json_t *nodes)
{
    for (uint32_t i = 0; i < message->record_count; i++) {
        const node_info_t *node = &message->node_array[i];
        uint32_t base = node->node_state & NODE_STATE_BASE;
        bool drains = node->node_state & NODE_STATE_DRAIN;
        bool is_dynamic = node->node_state & NODE_STATE_DYNAMIC_NORM;
        /* Slurm 22.05 drops the reason, which an administrator's drain always has. */
        bool arriving =
            is_dynamic && drains && (!node->reason || same_text(node->reason, GATE_REASON));

        if (node->name && *node->name)
            put(nodes, node->name,
                pack("{sb sb sb sb sb}", "closed", drains || base == NODE_STATE_DOWN, "ours",
                     arriving || (drains && node->reason && owner_name(node->reason, DRAIN_PREFIX)),
                     "arriving", arriving, "leaving", is_dynamic && base == NODE_STATE_DOWN, "busy",
                     base == NODE_STATE_ALLOCATED || base == NODE_STATE_MIXED ||
                         (node->node_state & NODE_STATE_COMPLETING)));
    }
}

/* A node whose jobs are all suspended looks idle. */
static void survey_jobs(const job_info_msg_t *message, json_t *nodes)
{
    for (uint32_t i = 0; i < message->record_count; i++) {
        const slurm_job_info_t *job = &message->job_array[i];
        uint32_t base = job->job_state & JOB_STATE_BASE;

        if (!job->nodes || (base != JOB_RUNNING && base != JOB_SUSPENDED))
            continue;
        json_auto_t *id = json_integer(job->job_id);
        tenancy_hostlist_each(job->nodes, add_job, &(struct visit){nodes, id});
    }
}

static void survey_reservation(const reserve_info_t *reservation, json_t *survey)
{
    const char *suffix = owner_name(reservation->name, RESERVATION_PREFIX);

    put(object_in(survey, "taken"), reservation->name, json_true());
    if (!suffix || reservation->end_time <= time(NULL) ||
        !(owner_name(suffix, OWNER_TENANT) || owner_name(suffix, OWNER_USER)))
        return;
    json_auto_t *owner = say("%.*s", (int)strcspn(suffix, "~"), suffix);
    for (char *at = (char *)json_string_value(owner); (at = strchr(at, '%'));)
        *at = '\\';
    json_t *entry =
        put(object_in(survey, "reservations"), json_string_value(owner),
            pack("{so s{} so so sI sb sb}", "name", render_text(reservation->name), "nodes",
                 "accounts", render_text(reservation->accounts), "users",
                 render_text(reservation->users), "end", (json_int_t)reservation->end_time,
                 "magnetic", (reservation->flags & RESERVE_FLAG_MAGNETIC) != 0, "flex",
                 (reservation->flags & RESERVE_FLAG_FLEX) != 0));
    json_t *own = json_object_get(entry, "nodes");
    if (reservation->node_list)
        tenancy_hostlist_each(reservation->node_list, add_key, own);
    EACH_PAIR (name, mark, own) {
        json_t *node = json_object_get(json_object_get(survey, "nodes"), name);
        if (node)
            put(node, "reserved_for", json_incref(owner));
    }
}

/* It runs in a process of its own, and so frees nothing. */
static json_t *ask(const void *with_jobs, struct tenancy_cause *why)
{
    node_info_msg_t *nodes = NULL;
    job_info_msg_t *jobs = NULL;
    reserve_info_msg_t *reservations = NULL;

    bool good = slurm_load_node(0, &nodes, SHOW_ALL | SHOW_LOCAL) == SLURM_SUCCESS &&
                slurm_load_reservations(0, &reservations) == SLURM_SUCCESS;
    if (!good || (*(const bool *)with_jobs &&
                  slurm_load_jobs(0, &jobs, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)) {
        snprintf(why->text, sizeof(why->text), "%s", slurm_strerror(errno));
        return NULL;
    }
    json_t *survey = pack("{s{} s{} s{}}", "nodes", "reservations", "taken");
    survey_nodes(nodes, json_object_get(survey, "nodes"));
    if (jobs)
        survey_jobs(jobs, json_object_get(survey, "nodes"));
    for (uint32_t i = 0; i < reservations->record_count; i++)
        survey_reservation(&reservations->reservation_array[i], survey);
    return survey;
}

json_t *survey_take(bool with_jobs)
{
    struct tenancy_cause why;
    json_t *survey = tenancy_client_ask(ask, &with_jobs, ANSWER_SECONDS, &why);

    if (!survey)
        fail("cannot read nodes and reservations from slurmctld: %s", why.text);
    return survey;
}

static bool set_state(const char *node, uint32_t state, const char *reason)
{
    update_node_msg_t message;

    slurm_init_update_node_msg(&message);
    message.node_names = (char *)node;
    message.node_state = state;
    message.reason = (char *)reason;
    set_reason_uid(&message, getuid());
    return slurm_update_node(&message) == SLURM_SUCCESS ||
           fail("cannot %s node %s: %s", reason ? "drain" : "resume", node, slurm_strerror(errno));
}

/* Every user can read the reason, so it names no owner. */
bool node_drain(const char *node)
{
    return set_state(node, NODE_STATE_DRAIN, DRAIN_PREFIX "changing owner");
}

bool node_undrain(const char *node)
{
    return set_state(node, NODE_STATE_UNDRAIN, NULL);
}

json_t *hostlist_of(json_t *nodes)
{
    void *hosts = must(slurm_hostlist_create(NULL)); /* its type differs between versions */
    size_t size = 16;

    EACH_PAIR (name, value, nodes) {
        slurm_hostlist_push_host(hosts, name);
        size += strlen(name) + 3;
    }
    slurm_hostlist_uniq(hosts);
    char *text = must(calloc(1, size));
    slurm_hostlist_ranged_string(hosts, size, text);
    json_t *list = say("%s", text);
    free(text);
    slurm_hostlist_destroy(hosts);
    return list;
}

static void list_account(FILE *out, const struct tenancy_account *account)
{
    fprintf(out, ",%s", account->name);
    if (account->allocation && account->allocation->high)
        fprintf(out, ",%s", account->allocation->high->name);
}

/* Slurm lets in the accounts below one only where it enforces associations; there it also drops a
 * reservation that names an account which has gone. NULL: they cannot be known. */
static json_t *accounts_of(const struct tenancy_policy *policy, const char *name)
{
    const struct tenancy_account *owner = policy ? tenancy_map_find(&policy->accounts, name) : NULL;
    char *text = NULL;
    size_t size = 0;

    if (slurm_conf.accounting_storage_enforce & ENFORCES_ASSOCIATIONS)
        return say("%s", name);
    if (!owner)
        return NULL;
    FILE *out = must(open_memstream(&text, &size));
    EACH_OF (tenant, policy->tenants, policy->tenant_count) {
        if (!tenancy_tenant_within(policy, tenant, owner->tenant))
            continue;
        list_account(out, &tenant->account);
        for (size_t j = 0; j < tenant->project_count; j++)
            list_account(out, &tenant->projects[j]);
    }
    must(fclose(out) == 0 ? text : NULL);
    json_t *accounts = say("%s", text + (size > 0));
    free(text);
    return accounts;
}

bool reservation_is_right(const struct session *session, const json_t *survey, const char *owner,
                          json_t *nodes)
{
    const json_t *actual = json_object_get(json_object_get(survey, "reservations"), owner);
    const char *tenant = owner_name(owner, OWNER_TENANT);
    json_auto_t *accounts = tenant ? accounts_of(session->policy, tenant) : NULL;

    if (!actual || !json_object_size(nodes))
        return !actual && !json_object_size(nodes);
    return json_equal(json_object_get(actual, "nodes"), nodes) && flag_at(actual, "magnetic") &&
           number_at(actual, "end") > time(NULL) + (time_t)YEAR_SECONDS * RESERVATION_YEARS / 2 &&
           same_text(text_at(actual, "users"), owner_name(owner, OWNER_USER)) &&
           ((tenant && !accounts) ||
            same_text(text_at(actual, "accounts"), json_string_value(accounts)));
}

bool reservation_set_flex(const char *name, bool flex)
{
    resv_desc_msg_t message;

    slurm_init_resv_desc_msg(&message);
    message.name = (char *)name;
    message.flags = flex ? RESERVE_FLAG_FLEX : RESERVE_FLAG_NO_FLEX;
    return slurm_update_reservation(&message) == SLURM_SUCCESS ||
           fail("Slurm refuses to change the reservation %s: %s", name, slurm_strerror(errno));
}

/* Slurm will not delete a reservation while a job that was drawn into it runs, even on other nodes.
 * One that has ended frees its nodes at once, and if it is FLEX its jobs run on. */
static bool end_reservation(const char *name)
{
    resv_desc_msg_t message;

    if (slurm_delete_reservation(&(reservation_name_msg_t){(char *)name}) == SLURM_SUCCESS)
        return true;
    if (errno != ESLURM_RESERVATION_BUSY)
        return false;
    slurm_init_resv_desc_msg(&message);
    message.name = (char *)name;
    message.end_time = time(NULL) + 1;
    message.flags = RESERVE_FLAG_FLEX;
    if (slurm_update_reservation(&message) != SLURM_SUCCESS)
        return false;
    sleep(2);
    return true;
}

/* One that has ended may still hold the usual name. A backslash would reach slurmdbd's SQL. */
static json_t *free_name(const json_t *survey, const char *owner)
{
    for (int number = 1;; number++) {
        json_t *name = number == 1 ? say(RESERVATION_PREFIX "%s", owner)
                                   : say(RESERVATION_PREFIX "%s~%d", owner, number);
        for (char *at = (char *)json_string_value(name); (at = strchr(at, '\\'));)
            *at = '%';
        if (!json_object_get(json_object_get(survey, "taken"), json_string_value(name)))
            return name;
        json_decref(name);
    }
}

/* slurmctld hears of a new account a moment after slurmdbd has it. */
static bool create_reservation(resv_desc_msg_t *message)
{
    for (int i = 0;; i++) {
        message->start_time = time(NULL);
        char *name = slurm_create_reservation(message);
        bool made = name != NULL;
        free_reservation_name(name);
        if (made || errno != ESLURM_INVALID_ACCOUNT || i == ACCOUNT_POLLS)
            return made;
        usleep(POLL_MICROSECONDS);
    }
}

static bool send_reservation(const struct session *session, const json_t *survey, const char *owner,
                             json_t *nodes)
{
    const json_t *actual = json_object_get(json_object_get(survey, "reservations"), owner);
    const char *tenant = owner_name(owner, OWNER_TENANT);
    json_auto_t *name = actual ? say("%s", text_at(actual, "name")) : free_name(survey, owner);
    json_auto_t *accounts = tenant ? accounts_of(session->policy, tenant) : NULL;
    json_auto_t *list = hostlist_of(nodes);
    resv_desc_msg_t message;

    slurm_init_resv_desc_msg(&message);
    message.name = (char *)json_string_value(name);
    message.node_list = (char *)json_string_value(list);
    message.accounts = (char *)(accounts || actual ? json_string_value(accounts) : tenant);
    message.users = (char *)owner_name(owner, OWNER_USER);
    /* The owner's jobs are drawn into it without asking. */
    message.flags = RESERVE_FLAG_MAGNETIC | RESERVE_FLAG_IGN_JOBS;
    message.end_time = time(NULL) + (time_t)YEAR_SECONDS * RESERVATION_YEARS;
    if (!actual)
        return create_reservation(&message);
    /* An empty list takes away whoever was let in by hand. */
    if (tenant && text_at(actual, "users"))
        message.users = "";
    if (!tenant && text_at(actual, "accounts"))
        message.accounts = "";
    return slurm_update_reservation(&message) == SLURM_SUCCESS;
}

bool reservation_write(const struct session *session, const json_t *survey, const char *owner,
                       json_t *nodes)
{
    const json_t *actual = json_object_get(json_object_get(survey, "reservations"), owner);

    if (json_object_size(nodes) ? send_reservation(session, survey, owner, nodes)
                                : !actual || end_reservation(text_at(actual, "name")))
        return true;
    return fail("Slurm refuses to change the reservation " RESERVATION_PREFIX "%s: %s", owner,
                slurm_strerror(errno));
}
