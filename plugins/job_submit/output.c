#include "output.h"

#include "admit/output.h"
#include "slurm/daemon/job_desc.h"
#include "spank_env.h"

static void check(struct caller *caller, const job_desc_msg_t *change, const job_desc_msg_t *copy)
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

void output_check_update(struct caller *caller, const job_desc_msg_t *change, void *record)
{
    if (!change->work_dir && !change->std_out && !change->std_err)
        return;
    job_desc_msg_t *copy = job_desc_copy_record(record);
    if (!copy) {
        caller_refuse(caller, "the job's record cannot be read.");
        return;
    }
    if (copy->script_buf && spank_env_has_plan(copy))
        check(caller, change, copy);
    job_desc_free_copy(copy);
}
