#include "client/write.h"

#include "client/inside.h"
#include "client/records.h"
#include "sync/plan/plan.h"

#include <slurm/slurm_errno.h>

enum {
    MAX_DEPTH = 1000,
    BATCH = 500, /* associations in one condition, which slurmdbd makes into a chain of ORs */
};

/* Slurm's lists here own nothing: records and text are in the plan's arena. */

static void *connection_of(const struct plan *plan)
{
    return plan->session->dbd.connection;
}

static void *new_record(struct plan *plan, size_t size)
{
    return must(tenancy_arena_alloc(&plan->arena, 1, size));
}

static dbd_list *list_of(const char *item)
{
    dbd_list *list = slurm_list_create(NULL);

    slurm_list_append(list, (char *)item);
    return list;
}

static char *id_of(struct plan *plan, const struct step *step)
{
    return must(tenancy_arena_printf(&plan->arena, "%u", step->actual->id));
}

static bool added(int status, const char *doing)
{
    if (status == SLURM_SUCCESS)
        return true;
    if (status > 0)
        errno = status;
    return dbd_failed(doing);
}

/* A refusal comes as a list too, with the reason in errno. */
static bool changed(dbd_list *answer, const char *doing)
{
    int error = errno;
    bool good =
        error == SLURM_NO_CHANGE_IN_DATA || (answer && error != ESLURM_JOBS_RUNNING_ON_ASSOC &&
                                             error != ESLURM_NO_REMOVE_DEFAULT_ACCOUNT);

    dbd_list_release(&answer);
    errno = good ? 0 : error;
    return good || dbd_failed(doing);
}

/* How far below root an account will be. */
static int depth_of(struct plan *plan, const char *cluster, const char *account)
{
    int depth = 0;

    for (; account && strcmp(account, "root") != 0 && depth < MAX_DEPTH; depth++) {
        const char *key = association_key(&plan->arena, cluster, account, NULL, NULL);
        const struct step *step = tenancy_map_find(&plan->by_key, key);
        const struct association *actual = tenancy_map_find(&plan->session->tree->by_key, key);
        account = step ? text_at(step->set, "Parent") : NULL;
        if (!account && actual)
            account = text_at(actual->settings, "Parent");
    }
    return depth;
}

static bool write_account_names(struct plan *plan)
{
    json_auto_t *known = json_copy(plan->session->tree->accounts);
    DBD_LIST *records = slurm_list_create(NULL);

    for (const struct step *step = plan->steps; step; step = step->next) {
        const char *title = text_at(step->set, "Description");
        const char *present = text_at(known, step->account);
        const char *tenant = text_at(step->record, "tenant");

        if (step->user ||
            (present ? !title || same_text(title, present) : step->action != ACTION_ADD))
            continue;
        slurmdb_account_rec_t *record = new_record(plan, sizeof(*record));
        record->description = (char *)(title ? title : step->account);
        if (present) {
            DBD_LIST *names = list_of(step->account);
            slurmdb_account_cond_t which = {.assoc_cond =
                                                &(slurmdb_assoc_cond_t){.acct_list = names}};
            if (!changed(slurmdb_accounts_modify(connection_of(plan), &which, record),
                         "change an account's description"))
                return false;
        } else {
            record->name = (char *)step->account;
            record->organization = (char *)(tenant ? tenant : step->account);
            slurm_list_append(records, record);
        }
        put(known, step->account, say("%s", record->description));
    }
    return slurm_list_is_empty(records) ||
           added(slurmdb_accounts_add(connection_of(plan), records), "add accounts");
}

/* Adding a user who exists would reset their AdminLevel. */
static bool write_user_names(struct plan *plan)
{
    json_auto_t *newcomers = json_object();

    for (const struct step *step = plan->steps; step; step = step->next)
        if (step->user && step->action == ACTION_ADD &&
            !tree_user(plan->session->tree, step->cluster, step->user))
            put(newcomers, step->user, json_true());
    if (!json_object_size(newcomers))
        return true;

    DBD_LIST *present =
        slurmdb_users_get(connection_of(plan), &(slurmdb_user_cond_t){.without_defaults = 1});
    DBD_LIST *records = slurm_list_create(NULL);
    if (!present)
        return dbd_failed("read Slurm's users");
    DBD_EACH (slurmdb_user_rec_t, user, present) {
        json_object_del(newcomers, user->name);
    }
    EACH_PAIR (name, mark, newcomers) {
        slurmdb_user_rec_t *record = new_record(plan, sizeof(*record));
        record->name = (char *)name;
        slurm_list_append(records, record);
    }
    return slurm_list_is_empty(records) ||
           added(slurmdb_users_add(connection_of(plan), records), "add users");
}

static slurmdb_assoc_rec_t *record_of(struct plan *plan, json_t *settings)
{
    slurmdb_assoc_rec_t *record = new_record(plan, sizeof(*record));

    slurmdb_init_assoc_rec(record, false);
    settings_to_slurm(plan->session->tree, settings, &plan->arena, record);
    return record;
}

static void release_qos(void *record)
{
    dbd_list_release(&((slurmdb_assoc_rec_t *)record)->qos_list);
}

static int by_account(void *a, void *b)
{
    const slurmdb_assoc_rec_t *first = *(slurmdb_assoc_rec_t **)a;
    const slurmdb_assoc_rec_t *second = *(slurmdb_assoc_rec_t **)b;
    int order = strcmp(first->cluster, second->cluster);

    return order ? order : strcmp(first->acct, second->acct);
}

/* Users with a depth of 0, else the accounts at that depth. */
static bool add_associations(struct plan *plan, int depth)
{
    DBD_LIST *records = slurm_list_create(release_qos);

    for (const struct step *step = plan->steps; step; step = step->next) {
        if (step->action != ACTION_ADD ||
            depth != (step->user ? 0 : depth_of(plan, step->cluster, step->account)))
            continue;
        slurmdb_assoc_rec_t *record = record_of(plan, step->set);
        const char *parent = text_at(step->set, "Parent");
        record->cluster = (char *)step->cluster;
        record->acct = (char *)step->account;
        record->user = (char *)step->user;
        record->is_def = step->is_default;
        if (!step->user)
            record->parent_acct = (char *)(parent ? parent : "root");
        slurm_list_append(records, record);
    }
    /* 22.05 renumbers the whole tree each time that the parent differs from the last. */
    slurm_list_sort(records, by_account);
    return slurm_list_is_empty(records) ||
           added(slurmdb_associations_add(connection_of(plan), records), "add associations");
}

/* `group` is {"cluster", "ids", "users"}; without users, slurmdbd looks at accounts only. With no
 * `record` they are removed. */
static bool write_group(struct plan *plan, const json_t *group, slurmdb_assoc_rec_t *record)
{
    const json_t *ids = json_object_get(group, "ids");
    const json_t *users = json_object_get(group, "users");
    /* A default account with several partitions must go in one call. */
    size_t batch = record ? BATCH : json_array_size(ids);

    for (size_t first = 0; first < json_array_size(ids); first += batch) {
        DBD_LIST *cluster = list_of(text_at(group, "cluster"));
        DBD_LIST *id_list = slurm_list_create(NULL);
        DBD_LIST *user_list = users ? slurm_list_create(NULL) : NULL;
        for (size_t i = first; i < first + batch && i < json_array_size(ids); i++) {
            slurm_list_append(id_list, (char *)json_string_value(json_array_get(ids, i)));
            if (users)
                slurm_list_append(user_list, (char *)json_string_value(json_array_get(users, i)));
        }
        slurmdb_assoc_cond_t which = {
            .cluster_list = cluster, .id_list = id_list, .user_list = user_list};
        errno = 0;
        if (record ? !changed(slurmdb_associations_modify(connection_of(plan), &which, record),
                              "change associations")
                   : !changed(slurmdb_associations_remove(connection_of(plan), &which),
                              "remove associations"))
            return false;
    }
    return true;
}

static void join_group(struct plan *plan, json_t *group, const struct step *step)
{
    put(group, "cluster", say("%s", step->cluster));
    append(array_in(group, "ids"), json_string(id_of(plan, step)));
    if (step->user)
        append(array_in(group, "users"), json_string_nocheck(step->user));
}

static bool write_one(struct plan *plan, const struct step *step, slurmdb_assoc_rec_t *record)
{
    json_auto_t *group = json_object();

    join_group(plan, group, step);
    return write_group(plan, group, record);
}

/* From the top down, so that each finds its parent in place and none passes below itself. */
static bool place_accounts(struct plan *plan)
{
    int deepest = 0;

    for (const struct step *step = plan->steps; step; step = step->next) {
        if (step->user || (step->action != ACTION_ADD && !text_at(step->set, "Parent")))
            continue;
        int depth = depth_of(plan, step->cluster, step->account);
        if (depth == MAX_DEPTH)
            return fail("account %s would be below itself", step->account);
        deepest = depth > deepest ? depth : deepest;
    }
    for (int depth = 1; depth <= deepest; depth++) {
        if (!add_associations(plan, depth))
            return false;
        for (const struct step *step = plan->steps; step; step = step->next) {
            if (step->action != ACTION_CHANGE || !text_at(step->set, "Parent") ||
                depth_of(plan, step->cluster, step->account) != depth)
                continue;
            slurmdb_assoc_rec_t *record = record_of(plan, NULL);
            record->parent_acct = (char *)text_at(step->set, "Parent");
            if (!write_one(plan, step, record))
                return false;
        }
    }
    return true;
}

/* Associations that get the same settings get them in one call. */
static bool change_settings(struct plan *plan)
{
    json_auto_t *groups = json_object();

    for (const struct step *step = plan->steps; step; step = step->next) {
        if (step->action != ACTION_CHANGE || same_text(step->cluster, QOS_CLUSTER))
            continue;
        json_auto_t *set = json_copy(step->set);
        json_object_del(set, "Parent");
        json_object_del(set, "Description");
        if (!json_object_size(set))
            continue;
        json_auto_t *likeness = pack("[sbO]", step->cluster, step->user != NULL, set);
        char *key = must(json_dumps(likeness, JSON_SORT_KEYS));
        put(object_in(groups, key), "set", json_incref(set));
        join_group(plan, object_in(groups, key), step);
        free(key);
    }
    EACH_PAIR (key, group, groups) {
        slurmdb_assoc_rec_t *record = record_of(plan, json_object_get(group, "set"));
        bool good = write_group(plan, group, record);
        release_qos(record);
        if (!good)
            return false;
    }
    return true;
}

static bool change_qos(struct plan *plan)
{
    for (const struct step *step = plan->steps; step; step = step->next) {
        if (step->action != ACTION_CHANGE || !same_text(step->cluster, QOS_CLUSTER))
            continue;
        DBD_LIST *ids = list_of(id_of(plan, step));
        slurmdb_qos_rec_t record;
        slurmdb_init_qos_rec(&record, false, NO_VAL);
        settings_to_qos(plan->session->tree, step->set, &plan->arena, &record);
        errno = 0;
        if (!changed(slurmdb_qos_modify(connection_of(plan), &(slurmdb_qos_cond_t){.id_list = ids},
                                        &record),
                     "change a QOS"))
            return false;
    }
    return true;
}

static bool move_defaults(struct plan *plan)
{
    for (const struct step *step = plan->steps; step; step = step->next) {
        if (step->action != ACTION_CHANGE || !step->is_default)
            continue;
        slurmdb_assoc_rec_t *record = record_of(plan, NULL);
        record->is_def = 1;
        if (!write_one(plan, step, record))
            return false;
    }
    return true;
}

static bool remove_users(struct plan *plan, bool defaults)
{
    json_auto_t *groups = json_object();

    for (const struct step *step = plan->steps; step; step = step->next)
        if (step->action == ACTION_REMOVE && step->user && step->stays_default == defaults)
            join_group(plan, object_in(groups, step->cluster), step);
    EACH_PAIR (cluster, group, groups) {
        if (!write_group(plan, group, NULL))
            return false;
    }
    return true;
}

static bool commit(struct plan *plan)
{
    return added(slurmdb_connection_commit(connection_of(plan), true), "commit to slurmdbd");
}

/* The depth of an account that is to be removed; 0 for any other step. */
static int removal_depth(struct plan *plan, const struct step *step)
{
    return step->action == ACTION_REMOVE && !step->user
               ? depth_of(plan, step->cluster, step->account)
               : 0;
}

/* Users first, then accounts from the bottom up. */
static bool remove_associations(struct plan *plan)
{
    int deepest = 0;

    /* 22.05 removes no default account in a call with any other, and 24.11 only a user's last. */
    if (!remove_users(plan, false) || !remove_users(plan, true))
        return false;
    for (const struct step *step = plan->steps; step; step = step->next) {
        int depth = removal_depth(plan, step);
        deepest = depth > deepest ? depth : deepest;
    }
    for (int depth = deepest; depth > 0; depth--) {
        /* slurmdbd replays a transaction's removals backwards: it would free a parent, and then
         * write to it for each child. */
        if (!commit(plan))
            return false;
        for (const struct step *step = plan->steps; step; step = step->next)
            if (removal_depth(plan, step) == depth && !write_one(plan, step, NULL))
                return false;
    }
    return true;
}

/* An account's name goes once no cluster has it. Its jobs stay in slurmdbd. */
static bool remove_account_names(struct plan *plan)
{
    const struct tree *tree = plan->session->tree;
    json_auto_t *names = json_object();
    DBD_LIST *list = slurm_list_create(NULL);

    for (const struct step *step = plan->steps; step; step = step->next)
        if (step->action == ACTION_REMOVE && !step->user)
            put(names, step->account, json_true());
    for (const struct step *step = plan->steps; step; step = step->next)
        if (step->action == ACTION_ADD)
            json_object_del(names, step->account);
    for (size_t i = 0; i < tree->count; i++) {
        const struct step *step = tenancy_map_find(&plan->by_key, tree->associations[i].key);
        if (!step || step->action != ACTION_REMOVE)
            json_object_del(names, tree->associations[i].account);
    }
    EACH_PAIR (name, mark, names) {
        slurm_list_append(list, (char *)name);
    }
    slurmdb_account_cond_t which = {.assoc_cond = &(slurmdb_assoc_cond_t){.acct_list = list}};
    return slurm_list_is_empty(list) ||
           changed(slurmdb_accounts_remove(connection_of(plan), &which), "remove accounts");
}

bool write_steps(struct plan *plan)
{
    controllers_await(&plan->session->dbd, plan->session->tree);
    errno = 0;
    /* slurmctld hears of each kind of record in the order in which the first was written, and
     * learns a default account only for a user whom it knows by then. */
    bool good = write_user_names(plan) && write_account_names(plan) && place_accounts(plan) &&
                add_associations(plan, 0) && change_settings(plan) && change_qos(plan) &&
                move_defaults(plan) && remove_associations(plan) && remove_account_names(plan);

    if (good)
        return commit(plan);
    slurmdb_connection_commit(connection_of(plan), false);
    return false;
}
