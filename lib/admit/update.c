/* Changes to a job that exists. */
#include "admit/admit.h"

#include "admit/admission.h"
#include "admit/ceiling.h"
#include "admit/route.h"
#include "base/text.h"
#include "model/allocation.h"
#include "model/licenses.h"

#include <string.h>

/* What a field bears on. Only that is judged, so a job can still be changed in other ways after a
 * limit was lowered. */
enum {
    ACCOUNT = 1,
    PARTITION = 2,
    QOS = 4,
    TIME = 8,
    SIZE = 16,
    PLACE = 32, /* which nodes; and so, how much of what is on them */
    MERGE = 64,
    ROUTE = 128, /* on nothing but its share */
    MOVES = ACCOUNT | PARTITION,
};

enum {
    MAX_CHANGES = 6, /* each mix of them is judged */
};

/* Fields that Slurm changes together: they stand next to each other in a request. */
static const struct field {
    size_t offset;
    size_t count;
    bool is_text;
    unsigned bears_on;
} fields[] = {
#define TEXT(name, bears_on)                                                                       \
    {                                                                                              \
        offsetof(struct tenancy_request, name), 1, true, bears_on                                  \
    }
#define NUMBERS(first, count, bears_on)                                                            \
    {                                                                                              \
        offsetof(struct tenancy_request, first), count, false, bears_on                            \
    }
    TEXT(account, ACCOUNT),
    TEXT(partition, PARTITION),
    TEXT(qos, QOS | TIME | PLACE), /* a QOS has limits of its own, and changes others */
    TEXT(reservation, ROUTE),
    TEXT(constraint, PLACE),
    TEXT(prefer, PLACE),
    TEXT(nodelist, PLACE),
    TEXT(exclude, PLACE),
    TEXT(gres[TENANCY_PER_JOB], SIZE),
    TEXT(gres[TENANCY_PER_NODE], SIZE),
    TEXT(gres[TENANCY_PER_SOCKET], SIZE),
    TEXT(gres[TENANCY_PER_TASK], SIZE),
    NUMBERS(minutes, 1, TIME),
    NUMBERS(min_minutes, 1, TIME),
    NUMBERS(min_nodes, 2, SIZE),
    NUMBERS(tasks, 1, SIZE),
    NUMBERS(tasks_per_node, 1, SIZE),
    NUMBERS(tasks_per_socket, 1, SIZE),
    NUMBERS(tasks_per_core, 1, SIZE),
    NUMBERS(tasks_per_gpu, 1, SIZE),
    NUMBERS(cpus_per_task, 1, SIZE),
    NUMBERS(cpus_per_gpu, 1, SIZE),
    NUMBERS(min_cpus, 1, SIZE),
    NUMBERS(min_cpus_per_node, 1, SIZE),
    NUMBERS(sockets_per_node, 1, SIZE),
    NUMBERS(cores_per_socket, 1, SIZE),
    NUMBERS(threads_per_core, 1, SIZE),
    NUMBERS(mib_per_node, 2, SIZE),
    NUMBERS(mib_per_gpu, 1, SIZE),
};

static const void *value_in(const struct tenancy_request *request, const struct field *field)
{
    return (const char *)request + field->offset;
}

static bool is_given(const struct tenancy_request *change, const struct field *field)
{
    if (field->is_text)
        return *(const char *const *)value_in(change, field);
    const uint64_t *numbers = value_in(change, field);
    return numbers[0] != TENANCY_UNSET || numbers[field->count - 1] != TENANCY_UNSET;
}

static void apply(struct tenancy_request *job, const struct tenancy_request *change,
                  const struct field *field)
{
    void *target = (char *)job + field->offset;

    if (field->is_text) {
        const char *text = *(const char *const *)value_in(change, field);
        *(const char **)target = *text ? text : NULL;
    } else if (target == &job->min_nodes) {
        job->min_nodes = amount_or(change->min_nodes, job->min_nodes);
        job->max_nodes = amount_or(change->max_nodes, job->max_nodes);
    } else {
        memcpy(target, value_in(change, field), field->count * sizeof(uint64_t));
    }
}

bool tenancy_update_matters(const struct tenancy_policy *policy,
                            const struct tenancy_request *change)
{
    EACH_OF (field, fields, COUNT_OF(fields))
        if (is_given(change, field))
            return true;
    return change->core_spec || change->licenses || change->sharing == TENANCY_SHARING_EXCLUSIVE ||
           rules_see_change(policy, change);
}

/* Whatever the limits are by now, less time or fewer nodes is no harm. */
static bool only_shrinks(const struct tenancy_request *job, const struct tenancy_request *changed,
                         const struct field *field)
{
    if (field->offset == offsetof(struct tenancy_request, minutes))
        return changed->minutes <= job->minutes && changed->minutes < TENANCY_UNSET;
    if (field->offset == offsetof(struct tenancy_request, min_nodes))
        return job->max_nodes != TENANCY_UNSET && changed->min_nodes <= job->min_nodes &&
               changed->max_nodes && changed->max_nodes <= job->max_nodes;
    return false;
}

static const struct tenancy_account *account_of(const struct admission *before)
{
    struct tenancy_verdict verdict;
    struct admission admission;

    rehearse(before, &admission, &verdict);
    const struct tenancy_account *account = verdict.account;
    end_rehearsal(before, &verdict);
    return account;
}

static void check_account(struct admission *admission, const struct tenancy_update *update,
                          const struct tenancy_account *before)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_tenant *tenant = before ? before->tenant : NULL;
    uint64_t boost = tenancy_allocation_boost(before);

    if (update->has_volumes)
        tenancy_verdict_refuse_always(verdict, "update", NULL,
                                      "a job with volumes keeps its account; submit it anew.");
    else if (!verdict->exempt && boost != tenancy_allocation_boost(verdict->account))
        tenancy_verdict_refuse(
            verdict, "update", NULL,
            "a job cannot move to or from a high-priority account; submit it anew.");
    else if (!verdict->exempt && (tenant != admission->tenant || !admission->account_as_given))
        tenancy_verdict_refuse(verdict, "update", NULL,
                               "a job can move only to an account of its own tenant, by name; "
                               "submit it anew.");
}

/* NumNodes=0 hands a job's nodes to the job that it was submitted to expand. */
static void check_merging(struct admission *admission)
{
    if (admission->policy->has_rules || admission->policy->lending || ceilings_gather(admission))
        tenancy_verdict_refuse(admission->verdict, "update", NULL,
                               "jobs cannot be merged, since each was judged alone; submit one "
                               "job of the whole size.");
}

static void check_limits(struct admission *admission, unsigned bears_on)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const struct tenancy_request *job = admission->job;

    access_find_venues(admission, bears_on & MOVES);
    if (bears_on & MERGE)
        check_merging(admission);
    if (bears_on & MOVES) {
        access_check_kind(admission);
        spec_check(admission);
    }
    if (bears_on & (MOVES | QOS))
        access_check_qos(admission);
    if (job->spec && (bears_on & SIZE))
        tenancy_verdict_refuse(verdict, "update", NULL,
                               "spec %s sets this job's size; submit it anew for another.",
                               tenancy_say_text(job->spec).text);
    else if (job->heterogeneous && (bears_on & (MOVES | SIZE | PLACE)))
        tenancy_verdict_refuse(verdict, "update", NULL,
                               "the components of a heterogeneous job are judged together; submit "
                               "it anew to change what or where one gets.");
    else if (bears_on & (MOVES | SIZE | PLACE)) {
        nodes_check(admission);
        size_check(admission);
    }
    if (bears_on & (MOVES | TIME))
        runtime_check(admission);
    allocation_check(admission);
    if (bears_on & PARTITION)
        priority_settle(admission);
}

/* Judges the job with those of the `given` fields changed whose bit is in `mix`. */
static void judge_mix(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                      const struct tenancy_update *update, const struct field *const *given,
                      unsigned mix, struct tenancy_verdict *verdict)
{
    const struct tenancy_request *change = update->change;
    struct admission admission;
    unsigned bears_on = 0;

    admission_init(&admission, policy, facts, update->job, verdict);
    admission.updating = true;
    bool is_counted = !verdict->exempt;
    verdict->exempt = verdict->exempt || update->by_administrator;
    const struct tenancy_account *before = change->account ? account_of(&admission) : NULL;
    for (size_t i = 0; mix >> i; i++)
        if (mix >> i & 1) {
            apply(admission.job, change, given[i]);
            if (!only_shrinks(update->job, admission.job, given[i]))
                bears_on |= given[i]->bears_on;
        }
    if (change->core_spec || change->sharing == TENANCY_SHARING_EXCLUSIVE) {
        admission.job->sharing = TENANCY_SHARING_EXCLUSIVE;
        bears_on |= SIZE;
    }
    if (change->min_nodes == 0)
        bears_on |= MERGE;
    if (update->job->spec)
        verdict->spec = tenancy_map_find(&policy->specs_by_name, update->job->spec);

    if (change->licenses)
        admission.job->licenses = *change->licenses ? change->licenses : NULL;

    if (bears_on && identity_settle(&admission)) {
        if (bears_on & ACCOUNT)
            check_account(&admission, update, before);
        if (!verdict->exempt)
            check_limits(&admission, bears_on);
        else
            access_find_venues(&admission, false);
        if (is_counted && bears_on & (update->by_administrator ? PARTITION : ~(unsigned)TIME))
            route_update(&admission, update->routed, bears_on & PARTITION,
                         update->by_administrator);
    }
    rules_check_update(&admission, update->job, change);
    admission_finish(&admission);
}

/* Slurm applies an update field by field, and keeps what it has done when a later one fails. */
static bool every_part_passes(const struct tenancy_policy *policy,
                              const struct tenancy_facts *facts,
                              const struct tenancy_update *update, const struct field *const *given,
                              unsigned all, struct tenancy_verdict *whole)
{
    struct tenancy_verdict part;
    bool passes = true;

    tenancy_verdict_init(&part, false);
    for (unsigned mix = 1; passes && mix < all; mix++) {
        judge_mix(policy, facts, update, given, mix, &part);
        passes = part.admitted;
        whole->arena.failed |= part.arena.failed;
        tenancy_verdict_clear(&part);
    }
    return passes;
}

static void refuse_parts(struct tenancy_verdict *verdict)
{
    if (verdict->arena.failed)
        admission_finish(&(struct admission){.verdict = verdict});
    else
        tenancy_verdict_refuse(verdict, "update", NULL,
                               "Slurm may apply only part of this update, which could put the job "
                               "over its limits; make one change at a time, reductions first.");
}

static bool changes(const struct tenancy_update *update, const struct field *field)
{
    if (!is_given(update->change, field))
        return false;
    /* An administrator who names a job's own partitions has it routed anew. */
    if (!field->is_text || (update->by_administrator && field->bears_on == PARTITION))
        return true;
    const char *now = *(const char *const *)value_in(update->routed, field);
    return !now || strcmp(now, *(const char *const *)value_in(update->change, field)) != 0;
}

static void judge_all(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                      const struct tenancy_update *update, struct tenancy_verdict *verdict)
{
    const struct field *given[COUNT_OF(fields)];
    size_t count = 0;

    _Static_assert(COUNT_OF(fields) < 32, "a mix is the bits of an unsigned");
    EACH_OF (field, fields, COUNT_OF(fields))
        if (changes(update, field) && (policy->lending || field->bears_on != ROUTE))
            given[count++] = field;

    unsigned all = (1U << count) - 1;
    judge_mix(policy, facts, update, given, all, verdict);
    if (verdict->admitted && !verdict->exempt && !verdict->warn_only &&
        (count > MAX_CHANGES || !every_part_passes(policy, facts, update, given, all, verdict)))
        refuse_parts(verdict);
}

void tenancy_admit_update(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                          const struct tenancy_update *update, struct tenancy_verdict *verdict)
{
    struct tenancy_arena *arena = &verdict->arena;
    struct tenancy_request job = *update->job, change = *update->change;
    struct tenancy_update plain = *update;

    route_take_back(facts, &job, arena);
    route_take_back(facts, &change, arena);
    if (update->change->licenses && !change.licenses)
        change.licenses = "";
    plain.job = &job, plain.change = &change, plain.routed = update->job;
    judge_all(policy, facts, &plain, verdict);

    /* A job keeps our licences, whatever becomes of its own. A tick takes away those of its
     * user as an administrator. */
    if (change.licenses && !verdict->route.licenses)
        verdict->route.licenses = list_join(
            arena, change.licenses,
            tenancy_licenses_sift(arena, update->job->licenses,
                                  update->by_administrator ? TENANCY_OF_SHARE : TENANCY_OURS));
    if (change.partition && !verdict->route.partitions)
        verdict->route.partitions = change.partition;
    if (!update->by_administrator && verdict->admitted)
        route_check_task_licenses(&change, verdict);
    admission_finish(&(struct admission){.verdict = verdict});
}

void tenancy_reroute(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                     const struct tenancy_request *job, struct tenancy_verdict *verdict)
{
    struct tenancy_request plain = *job;
    struct admission admission;

    route_take_back(facts, &plain, &verdict->arena);
    admission_init(&admission, policy, facts, &plain, verdict);
    if (verdict->exempt)
        return;
    admission.updating = verdict->exempt = true;
    identity_settle(&admission);
    access_find_venues(&admission, false);
    route_update(&admission, job, true, true);
    admission_finish(&admission);
}
