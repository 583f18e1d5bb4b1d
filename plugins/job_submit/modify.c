#include "hooks.h"

#include "admit/admission.h"
#include "admit/admit.h"
#include "model/member.h"
#include "slurm/daemon/job_desc.h"
#include "slurm/exported.h"

/* An administrator may give any job more, as when extending its time. */
static bool by_administrator(struct caller *caller, uint32_t uid)
{
    const struct tenancy_policy *policy = caller->snapshot->policy;
    struct tenancy_user user;

    if (uid == 0 || uid == slurm_conf.slurm_user_id)
        return true;
    return policy && policy->admins.count &&
           snapshot_user(caller->snapshot, uid, NO_VAL, &caller->verdict.arena, &user) &&
           tenancy_user_listed(&user, &policy->admins);
}

static void judge(struct caller *caller, const job_desc_msg_t *copy, struct tenancy_update *update)
{
    struct tenancy_request job;

    tenancy_request_init(&job, &caller->user,
                         copy->script_buf ? TENANCY_BATCH : TENANCY_INTERACTIVE);
    job_desc_read(copy, &job);
    spank_env_read(copy, &job);
    update->job = &job;
    update->has_volumes = spank_env_plan(copy) != NULL;
    if (caller_identify(caller, copy->user_id, copy->group_id))
        tenancy_admit_update(caller->snapshot->policy, caller->snapshot->facts, update,
                             &caller->verdict);
    update->job = NULL;
}

/* Whoever asks, a job's output must not move to where it is deleted with one of its volumes. */
static void check_output(struct caller *caller, const job_desc_msg_t *change,
                         const job_desc_msg_t *copy)
{
    struct tenancy_arena *arena = &caller->verdict.arena;
    const struct tenancy_plan *plan = tenancy_plan_peek(arena, spank_env_plan(copy));
    struct tenancy_user owner;
    struct tenancy_request job;

    if (!plan) {
        caller_refuse(caller, "the job's mount plan cannot be read.");
        return;
    }
    bool known = caller->snapshot->policy &&
                 snapshot_user(caller->snapshot, copy->user_id, copy->group_id, arena, &owner);
    tenancy_request_init(&job, known ? &owner : NULL, TENANCY_BATCH);
    job.workdir = change->work_dir ? change->work_dir : copy->work_dir;
    job.output = change->std_out ? change->std_out : copy->std_out;
    job.error = change->std_err ? change->std_err : copy->std_err;
    tenancy_volumes_check_output(plan, &job, &caller->verdict);
}

int modify(const job_desc_msg_t *change, void *record, uint32_t by_uid, char **message)
{
    struct caller caller;
    struct tenancy_request changes;
    struct tenancy_update update = {.change = &changes};

    caller_begin(&caller);
    tenancy_request_init(&changes, NULL, TENANCY_BATCH);
    job_desc_read(change, &changes);
    bool matters = tenancy_update_matters(caller.snapshot->policy, &changes);
    update.by_administrator = matters && by_administrator(&caller, by_uid);
    /* Not even they can move a job away from the account that its volumes are signed for. */
    bool is_judged =
        matters && (!update.by_administrator || (changes.account && caller.snapshot->policy));
    bool moves_output = change->work_dir || change->std_out || change->std_err;

    job_desc_msg_t *copy = is_judged || moves_output ? job_desc_copy_record(record) : NULL;
    if (copy) {
        if (is_judged)
            judge(&caller, copy, &update);
        if (moves_output && copy->script_buf && spank_env_plan(copy))
            check_output(&caller, change, copy);
        job_desc_free_copy(copy);
    } else if (is_judged || moves_output) {
        caller_refuse(&caller, "the job's record cannot be read.");
    }
    return caller_end(&caller, "update", message);
}
