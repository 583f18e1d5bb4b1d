#include "admit/regime.h"

#include "admit/admission.h"
#include "base/list.h"
#include "base/text.h"

enum {
    MAX_REGIMES = 256,
};

/* Returns its entry in the policy, or NULL. */
static const struct tenancy_qos *look_up(const struct tenancy_policy *policy,
                                         const struct tenancy_accounting *accounting,
                                         const char *name, struct tenancy_slurm_qos *qos)
{
    if (!name || !accounting || !accounting->qos ||
        !accounting->qos(accounting->context, name, qos))
        *qos = (struct tenancy_slurm_qos){0};
    return name ? tenancy_map_find(&policy->qos_by_name, name) : NULL;
}

void tenancy_regime_init(struct regime *regime, const struct tenancy_policy *policy,
                         const struct tenancy_accounting *accounting, const char *qos,
                         const char *partition_qos)
{
    const struct tenancy_qos *of_job = look_up(policy, accounting, qos, &regime->of_job);
    const struct tenancy_qos *of_partition =
        look_up(policy, accounting, partition_qos, &regime->of_partition);

    regime->outside_quota =
        (of_job && of_job->outside_quota) || (of_partition && of_partition->outside_quota);
    if (regime->of_job.settings & TENANCY_QOS_OVER_PARTITION)
        tenancy_layers_add_qos(&regime->layers, of_job, of_partition);
    else if (of_job || of_partition)
        tenancy_layers_add_qos(&regime->layers, of_partition, of_job);
}

static const char *qos_of(const struct venue *venue)
{
    return venue && venue->partition && venue->partition->qos ? venue->partition->qos : "";
}

static const char *in_lower_case(struct admission *admission, struct span name)
{
    return name.length
               ? text_lower(tenancy_arena_copy(&admission->verdict->arena, name.text, name.length))
               : NULL;
}

static void add_regime(struct admission *admission, const struct venue *venue, struct span name)
{
    struct regime *regime = &admission->regimes[admission->regime_count++];

    *regime = (struct regime){.venue = venue, .layers = admission->layers};
    tenancy_regime_init(regime, admission->policy, admission->job->user->accounting,
                        in_lower_case(admission, name),
                        in_lower_case(admission, span_of(qos_of(venue))));
}

static bool venues_agree(const struct admission *admission)
{
    for (size_t i = 1; i < admission->venue_count; i++)
        if (strcmp(qos_of(&admission->venues[i]), qos_of(admission->venues)) != 0)
            return false;
    return true;
}

void regimes_settle(struct admission *admission)
{
    bool matters = admission->policy->qos_count || admission->verdict->account ||
                   admission->job->minutes == TENANCY_UNSET;
    const char *all = matters ? access_qos(admission) : NULL;
    bool alike = venues_agree(admission);
    size_t places = alike ? 1 : admission->venue_count;
    struct span name = {0};
    size_t names = 0;

    admission->regime_count = 0;
    for (const char *list = all; names <= MAX_REGIMES && list_take(&list, &name);)
        names++;
    names = names ? names : 1;
    if (names * places > MAX_REGIMES) {
        tenancy_verdict_refuse(admission->verdict, "qos", NULL,
                               "a job can name at most %d pairs of a QOS and a partition.",
                               MAX_REGIMES);
        return;
    }
    admission->regimes = tenancy_arena_alloc(&admission->verdict->arena, names * places,
                                             sizeof(*admission->regimes));
    for (name.length = 0; admission->regimes && names--;) {
        list_take(&all, &name);
        EACH_OF (venue, admission->venues, places)
            add_regime(admission, admission->venue_count ? venue : NULL, name);
    }
    for (size_t i = 0; alike && i < admission->regime_count; i++)
        admission->regimes[i].venue = NULL;
}

/* One that is refused for more than a limit stays, for its user to hear of it. */
static bool is_dropped(struct admission *admission, const struct venue *venue)
{
    static const char limits[] = "per_job,per_user,quota,max_time,allocation";
    struct tenancy_verdict verdict;
    struct admission rehearsal;

    rehearse_in(admission, venue->name, &rehearsal, &verdict);
    const struct tenancy_accounting *accounting = verdict.job.user->accounting;
    bool dropped =
        !verdict.admitted && !(accounting && verdict.job.account &&
                               accounting->association(accounting->context, verdict.job.account,
                                                       venue->name) == TENANCY_ASSOCIATION_MISSING);
    EACH_OF (regime, rehearsal.regimes, rehearsal.regime_count)
        if ((regime->of_job.settings | regime->of_partition.settings) & TENANCY_QOS_DENY)
            dropped = false;
    for (const struct tenancy_message *said = verdict.messages; said; said = said->next)
        if (said->tone == TENANCY_REFUSAL && !list_has(limits, span_of(said->rule)))
            dropped = false;
    end_rehearsal(admission, &verdict);
    return dropped;
}

void regimes_choose_partitions(struct admission *admission)
{
    struct tenancy_request *job = admission->job;
    struct tenancy_verdict *verdict = admission->verdict;
    const char *kept = NULL;
    uint64_t minutes = TENANCY_UNLIMITED;
    bool changes = false;

    if (verdict->warn_only || !job->partition || !strchr(job->partition, ','))
        return;
    access_find_venues(admission, false);
    for (size_t i = 0, count = venues_agree(admission) ? 0 : admission->venue_count; i < count;
         i++) {
        const struct venue *venue = &admission->venues[i];
        if (venue->name && !is_dropped(admission, venue)) {
            kept = list_join(&verdict->arena, kept, venue->name);
            continue;
        }
        changes = true;
        if (i == 0 || *qos_of(venue))
            minutes = amount_min(minutes, runtime_max_wall(admission, i));
    }
    if (!kept || !changes)
        return;
    job->partition = kept;
    admission->dropped_minutes = minutes;
    tenancy_verdict_detail(verdict, "narrowed", NULL,
                           "to stay within its limits, the job runs only in %s.",
                           tenancy_say_text(kept).text);
}

static const struct tenancy_slurm_qos *one_that_sets(const struct regime *regime, unsigned setting)
{
    if (regime->of_job.settings & setting)
        return &regime->of_job;
    return regime->of_partition.settings & setting ? &regime->of_partition : NULL;
}

/* A user's count of jobs has two limits in Slurm, and holds while either does. */
static struct qos_effect effect_on_jobs(const struct regime *regime, bool running, bool per_user)
{
    const struct tenancy_slurm_qos *own =
        one_that_sets(regime, running ? TENANCY_QOS_MAX_JOBS : TENANCY_QOS_MAX_SUBMIT_JOBS);

    if (per_user && !own)
        return (struct qos_effect){0};
    if (per_user && regime->outside_quota)
        return (struct qos_effect){own, running ? "MaxJobsPU" : "MaxSubmitJobsPU",
                                   TENANCY_UNLIMITED};
    return (struct qos_effect){
        one_that_sets(regime, running ? TENANCY_QOS_GROUP_JOBS : TENANCY_QOS_GROUP_SUBMIT_JOBS),
        running ? "GrpJobs" : "GrpSubmitJobs", TENANCY_UNLIMITED};
}

static bool limits_tres(const struct tenancy_slurm_qos *qos,
                        const struct tenancy_resource *resource)
{
    return qos->group_tres &&
           list_has_in_any_case(qos->group_tres, tenancy_say_tres(resource).text);
}

struct qos_effect tenancy_regime_effect(const struct regime *regime,
                                        const struct tenancy_amount *amount, bool per_user)
{
    enum tenancy_resource_kind kind = amount->resource.kind;
    bool job_first = regime->of_job.settings & TENANCY_QOS_OVER_PARTITION;
    const struct tenancy_slurm_qos *first = job_first ? &regime->of_job : &regime->of_partition;
    const struct tenancy_slurm_qos *second = job_first ? &regime->of_partition : &regime->of_job;

    if (kind == TENANCY_RUNNING_JOBS || kind == TENANCY_QUEUED_JOBS)
        return effect_on_jobs(regime, kind == TENANCY_RUNNING_JOBS, per_user);
    if (kind == TENANCY_MEMBERS)
        return (struct qos_effect){0};
    if (limits_tres(first, &amount->resource))
        return (struct qos_effect){first, "GrpTRES", TENANCY_UNLIMITED};
    if (limits_tres(second, &amount->resource))
        return (struct qos_effect){second, "GrpTRES", TENANCY_UNLIMITED};

    const struct tenancy_slurm_qos *scaling = first->limit_factor > 0 ? first : second;
    double scaled = (double)amount->value * scaling->limit_factor;
    uint64_t value = scaled < (double)TENANCY_HUGE ? (uint64_t)scaled : TENANCY_UNLIMITED;
    if (scaling->limit_factor <= 0 || scaling->limit_factor == 1 || value == amount->value)
        return (struct qos_effect){0};
    return (struct qos_effect){scaling, "LimitFactor", value};
}

struct qos_effect tenancy_regime_effect_on_budget(const struct regime *regime,
                                                  enum tenancy_unit unit)
{
    /* The UsageFactor of a partition's QOS does not count. */
    if (regime->of_job.name && regime->of_job.usage_factor < 1)
        return (struct qos_effect){.by = &regime->of_job, .setting = "UsageFactor"};
    return (struct qos_effect){.by = one_that_sets(regime, unit == TENANCY_SU
                                                               ? TENANCY_QOS_BILLING_MINUTES
                                                               : TENANCY_QOS_GRES_MINUTES),
                               .setting = "GrpTRESMins"};
}

double regime_cost_factor(const struct regime *regime)
{
    const struct tenancy_slurm_qos *qos = &regime->of_job;

    return qos->settings & TENANCY_QOS_USAGE_FACTOR_SAFE ? qos->usage_factor : 1;
}
