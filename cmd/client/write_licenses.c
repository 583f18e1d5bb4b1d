/* Makes, changes and removes licences in slurmdbd. */
#include "client/inside.h"

#include "client/settings.h"

static slurmdb_res_rec_t *record_of(const struct write *write)
{
    slurmdb_res_rec_t *record = NEW(slurmdb_res_rec_t);
    const char *count = text_at(write->set, SETTING_COUNT);

    slurmdb_init_res_rec(record, false);
    record->count = count ? (uint32_t)strtoul(count, NULL, 10) : NO_VAL;
    return record;
}

static void release_clusters(void *record)
{
    slurm_list_destroy(((slurmdb_res_rec_t *)record)->clus_res_list);
}

/* Its name ends with its cluster, which has all of it. */
static slurmdb_res_rec_t *new_record(const struct write *write)
{
    slurmdb_res_rec_t *record = record_of(write);
    slurmdb_clus_res_rec_t *part = NEW(slurmdb_clus_res_rec_t);

    record->name = textf("%.*s", (int)strcspn(write->account, "@"), write->account);
    record->server = part->cluster = strchr(write->account, '@') + 1;
    record->description = record->manager = "stenant";
    record->type = SLURMDB_RESOURCE_LICENSE;
    LICENSE_PERCENT(part) = 100;
    record->clus_res_list = list_of((const char *)part);
    return record;
}

static bool change(void *connection, const struct write *write)
{
    DBD_LIST *ids = list_of(textf("%u", write->id));
    slurmdb_res_cond_t which;

    slurmdb_init_res_cond(&which, false);
    which.id_list = ids;
    errno = 0;
    return write->action == ACTION_REMOVE
               ? dbd_changed(slurmdb_res_remove(connection, &which), "remove a licence")
               : dbd_changed(slurmdb_res_modify(connection, &which, record_of(write)),
                             "change a licence");
}

bool licenses_write(void *connection, const struct write *writes, size_t count)
{
    DBD_LIST *added = slurm_list_create(release_clusters);

    EACH_OF (write, writes, count) {
        if (!same_text(write->cluster, LICENSE_CLUSTER))
            continue;
        if (write->action == ACTION_ADD)
            slurm_list_append(added, new_record(write));
        else if (!change(connection, write))
            return false;
    }
    errno = 0;
    return slurm_list_is_empty(added) ||
           dbd_added(slurmdb_res_add(connection, added), "add licences");
}
