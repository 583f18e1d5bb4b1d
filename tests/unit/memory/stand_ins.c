/* A controller with three nodes and one user, and a small name service. These take the
 * place of the functions of the same names in libslurm, slurmctld and libc, and allocate nothing:
 * Slurm's own end the process when that fails. */
#include <grp.h>
#include <pwd.h>
#include <slurm/slurm.h>
#include <slurm/slurmdb.h>
#include <stdio.h>
#include <string.h>

/* Under a name of our own, since the declared types differ between Slurm's releases. */
#define STAND_IN(type, name, ...)                                                                  \
    type stand_in_##name(__VA_ARGS__) __asm__(#name);                                              \
    type stand_in_##name(__VA_ARGS__)
#define IGNORED __attribute__((unused))

STAND_IN(void, slurm_init, IGNORED const char *path)
{
}

STAND_IN(int, slurm_load_ctl_conf, IGNORED time_t since, slurm_conf_t **answer)
{
    static slurm_conf_t conf = {.cluster_name = "lab"};

    *answer = &conf;
    return 0;
}

STAND_IN(int, slurm_load_node, IGNORED time_t since, node_info_msg_t **answer)
{
    static node_info_t nodes[] = {
        {.name = "c1", .cpus = 8, .sockets = 1, .cores = 8, .features = "fast"},
        {.name = "c2", .cpus = 8, .sockets = 1, .cores = 8},
        {.name = "g1", .cpus = 8, .sockets = 1, .cores = 8, .gres = "gpu:a100:4"},
    };
    static node_info_msg_t message = {.record_count = 3, .node_array = nodes};

    *answer = &message;
    return 0;
}

STAND_IN(int, slurm_load_partitions, IGNORED time_t since, partition_info_msg_t **answer)
{
    static int32_t ranges[] = {0, 2, -1};
    static partition_info_t all = {
        .name = "all", .node_inx = ranges, .default_time = 30, .qos_char = "short"};
    static partition_info_msg_t message = {.record_count = 1, .partition_array = &all};

    *answer = &message;
    return 0;
}

STAND_IN(int, slurm_load_reservations, IGNORED time_t since, reserve_info_msg_t **answer)
{
    static reserve_info_t course = {.name = "course", .partition = "all", .node_list = "g1"};
    static reserve_info_msg_t message = {.record_count = 1, .reservation_array = &course};

    *answer = &message;
    return 0;
}

#define DOES_NOTHING(name)                                                                         \
    STAND_IN(void, name, IGNORED void *argument)                                                   \
    {                                                                                              \
    }

DOES_NOTHING(slurm_free_ctl_conf)
DOES_NOTHING(slurm_free_node_info_msg)
DOES_NOTHING(slurm_free_partition_info_msg)
DOES_NOTHING(slurm_free_reservation_info_msg)
DOES_NOTHING(slurm_free_job_desc_msg)
DOES_NOTHING(slurm_hostlist_destroy)
DOES_NOTHING(assoc_mgr_lock)
DOES_NOTHING(assoc_mgr_unlock)
DOES_NOTHING(assoc_mgr_get_default_qos_info)

STAND_IN(void *, copy_job_record_to_job_desc, void *record)
{
    return record;
}

static char hosts[64];

STAND_IN(void *, slurm_hostlist_create, IGNORED const char *text)
{
    hosts[0] = '\0';
    return hosts;
}

STAND_IN(int, slurm_hostlist_push_host, IGNORED void *list, const char *name)
{
    size_t used = strlen(hosts);

    return snprintf(hosts + used, sizeof(hosts) - used, "%s%s", used ? "," : "", name) > 0;
}

STAND_IN(ssize_t, slurm_hostlist_ranged_string, IGNORED void *list, size_t size, char *text)
{
    return snprintf(text, size, "%s", hosts);
}

void *acct_db_conn;
uint16_t accounting_enforce = 3;
char **assoc_mgr_tres_name_array = (char *[]){"license/matlab"};
uint32_t g_tres_count = 1;

STAND_IN(uint32_t, get_total_license_cnt, IGNORED char *name)
{
    return 8;
}

#define FINDS(name, type, ...)                                                                     \
    STAND_IN(int, name, IGNORED void *connection, IGNORED void *wanted, IGNORED int enforce,       \
             void **found)                                                                         \
    {                                                                                              \
        static type record = {__VA_ARGS__};                                                        \
        *found = &record;                                                                          \
        return 0;                                                                                  \
    }

FINDS(assoc_mgr_fill_in_user, slurmdb_user_rec_t, .default_acct = "fire")
FINDS(assoc_mgr_fill_in_assoc, slurmdb_assoc_rec_t, .max_wall_pj = INFINITE)
static uint64_t group_tres[] = {64};
FINDS(assoc_mgr_fill_in_qos, slurmdb_qos_rec_t, .name = "normal", .max_wall_pj = INFINITE,
      .grp_jobs = INFINITE, .grp_submit_jobs = INFINITE, .max_jobs_pu = INFINITE,
      .max_jobs_pa = INFINITE, .max_submit_jobs_pu = INFINITE, .max_submit_jobs_pa = INFINITE,
      .grp_tres_ctld = group_tres, .usage_factor = 1)

STAND_IN(int, getgrnam_r, const char *name, struct group *group, IGNORED char *buffer,
         IGNORED size_t size, struct group **found)
{
    static char *members[] = {"bob", NULL};
    bool is_root = strcmp(name, "root") == 0;

    *group = (struct group){(char *)name, "x", is_root ? 0 : 500, members + is_root};
    *found = is_root || strcmp(name, "remote") == 0 ? group : NULL;
    return 0;
}

STAND_IN(int, getpwnam_r, const char *name, struct passwd *user, IGNORED char *buffer,
         IGNORED size_t size, struct passwd **found)
{
    bool is_root = strcmp(name, "root") == 0;

    *user = (struct passwd){(char *)name, "x", is_root ? 0 : 1000, is_root ? 0 : 100, "", "/", ""};
    *found = user;
    return 0;
}
