#include "hooks.h"

#include "admit/admit.h"
#include "caller.h"
#include "model/member.h"
#include "output.h"
#include "slurm/daemon/job_desc.h"
#include "slurm/exported.h"
#include "spank_env.h"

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
    update->has_volumes = spank_env_has_plan(copy);
    if (caller_identify(caller, copy->user_id, copy->group_id))
        tenancy_admit_update(caller->snapshot->policy, caller->snapshot->facts, update,
                             &caller->verdict);
    update->job = NULL;
}

int modify(const job_desc_msg_t *change, void *record, uint32_t by_uid, char **message)
{
    struct caller caller;
    struct tenancy_request changes;
    struct tenancy_update update = {.change = &changes};

    caller_begin(&caller);
    tenancy_request_init(&changes, NULL, TENANCY_BATCH);
    job_desc_read(change, &changes);
    if (tenancy_update_matters(caller.snapshot->policy, &changes)) {
        update.by_administrator = by_administrator(&caller, by_uid);
        /* Not even they can move a job away from the account that its volumes are signed for. */
        if (!update.by_administrator || (changes.account && caller.snapshot->policy)) {
            job_desc_msg_t *copy = job_desc_copy_record(record);
            if (copy) {
                judge(&caller, copy, &update);
                job_desc_free_copy(copy);
            } else {
                caller_refuse(&caller, "the job's record cannot be read.");
            }
        }
    }
    output_check_update(&caller, change, record);
    return caller_end(&caller, "update", message);
}
