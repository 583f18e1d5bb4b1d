#include "books/events.h"
#include "client/actions.h"
#include "policy/lookup.h"
#include "serve/service.h"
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
    struct users users;
    const json_t *earlier;
    json_t *notices; /* only what users have really been told */
    LIST_OF(struct action) actions;
};

static void remember(struct round *round, const struct action *action, bool reported)
{
    put(object_in(round->notices, action->subject.key), action->reason,
        pack("[IIb]", (json_int_t)action->notice.given, (json_int_t)action->notice.ends, reported));
}

/* One job under judgement. */
struct hearing {
    struct subject subject;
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
    action.reason = must((char *)tenancy_say_recycling(entry, scratch));
    if (hearing->ending || json_object_get(hearing->standing, action.reason))
        return;
    if (!hearing->exactly.uses)
        run_describe(hearing->subject.run, round->samples, round->now, true, &hearing->exactly);

    const json_t *told = json_object_get(hearing->told, action.reason);
    bool reported = json_is_true(json_array_get(told, 2));
    action.whose = textf("%s", whose);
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
    PUSH(&round->actions, action);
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
        run_describe(hearing->subject.run, round->samples, round->now, false, &hearing->roughly);
    EACH_OF (entry, list->entries, list->count)
        judge_entry(round, hearing, entry, notice ? notice->value : TENANCY_UNSET,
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
    struct tenancy_layers of_user = layers_of(round->policy, tenant, member), of_partition;
    judge_layers(round, hearing, &of_user, &of_user);
    if (partition && tenancy_layers_of_partition(&of_partition, tenant, role, partition))
        judge_layers(round, hearing, &of_partition, &of_user);
}

static void judge_run(struct round *round, const struct run *run)
{
    const struct job_record *job = run->parts[0];
    const struct known_user *owner = user_of_job(&round->users, job);
    struct hearing hearing = {.subject = {run, &owner->user,
                                          account_named(round->policy, job->account),
                                          textf("%u@%lld", job->id, (long long)job->started)}};

    /* Where the name service fails, their limits are not known. */
    if (!owner->found)
        return;
    hearing.told = json_object_get(round->earlier, hearing.subject.key);
    hearing.standing = NEW_OBJECT;
    if (!tenancy_user_listed(hearing.subject.user, &round->policy->exempt))
        judge_limits(round, &hearing);
    EACH_PAIR (reason, told, (json_t *)hearing.told) {
        if (!hearing.ending && !json_object_get(hearing.standing, reason) &&
            !json_is_true(json_array_get(told, 2)))
            PUSH(&round->actions,
                 (struct action){.deed = REPRIEVE, .subject = hearing.subject, .reason = reason});
    }
}

static uint32_t seconds_left(const struct action *action)
{
    return action->notice.ends - action->notice.given;
}

static json_t *summary_of(const struct action *action)
{
    const char *job = action->subject.run->parts[0]->label;
    const char *being = starts_with(action->reason, "idle") ? "being " : "";

    switch (action->deed) {
    case TELL:
        return say("job %s will be ended in %s: %s recycles it after %s%s", job,
                   tenancy_say_seconds(seconds_left(action)).text, action->whose, being,
                   action->reason);
    case REPRIEVE:
        return say("job %s will no longer be ended for %s%s", job, being, action->reason);
    case END:
        return say("job %s is ended, as %s requires: it has been %s", job, action->whose,
                   action->reason);
    case REPORT:
        break;
    }
    return say("job %s would be ended by %s, but the policy only warns: it has been %s", job,
               action->whose, action->reason);
}

static json_t *event_of(const struct session *session, const struct action *action, json_t *summary)
{
    const struct subject *subject = &action->subject;
    const struct job_record *job = subject->run->parts[0];
    json_t *details = pack("{sI ss so so ss}", "job", (json_int_t)job->id, "kind",
                           job->is_batch ? "batch" : "interactive", "name", render_text(job->name),
                           "nodes", render_text(job->nodes), "condition", action->reason);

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
        trouble("recycling, job %s: %s", run->parts[0]->label, failure());
        return;
    }
    bool done = action->deed != END || run_end(run, action->reason, message);
    if (!done)
        trouble("recycling, job %s: %s", run->parts[0]->label, failure());
    else if (action->deed != END)
        job_tell(run->parts[0]->id, message);
    if (!event_conclude(session->store, done ? event : NULL))
        trouble("recycling, job %s: %s", run->parts[0]->label, failure());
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
    const char *path = state_path("status.json");
    json_auto_t *status = json_load_file(path, 0, NULL);

    return same_text(text_at(json_object_get(status, "policy"), "digest"), policy->digest) ||
           fail("slurmctld does not have policy %s in force; see 'stenant doctor'", policy->digest);
}

void sweep(const struct service *service, const json_t *notices)
{
    struct round round = {.policy = service->policy,
                          .samples = service->samples,
                          .users.policy = service->policy,
                          .now = samples_clock(),
                          .earlier = notices,
                          .notices = NEW_OBJECT};
    struct session session = {.policy = service->policy};
    job_list jobs = {0};
    bool good = is_in_force(round.policy) && (jobs_read((struct asking){0}, JOBS_PLACED, &jobs) ||
                                              fail("cannot list the jobs: %s", failure()));

    run_list runs = runs_among(&jobs);
    EACH (run, &runs)
        judge_run(&round, run);
    good = good && (!round.actions.count || session_open(&session, "serve", "recycling"));

    EACH (action, &round.actions)
        if (good && samples_clock() - round.now <= ACT_SECONDS)
            act(&round, &session, action);
    json_auto_t *answer = good ? pack("{sO}", "notices", round.notices)
                               : pack("{so}", "trouble", say("%s", failure()));
    task_answer(API_OK, answer);
    session_close(&session, EXIT_YES); /* which runs on_change, for as long as that takes */
}
