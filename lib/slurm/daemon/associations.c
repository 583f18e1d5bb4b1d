#include "slurm/daemon/daemon.h"

#include "slurm/daemon/assoc_mgr.h"
#include "slurm/dbd.h"
#include "slurm/exported.h"
#include "slurm/qos.h"

/* Without slurmdbd, some of the above would try to fetch their lists. */
static bool has_accounting(void)
{
    const char *type = slurm_conf.accounting_storage_type;
    return type && strstr(type, "slurmdbd");
}

static const char *default_account(void *context)
{
    const struct associations *associations = context;
    struct locks locks = {.user = READ_LOCK};
    slurmdb_user_rec_t wanted = {.uid = associations->uid};
    slurmdb_user_rec_t *user = NULL;

    if (!has_accounting())
        return NULL;
    assoc_mgr_lock(&locks);
    assoc_mgr_fill_in_user(acct_db_conn, &wanted, 0, &user, true);
    const char *name = user && user->default_acct && *user->default_acct
                           ? tenancy_arena_strdup(associations->arena, user->default_acct)
                           : NULL;
    assoc_mgr_unlock(&locks);
    return name;
}

/* It lasts while the associations are locked. */
static slurmdb_assoc_rec_t *find(struct associations *associations, const char *account,
                                 const char *partition)
{
    slurmdb_assoc_rec_t wanted = {
        .uid = associations->uid, .acct = (char *)account, .partition = (char *)partition};
    slurmdb_assoc_rec_t *found = NULL;

    assoc_mgr_fill_in_assoc(acct_db_conn, &wanted, 0, &found, true);
    associations->account = account;
    associations->partition = partition;
    associations->exists = found;
    return found;
}

static enum tenancy_association association(void *context, const char *account,
                                            const char *partition)
{
    struct associations *associations = context;
    struct locks locks = {.assoc = READ_LOCK};

    if (!has_accounting())
        return TENANCY_ASSOCIATION_UNKNOWN;
    if (account != associations->account || partition != associations->partition) {
        assoc_mgr_lock(&locks);
        find(associations, account, partition);
        assoc_mgr_unlock(&locks);
    }
    if (associations->exists)
        return TENANCY_ASSOCIATION_EXISTS;
    return accounting_enforce & DBD_ENFORCES_ASSOCIATIONS ? TENANCY_ASSOCIATION_MISSING
                                                          : TENANCY_ASSOCIATION_UNKNOWN;
}

/* With NULL for `name`, the association's default. */
static const slurmdb_qos_rec_t *find_qos(slurmdb_assoc_rec_t *found, const char *name)
{
    slurmdb_qos_rec_t wanted = {.name = (char *)name};
    slurmdb_qos_rec_t *qos = NULL;

    assoc_mgr_get_default_qos_info(found, &wanted);
    assoc_mgr_fill_in_qos(acct_db_conn, &wanted, 0, &qos, true);
    return qos;
}

static const char *default_qos(void *context, const char *account, const char *partition)
{
    struct associations *associations = context;
    struct locks locks = {.assoc = READ_LOCK, .qos = READ_LOCK};

    if (!has_accounting())
        return NULL;
    assoc_mgr_lock(&locks);
    slurmdb_assoc_rec_t *found = find(associations, account, partition);
    const slurmdb_qos_rec_t *qos = found ? find_qos(found, NULL) : NULL;
    const char *name = qos ? tenancy_arena_strdup(associations->arena, qos->name) : NULL;
    assoc_mgr_unlock(&locks);
    return name;
}

static uint64_t wall_minutes(uint32_t limit)
{
    return limit == INFINITE || limit == NO_VAL ? TENANCY_UNLIMITED : limit;
}

static uint64_t max_minutes(void *context, const char *account, const char *partition,
                            const char *qos_name, const char *partition_qos)
{
    struct associations *associations = context;
    struct locks locks = {.assoc = READ_LOCK, .qos = READ_LOCK};
    uint64_t minutes = TENANCY_UNLIMITED;

    if (!has_accounting())
        return minutes;
    assoc_mgr_lock(&locks);
    slurmdb_assoc_rec_t *found = find(associations, account, partition);
    /* The first of the three that has a limit replaces the others. */
    const slurmdb_qos_rec_t *qos = found && partition_qos ? find_qos(found, partition_qos) : NULL;
    if (qos)
        minutes = wall_minutes(qos->max_wall_pj);
    if (found && minutes == TENANCY_UNLIMITED && (qos = find_qos(found, qos_name)))
        minutes = wall_minutes(qos->max_wall_pj);
    if (found && minutes == TENANCY_UNLIMITED)
        minutes = wall_minutes(found->max_wall_pj);
    assoc_mgr_unlock(&locks);
    return minutes;
}

static bool has_text(const char *text)
{
    return text && *text;
}

/* For the record of an association or of a QOS. */
#define LIMITS_TIME(record)                                                                        \
    (wall_minutes((record)->grp_wall) != TENANCY_UNLIMITED || has_text((record)->grp_tres_mins) || \
     has_text((record)->grp_tres_run_mins) || has_text((record)->max_tres_mins_pj))

static bool shortens(void *context, const char *account, const char *partition,
                     const char *qos_name, const char *partition_qos)
{
    struct locks locks = {.assoc = READ_LOCK, .qos = READ_LOCK};

    if (!has_accounting())
        return false;
    assoc_mgr_lock(&locks);
    slurmdb_assoc_rec_t *found = find(context, account, partition);
    const slurmdb_qos_rec_t *own = found ? find_qos(found, qos_name) : NULL;
    const slurmdb_qos_rec_t *other = found && partition_qos ? find_qos(found, partition_qos) : NULL;
    bool does = (own && LIMITS_TIME(own)) || (other && LIMITS_TIME(other));
    for (; found && !does; found = found->usage ? found->usage->parent_assoc_ptr : NULL)
        does = LIMITS_TIME(found);
    assoc_mgr_unlock(&locks);
    return does;
}

static bool describe_qos(void *context, const char *name, struct tenancy_slurm_qos *qos)
{
    struct associations *associations = context;
    struct locks locks = {.qos = READ_LOCK, .tres = READ_LOCK};
    slurmdb_qos_rec_t wanted = {.name = (char *)name};
    slurmdb_qos_rec_t *found = NULL;

    if (!has_accounting() || !(accounting_enforce & DBD_ENFORCES_LIMITS))
        return false;
    assoc_mgr_lock(&locks);
    assoc_mgr_fill_in_qos(acct_db_conn, &wanted, 0, &found, true);
    if (found) {
        *qos = tenancy_qos_describe(found, name);
        qos->group_tres = tenancy_qos_group_tres(found, assoc_mgr_tres_name_array, g_tres_count,
                                                 associations->arena);
    }
    assoc_mgr_unlock(&locks);
    return found;
}

static uint64_t count_licenses(MAYBE_UNUSED void *context, const char *name)
{
    return get_total_license_cnt((char *)name);
}

static uint64_t count_queued(void *context, const char *account)
{
    struct locks locks = {.assoc = READ_LOCK};

    if (!has_accounting())
        return 0;
    assoc_mgr_lock(&locks);
    const slurmdb_assoc_rec_t *found = find(context, account, NULL);
    uint64_t count = found && found->user && found->usage ? found->usage->used_submit_jobs : 0;
    assoc_mgr_unlock(&locks);
    return count;
}

const struct tenancy_accounting *associations_open(struct associations *associations, uint32_t uid,
                                                   struct tenancy_arena *arena)
{
    *associations = (struct associations){
        .accounting = {.default_account = default_account,
                       .association = association,
                       .default_qos = default_qos,
                       .max_minutes = max_minutes,
                       .shortens = shortens,
                       .qos = describe_qos,
                       .licenses = count_licenses,
                       .queued = count_queued,
                       .context = associations},
        .arena = arena,
        .uid = uid,
    };
    return &associations->accounting;
}
