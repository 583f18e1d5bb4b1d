#include "replay/replay.h"

#include "admit/admit.h"
#include "policy/job_fields.h"
#include "policy/lookup.h"

#define NO_TENANT "(none)"

void replay_progress(struct replay *replay, double done)
{
    if (!replay->shows_progress || time(NULL) == replay->shown)
        return;
    replay->shown = time(NULL);
    fprintf(stderr, "\rReplaying: %" PRIu64 " jobs", replay->total.jobs + replay->unjudged);
    if (done >= 0)
        fprintf(stderr, ", %.0f%%", done * 100);
    fputs("\033[K", stderr);
}

void replay_open(struct replay *replay, const struct tenancy_policy *candidate,
                 const struct tenancy_policy *in_force)
{
    const struct tenancy_policy *policies[] = {candidate, in_force};

    *replay = (struct replay){present_scope, .sides = in_force ? 2 : 1,
                              .shows_progress = isatty(STDERR_FILENO)};
    replay->groups.items =
        NEW_LIST(const char *, candidate->groups.count + (in_force ? in_force->groups.count : 0));
    for (size_t side = 0; side < SIDES && policies[side]; side++) {
        replay->policies[side] = *policies[side];
        replay->policies[side].warn_only = false;
        if (policies[side]->warn_only)
            add_note("%s is in warn mode; it is judged as if it were enforced.",
                     side == CANDIDATE ? "the candidate" : "the policy in force");
        for (size_t i = 0; i < policies[side]->groups.count; i++)
            replay->groups.items[replay->groups.count++] = policies[side]->groups.items[i];
    }
    replay->directory = directory_of((struct tenancy_directory_query){.groups = &replay->groups});
    if (tenancy_directory_failures(replay->directory))
        add_note("the name service failed for %s, so members may be missing.",
                 tenancy_say_count(tenancy_directory_failures(replay->directory), "name").text);
}

void replay_close(struct replay *replay)
{
    for (size_t side = 0; side < SIDES; side++)
        tenancy_arena_free(&replay->components[side].arena);
}

void *replay_entry(struct replay *replay, struct tenancy_map *map, const char *name, size_t size)
{
    const char **entry = tenancy_map_find(map, name);

    if (!entry) {
        IN_SCOPE(replay->memory);
        entry = must(tenancy_arena_alloc(scratch, 1, size));
        *entry = textf("%s", name);
        map_set(map, *entry, entry);
    }
    return entry;
}

static struct tally *tally_of(struct replay *replay, struct tenancy_map *map, const char *name)
{
    return replay_entry(replay, map, name, sizeof(struct tally));
}

void replay_skip(struct replay *replay, const char *reason, const char *example)
{
    struct tally *tally = tally_of(replay, &replay->skipped, reason);

    replay->unjudged++;
    if (tally->jobs++ == 0)
        tally->example = tenancy_arena_strdup(&replay->memory->arena, example);
}

struct case_in_hand {
    struct replay *replay;
    const struct past_job *job;
    struct past_request past;
    bool fates[SIDES][FATES];
    const char *tenant;
};

static void count(const struct case_in_hand *hand, struct tally *tally, enum side side,
                  enum fate fate)
{
    uint64_t number = hand->replay->total.jobs;

    if (tally->last_job[side][fate] == number)
        return;
    tally->last_job[side][fate] = number;
    tally->counts[side][fate]++;
    if (side == CANDIDATE && !tally->example)
        tally->example =
            tenancy_arena_strdup(&hand->replay->memory->arena, hand->job->fields[PAST_JOB_ID]);
}

static void keep_held(struct components *components, const struct tenancy_amounts *held,
                      uint64_t next)
{
    struct tenancy_arena arena = {0};
    struct tenancy_amount *items = tenancy_arena_alloc(&arena, held->count + 1, sizeof(*items));

    for (size_t i = 0; items && i < held->count; i++) {
        items[i] = held->items[i];
        items[i].resource.gres = tenancy_arena_strdup(&arena, items[i].resource.gres);
        items[i].resource.type = tenancy_arena_strdup(&arena, items[i].resource.type);
    }
    tenancy_arena_free(&components->arena);
    *components = (struct components){arena, {items, held->count}, arena.failed ? 0 : next};
}

static void count_verdict(struct case_in_hand *hand, enum side side,
                          const struct tenancy_verdict *verdict)
{
    struct replay *replay = hand->replay;
    const struct tenancy_request *asked = &hand->past.request;
    bool *fates = hand->fates[side];

    fates[REFUSED] = !verdict->admitted;
    for (const struct tenancy_message *said = verdict->messages; said; said = said->next) {
        enum fate fate = said->tone == TENANCY_REFUSAL ? REFUSED : WARNED;
        if (fate == WARNED && !verdict->admitted)
            continue;
        fates[fate] = true;
        count(hand, tally_of(replay, &replay->rules, said->rule), side, fate);
    }
    for (size_t i = 0; verdict->admitted && i < job_field_count; i++) {
        const struct job_field *field = &job_fields[i];
        /* A spec fills in the size that the job had then too. */
        bool from_spec = asked->spec && (field->kind == FIELD_COUNT || field->kind == FIELD_MIB ||
                                         starts_with(field->name, "gres"));
        if (from_spec || !job_field_differs(asked, &verdict->job, field) ||
            (field->offset == offsetof(struct tenancy_request, account) && !verdict->job.account))
            continue;
        fates[CHANGED] = true;
        count(hand, tally_of(replay, &replay->changes, field->name), side, CHANGED);
    }
    if (verdict->account && !hand->tenant)
        hand->tenant = verdict->account->tenant->account.name;
}

static void judge(struct case_in_hand *hand, enum side side)
{
    struct replay *replay = hand->replay;
    const struct tenancy_policy *policy = &replay->policies[side];
    struct components *components = &replay->components[side];
    struct tenancy_request request = hand->past.request;
    bool follows = hand->past.component && hand->past.component == components->next;
    struct tenancy_verdict verdict;

    /* The record has an account whether or not the job named one. One that the policy does not know
     * is most likely the default that Slurm gave it. */
    if (request.account && !hand->past.account_typed && !account_named(policy, request.account)) {
        request.account = NULL;
        replay->accounts_assumed +=
            side == CANDIDATE && tenancy_member_next(policy, request.user, NULL);
    }
    tenancy_verdict_init(&verdict, false);
    tenancy_admit(policy, NULL, &request, follows ? &components->held : NULL, &verdict);
    count_verdict(hand, side, &verdict);
    if (request.heterogeneous)
        keep_held(components, &verdict.held, hand->past.component + 1);
    tenancy_verdict_clear(&verdict);
}

static void count_job(const struct case_in_hand *hand, struct tally *tally)
{
    tally->jobs += tally != &hand->replay->total;
    for (enum side side = 0; side < SIDES; side++)
        for (enum fate fate = 0; fate < FATES; fate++)
            if (hand->fates[side][fate])
                count(hand, tally, side, fate);
    tally->newly_refused += hand->fates[CANDIDATE][REFUSED] && !hand->fates[IN_FORCE][REFUSED];
    tally->newly_admitted += !hand->fates[CANDIDATE][REFUSED] && hand->fates[IN_FORCE][REFUSED];
}

void replay_job(struct replay *replay, const struct past_job *job)
{
    struct stated_accounting stated = {.account = job->fields[PAST_ACCOUNT]};
    struct case_in_hand hand = {.replay = replay, .job = job};
    struct tenancy_user user = {0};
    const char *fault = past_request_from(job, &hand.past);

    if (fault || (fault = replay_user(replay, job, &user))) {
        replay_skip(replay, fault, job->fields[PAST_JOB_ID]);
        return;
    }
    user.accounting = accounting_stated(&stated);
    hand.past.request.user = &user;
    replay->total.jobs++;
    replay->kinds_unknown += !hand.past.kind_known;
    for (enum side side = 0; side < replay->sides; side++)
        judge(&hand, side);
    count_job(&hand, &replay->total);
    if (replay->total.newly_refused && !replay->newly_refused_example)
        replay->newly_refused_example =
            tenancy_arena_strdup(&replay->memory->arena, job->fields[PAST_JOB_ID]);
    count_job(&hand, tally_of(replay, &replay->tenants, hand.tenant ? hand.tenant : NO_TENANT));
    count_job(&hand, tally_of(replay, &replay->users, user.name));
    must(replay->memory->arena.failed ? NULL : replay);
}
