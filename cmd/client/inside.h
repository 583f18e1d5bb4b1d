/* What the files of this folder share, and what differs between Slurm's releases. */
#ifndef STENANT_CLIENT_INSIDE_H
#define STENANT_CLIENT_INSIDE_H

#include "client/conf.h"
#include "client/tree.h"
#include "client/write.h"
#include "model/lending.h"
#include "model/licenses.h"
#include "slurm/dbd.h"
#include "slurm/exported.h"

#include <signal.h>
#include <slurm/slurm.h>
#include <slurm/slurmdb.h>

struct site_conf conf_describe(const slurm_conf_t *conf);

/* fail(), with what Slurm left in errno. */
static inline bool slurm_failed(void)
{
    return fail("%s", slurm_strerror(errno));
}

static inline time_t time_if_set(time_t when)
{
    return when > 0 && when != (time_t)NO_VAL ? when : 0;
}

/* The keys of an object, which the list does not own. NULL gives NULL. */
static inline dbd_list *list_of_keys(json_t *object)
{
    dbd_list *list = object ? slurm_list_create(NULL) : NULL;

    EACH_PAIR (key, value, object) {
        slurm_list_append(list, (char *)key);
    }
    return list;
}

/* Actions run in this process, where Slurm would try a silent controller for long each time. So
 * after one such, the rest fail at once until some question has been answered. */
void actions_resume(void);

/* Exported, but in no public header. */
char *slurm_node_state_string(uint32_t state);
int64_t slurm_bit_size(bitstr_t *bits);
int slurm_bit_test(bitstr_t *bits, int64_t bit);
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(24, 5, 0)
const char *slurm_job_state_reason_string(enum job_state_reason reason);
#define job_reason_name slurm_job_state_reason_string
#else
char *slurm_job_reason_string(enum job_state_reason reason);
#define job_reason_name slurm_job_reason_string
#endif

static inline void node_allocation(const node_info_t *node, uint16_t *cpus, uint64_t *memory_mib)
{
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 5, 0)
    *cpus = node->alloc_cpus;
    *memory_mib = node->alloc_memory;
#else
    slurm_get_select_nodeinfo(node->select_nodeinfo, SELECT_NODEDATA_SUBCNT, NODE_STATE_ALLOCATED,
                              cpus);
    slurm_get_select_nodeinfo(node->select_nodeinfo, SELECT_NODEDATA_MEM_ALLOC,
                              NODE_STATE_ALLOCATED, memory_mib);
#endif
}

/* From 26.05, slurmctld takes it from the credential. */
static inline void set_reason_uid(update_node_msg_t *update, uid_t uid)
{
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(26, 5, 0)
    (void)update;
    (void)uid;
#else
    update->reason_uid = uid;
#endif
}

/* What slurm_create_reservation() returns. */
static inline void free_reservation_name(char *name)
{
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(26, 5, 0)
    slurm_xfree((void **)&name);
#else
    free(name);
#endif
}

#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 2, 0)
#define PREEMPT_PARAMETERS(conf) ((conf)->preempt_params)
#define LICENSE_PERCENT(part) ((part)->allowed)
#else
#define PREEMPT_PARAMETERS(conf) ((conf)->slurmctld_params)
#define LICENSE_PERCENT(part) ((part)->percent_allowed)
#endif

/* A list of partitions, with the site's names in place of ours. */
static inline const char *site_partitions(const char *list)
{
    const char *names = NULL;

    for (struct span name; list_take(&list, &name);) {
        const char *mark = memrchr(name.text, '@', name.length);
        name.length = mark ? (size_t)(mark - name.text) : name.length;
        names = list_has(names, name) ? names : joined(names, ",", span_text(name));
    }
    return names;
}

static inline void set_job_id(job_desc_msg_t *change, uint32_t job_id)
{
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 11, 0)
    change->step_id.job_id = job_id;
#else
    change->job_id = job_id;
#endif
}

static inline int kill_script(uint32_t job_id)
{
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 11, 0)
    return slurm_kill_job_step(&(slurm_step_id_t){.job_id = job_id,
                                                  .step_id = SLURM_BATCH_SCRIPT,
                                                  .step_het_comp = NO_VAL},
                               SIGKILL, 0);
#elif SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 11, 0)
    return slurm_kill_job_step(job_id, SLURM_BATCH_SCRIPT, SIGKILL, 0);
#else
    return slurm_kill_job_step(job_id, SLURM_BATCH_SCRIPT, SIGKILL);
#endif
}

/* write.c: after a call to slurmdbd. Both fail with what was being done, and the second releases
 * its answer. */
bool dbd_added(int status, const char *doing);
bool dbd_changed(dbd_list *answer, const char *doing);

/* Of one item, which it does not own. */
dbd_list *list_of(const char *item);

/* write_qos.c: those of the writes that are about a QOS and have that action. */
bool qos_write(void *connection, const struct tree *tree, const struct write *writes, size_t count,
               enum action action);

/* write_licenses.c: likewise. */
bool licenses_write(void *connection, const struct write *writes, size_t count);

/* settings.c: between the text of tree.h and Slurm's records. */
json_t *settings_from_slurm(const struct tree *tree, const slurmdb_assoc_rec_t *record);
json_t *settings_from_qos(const struct tree *tree, const slurmdb_qos_rec_t *record);

/* Fills in a record fresh from slurmdb_init_assoc_rec(); null clears a limit. Parent and
 * Description are not handled. Its text is in scratch memory, but its qos_list is the caller's to
 * destroy.
 */
void settings_to_slurm(const struct tree *tree, json_t *settings, slurmdb_assoc_rec_t *record);
/* Likewise after slurmdb_init_qos_rec(), with its preempt_list. */
void settings_to_qos(const struct tree *tree, json_t *settings, slurmdb_qos_rec_t *record);

#endif
