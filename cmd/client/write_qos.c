/* Makes, changes and removes QOS. */
#include "client/inside.h"

static bool change(void *connection, const struct tree *tree, const struct write *write)
{
    DBD_LIST *names = list_of(write->account);
    slurmdb_qos_rec_t record;

    slurmdb_init_qos_rec(&record, false, NO_VAL);
    settings_to_qos(tree, write->set, &record);
    errno = 0;
    bool good = dbd_changed(
        slurmdb_qos_modify(connection, &(slurmdb_qos_cond_t){.name_list = names}, &record),
        textf("change QOS %s", write->account));
    dbd_list_release(&record.preempt_list);
    return good;
}

bool qos_write(void *connection, const struct tree *tree, const struct write *writes, size_t count,
               enum action action)
{
    DBD_LIST *list = slurm_list_create(NULL);

    EACH_OF (write, writes, count) {
        if (!same_text(write->cluster, QOS_CLUSTER))
            continue;
        /* A new one has its name by now, and gets its settings with the others. */
        if (action == ACTION_CHANGE && write->action != ACTION_REMOVE) {
            if (json_object_size(write->set) && !change(connection, tree, write))
                return false;
        } else if (action == write->action && action == ACTION_REMOVE) {
            slurm_list_append(list, (char *)write->account);
        } else if (action == write->action) {
            slurmdb_qos_rec_t *record = NEW(slurmdb_qos_rec_t);
            slurmdb_init_qos_rec(record, false, NO_VAL);
            record->name = record->description = (char *)write->account;
            slurm_list_append(list, record);
        }
    }
    if (slurm_list_is_empty(list))
        return true;
    errno = 0;
    return action == ACTION_ADD
               ? dbd_added(slurmdb_qos_add(connection, list), "add QOS")
               : dbd_changed(
                     slurmdb_qos_remove(connection, &(slurmdb_qos_cond_t){.name_list = list}),
                     "remove QOS");
}
