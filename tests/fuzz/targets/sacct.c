/* What sacct -P has printed, with its TRES lists and the plugin's stamps. No line gives more than
 * one job, and each job is either explained or becomes a request that can be judged. */
#include "../fuzz.h"

#include "admit/admit.h"
#include "replay/past.h"

/* This file stands in for the rest of replay. */
struct replay {
    size_t lines;
};

void replay_progress(struct replay *replay, double done)
{
    MUST(replay && done <= 1);
}

void replay_skip(struct replay *replay, const char *reason, const char *example)
{
    MUST(is_one_line(reason) && is_one_line(example));
    replay->lines++;
}

void replay_job(struct replay *replay, const struct past_job *job)
{
    struct tenancy_user user = {.name = job->fields[PAST_USER], .uid = 1000};
    struct past_request past;
    struct tenancy_verdict verdict;
    const char *why = past_request_from(job, &past);

    if (why) {
        replay_skip(replay, why, "job");
        return;
    }
    MUST(user.name);
    MUST(past.request.spec ||
         (past.request.min_nodes >= 1 && past.request.tasks >= past.request.min_nodes));
    past.request.user = &user;
    tenancy_verdict_init(&verdict, true);
    tenancy_admit(site()->policy, site()->facts, &past.request, NULL, &verdict);
    check_job(&(struct job){.submission = {.verdicts = &verdict, .judged = 1}});
    tenancy_verdict_clear(&verdict);
    replay->lines++;
}

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    struct replay replay = {0};
    size_t breaks = 0;

    (void)arena;

    for (size_t i = 0; i < size; i++)
        breaks += text[i] == '\n' || text[i] == '\r';
    enum exit_status status = replay_sacct_file(&replay, as_file(text, size));
    MUST(replay.lines <= (status == EXIT_YES ? breaks : 0));
}
