#include "client/actions.h"

#include "client/inside.h"

#include <signal.h>
#include <slurm/slurm_errno.h>

#define PLACEHOLDER "tenancy-placeholder"

enum {
    ACCOUNT_POLLS = 50,
    POLL_MICROSECONDS = 100 * 1000,
};

static int silence; /* the error that a silent controller gave */

void actions_resume(void)
{
    silence = 0;
}

/* For a call of Slurm's that gives SLURM_SUCCESS, or leaves errno. */
#define ACT(call) concluded(silence ? (errno = silence) : (call))

static bool concluded(int code)
{
    static const int silences[] = {
        SLURM_PROTOCOL_SOCKET_IMPL_TIMEOUT, SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR,
        SLURMCTLD_COMMUNICATIONS_SEND_ERROR, SLURMCTLD_COMMUNICATIONS_RECEIVE_ERROR};
    int error = errno;

    if (code == SLURM_SUCCESS)
        return true;
    EACH_OF (known, silences, COUNT_OF(silences))
        silence = error == *known ? error : silence;
    fail("%s", error == ESLURM_INVALID_JOB_ID ? "Slurm no longer has it; submit it again"
                                              : slurm_strerror(error));
    errno = error;
    return false;
}

/* By its label, an array's record would stand for every task. */
static bool update_record(const struct job_record *job, job_desc_msg_t *change, const char *comment)
{
    set_job_id(change, job->id);
    change->admin_comment = (char *)comment;
    return ACT(slurm_update_job(change)) || errno == ESLURM_JOB_FINISHED ||
           errno == ESLURM_INVALID_JOB_ID || errno == ESLURM_ALREADY_DONE;
}

bool job_set_hold(const struct job_record *job, enum hold hold, const char *comment)
{
    job_desc_msg_t change;

    slurm_init_job_desc_msg(&change);
    if (hold != job->hold)
        change.priority = hold == NOT_HELD ? INFINITE : 0;
    change.alloc_sid = hold == HELD_BY_USER ? ALLOC_SID_USER_HOLD : NO_VAL;
    return update_record(job, &change, comment);
}

bool job_set_licenses(const struct job_record *job, const char *licenses)
{
    job_desc_msg_t change;

    slurm_init_job_desc_msg(&change);
    change.licenses = (char *)licenses;
    return update_record(job, &change, NULL) || errno == ESLURM_JOB_NOT_PENDING_NOR_RUNNING;
}

bool job_set_partition(const struct job_record *job, const char *partition)
{
    job_desc_msg_t change;

    slurm_init_job_desc_msg(&change);
    change.partition = (char *)partition;
    return update_record(job, &change, NULL) || errno == ESLURM_JOB_NOT_PENDING;
}

/* From Slurm 23.11, a job that excludes a node which has been deleted cannot be updated, and an
 * attempt makes Slurm forget all that it excludes. So such a node is made again for a moment. */
static bool needs_placeholders(void)
{
    return slurm_release >= 2311 && site_conf.has_dynamic_nodes;
}

bool job_set_excluded(const struct job_record *job, const char *nodes, const char *comment,
                      json_t *gone)
{
    update_node_msg_t node;
    job_desc_msg_t change;

    EACH_PAIR (name, made, gone) {
        if (!needs_placeholders() || json_is_true(made))
            continue;
        slurm_init_update_node_msg(&node);
        node.extra = textf("NodeName=%s State=FUTURE Feature=" PLACEHOLDER, name);
        if (!ACT(slurm_create_node(&node)))
            return false;
        put(gone, name, json_true());
    }
    slurm_init_job_desc_msg(&change);
    /* Slurm would pass over the same text, and keep the places that those nodes once had. */
    change.exc_nodes =
        *nodes && same_text(nodes, job->exclude) ? textf("%s,%s", nodes, nodes) : (char *)nodes;
    return update_record(job, &change, comment) || errno == ESLURM_JOB_NOT_PENDING;
}

void placeholders_remove(void)
{
    node_info_msg_t *nodes = NULL;
    update_node_msg_t message;

    if (!needs_placeholders() || !ACT(slurm_load_node(0, &nodes, SHOW_ALL | SHOW_FUTURE)) || !nodes)
        return;
    EACH_OF (node, nodes->node_array, nodes->record_count) {
        slurm_init_update_node_msg(&message);
        message.node_names = node->name;
        if ((node->node_state & NODE_STATE_BASE) == NODE_STATE_FUTURE &&
            same_text(node->features, PLACEHOLDER))
            slurm_delete_node(&message);
    }
    slurm_free_node_info_msg(nodes);
}

/* For an array, Slurm tells each task's error apart. */
static int of_all_tasks(int code, job_array_resp_msg_t *const *tasks)
{
    int error = errno;

    for (uint32_t i = 0; code == SLURM_SUCCESS && *tasks && i < (*tasks)->job_array_count; i++)
        error = code = (int)(*tasks)->error_code[i];
    if (*tasks)
        slurm_free_job_array_resp(*tasks);
    errno = error;
    return code;
}

static bool update_tasks(const char *label, const char *comment, uint32_t priority)
{
    job_array_resp_msg_t *tasks = NULL;
    job_desc_msg_t change;

    slurm_init_job_desc_msg(&change);
    change.job_id_str = (char *)label;
    change.admin_comment = (char *)comment;
    change.priority = priority;
    change.alloc_sid = priority ? NO_VAL : ALLOC_SID_USER_HOLD;
    return ACT(of_all_tasks(slurm_update_job2(&change, &tasks), &tasks));
}

bool job_set_comment(const char *label, const char *comment)
{
    return update_tasks(label, comment, NO_VAL);
}

bool job_hold(const char *label, bool held)
{
    return update_tasks(label, NULL, held ? 0 : INFINITE);
}

bool job_requeue(const char *label, enum requeue how)
{
    static const uint32_t flags[] = {
        [REQUEUE_HELD] = JOB_REQUEUE_HOLD, [REQUEUE_IF_RUNNING] = JOB_RUNNING};
    job_array_resp_msg_t *tasks = NULL;

    return ACT(of_all_tasks(slurm_requeue2((char *)label, flags[how], &tasks), &tasks)) ||
           ((errno == ESLURM_BATCH_ONLY || errno == ESLURM_DISABLED) &&
            fail_as(API_REFUSED, "only a batch job that Slurm may requeue can be started again"));
}

bool job_cancel(const char *label)
{
    return ACT(slurm_kill_job2(label, SIGKILL, 0, NULL));
}

bool job_signal(const char *label, int signal, unsigned flags)
{
    return ACT(slurm_kill_job2(label, (uint16_t)signal,
                               (uint16_t)(flags & (KILL_JOB_BATCH | KILL_FULL_JOB)), NULL));
}

/* SIGKILL for the job itself, even if only for its script, would cancel one that waits again. */
bool job_kill_script(const struct job_record *job)
{
    return ACT(kill_script(job->id)) || errno == ESLURM_TRANSITION_STATE_NO_UPDATE ||
           errno == ESLURM_ALREADY_DONE;
}

bool partition_open(const char *name, bool takes_jobs, bool starts_jobs)
{
    update_part_msg_t change;

    slurm_init_part_desc_msg(&change);
    change.name = (char *)name;
    change.state_up = (takes_jobs ? PARTITION_SUBMIT : 0) | (starts_jobs ? PARTITION_SCHED : 0);
    return ACT(slurm_update_partition(&change));
}

void job_tell(uint32_t id, const char *message)
{
    ACT(slurm_notify_job(id, (char *)message));
}

bool node_drain(const char *node, const char *reason)
{
    update_node_msg_t message;

    slurm_init_update_node_msg(&message);
    message.node_names = (char *)node;
    message.node_state = reason ? NODE_STATE_DRAIN : NODE_STATE_UNDRAIN;
    message.reason = (char *)reason;
    set_reason_uid(&message, getuid());
    return ACT(slurm_update_node(&message)) ||
           fail("cannot %s node %s: %s", reason ? "drain" : "resume", node, failure());
}

static resv_desc_msg_t reservation_change(const char *name, uint64_t flags)
{
    resv_desc_msg_t message;

    slurm_init_resv_desc_msg(&message);
    message.name = (char *)name;
    message.flags = flags;
    return message;
}

/* slurmctld hears of a new account a moment after slurmdbd has it. */
static int create_reservation(resv_desc_msg_t *message)
{
    for (int i = 0;; i++) {
        message->start_time = time(NULL);
        char *name = slurm_create_reservation(message);
        bool made = name != NULL;
        free_reservation_name(name);
        if (made || errno != ESLURM_INVALID_ACCOUNT || i == ACCOUNT_POLLS)
            return made ? SLURM_SUCCESS : SLURM_ERROR;
        usleep(POLL_MICROSECONDS);
    }
}

bool reservation_set(const struct reservation_record *wanted, bool is_new)
{
    resv_desc_msg_t message =
        reservation_change(wanted->name, RESERVE_FLAG_MAGNETIC | RESERVE_FLAG_IGN_JOBS);

    message.node_list = (char *)wanted->nodes;
    message.accounts = (char *)wanted->accounts;
    message.users = (char *)wanted->users;
    message.end_time = wanted->end;
    return ACT(is_new ? create_reservation(&message) : slurm_update_reservation(&message));
}

bool reservation_set_flex(const char *name, bool flex)
{
    resv_desc_msg_t message =
        reservation_change(name, flex ? RESERVE_FLAG_FLEX : RESERVE_FLAG_NO_FLEX);

    return ACT(slurm_update_reservation(&message));
}

/* Slurm will not delete a reservation while a job that was drawn into it runs, even on other nodes.
 * One that has ended frees its nodes at once, and if it is FLEX its jobs run on. */
bool reservation_end(const char *name)
{
    resv_desc_msg_t message = reservation_change(name, RESERVE_FLAG_FLEX);

    if (ACT(slurm_delete_reservation(&(reservation_name_msg_t){(char *)name})))
        return true;
    message.end_time = time(NULL) + 1;
    if (errno != ESLURM_RESERVATION_BUSY || !ACT(slurm_update_reservation(&message)))
        return false;
    sleep(2);
    return true;
}
