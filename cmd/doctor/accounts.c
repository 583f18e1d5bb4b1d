/* Checks of Slurm's accounting, which enforces all that spans jobs. */
#include "client/records.h"
#include "doctor/doctor.h"
#include "policy/lookup.h"
#include "sync/budget/budget.h"
#include "sync/qos/qos.h"
#include "sync/sync.h"

enum {
    PATIENCE_SECONDS = 60, /* a large site's associations take a while */
    STALE_SECONDS = 60 * 60,
};

static bool needs_accounting(const struct tenancy_policy *policy)
{
    struct tenancy_amounts amounts = amounts_in(policy, NULL, OF_QUOTAS);
    bool needs = false;

    EACH_TENANT (tenant, policy)
        needs |= tenant->project_count || tenant->account.fairshare.place.line;
    EACH (amount, &amounts)
        needs |= policy->tenant_count && amount->resource.kind != TENANCY_MEMBERS;
    return needs;
}

void check_slurmdbd(struct exam *exam)
{
    if (!exam->conf->has_slurmdbd) {
        exam_note(exam, needs_accounting(exam->policy) ? FINDING_GAP : FINDING_ADVICE,
                  "Set up slurmdbd and AccountingStorageType=accounting_storage/slurmdbd, "
                  "then run 'stenant apply'.",
                  "Without slurmdbd every per-job rule holds, but not quotas across jobs, "
                  "per_user limits, fair shares or projects' allocations.");
        return;
    }
    exam->accounting = dbd_conf_read(PATIENCE_SECONDS);
    if (!exam->accounting)
        exam_note(exam, FINDING_GAP, "Start slurmdbd and its database.",
                  "Cannot reach slurmdbd: %s.", failure());
}

void check_enforce(struct exam *exam)
{
    if (~exam->conf->enforce & (ENFORCES_ASSOCIATIONS | ENFORCES_LIMITS))
        exam_note(exam, exam->policy->warn_only ? FINDING_ADVICE : FINDING_GAP,
                  "Put AccountingStorageEnforce=associations,limits,qos,safe in slurm.conf, "
                  "and restart slurmctld. Apply the policy first: jobs then need an account.",
                  "AccountingStorageEnforce lacks 'limits', so Slurm ignores quotas and per_user.");
}

static bool names_gpus(const struct tenancy_policy *policy)
{
    struct tenancy_amounts amounts = amounts_in(policy, NULL, OF_QUOTAS | OF_JOBS);

    EACH (amount, &amounts)
        if (same_text(amount->resource.gres, "gpu"))
            return true;
    return false;
}

/* Under the name of another check. */
static struct exam *as(struct exam *exam, const char *check)
{
    exam->check = check;
    return exam;
}

static bool all_tres_tracked(struct exam *exam)
{
    json_auto_t *needed = accounting_needed_tres(exam->policy);
    bool all = true;

    EACH_ITEM (tres, needed) {
        const char *name = json_string_value(tres);
        if (tres_is_tracked(site_conf.tres, name))
            continue;
        exam_note(
            as(exam, "tres"), FINDING_GAP,
            textf("Add %s to AccountingStorageTRES in slurm.conf, and restart slurmctld.", name),
            "The policy limits %s, which Slurm does not track.", name);
        all = false;
    }
    return all;
}

static bool check_budgets(struct exam *exam, struct store *store)
{
    if (!any_metered(exam->policy, site_conf.cluster))
        return true;
    if (!(site_conf.enforce & ENFORCES_SAFE))
        exam_note(
            as(exam, "safe"), FINDING_GAP,
            "Add safe to AccountingStorageEnforce in slurm.conf, and restart slurmctld.",
            "Slurm would start jobs that a balance cannot cover, and kill them when it is spent.");
    time_t last = budgets_last_update(store);
    if (last > 0 && time(NULL) - last > STALE_SECONDS)
        exam_note(as(exam, "tick"), FINDING_GAP, "systemctl enable --now stenant-tick.timer",
                  "Balances were last updated %s ago.",
                  tenancy_say_minutes((uint64_t)(time(NULL) - last) / 60).text);
    return last >= 0;
}

/* A coordinator can clear a project's limits and add anyone to it. */
static bool check_coordinators(struct exam *exam, struct dbd *dbd)
{
    coordinator_list posts;
    bool good = coordinators_read(dbd, &posts);

    EACH (post, &posts)
        if (account_named(exam->policy, post->account))
            exam_note(
                as(exam, "coordinators"), FINDING_GAP,
                textf("sacctmgr remove coordinator account=%s names=%s", post->account, post->user),
                "%s is a coordinator of %s, and so can lift limits below it.", post->user,
                post->account);
    return good;
}

static void check_applied(struct exam *exam, struct session *session)
{
    struct plan *plan = plan_make(session, (struct plan_scope){0});
    size_t due = plan ? changes_count(plan->changes, "due") : 0;

    if (!plan)
        exam_note(as(exam, "applied"), FINDING_GAP,
                  "Mend that, then run 'stenant apply --reason TEXT'.",
                  "The policy cannot be applied: %s.", failure());
    else if (setup_gap(session))
        exam_note(as(exam, "lending"), FINDING_GAP, "See 'stenant slurm-conf'.",
                  "In this set-up %s.", setup_gap(session));
    else if (due)
        exam_note(as(exam, "applied"), FINDING_GAP,
                  "See 'stenant plan', then run 'stenant apply --reason TEXT'.",
                  "The policy is not applied: Slurm's accounting lacks %s.",
                  tenancy_say_count(due, "change").text);
}

void check_accounts(struct exam *exam)
{
    struct session session = {.policy = exam->policy};
    bool tracked = all_tres_tracked(exam);

    if (!session_open(&session, NULL, NULL) || !check_budgets(exam, session.store) ||
        !session_read(&session) || !check_coordinators(exam, &session.dbd))
        exam_note(exam, FINDING_UNCHECKED, "Run 'stenant plan' as root on the controller.",
                  "Cannot compare the policy with Slurm's accounts: %s.", failure());
    else if (tracked)
        check_applied(exam, &session);
    session_close(&session, EXIT_YES);
    if (tracked && !list_has_in_any_case(exam->conf->tres, "gres/gpu") && names_gpus(exam->policy))
        exam_note(as(exam, "tres"), FINDING_GAP,
                  "Add gres/gpu to AccountingStorageTRES in slurm.conf, and restart slurmctld.",
                  "Slurm does not account for GPUs: no quota or report can count them.");
}

/* Changes that were accepted, and that Slurm has yet to show. It needs no slurmdbd. */
void check_waiting(struct exam *exam)
{
    struct session session = {0};
    json_auto_t *waiting =
        session_open(&session, NULL, NULL) ? accepted_waiting(session.store, NULL) : NULL;

    if (!waiting)
        exam_note(exam, FINDING_UNCHECKED, "Run this as root on the controller.",
                  "Cannot tell whether a change is waiting: %s.", failure());
    EACH_ITEM (change, waiting) {
        const char *cause = text_at(change, "cause");
        exam_note(exam, FINDING_GAP,
                  cause ? "Mend that; the next 'stenant tick' then finishes it."
                        : "Run 'stenant tick'.",
                  "A change is waiting to reach Slurm: %s%s%s.", text_at(change, "summary"),
                  cause ? "; " : "", cause ? cause : "");
    }
    session_close(&session, EXIT_YES);
}

/* The QOS under which the plugin refuses a tenant's jobs, as they would pass its limits. */
void check_qos(struct exam *exam)
{
    finding_list findings = {0};

    if (!qos_survey(exam->policy, &findings))
        exam_note(exam, FINDING_UNCHECKED, NULL, "%s", failure());
    EACH (finding, &findings)
        exam_note(exam, finding->unavoidable ? FINDING_GAP : FINDING_ADVICE, finding->fix, "%s",
                  finding->text);
}

static void check_hidden(struct exam *exam, const char *hidden, const char *file)
{
    const char *words = PRIVATE_WORDS, *open = "";

    for (struct span word; hidden && list_take(&words, &word);)
        if (!strstr(hidden, span_text(word)))
            open = joined(open, ", ", span_text(word));
    if (!hidden)
        exam_note(exam, FINDING_ADVICE,
                  textf("See that there is PrivateData=" PRIVATE_WORDS " in %s.", file),
                  "This release of Slurm does not tell what %s hides.", file);
    else if (*open)
        exam_note(exam, FINDING_ADVICE,
                  textf("To hide them, put PrivateData=" PRIVATE_WORDS
                        " in %s, and restart its daemon.",
                        file),
                  "By %s, users can see other tenants' %s.", file, open);
}

void check_privacy(struct exam *exam)
{
    if (exam->policy->tenant_count < 2) {
        exam_note(exam, FINDING_OK, NULL, "There is no other tenant to hide from.");
        return;
    }
    check_hidden(exam, exam->conf->hidden, "slurm.conf");
    if (exam->accounting)
        check_hidden(exam, exam->accounting->hidden, "slurmdbd.conf");
}
