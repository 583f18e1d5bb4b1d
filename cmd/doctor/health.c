#include "doctor/health.h"

#include "model/allocation.h"
#include "policy/quota.h"
#include "slurm/dbd.h"
#include "slurm/exported.h"
#include "sync/budget/budget.h"
#include "sync/enforcement.h"
#include "sync/plan/plan.h"

#include <slurm/slurm.h>
#include <slurm/slurmdb.h>

enum {
    STALE_SECONDS = 60 * 60,
};

struct examination {
    struct session session;
    accounting_gap *report;
    void *context;
};

/* Takes over both texts. */
static void gap(const struct examination *exam, const char *check, json_t *problem, json_t *fix)
{
    exam->report(exam->context, check, json_string_value(problem), json_string_value(fix));
    json_decref(problem);
    json_decref(fix);
}

static bool all_tres_tracked(const struct examination *exam)
{
    json_auto_t *needed = accounting_needed_tres(exam->session.policy);
    bool all = true;

    EACH_ITEM (tres, needed) {
        const char *name = json_string_value(tres);
        if (tres_is_tracked(slurm_conf.accounting_storage_tres, name))
            continue;
        gap(exam, "tres", say("The policy limits %s, which Slurm does not track.", name),
            say("Add %s to AccountingStorageTRES in slurm.conf, and restart slurmctld.", name));
        all = false;
    }
    return all;
}

static bool any_metered(const struct session *session)
{
    const struct tenancy_policy *policy = session->policy;

    for (size_t i = 0; i < policy->tenant_count; i++) {
        for (size_t j = 0; j < policy->tenants[i].project_count; j++) {
            const struct tenancy_account *project = &policy->tenants[i].projects[j];
            if (tenancy_account_metered(project) &&
                tenancy_account_on_cluster(policy, project, session->cluster))
                return true;
        }
    }
    return false;
}

static bool check_budgets(struct examination *exam)
{
    if (!any_metered(&exam->session))
        return true;
    if (!(slurm_conf.accounting_storage_enforce & DBD_ENFORCES_SAFE))
        gap(exam, "safe",
            say("Slurm would start jobs that a balance cannot cover, and kill them when it is "
                "spent."),
            say("Add safe to AccountingStorageEnforce in slurm.conf, and restart slurmctld."));
    time_t last = budgets_last_update(exam->session.store);
    if (last > 0 && time(NULL) - last > STALE_SECONDS)
        gap(exam, "tick",
            say("Balances were last updated %s ago.",
                tenancy_say_minutes((uint64_t)(time(NULL) - last) / 60).text),
            say("systemctl enable --now stenant-tick.timer"));
    return last >= 0;
}

static void check_applied(struct examination *exam)
{
    struct plan *plan = plan_make(&exam->session, (struct plan_scope){0});

    if (!plan) {
        gap(exam, "applied", say("The policy cannot be applied: %s.", failure()),
            say("Mend that, then run 'stenant apply --reason TEXT'."));
        return;
    }
    size_t due = changes_count(plan->changes, "due");
    if (due)
        gap(exam, "applied",
            say("The policy is not applied: Slurm's accounting lacks %s.",
                tenancy_say_count(due, "change").text),
            say("See 'stenant plan', then run 'stenant apply --reason TEXT'."));
    plan_free(plan);
}

/* A coordinator can clear a project's limits and add anyone to it. */
static bool check_coordinators(struct examination *exam)
{
    const struct session *session = &exam->session;
    DBD_LIST *users = slurmdb_users_get(
        session->dbd.connection, &(slurmdb_user_cond_t){.with_coords = 1, .without_defaults = 1});

    if (!users)
        return dbd_failed("read Slurm's coordinators");
    DBD_EACH (slurmdb_user_rec_t, user, users) {
        DBD_EACH (slurmdb_coord_rec_t, post, user->coord_accts) {
            if (post->direct && tenancy_map_find(&session->policy->accounts, post->name))
                gap(exam, "coordinators",
                    say("%s is a coordinator of %s, and so can lift limits below it.", user->name,
                        post->name),
                    say("sacctmgr remove coordinator account=%s names=%s", post->name, user->name));
        }
    }
    return true;
}

bool accounting_health(const struct tenancy_policy *policy, accounting_gap *report, void *context)
{
    struct examination exam = {{.policy = policy}, report, context};
    bool good = session_open(&exam.session, NULL, NULL);
    /* slurm.conf may have been read even if the books cannot be. */
    bool tracked = exam.session.cluster && all_tres_tracked(&exam);

    good = good && check_budgets(&exam) && session_read(&exam.session) && check_coordinators(&exam);
    if (good && tracked)
        check_applied(&exam);
    session_close(&exam.session, EXIT_YES);
    return good;
}
