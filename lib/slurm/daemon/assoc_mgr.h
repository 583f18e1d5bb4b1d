/* slurmctld's own store of associations and QOS, the same from 22.05 to 26.05. */
#ifndef TENANCY_SLURM_DAEMON_ASSOC_MGR_H
#define TENANCY_SLURM_DAEMON_ASSOC_MGR_H

#include <slurm/slurmdb.h>

enum {
    READ_LOCK = 1,
    WRITE_LOCK = 2,
};
struct locks {
    int assoc, file, qos, res, tres, user, wckey;
};
extern void *acct_db_conn;
extern uint16_t accounting_enforce;
extern char **assoc_mgr_tres_name_array;
extern slurmdb_tres_rec_t **assoc_mgr_tres_array;
extern uint32_t g_tres_count;
extern void assoc_mgr_lock(struct locks *locks);
extern void assoc_mgr_unlock(struct locks *locks);
extern int assoc_mgr_fill_in_assoc(void *connection, slurmdb_assoc_rec_t *wanted, int enforce,
                                   slurmdb_assoc_rec_t **found, bool locked);
extern int assoc_mgr_fill_in_user(void *connection, slurmdb_user_rec_t *wanted, int enforce,
                                  slurmdb_user_rec_t **found, bool locked);
extern int assoc_mgr_fill_in_qos(void *connection, slurmdb_qos_rec_t *wanted, int enforce,
                                 slurmdb_qos_rec_t **found, bool locked);
extern void assoc_mgr_get_default_qos_info(slurmdb_assoc_rec_t *association,
                                           slurmdb_qos_rec_t *qos);

/* Of its licences, which have a lock of their own. */
extern uint32_t get_total_license_cnt(char *name);

#endif
