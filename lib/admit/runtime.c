/* max_time and default_time. */
#include "admit/regime.h"
#include "model/allocation.h"

/* What Slurm makes of a job with no time limit. Each may be TENANCY_UNLIMITED. */
struct slurms_own {
    uint64_t by_default; /* of its partition */
    uint64_t max_wall;   /* of its QOS or association */
    uint64_t most;       /* that it can start with */
    bool is_cut;         /* that is by a partition that Slurm will not see */
};

static const char *qos_of(const struct venue *venue)
{
    return venue->partition ? venue->partition->qos : NULL;
}

/* With several QOS, that of the first. */
static const struct regime *regime_in(const struct admission *admission, size_t venue)
{
    return &admission->regimes[admission->regimes->venue ? venue : 0];
}

uint64_t runtime_max_wall(struct admission *admission, size_t venue)
{
    const struct tenancy_request *job = admission->job;
    const struct tenancy_accounting *accounting = job->user->accounting;

    if (!accounting || !accounting->max_minutes || !job->account)
        return TENANCY_UNLIMITED;
    const char *first = venue < admission->venue_count ? qos_of(&admission->venues[venue]) : NULL;
    const char *second = job->qos;
    if (first && admission->regime_count &&
        regime_in(admission, venue)->of_job.settings & TENANCY_QOS_OVER_PARTITION) {
        second = first;
        first = regime_in(admission, venue)->of_job.name;
    }
    return accounting->max_minutes(accounting->context, job->account,
                                   admission_first_partition(admission), second, first);
}

static struct slurms_own slurms_own(struct admission *admission)
{
    struct slurms_own own = {TENANCY_UNLIMITED, runtime_max_wall(admission, 0), TENANCY_UNLIMITED,
                             false};

    for (size_t i = 0; i < admission->venue_count; i++) {
        const struct tenancy_partition *partition = admission->venues[i].partition;
        /* With a reservation the venues are guesses, and one debug partition would decide. */
        if (!partition || (!admission->job->partition && admission->venue_count > 1))
            continue;
        own.most = amount_min(own.most, partition->max_minutes);
        if (i == 0 && partition->default_minutes)
            own.by_default = amount_or(partition->default_minutes, TENANCY_UNLIMITED);
    }
    own.most = amount_min(own.most, own.max_wall);
    own.is_cut = admission->dropped_minutes && admission->dropped_minutes < own.most &&
                 own.by_default == TENANCY_UNLIMITED;
    own.most = own.is_cut ? admission->dropped_minutes : own.most;
    return own;
}

uint64_t runtime_minutes(struct admission *admission)
{
    if (admission->job->minutes != TENANCY_UNSET)
        return admission->job->minutes;
    struct slurms_own own = slurms_own(admission);
    return amount_min(own.by_default, own.most);
}

static uint64_t cap_of(const struct tenancy_layers *layers)
{
    const struct tenancy_number *cap = tenancy_layers_number(layers, LIMIT_MAX_TIME, NULL);

    return cap ? cap->value : TENANCY_UNLIMITED;
}

static bool is_metered(const struct admission *admission)
{
    return admission->verdict->account && tenancy_account_metered(admission->verdict->account);
}

/* Would Slurm give the job a MaxWall that is over its partition's time, and let it wait for ever?
 */
static bool overshoots_in(struct admission *admission, size_t venue, uint64_t max_wall)
{
    const struct tenancy_request *job = admission->job;
    const struct tenancy_accounting *accounting = job->user->accounting;
    const struct tenancy_partition *partition = admission->venues[venue].partition;

    if (max_wall == TENANCY_UNLIMITED || !partition || max_wall <= partition->max_minutes)
        return false;
    return max_wall >= TENANCY_NO_MAX_WALL || is_metered(admission) || !accounting->shortens ||
           !accounting->shortens(accounting->context, job->account,
                                 admission_first_partition(admission), job->qos, partition->qos);
}

/* Does Slurm itself keep a job with no time limit within the policy's, wherever it runs? Then that
 * is left to Slurm, whose other limits have a say in it. */
static bool slurm_bounds(struct admission *admission, struct slurms_own own)
{
    size_t count = admission->venue_count;

    if (!count || !admission->regime_count ||
        admission->regime_count != (admission->regimes->venue ? count : 1) ||
        !admission->regimes->of_job.name || own.by_default != TENANCY_UNLIMITED ||
        amount_or(admission->job->min_minutes, 0) ||
        (count > 1 && (is_metered(admission) || !admission->job->partition)))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint64_t max_wall = runtime_max_wall(admission, i);
        if (max_wall > cap_of(&regime_in(admission, i)->layers) ||
            max_wall > cap_of(&admission->venues[i].layers) ||
            overshoots_in(admission, i, max_wall))
            return false;
    }
    return true;
}

/* The user's limits under each regime, then those of each venue; NULL after the last. */
static const struct tenancy_layers *layers_at(const struct admission *admission, size_t index)
{
    if (index < admission->regime_count)
        return &admission->regimes[index].layers;
    return admission_layers(admission, index - admission->regime_count + 1);
}

static void give_default(struct admission *admission, const struct tenancy_number *preset,
                         const struct tenancy_number *cap)
{
    struct tenancy_request *job = admission->job;

    if (!preset && !cap && !admission->dropped_minutes &&
        (!admission->verdict->account || admission->verdict->warn_only))
        return;
    struct slurms_own own = slurms_own(admission);
    if (!preset && !cap) {
        if (own.is_cut || (own.by_default == TENANCY_UNLIMITED && admission->venue_count &&
                           overshoots_in(admission, 0, own.max_wall)))
            job->minutes = amount_max(own.most, amount_or(job->min_minutes, 0));
        return;
    }
    if (!preset && !own.is_cut && slurm_bounds(admission, own)) {
        if (admission->verdict->trace)
            tenancy_verdict_detail(admission->verdict, "max_time", &cap->place,
                                   "with no --time, Slurm gives the job at most %s.",
                                   tenancy_say_minutes(own.max_wall).text);
        return;
    }
    uint64_t minutes = preset ? preset->value : own.by_default;
    bool capped = cap && cap->value < minutes;
    if (capped)
        minutes = cap->value;
    job->minutes = amount_max(amount_min(minutes, own.most), amount_or(job->min_minutes, 0));
    if (admission->verdict->trace)
        tenancy_verdict_detail(admission->verdict, preset && !capped ? "default_time" : "max_time",
                               preset && !capped ? &preset->place : &cap->place,
                               "with no --time, the job gets %s.",
                               tenancy_say_minutes(job->minutes).text);
}

static const struct tenancy_number *least(struct admission *admission, enum tenancy_limit key)
{
    const struct tenancy_number *found = NULL;
    const struct tenancy_layers *layers = NULL;

    for (size_t i = 0; (layers = layers_at(admission, i)); i++) {
        const struct tenancy_number *number = tenancy_layers_number(layers, key, NULL);
        if (number && (!found || number->value < found->value))
            found = number;
    }
    return found;
}

static void check_against(struct admission *admission, const struct tenancy_layers *layers)
{
    struct tenancy_verdict *verdict = admission->verdict;
    enum tenancy_level level = TENANCY_OF_DEFAULTS;
    const struct tenancy_number *cap = tenancy_layers_number(layers, LIMIT_MAX_TIME, &level);
    uint64_t minutes = admission->job->minutes;

    if (!cap || (minutes <= cap->value && !verdict->trace))
        return;
    const char *where = level == TENANCY_OF_DEFAULTS                                  ? "at"
                        : level <= TENANCY_OF_SECOND_QOS                              ? "under"
                        : level >= TENANCY_OF_PARTITION || level == TENANCY_OF_TENANT ? "in"
                                                                                      : "for";
    struct tenancy_words allowed = tenancy_say_minutes(cap->value);
    struct tenancy_words whose = tenancy_say_level(layers, level);
    if (minutes <= cap->value)
        tenancy_verdict_detail(verdict, "max_time", &cap->place, "%s allows a time limit of %s.",
                               whose.text, allowed.text);
    else if (minutes >= TENANCY_UNSET)
        tenancy_verdict_refuse(verdict, "max_time", &cap->place,
                               "an unlimited time is over the %s allowed %s %s.", allowed.text,
                               where, whose.text);
    else
        tenancy_verdict_refuse(verdict, "max_time", &cap->place,
                               "a time limit of %s is over the %s allowed %s %s.",
                               tenancy_say_minutes(minutes).text, allowed.text, where, whose.text);
}

void runtime_check(struct admission *admission)
{
    struct tenancy_request *job = admission->job;
    const struct tenancy_layers *layers = NULL;

    if (job->minutes == TENANCY_UNSET && !admission->updating) {
        const struct tenancy_number *cap = least(admission, LIMIT_MAX_TIME);
        if (admission->verdict->warn_only || (cap && cap->value == TENANCY_UNLIMITED))
            cap = NULL;
        give_default(admission, least(admission, LIMIT_DEFAULT_TIME), cap);
        if (job->minutes == TENANCY_UNSET)
            return;
    }
    for (size_t i = 0; (layers = layers_at(admission, i)); i++)
        check_against(admission, layers);
}
