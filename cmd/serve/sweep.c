#include "serve/sweep.h"

#include "books/events.h"
#include "client/state.h"
#include "model/member.h"
#include "names/directory.h"
#include "serve/running.h"
#include "serve/workers.h"
#include "session/session.h"

enum {
    ACT_SECONDS = 20, /* after that a judgement is too old to act on, and the next round goes on */
};

enum deed {
    TELL,
    REPRIEVE,
    END,
    REPORT, /* in warn mode, in place of END */
};

static const char *const event_names[] = {
    [TELL] = "job.notice",
    [REPRIEVE] = "job.reprieve",
    [END] = "job.recycle",
    [REPORT] = "job.would_recycle",
};

/* A running job, and whose it is. */
struct subject {
    const struct run *run;
    const struct tenancy_user *user;
    const struct tenancy_account *account; /* NULL: an outsider's */
    const char *key;                       /* in the notices */
};

struct action {
    struct action *next;
    enum deed deed;
    struct subject subject;
    const char *reason;
    const char *whose; /* the limits that have the entry; NULL for REPRIEVE */
    struct tenancy_notice notice;
};

struct round {
    const struct tenancy_policy *policy;
    const struct samples *samples;
    uint32_t now;
    struct tenancy_arena arena;
    struct tenancy_map users; /* by uid, as text */
    const json_t *earlier;
    json_t *notices; /* only what users have really been told */
    struct action *actions, **end;
};

/* NULL if the name service fails: their limits are then not known. */
static const struct tenancy_user *find_user(struct round *round, uint32_t uid)
{
    static struct tenancy_user failed;
    const char *key = must(tenancy_arena_printf(&round->arena, "%u", uid));
    void **known = must(tenancy_map_insert(&round->users, &round->arena, key));

    if (!*known) {
        struct tenancy_user *user = must(tenancy_arena_alloc(&round->arena, 1, sizeof(*user)));
        bool found = tenancy_user_lookup(NULL, uid, &round->policy->groups, &round->arena, user) ==
                     TENANCY_FOUND;
        *known = found ? user : &failed;
    }
    return *known == &failed ? NULL : *known;
}

static void plan(struct round *round, struct action action)
{
    *round->end = must(tenancy_arena_alloc(&round->arena, 1, sizeof(action)));
    **round->end = action;
    round->end = &(*round->end)->next;
}

static void remember(struct round *round, const struct action *action, bool reported)
{
    put(object_in(round->notices, action->subject.key), action->reason,
        pack("[IIb]", (json_int_t)action->notice.given, (json_int_t)action->notice.ends, reported));
}

/* One job under judgement. */
struct hearing {
    struct subject subject;
    struct tenancy_arena arena;
    struct tenancy_running roughly, exactly;
    const json_t *told;
    json_t *standing; /* the reasons that are near or due */
    bool ending;
};

static void judge_entry(struct round *round, struct hearing *hearing,
                        const struct tenancy_recycle_entry *entry, uint64_t notice_seconds,
                        const char *whose)
{
    struct action action = {.subject = hearing->subject};

    if (tenancy_recycle_judge(entry, notice_seconds, &hearing->roughly, round->now,
                              &action.notice) == TENANCY_LEAVE)
        return;
    action.reason = must((char *)tenancy_say_recycling(entry, &round->arena));
    if (hearing->ending || json_object_get(hearing->standing, action.reason))
        return;
    if (!hearing->exactly.uses)
        run_describe(hearing->subject.run, round->samples, round->now, true, &hearing->arena,
                     &hearing->exactly);

    const json_t *told = json_object_get(hearing->told, action.reason);
    bool reported = json_is_true(json_array_get(told, 2));
    action.whose = must(tenancy_arena_strdup(&round->arena, whose));
    action.notice = (struct tenancy_notice){(uint32_t)json_integer_value(json_array_get(told, 0)),
                                            (uint32_t)json_integer_value(json_array_get(told, 1))};
    /* What was only reported was no notice. */
    if (reported != round->policy->warn_only)
        action.notice = (struct tenancy_notice){0};
    uint32_t given = action.notice.given;
    enum tenancy_recycle_step step =
        tenancy_recycle_judge(entry, round->policy->warn_only ? 0 : notice_seconds,
                              &hearing->exactly, round->now, &action.notice);
    if (step == TENANCY_LEAVE)
        return;
    put(hearing->standing, action.reason, json_true());
    bool stands = given == action.notice.given;
    if (stands)
        remember(round, &action, reported);
    if (step == TENANCY_WAIT || (stands && round->policy->warn_only))
        return;
    action.deed = step == TENANCY_TELL ? TELL : round->policy->warn_only ? REPORT : END;
    hearing->ending = action.deed == END;
    plan(round, action);
}

static void judge_layers(struct round *round, struct hearing *hearing,
                         const struct tenancy_layers *layers, const struct tenancy_layers *user)
{
    enum tenancy_level level = TENANCY_OF_DEFAULTS;
    const struct tenancy_setting *recycle = tenancy_layers_find(layers, LIMIT_RECYCLE, &level);
    const struct tenancy_recycling *list = recycle ? recycle->recycling : NULL;
    const struct tenancy_number *notice = tenancy_layers_number(layers, LIMIT_RECYCLE_NOTICE, NULL);

    if (!list || !list->count)
        return;
    if (!notice)
        notice = tenancy_layers_number(user, LIMIT_RECYCLE_NOTICE, NULL);
    if (!hearing->roughly.uses)
        run_describe(hearing->subject.run, round->samples, round->now, false, &hearing->arena,
                     &hearing->roughly);
    for (size_t i = 0; i < list->count; i++)
        judge_entry(round, hearing, &list->entries[i], notice ? notice->value : TENANCY_UNSET,
                    tenancy_say_level(layers, level).text);
}

static void judge_limits(struct round *round, struct hearing *hearing)
{
    const struct subject *subject = &hearing->subject;
    const struct tenancy_tenant *tenant = subject->account ? subject->account->tenant : NULL;
    const struct tenancy_member *member =
        tenant ? tenancy_member_find(round->policy, tenant, subject->user) : NULL;
    const struct tenancy_role *role = member ? member->role : tenant ? tenant->guest : NULL;
    const char *partition = subject->run->parts[0]->partition;
    struct tenancy_layers of_user;
    struct tenancy_layers of_partition;

    tenancy_layers_of_user(&of_user, round->policy, tenant, role, member);
    judge_layers(round, hearing, &of_user, &of_user);
    if (partition && tenancy_layers_of_partition(&of_partition, tenant, role, partition))
        judge_layers(round, hearing, &of_partition, &of_user);
}

static void judge_run(struct round *round, const struct run *run)
{
    const slurm_job_info_t *job = run->parts[0];
    struct hearing hearing = {
        .subject = {run, find_user(round, job->user_id),
                    job->account ? tenancy_map_find(&round->policy->accounts, job->account) : NULL,
                    must(tenancy_arena_printf(&round->arena, "%u@%lld", job->job_id,
                                              (long long)job->start_time))}};

    if (!hearing.subject.user)
        return;
    hearing.told = json_object_get(round->earlier, hearing.subject.key);
    hearing.standing = json_object();
    if (!tenancy_user_listed(hearing.subject.user, &round->policy->exempt))
        judge_limits(round, &hearing);
    EACH_PAIR (reason, told, (json_t *)hearing.told) {
        if (!hearing.ending && !json_object_get(hearing.standing, reason) &&
            !json_is_true(json_array_get(told, 2)))
            plan(round,
                 (struct action){.deed = REPRIEVE, .subject = hearing.subject, .reason = reason});
    }
    json_decref(hearing.standing);
    tenancy_arena_free(&hearing.arena);
}

static uint32_t seconds_left(const struct action *action)
{
    return action->notice.ends - action->notice.given;
}

static json_t *summary_of(const struct action *action)
{
    struct tenancy_words job = run_name(action->subject.run);
    const char *being = strncmp(action->reason, "idle", strlen("idle")) == 0 ? "being " : "";

    switch (action->deed) {
    case TELL:
        return say("job %s will be ended in %s: %s recycles it after %s%s", job.text,
                   tenancy_say_seconds(seconds_left(action)).text, action->whose, being,
                   action->reason);
    case REPRIEVE:
        return say("job %s will no longer be ended for %s%s", job.text, being, action->reason);
    case END:
        return say("job %s is ended, as %s requires: it has been %s", job.text, action->whose,
                   action->reason);
    case REPORT:
        break;
    }
    return say("job %s would be ended by %s, but the policy only warns: it has been %s", job.text,
               action->whose, action->reason);
}

static json_t *event_of(const struct session *session, const struct action *action, json_t *summary)
{
    const struct subject *subject = &action->subject;
    const slurm_job_info_t *job = subject->run->parts[0];
    json_t *details =
        pack("{sI ss so so ss}", "job", (json_int_t)job->job_id, "kind",
             job->batch_flag ? "batch" : "interactive", "name", render_text(job->name), "nodes",
             render_text(job->nodes), "condition", action->reason);

    if (action->deed == TELL)
        put(details, "ends", json_integer(time(NULL) + seconds_left(action)));
    return event_new(
        event_names[action->deed],
        (struct event_subject){session->cluster,
                               subject->account ? subject->account->tenant->account.name : NULL,
                               job->account, subject->user->name},
        json_incref(summary), details);
}

/* The event is committed first, so nothing is done that the audit trail could lack. */
static void act(struct round *round, struct session *session, struct action *action)
{
    const struct run *run = action->subject.run;
    json_auto_t *summary = summary_of(action);
    bool is_idle = action->deed == TELL && strstr(action->reason, "idle");
    const char *message =
        textf("tenancy: %s.%s", json_string_value(summary), is_idle ? " Use it to keep it." : "");
    json_auto_t *origin = must(event_origin("serve", action->reason));
    json_auto_t *event = event_of(session, action, summary);

    put(origin, "actor", say("recycling"));
    if (!event_announce(session->store, origin, event)) {
        trouble("recycling, job %s: %s", run_name(run).text, failure());
        return;
    }
    bool done = action->deed != END || run_end(run, action->reason, message);
    if (!done)
        trouble("recycling, job %s: %s", run_name(run).text, slurm_strerror(errno));
    else if (action->deed != END)
        run_tell(run, message);
    if (!event_conclude(session->store, done ? event : NULL))
        trouble("recycling, job %s: %s", run_name(run).text, failure());
    if (!done)
        return;
    trouble("%s", json_string_value(summary));
    action->notice.ends += samples_clock() - round->now;
    if (action->deed == TELL || action->deed == REPORT)
        remember(round, action, action->deed == REPORT);
}

/* slurmctld waits for a writer to finish, and keeps the last good policy across restarts. */
static bool is_in_force(const struct tenancy_policy *policy)
{
    struct state_path path = state_path("status.json");
    json_auto_t *status = json_load_file(path.text, 0, NULL);

    return same_text(text_at(json_object_get(status, "policy"), "digest"), policy->digest) ||
           fail("slurmctld does not have policy %s in force; see 'stenant doctor'", policy->digest);
}

static bool judge_all(struct round *round, job_info_msg_t **jobs)
{
    struct run *runs = NULL;

    if (slurm_load_jobs(0, jobs, SHOW_ALL | SHOW_DETAIL | SHOW_LOCAL) != SLURM_SUCCESS)
        return fail("cannot list the jobs: %s", slurm_strerror(errno));
    for (size_t i = 0, count = runs_list(*jobs, &round->arena, &runs); i < count; i++)
        judge_run(round, &runs[i]);
    return true;
}

void sweep(const struct service *service, const json_t *notices)
{
    struct round round = {.policy = service->policy,
                          .samples = service->samples,
                          .now = samples_clock(),
                          .earlier = notices,
                          .notices = json_object(),
                          .end = &round.actions};
    struct session session = {.policy = service->policy};
    job_info_msg_t *jobs = NULL;
    bool good = is_in_force(round.policy) && judge_all(&round, &jobs) &&
                (!round.actions || session_open(&session, "serve", "recycling"));

    for (struct action *action = round.actions;
         good && action && samples_clock() - round.now <= ACT_SECONDS; action = action->next)
        act(&round, &session, action);
    json_auto_t *answer = good ? pack("{sO}", "notices", round.notices)
                               : pack("{so}", "trouble", say("%s", failure()));
    task_answer(API_OK, answer);
    session_close(&session, EXIT_YES); /* which runs on_change, for as long as that takes */
    slurm_free_job_info_msg(jobs);
    json_decref(round.notices);
    tenancy_arena_free(&round.arena);
}
