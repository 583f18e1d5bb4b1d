#include "client/write.h"

#include "client/inside.h"
#include "client/records.h"

#include <slurm/slurm_errno.h>

enum {
    IDS_AT_ONCE = 500, /* in one condition, which slurmdbd makes into a chain of ORs */
};

/* Slurm's lists here own no records and no text: those are in scratch memory. */
struct transaction {
    void *connection;
    struct tree *tree;
    const struct write *items;
    size_t count;
    int deepest;
};

/* Writes for one call. They are of one cluster, and all of users or all of accounts: without users,
 * slurmdbd looks at accounts only. */
struct group {
    const struct write *write;
    struct group *next;
};

dbd_list *list_of(const char *item)
{
    dbd_list *list = slurm_list_create(NULL);

    slurm_list_append(list, (char *)item);
    return list;
}

bool dbd_added(int status, const char *doing)
{
    if (status == SLURM_SUCCESS)
        return true;
    if (status > 0)
        errno = status;
    return dbd_failed(doing);
}

/* A refusal comes as a list too, with the reason in errno. */
bool dbd_changed(dbd_list *answer, const char *doing)
{
    int error = errno;
    bool good =
        error == SLURM_NO_CHANGE_IN_DATA || (answer && error != ESLURM_JOBS_RUNNING_ON_ASSOC &&
                                             error != ESLURM_NO_REMOVE_DEFAULT_ACCOUNT);

    dbd_list_release(&answer);
    errno = good ? 0 : error;
    return good || dbd_failed(doing);
}

static bool write_account_names(const struct transaction *all)
{
    json_auto_t *known = json_copy(all->tree->accounts);
    DBD_LIST *records = slurm_list_create(NULL);

    EACH (write, all) {
        const char *title = text_at(write->set, "Description");
        const char *present = text_at(known, write->account);

        if (write->user ||
            (present ? !title || same_text(title, present) : write->action != ACTION_ADD))
            continue;
        slurmdb_account_rec_t *record = NEW(slurmdb_account_rec_t);
        record->description = (char *)(title ? title : write->account);
        if (present) {
            DBD_LIST *names = list_of(write->account);
            slurmdb_account_cond_t which = {.assoc_cond =
                                                &(slurmdb_assoc_cond_t){.acct_list = names}};
            if (!dbd_changed(slurmdb_accounts_modify(all->connection, &which, record),
                             "change an account's description"))
                return false;
        } else {
            record->name = (char *)write->account;
            record->organization = write->organization ? (char *)write->organization : record->name;
            slurm_list_append(records, record);
        }
        put(known, write->account, say("%s", record->description));
    }
    return slurm_list_is_empty(records) ||
           dbd_added(slurmdb_accounts_add(all->connection, records), "add accounts");
}

/* Adding a user who exists would reset their AdminLevel. */
static bool write_user_names(const struct transaction *all)
{
    DBD_LIST *records = slurm_list_create(NULL);
    DBD_LIST *present = NULL;
    struct tenancy_map known = {0};

    EACH (write, all) {
        if (!write->user || write->action != ACTION_ADD ||
            tree_user(all->tree, write->cluster, write->user))
            continue;
        if (!present) {
            present =
                slurmdb_users_get(all->connection, &(slurmdb_user_cond_t){.without_defaults = 1});
            if (!present)
                return dbd_failed("read Slurm's users");
            DBD_EACH (slurmdb_user_rec_t, user, present) {
                *slot_in(&known, user->name) = user;
            }
        }
        if (tenancy_map_find(&known, write->user))
            continue;
        slurmdb_user_rec_t *record = *slot_in(&known, write->user) = NEW(slurmdb_user_rec_t);
        record->name = (char *)write->user;
        slurm_list_append(records, record);
    }
    return slurm_list_is_empty(records) ||
           dbd_added(slurmdb_users_add(all->connection, records), "add users");
}

static slurmdb_assoc_rec_t *record_of(const struct transaction *all, json_t *settings)
{
    slurmdb_assoc_rec_t *record = NEW(slurmdb_assoc_rec_t);

    slurmdb_init_assoc_rec(record, false);
    settings_to_slurm(all->tree, settings, record);
    return record;
}

static void release_qos(void *record)
{
    dbd_list_release(&((slurmdb_assoc_rec_t *)record)->qos_list);
}

/* Users with a depth of 0, else the accounts at that depth. In one call, since 22.05 ends each with
 * two queries for every default account that the transaction has added so far. */
static bool add_associations(const struct transaction *all, int depth)
{
    DBD_LIST *records = slurm_list_create(release_qos);

    EACH (write, all) {
        if (write->action != ACTION_ADD || write->depth != depth)
            continue;
        slurmdb_assoc_rec_t *record = record_of(all, write->set);
        const char *parent = text_at(write->set, "Parent");
        record->cluster = (char *)write->cluster;
        record->acct = (char *)write->account;
        record->user = (char *)write->user;
        record->is_def = write->is_default;
        if (!write->user)
            record->parent_acct = (char *)(parent ? parent : "root");
        slurm_list_append(records, record);
    }
    return slurm_list_is_empty(records) ||
           dbd_added(slurmdb_associations_add(all->connection, records), "add associations");
}

/* With no `record` they are removed. */
static bool write_group(const struct transaction *all, const struct group *group,
                        slurmdb_assoc_rec_t *record)
{
    while (group) {
        DBD_LIST *cluster = list_of(group->write->cluster);
        DBD_LIST *ids = slurm_list_create(NULL);
        DBD_LIST *users = group->write->user ? slurm_list_create(NULL) : NULL;
        /* A default account with several partitions must go in one call. */
        for (; group && (!record || slurm_list_count(ids) < IDS_AT_ONCE); group = group->next) {
            slurm_list_append(ids, textf("%u", group->write->id));
            if (users)
                slurm_list_append(users, (char *)group->write->user);
        }
        slurmdb_assoc_cond_t which = {.cluster_list = cluster, .id_list = ids, .user_list = users};
        errno = 0;
        if (record ? !dbd_changed(slurmdb_associations_modify(all->connection, &which, record),
                                  "change associations")
                   : !dbd_changed(slurmdb_associations_remove(all->connection, &which),
                                  "remove associations"))
            return false;
    }
    return true;
}

/* Adds to the group that has `key`, or else a group to the list. */
static void join_group(dbd_list *groups, struct tenancy_map *by_key, const char *key,
                       const struct write *write)
{
    struct group *member = NEW(struct group), *last = tenancy_map_find(by_key, key);

    member->write = write;
    *slot_in(by_key, key) = member;
    if (last)
        last->next = member;
    else
        slurm_list_append(groups, member);
}

/* From the top down, so that each finds its parent in place and none passes below itself. */
static bool place_accounts(const struct transaction *all)
{
    for (int depth = 1; depth <= all->deepest; depth++) {
        if (!add_associations(all, depth))
            return false;
        EACH (write, all) {
            const char *parent = text_at(write->set, "Parent");
            if (write->action != ACTION_CHANGE || !parent || write->depth != depth)
                continue;
            slurmdb_assoc_rec_t *record = record_of(all, NULL);
            record->parent_acct = (char *)parent;
            if (!write_group(all, &(struct group){write, NULL}, record))
                return false;
        }
    }
    return true;
}

/* Associations that get the same settings get them in one call. */
static bool change_settings(const struct transaction *all)
{
    DBD_LIST *groups = slurm_list_create(NULL);
    struct tenancy_map by_key = {0};
    bool good = true;

    EACH (write, all) {
        if (write->action != ACTION_CHANGE)
            continue;
        json_auto_t *set = json_copy(write->set);
        json_object_del(set, "Parent");
        json_object_del(set, "Description");
        if (json_object_size(set))
            join_group(
                groups, &by_key,
                textf("%s/%d/%s", write->cluster, !write->user, json_text(set, JSON_SORT_KEYS)),
                write);
    }
    DBD_EACH (struct group, group, groups) {
        slurmdb_assoc_rec_t *record = record_of(all, group->write->set);
        good = good && write_group(all, group, record);
        release_qos(record);
    }
    return good;
}

static bool move_defaults(const struct transaction *all)
{
    EACH (write, all) {
        if (write->action != ACTION_CHANGE || !write->is_default)
            continue;
        slurmdb_assoc_rec_t *record = record_of(all, NULL);
        record->is_def = 1;
        if (!write_group(all, &(struct group){write, NULL}, record))
            return false;
    }
    return true;
}

static bool remove_users(const struct transaction *all, bool defaults)
{
    DBD_LIST *groups = slurm_list_create(NULL);
    struct tenancy_map by_key = {0};
    bool good = true;

    EACH (write, all) {
        if (write->action == ACTION_REMOVE && write->user && write->stays_default == defaults)
            join_group(groups, &by_key, write->cluster, write);
    }
    DBD_EACH (struct group, group, groups) {
        good = good && write_group(all, group, NULL);
    }
    return good;
}

static bool commit(const struct transaction *all)
{
    return dbd_added(slurmdb_connection_commit(all->connection, true), "commit to slurmdbd");
}

/* Users first, then accounts from the bottom up. */
static bool remove_associations(const struct transaction *all)
{
    /* 22.05 removes no default account in a call with any other, and 24.11 only a user's last. */
    if (!remove_users(all, false) || !remove_users(all, true))
        return false;
    for (int depth = all->deepest; depth > 0; depth--) {
        bool committed = false;
        EACH (write, all) {
            if (write->action != ACTION_REMOVE || write->depth != depth)
                continue;
            /* slurmdbd replays a transaction's removals backwards: it would free a parent, and then
             * write to it for each child. */
            committed = committed || commit(all);
            if (!committed || !write_group(all, &(struct group){write, NULL}, NULL))
                return false;
        }
    }
    return true;
}

/* An account's name goes once no cluster has it. Its jobs stay in slurmdbd. */
static bool remove_account_names(const struct transaction *all)
{
    struct tenancy_map removed = {0}, stays = {0};
    DBD_LIST *names = slurm_list_create(NULL);

    EACH (write, all) {
        if (write->action == ACTION_REMOVE)
            *slot_in(&removed, write->key) = names;
        if (write->action == ACTION_ADD)
            *slot_in(&stays, write->account) = names;
    }
    EACH_OF (present, all->tree->associations, all->tree->count) {
        if (!tenancy_map_find(&removed, present->key))
            *slot_in(&stays, present->account) = names;
    }
    EACH (write, all) {
        if (write->action == ACTION_REMOVE && !tenancy_map_find(&stays, write->account))
            slurm_list_append(*slot_in(&stays, write->account) = names, (char *)write->account);
    }
    slurmdb_account_cond_t which = {.assoc_cond = &(slurmdb_assoc_cond_t){.acct_list = names}};
    return slurm_list_is_empty(names) ||
           dbd_changed(slurmdb_accounts_remove(all->connection, &which), "remove accounts");
}

/* With the writes of associations. */
static struct transaction begin(struct dbd *dbd, struct tree *tree, const struct write *writes,
                                size_t count)
{
    struct write *own = NEW_LIST(struct write, count);
    struct transaction all = {.connection = dbd->connection, .tree = tree, .items = own};

    EACH_OF (write, writes, count)
        if (is_cluster(write->cluster)) {
            own[all.count++] = *write;
            all.deepest = write->depth > all.deepest ? write->depth : all.deepest;
        }
    controllers_await(dbd, tree);
    errno = 0;
    return all;
}

static bool finish(const struct transaction *all, bool good)
{
    if (good)
        return commit(all);
    slurmdb_connection_commit(all->connection, false);
    return false;
}

bool write_users(struct dbd *dbd, struct tree *tree, const struct write *writes, size_t count)
{
    SCRATCH_SCOPE;
    struct transaction all = begin(dbd, tree, writes, count);

    return finish(&all, write_user_names(&all));
}

bool write_qos_names(struct dbd *dbd, struct tree *tree, const struct write *writes, size_t count)
{
    SCRATCH_SCOPE;
    struct transaction all = begin(dbd, tree, writes, count);

    return finish(&all, qos_write(all.connection, tree, writes, count, ACTION_ADD));
}

bool write_all(struct dbd *dbd, struct tree *tree, const struct write *writes, size_t count)
{
    SCRATCH_SCOPE;
    struct transaction all = begin(dbd, tree, writes, count);

    /* slurmctld hears of each kind of record in the order in which the first was written, and
     * learns a default account only for a user whom it knows by then. */
    bool good = qos_write(all.connection, tree, writes, count, ACTION_CHANGE) &&
                licenses_write(all.connection, writes, count) && write_user_names(&all) &&
                write_account_names(&all) && place_accounts(&all) && add_associations(&all, 0) &&
                change_settings(&all) && move_defaults(&all) && remove_associations(&all) &&
                remove_account_names(&all) &&
                qos_write(all.connection, tree, writes, count, ACTION_REMOVE);
    return finish(&all, good);
}
