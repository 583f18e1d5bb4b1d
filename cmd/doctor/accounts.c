/* Checks of Slurm's accounting, which enforces all that spans jobs. */
#include "client/client.h"
#include "client/conf.h"
#include "doctor/doctor.h"
#include "doctor/health.h"
#include "policy/walk.h"

enum {
    PATIENCE_SECONDS = 60, /* a large site's associations take a while */
};

static bool spans_jobs(const struct tenancy_amount *amount, const void *context)
{
    (void)context;
    return amount->resource.kind != TENANCY_MEMBERS;
}

static bool needs_accounting(const struct tenancy_policy *policy)
{
    EACH_OF (tenant, policy->tenants, policy->tenant_count) {
        if (tenant->project_count || tenant->account.fairshare.place.line ||
            any_quota_of(tenant, spans_jobs, NULL) ||
            any_per_user_of(policy, tenant, spans_jobs, NULL))
            return true;
    }
    return false;
}

void check_slurmdbd(struct exam *exam)
{
    struct tenancy_cause why;

    if (!exam_flag(exam, "slurmdbd")) {
        exam_note(exam, needs_accounting(exam->policy) ? FINDING_GAP : FINDING_ADVICE,
                  "Set up slurmdbd and AccountingStorageType=accounting_storage/slurmdbd, "
                  "then run 'stenant apply'.",
                  "Without slurmdbd every per-job rule holds, but not quotas across jobs, "
                  "per_user limits, fair shares or projects' allocations.");
        return;
    }
    exam->accounting =
        tenancy_client_ask(tenancy_settings_accounting, NULL, PATIENCE_SECONDS, &why);
    if (!exam->accounting)
        exam_note(exam, FINDING_GAP, "Start slurmdbd and its database.",
                  "Cannot reach slurmdbd: %s.", why.text);
}

void check_enforce(struct exam *exam)
{
    if (!exam_flag(exam, "enforce_associations") || !exam_flag(exam, "enforce_limits"))
        exam_note(exam, exam->policy->warn_only ? FINDING_ADVICE : FINDING_GAP,
                  "Put AccountingStorageEnforce=associations,limits,qos,safe in slurm.conf, "
                  "and restart slurmctld. Apply the policy first: jobs then need an account.",
                  "AccountingStorageEnforce lacks 'limits', so Slurm ignores quotas and per_user.");
}

static bool is_gpu(const struct tenancy_amount *amount, const void *context)
{
    (void)context;
    return amount->resource.kind == TENANCY_GRES && strcmp(amount->resource.gres, "gpu") == 0;
}

struct relay {
    struct exam *exam;
    bool tres_reported;
};

static void relay_gap(void *context, const char *check, const char *problem, const char *fix)
{
    struct relay *relay = context;

    relay->tres_reported |= strcmp(check, "tres") == 0;
    relay->exam->check = check;
    exam_note(relay->exam, FINDING_GAP, fix, "%s", problem);
}

void check_accounts(struct exam *exam)
{
    struct relay relay = {.exam = exam};
    const char *tres = exam_setting(exam, "tres");

    if (!accounting_health(exam->policy, relay_gap, &relay))
        exam_note(exam, FINDING_UNCHECKED, "Run 'stenant plan' as root on the controller.",
                  "Cannot compare the policy with Slurm's accounts: %s.", failure());
    if (!relay.tres_reported && !find_word(tres, "gres/gpu") &&
        any_amount(exam->policy, is_gpu, NULL)) {
        exam->check = "tres";
        exam_note(exam, FINDING_GAP,
                  "Add gres/gpu to AccountingStorageTRES in slurm.conf, and restart slurmctld.",
                  "Slurm does not account for GPUs: no quota or report can count them.");
    }
}

static void check_hidden(struct exam *exam, const json_t *settings, const char *file)
{
    static const char *const words[] = {"accounts", "jobs", "reservations", "usage", "users"};
    const json_t *hidden = json_object_get(settings, "private");
    const char *all = "";
    const char *open = "";

    for (const char *const *needed = words; needed < words + COUNT_OF(words); needed++) {
        bool found = false;
        for (size_t i = 0; i < json_array_size(hidden); i++)
            found |= strcmp(json_string_value(json_array_get(hidden, i)), *needed) == 0;
        all = textf("%s,%s", all, *needed);
        if (!found)
            open = textf("%s, %s", open, *needed);
    }
    if (json_is_null(hidden))
        exam_note(exam, FINDING_ADVICE,
                  textf("See that there is PrivateData=%s in %s.", all + 1, file),
                  "This release of Slurm does not tell what %s hides.", file);
    else if (*open && *all)
        exam_note(
            exam, FINDING_ADVICE,
            textf("To hide them, put PrivateData=%s in %s, and restart its daemon.", all + 1, file),
            "By %s, users can see other tenants' %s.", file, open + 2);
}

void check_privacy(struct exam *exam)
{
    if (exam->policy->tenant_count < 2) {
        exam_note(exam, FINDING_OK, NULL, "There is no other tenant to hide from.");
        return;
    }
    check_hidden(exam, exam->running ? exam->running : exam->written, "slurm.conf");
    if (exam->accounting)
        check_hidden(exam, exam->accounting, "slurmdbd.conf");
}
