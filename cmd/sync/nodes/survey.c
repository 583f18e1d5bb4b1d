#include "sync/nodes/survey.h"

#include "client/actions.h"
#include "model/allocation.h"
#include "policy/lookup.h"
#include "sync/nodes/owner.h"
#include "util/calendar.h"

#define RESERVATION_PREFIX "tenancy-"

enum {
    /* Slurm's "infinite" is one year. A tick renews a reservation when half is left. */
    RESERVATION_SECONDS = 10 * 365 * DAY_SECONDS,
};

static struct node_state state_of(const struct node_record *node)
{
    /* Slurm 22.05 drops the reason, which an administrator's drain always has. */
    bool arriving =
        node->is_dynamic && node->drains && (!node->reason || same_text(node->reason, GATE_REASON));

    return (struct node_state){
        .name = node->name,
        .closed = node->drains || node->is_down,
        .ours =
            arriving || (node->drains && node->reason && starts_with(node->reason, DRAIN_PREFIX)),
        .busy = node->is_busy,
        .arriving = arriving,
        .leaving = node->is_dynamic && node->is_down,
    };
}

static void add_if_owned(struct survey *survey, const struct reservation_record *record)
{
    const char *suffix = owner_name(record->name, RESERVATION_PREFIX);

    if (!suffix || record->end <= time(NULL) ||
        !(owner_name(suffix, OWNER_TENANT) || owner_name(suffix, OWNER_USER)))
        return;
    const char *owner = swapped(textf("%.*s", (int)strcspn(suffix, "~"), suffix), '%', '\\');
    host_list hosts = hosts_in(record->nodes);
    PUSH(&survey->owned, (struct owned_reservation){owner, record, hosts.count});
    EACH (name, &hosts) {
        struct node_state *node = tenancy_map_find(&survey->by_name, *name);
        if (node)
            node->reserved_for = owner;
    }
}

/* A node whose jobs are all suspended looks idle. */
static bool add_jobs(struct survey *survey)
{
    SCRATCH_SCOPE;
    job_list jobs;

    if (!jobs_read((struct asking){0}, JOBS_PLAIN, &jobs))
        return false;
    EACH (job, &jobs) {
        host_list hosts = hosts_in(job->phase == JOB_IS_OVER ? NULL : job->nodes);
        EACH (name, &hosts) {
            struct node_state *node = tenancy_map_find(&survey->by_name, *name);
            if (node) {
                append(array_in(survey->jobs, *name), json_integer(job->id));
                node->busy = true;
            }
        }
    }
    return true;
}

struct survey *survey_take(bool with_jobs)
{
    struct survey *survey = NEW(struct survey);
    node_list nodes;
    bool good = nodes_read((struct asking){0}, &nodes) && reservations_read(&survey->reservations);

    survey->jobs = NEW_OBJECT;
    survey->nodes.items = NEW_LIST(struct node_state, nodes.count);
    EACH (node, &nodes) {
        struct node_state *state = &survey->nodes.items[survey->nodes.count++];
        *state = state_of(node);
        *slot_in(&survey->by_name, node->name) = state;
    }
    EACH (record, &survey->reservations)
        add_if_owned(survey, record);
    return good && (!with_jobs || add_jobs(survey))
               ? survey
               : fail("cannot read nodes and reservations from slurmctld: %s", failure());
}

static const char *with_account(const char *list, const struct tenancy_account *account)
{
    list = joined(list, ",", account->name);
    return account->allocation && account->allocation->high
               ? joined(list, ",", account->allocation->high->name)
               : list;
}

/* Slurm lets in the accounts below one only where it enforces associations; there it also drops a
 * reservation that names an account which has gone. NULL: there are none, or they cannot be known.
 */
static const char *accounts_of(const struct tenancy_policy *policy, const char *owner)
{
    const char *name = owner_name(owner, OWNER_TENANT), *list = NULL;
    const struct tenancy_account *top = account_named(policy, name);

    if (site_conf.enforce & ENFORCES_ASSOCIATIONS)
        return name;
    if (!top)
        return NULL;
    EACH_TENANT (tenant, policy) {
        if (!tenancy_tenant_within(tenant, top->tenant))
            continue;
        list = with_account(list, &tenant->account);
        EACH_PROJECT (project, tenant)
            list = with_account(list, project);
    }
    return list;
}

static const struct owned_reservation *reservation_of(const struct survey *survey,
                                                      const char *owner)
{
    EACH (owned, &survey->owned)
        if (same_text(owned->owner, owner))
            return owned;
    return NULL;
}

bool reservation_is_right(const struct session *session, const struct survey *survey,
                          const char *owner, json_t *nodes)
{
    const struct owned_reservation *actual = reservation_of(survey, owner);
    const char *accounts = accounts_of(session->policy, owner);

    if (!actual || !json_object_size(nodes))
        return !actual && !json_object_size(nodes);
    EACH_PAIR (name, mark, nodes) {
        const struct node_state *node = tenancy_map_find(&survey->by_name, name);
        if (!node || !same_text(node->reserved_for, owner))
            return false;
    }
    return actual->node_count == json_object_size(nodes) && actual->record->is_magnetic &&
           actual->record->end > time(NULL) + RESERVATION_SECONDS / 2 &&
           same_text(actual->record->users, owner_name(owner, OWNER_USER)) &&
           ((owner_name(owner, OWNER_TENANT) && !accounts) ||
            same_text(actual->record->accounts, accounts));
}

/* One that has ended may still hold the usual name. A backslash would reach slurmdbd's SQL. */
static const char *free_name(const struct survey *survey, const char *owner)
{
    const char *usual = swapped(textf(RESERVATION_PREFIX "%s", owner), '\\', '%');

    for (int number = 1;; number++) {
        const char *name = number == 1 ? usual : textf("%s~%d", usual, number);
        bool taken = false;
        EACH (record, &survey->reservations)
            taken |= same_text(record->name, name);
        if (!taken)
            return name;
    }
}

bool reservation_write(const struct session *session, const struct survey *survey,
                       const char *owner, json_t *nodes)
{
    const struct owned_reservation *owned = reservation_of(survey, owner);
    const struct reservation_record *actual = owned ? owned->record : NULL;
    const char *tenant = owner_name(owner, OWNER_TENANT),
               *accounts = accounts_of(session->policy, owner);
    struct reservation_record wanted = {
        .name = actual ? actual->name : free_name(survey, owner),
        .nodes = hostlist_of(nodes),
        .accounts = accounts || actual ? accounts : tenant,
        .users = owner_name(owner, OWNER_USER),
        .end = time(NULL) + RESERVATION_SECONDS,
    };

    /* An empty list takes away whoever was let in by hand. */
    if (actual && (tenant ? actual->users : actual->accounts))
        *(tenant ? &wanted.users : &wanted.accounts) = "";
    return (json_object_size(nodes) ? reservation_set(&wanted, !actual)
                                    : !actual || reservation_end(actual->name)) ||
           fail("Slurm refuses to change the reservation " RESERVATION_PREFIX "%s: %s", owner,
                failure());
}
