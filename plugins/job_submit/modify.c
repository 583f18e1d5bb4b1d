#include "hooks.h"

#include "admit/admission.h"
#include "admit/admit.h"
#include "base/text.h"
#include "model/licenses.h"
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

static bool replace(char **field, const char *text)
{
    char *copy = NULL;

    if (!text || same_text(*field, text))
        return true;
    if (!job_desc_append(&copy, "", text))
        return false;
    slurm_xfree((void **)field);
    *field = copy;
    return true;
}

/* An administrator's update is judged only for what it must not leave behind: the account that the
 * job's volumes are signed for, its share, and our licences. One that names those is taken as is.
 */
static bool bears_on_ours(struct caller *caller, const struct tenancy_request *changes)
{
    const struct tenancy_facts *facts = caller->snapshot->facts;

    return caller->snapshot->policy &&
           (changes->account ||
            (facts && facts->share_partitions.count && (changes->partition || changes->licenses) &&
             !tenancy_licenses_sift(&caller->verdict.arena, changes->licenses, TENANCY_OURS)));
}

int modify(job_desc_msg_t *change, void *record, uint32_t by_uid, char **message)
{
    struct caller caller;
    struct tenancy_request changes;
    struct tenancy_update update = {.change = &changes};

    caller_begin(&caller);
    tenancy_request_init(&changes, NULL, TENANCY_BATCH);
    job_desc_read(change, &changes);
    bool matters = tenancy_update_matters(caller.snapshot->policy, &changes);
    update.by_administrator = matters && by_administrator(&caller, by_uid);
    bool is_judged = matters && (!update.by_administrator || bears_on_ours(&caller, &changes));
    bool moves_output = change->work_dir || change->std_out || change->std_err;

    job_desc_msg_t *copy = is_judged || moves_output ? job_desc_copy_record(record) : NULL;
    if (copy) {
        if (is_judged)
            judge(&caller, copy, &update);
        if (moves_output && copy->script_buf && spank_env_plan(copy))
            check_output(&caller, change, copy);
        const struct tenancy_route *route = &caller.verdict.route;
        if (caller.verdict.admitted && !(replace(&change->partition, route->partitions) &&
                                         replace(&change->licenses, route->licenses)))
            caller_refuse(&caller, JOB_DESC_NO_MEMORY);
        job_desc_free_copy(copy);
    } else if (is_judged || moves_output) {
        caller_refuse(&caller, "the job's record cannot be read.");
    }
    return caller_end(&caller, "update", message);
}
