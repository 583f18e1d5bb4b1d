#include "client/tree.h"

#include "client/inside.h"
#include "client/settings.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>

bool dbd_failed(const char *doing)
{
    return fail("cannot %s: %s", doing, errno ? slurm_strerror(errno) : "no answer from slurmdbd");
}

/* Slurm writes a request in two pieces, and the second would wait 40 ms for the first to be
 * acknowledged. It does not tell its socket, so that is found by its peer among the first few. */
static void send_without_delay(void)
{
    for (int fd = 3; fd < 32; fd++) {
        struct sockaddr_in6 peer = {0}; /* IPv4 has its port in the same place */
        if (getpeername(fd, (struct sockaddr *)&peer, &(socklen_t){sizeof(peer)}) == 0 &&
            peer.sin6_family != AF_UNIX &&
            ntohs(peer.sin6_port) == slurm_conf.accounting_storage_port)
            setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    }
}

bool dbd_open(struct dbd *dbd)
{
    uint16_t flags = 0;

    if (!site_conf.has_slurmdbd)
        return fail("this needs slurmdbd: slurm.conf lacks "
                    "AccountingStorageType=accounting_storage/slurmdbd");
    signal(SIGPIPE, SIG_IGN); /* a lost slurmdbd must be an error that we can report */
    errno = 0;
    dbd->connection = slurmdb_connection_get(&flags);
    dbd->keeps_user_case = flags & DBD_KEEPS_USER_CASE;
    if (dbd->connection && errno == 0) {
        send_without_delay();
        errno = 0;
        return true;
    }
    dbd_failed("reach slurmdbd");
    dbd_close(dbd);
    return false;
}

void dbd_close(struct dbd *dbd)
{
    if (dbd->connection)
        slurmdb_connection_close(&dbd->connection);
    dbd_list_release((dbd_list **)&dbd->tres);
    dbd_list_release((dbd_list **)&dbd->qos);
    *dbd = (struct dbd){0};
}

const char *association_key(const char *cluster, const char *account, const char *user,
                            const char *partition)
{
    return textf("%s/%s/%s/%s", cluster, account, user ? user : "", partition ? partition : "");
}

static const char *lower_copy(const char *text)
{
    return text_lower(textf("%s", text));
}

const struct association *tree_account(const struct tree *tree, const char *cluster,
                                       const char *account)
{
    return tenancy_map_find(&tree->by_key, association_key(cluster, account, NULL, NULL));
}

const struct association *tree_qos(const struct tree *tree, const char *name)
{
    return tree_account(tree, QOS_CLUSTER, name);
}

const struct association *tree_user(const struct tree *tree, const char *cluster, const char *user)
{
    return tenancy_map_find(&tree->by_user, association_key(cluster, "", user, NULL));
}

const char *association_own(const struct association *association, const char *name, bool *decides)
{
    const char *list = text_at(association->settings, "QOS");

    if (!starts_with(name, SETTING_QOS_PREFIX))
        return text_at(association->settings, name);
    *decides = list && *list != '+' && *list != '-';
    for (struct span item; list_take(&list, &item);) {
        size_t sign = strspn(item.text, "+-");
        if (span_is((struct span){item.text + sign, item.length - sign},
                    name + strlen(SETTING_QOS_PREFIX))) {
            *decides = true;
            return *item.text == '-' ? NULL : "yes";
        }
    }
    return NULL;
}

const char *association_setting(const struct association *association, const char *name)
{
    bool decides = !starts_with(name, SETTING_QOS_PREFIX);
    const char *value = association_own(association, name, &decides);

    return decides || !association->parent ? value : association_setting(association->parent, name);
}

static void name_id(json_t *ids, json_t *names, const char *name, uint32_t id)
{
    const char *key = textf("%u", id);

    put(ids, name, json_integer(id));
    put(names, key, render_text(name));
}

static void add_qos(struct tree *tree, const slurmdb_qos_rec_t *record)
{
    struct association *entry = &tree->qos[tree->qos_count++];

    *entry = (struct association){
        .cluster = QOS_CLUSTER,
        .account = lower_copy(record->name),
        .id = record->id,
        .settings = settings_from_qos(tree, record),
    };
    entry->key = association_key(entry->cluster, entry->account, NULL, NULL);
    map_set(&tree->by_key, entry->key, entry);
}

static bool read_names(struct dbd *dbd, struct tree *tree)
{
    slurmdb_tres_cond_t all_tres;
    slurmdb_cluster_cond_t all_clusters;

    slurmdb_init_tres_cond(&all_tres, false);
    slurmdb_init_cluster_cond(&all_clusters, false);
    DBD_LIST *tres = slurmdb_tres_get(dbd->connection, &all_tres);
    DBD_LIST *qos = tres ? slurmdb_qos_get(dbd->connection, &(slurmdb_qos_cond_t){0}) : NULL;
    DBD_LIST *clusters = qos ? slurmdb_clusters_get(dbd->connection, &all_clusters) : NULL;
    DBD_LIST *accounts =
        clusters ? slurmdb_accounts_get(dbd->connection, &(slurmdb_account_cond_t){0}) : NULL;
    if (!accounts)
        return dbd_failed("read Slurm's accounts");

    DBD_EACH (slurmdb_tres_rec_t, item, tres) {
        const char *name = item->name ? item->name : "";
        const char *whole = textf("%s%s%s", item->type, *name ? "/" : "", name);
        name_id(tree->tres_ids, tree->tres_names, lower_copy(whole), item->id);
    }
    tree->qos = NEW_LIST(struct association, (size_t)slurm_list_count(qos));
    DBD_EACH (slurmdb_qos_rec_t, item, qos) {
        name_id(tree->qos_ids, tree->qos_names, lower_copy(item->name), item->id);
    }
    DBD_EACH (slurmdb_qos_rec_t, item, qos) {
        add_qos(tree, item);
    }
    DBD_EACH (slurmdb_cluster_rec_t, item, clusters) {
        put(tree->clusters, lower_copy(item->name), json_boolean(item->control_port != 0));
    }
    DBD_EACH (slurmdb_account_rec_t, item, accounts) {
        put(tree->accounts, lower_copy(item->name), render_text(item->description));
    }
    return true;
}

static bool read_licenses(struct dbd *dbd, struct tree *tree)
{
    slurmdb_res_cond_t all;

    slurmdb_init_res_cond(&all, false);
    DBD_LIST *records = slurmdb_res_get(dbd->connection, &all);
    DBD_EACH (slurmdb_res_rec_t, record, records) {
        if (!starts_with(text_or(record->name, ""), TENANCY_USER_LICENSE))
            continue;
        struct association *entry = NEW(struct association);
        *entry = (struct association){.cluster = LICENSE_CLUSTER,
                                      .account = textf("%s@%s", record->name, record->server),
                                      .id = record->id,
                                      .settings = NEW_OBJECT};
        put(entry->settings, SETTING_COUNT, say("%u", record->count));
        entry->key = association_key(entry->cluster, entry->account, NULL, NULL);
        map_set(&tree->by_key, entry->key, entry);
    }
    return records || dbd_failed("read Slurm's licences");
}

static const char *copy_if_any(const char *text)
{
    return text && *text ? textf("%s", text) : NULL;
}

static void add_association(struct tree *tree, const slurmdb_assoc_rec_t *record)
{
    struct association *entry = &tree->associations[tree->count++];

    *entry = (struct association){
        .cluster = lower_copy(record->cluster),
        .account = lower_copy(record->acct),
        .user = copy_if_any(record->user),
        .partition = copy_if_any(record->partition),
        .id = record->id,
        .is_default = record->is_def == 1,
        .settings = settings_from_slurm(tree, record),
    };
    entry->key = association_key(entry->cluster, entry->account, entry->user, entry->partition);
    map_set(&tree->by_key, entry->key, entry);
    if (entry->user) {
        const char *key = association_key(entry->cluster, "", entry->user, NULL);
        entry->next_of_user = tenancy_map_find(&tree->by_user, key);
        map_set(&tree->by_user, key, entry);
        return;
    }
    json_t *description = json_object_get(tree->accounts, entry->account);
    if (json_is_string(description))
        put(entry->settings, "Description", json_incref(description));
    if (record->parent_acct && *record->parent_acct)
        put(entry->settings, "Parent", render_text(lower_copy(record->parent_acct)));
}

static bool read_associations(struct dbd *dbd, struct tree *tree)
{
    slurmdb_assoc_cond_t all = {0};

    dbd_own_settings_only(&all);
    DBD_LIST *records = slurmdb_associations_get(dbd->connection, &all);
    if (!records)
        return dbd_failed("read Slurm's associations");
    tree->associations = NEW_LIST(struct association, (size_t)slurm_list_count(records));
    DBD_EACH (slurmdb_assoc_rec_t, record, records) {
        add_association(tree, record);
    }
    EACH_OF (entry, tree->associations, tree->count) {
        const char *parent = entry->user ? entry->account : text_at(entry->settings, "Parent");
        const struct association *above =
            parent ? tree_account(tree, entry->cluster, parent) : NULL;
        /* A damaged database must not send us round in circles. */
        const struct association *top = above;
        while (top && top != entry)
            top = top->parent;
        entry->parent = top ? NULL : above;
    }
    return true;
}

struct tree *tree_read(struct dbd *dbd)
{
    struct scope *memory = scope_new();
    IN_SCOPE(memory);
    struct tree *tree = NEW(struct tree);

    *tree = (struct tree){memory,
                          .keeps_user_case = dbd->keeps_user_case,
                          .clusters = NEW_OBJECT,
                          .accounts = NEW_OBJECT,
                          .tres_ids = NEW_OBJECT,
                          .tres_names = NEW_OBJECT,
                          .qos_ids = NEW_OBJECT,
                          .qos_names = NEW_OBJECT};
    errno = 0;
    if (read_names(dbd, tree) && read_licenses(dbd, tree) && read_associations(dbd, tree))
        return tree;
    scope_drop(memory);
    return NULL;
}
